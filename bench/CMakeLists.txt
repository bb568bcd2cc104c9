find_package(benchmark REQUIRED)

file(GLOB bench_sources CONFIGURE_DEPENDS *.cpp)
add_executable(genz_bench EXCLUDE_FROM_ALL ${bench_sources})
target_compile_definitions(genz_bench PRIVATE GENZ_COMMAND="$<TARGET_FILE:genz>"
                                              GENZ_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(genz_bench PRIVATE genz_deploy genz_study benchmark::benchmark mujoco::mujoco)
