find_package(GTest REQUIRED)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(genz_tests EXCLUDE_FROM_ALL ${test_sources})
target_include_directories(genz_tests PRIVATE .)
target_compile_definitions(genz_tests PRIVATE GENZ_ROOT="${PROJECT_SOURCE_DIR}")
target_compile_options(genz_tests PRIVATE -O1)
target_link_libraries(genz_tests PRIVATE genz_deploy genz_study GTest::gtest_main GTest::gmock)
