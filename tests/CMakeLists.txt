find_package(GTest REQUIRED)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(genz_tests EXCLUDE_FROM_ALL ${test_sources})
genz_unity_build(genz_tests ${test_sources})
target_link_libraries(genz_tests PRIVATE GTest::gtest_main GTest::gmock)
set_property(TARGET genz_tests APPEND PROPERTY BUILD_RPATH ${PROJECT_BINARY_DIR})  # for modules

# Only the `fuzz` preset can link it.
add_executable(genz_fuzz EXCLUDE_FROM_ALL fuzz/main.cpp)
target_link_options(genz_fuzz PRIVATE -fsanitize=fuzzer)

foreach(target genz_tests genz_fuzz)
  target_include_directories(${target} PRIVATE .)
  target_compile_definitions(${target} PRIVATE GENZ_ROOT="${PROJECT_SOURCE_DIR}")
  target_compile_options(${target} PRIVATE -O1)
  target_link_libraries(${target} PRIVATE genz_app)
endforeach()
