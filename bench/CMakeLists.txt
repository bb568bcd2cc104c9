find_package(benchmark REQUIRED)
find_package(Python REQUIRED COMPONENTS Interpreter)

file(GLOB bench_sources CONFIGURE_DEPENDS *.cpp)
add_executable(genz_bench EXCLUDE_FROM_ALL ${bench_sources})
genz_unity_build(genz_bench ${bench_sources})
target_compile_definitions(genz_bench PRIVATE GENZ_COMMAND="$<TARGET_FILE:genz>"
                                              GENZ_PYTHON="${Python_EXECUTABLE}"
                                              GENZ_PACKAGE="${PROJECT_BINARY_DIR}/python"
                                              GENZ_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(genz_bench PRIVATE genz_app benchmark::benchmark mujoco::mujoco
                                         genz_onednn ${SPOT_LIBRARY} ${BDDX_LIBRARY})
set_target_properties(genz_bench PROPERTIES BUILD_RPATH ${PROJECT_BINARY_DIR})

# limit.cpp counts the engine's arithmetic on its way to these. The last is multiply(SmallMatMul).
foreach(symbol dnnl_primitive_execute dnnl_sgemm mj_step _ZN4genz8multiplyERKNS_11SmallMatMulE)
  target_link_options(genz_bench PRIVATE LINKER:--wrap=${symbol})
endforeach()
