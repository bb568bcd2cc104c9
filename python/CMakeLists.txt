find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module
                                             ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# build/python is a package that imports as it is: the module, its stub, and links to the sources.
set(package ${CMAKE_CURRENT_BINARY_DIR}/genz)
file(MAKE_DIRECTORY ${package}/benchmarks)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/genz genz/*.py genz/py.typed)
foreach(source IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/genz/${source} ${package}/${source} SYMBOLIC)
endforeach()

file(GLOB bindings CONFIGURE_DEPENDS bindings/*.cpp)
# Without a domain of its own, it would share C++ objects with other packages' nanobind modules,
# which have another C++ runtime than the wheel's. STABLE_ABI takes effect from Python 3.12.
nanobind_add_module(_engine NB_DOMAIN genz STABLE_ABI NB_SUPPRESS_WARNINGS ${bindings})
genz_unity_build(_engine ${bindings})
get_target_property(nanobind_library _engine LINK_LIBRARIES)
list(FILTER nanobind_library INCLUDE REGEX ^nanobind)
target_compile_options(${nanobind_library} PRIVATE -Wno-shadow)
target_link_libraries(_engine PRIVATE genz_app)
set_target_properties(_engine PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package}
                                         BUILD_RPATH ${PROJECT_BINARY_DIR}
                                         INSTALL_RPATH $ORIGIN/engine INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(_engine genz_onnx)
nanobind_add_stub(genz_python MODULE _engine OUTPUT ${package}/_engine.pyi
                  PYTHON_PATH ${package} DEPENDS _engine)

if(SKBUILD)
  install(TARGETS _engine LIBRARY DESTINATION genz)
  install(FILES ${package}/_engine.pyi DESTINATION genz)
endif()
