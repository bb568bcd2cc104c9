cmake_minimum_required(VERSION 3.28)
project(genz VERSION 0.3.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -fno-math-errno)
add_link_options(LINKER:--as-needed)

find_package(CLI11 REQUIRED)
find_package(hwy REQUIRED)
find_package(indicators REQUIRED)
find_package(lodepng REQUIRED)
find_package(mujoco REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ONNX REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(yaml-cpp REQUIRED)
find_library(SPOT_LIBRARY spot REQUIRED)
find_library(BDDX_LIBRARY bddx REQUIRED)

include(cmake/layers.cmake)
include(cmake/embed.cmake)
include(cmake/onednn.cmake)

# One target for each width of x86 vector, and NEON. Their near twins would only slow the build.
add_compile_definitions(
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_AVX3_SPR|HWY_AVX10_2|HWY_ALL_SVE)")

genz_embed(genz_data worlds/* suites/* presets/* robots/* studies/* policies/*/*
                     src/genz/methods/*/*.toml)
genz_layer(core USES hwy::hwy nlohmann_json::nlohmann_json Threads::Threads
                HIDES genz_data tomlplusplus::tomlplusplus)
set_source_files_properties(src/genz/core/version.cpp PROPERTIES
                            COMPILE_DEFINITIONS GENZ_VERSION="${PROJECT_VERSION}")
genz_layer(logic USES genz_core HIDES ${SPOT_LIBRARY} ${BDDX_LIBRARY})
genz_layer(nn USES genz_core HIDES genz_onednn)
genz_layer(percept USES genz_core)
genz_layer(env USES genz_percept)
genz_layer(worlds USES genz_env HIDES lodepng mujoco::mujoco yaml-cpp::yaml-cpp ${CMAKE_DL_LIBS})
genz_layer(agent USES genz_logic genz_percept)
genz_layer(observe USES genz_agent)
# The compiler may fuse products differently in a loop's last, partial vector, and an episode would
# then depend on which others run beside it.
target_compile_options(genz_percept PRIVATE -ffp-contract=off)
target_compile_options(genz_observe PRIVATE -ffp-contract=off)
genz_layer(plan USES genz_agent)
genz_layer(learn USES genz_nn)
genz_layer(evaluate USES genz_agent genz_env)
genz_layer(methods USES genz_env genz_learn genz_observe genz_plan HIDES genz_evaluate genz_worlds)
genz_layer(report USES genz_evaluate)
genz_layer(deploy USES genz_env genz_plan HIDES ${CMAKE_DL_LIBS})
genz_layer(app USES genz_deploy genz_methods genz_report genz_worlds HIDES ${CMAKE_DL_LIBS})

# Loaded by name when a policy is exported, so each program's run path must lead to it.
add_library(genz_onnx MODULE src/modules/onnx_writer.cpp)
target_include_directories(genz_onnx PRIVATE src/genz/core)
target_link_libraries(genz_onnx PRIVATE ONNX::onnx protobuf::libprotobuf)
set_target_properties(genz_onnx PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

include(cmake/mujoco_plugins.cmake)
include(cmake/mpi.cmake)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(genz ${cli_sources})
genz_unity_build(genz ${cli_sources})
target_link_libraries(genz PRIVATE genz_app CLI11::CLI11 indicators::indicators
                                   ${CMAKE_DL_LIBS})

add_dependencies(genz genz_onnx)

add_subdirectory(python)
if(SKBUILD)
  set_target_properties(genz PROPERTIES INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS genz genz_onnx DESTINATION genz/engine)
  install(IMPORTED_RUNTIME_ARTIFACTS genz_onednn DESTINATION genz/engine)
  install(FILES python/genz_command.py DESTINATION .)
else()
  include(cmake/install.cmake)
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
