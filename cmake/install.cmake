# The library that find_package(genz) gives: genz::Controller, with the whole engine inside it.
add_library(genz_library SHARED src/genz/deploy/controller.cpp src/genz/app/controller.cpp)
target_link_libraries(genz_library PRIVATE genz_app)
target_link_options(genz_library PRIVATE LINKER:--exclude-libs,ALL)
# A program must load the environment's libraries, libstdc++ too, whichever compiler builds it.
cmake_path(GET SPOT_LIBRARY PARENT_PATH environment_libraries)
target_link_options(genz_library INTERFACE LINKER:-rpath,${environment_libraries}
                                           LINKER:--allow-shlib-undefined)
target_compile_features(genz_library INTERFACE cxx_std_20)
set_target_properties(genz_library PROPERTIES OUTPUT_NAME genz EXPORT_NAME genz INSTALL_RPATH $ORIGIN
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set_target_properties(genz genz_library PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(genzConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS genz)
install(TARGETS genz_onnx LIBRARY DESTINATION lib)
install(IMPORTED_RUNTIME_ARTIFACTS genz_onednn DESTINATION lib)
set_target_properties(genz PROPERTIES BUILD_RPATH $ORIGIN INSTALL_RPATH $ORIGIN/../lib)
install(TARGETS genz_library EXPORT genz INCLUDES DESTINATION include)
install(FILES src/genz/deploy/controller.hpp DESTINATION include/genz)
install(EXPORT genz FILE genzConfig.cmake NAMESPACE genz:: DESTINATION lib/cmake/genz)
install(FILES ${PROJECT_BINARY_DIR}/genzConfigVersion.cmake DESTINATION lib/cmake/genz)

# The example also builds here, so that warnings and linters cover it.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/installed)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/genz/deploy ${PROJECT_BINARY_DIR}/include/installed/genz
     SYMBOLIC)
add_executable(control_loop EXCLUDE_FROM_ALL examples/control_loop/control_loop.cpp)
target_include_directories(control_loop PRIVATE ${PROJECT_BINARY_DIR}/include/installed)
target_link_libraries(control_loop PRIVATE genz_library)
