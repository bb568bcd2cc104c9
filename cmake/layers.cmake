# Compiles the sources of each folder as one, since most of a source's time goes on the headers and
# templates that they share. Their private names must therefore differ. Kernel sources stay apart,
# because Highway includes each several times over. So do the controller's, of which the installed
# library has copies that it exports.
function(genz_unity_build target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    file(STRINGS ${source} is_kernel REGEX foreach_target)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    if(NOT is_kernel AND NOT source MATCHES "/controller.cpp$")
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# Declares the library genz_<name> from src/genz/<name>. USES are passed on to the layers that
# use this one; HIDES are not.
#
# A layer's include path holds a link to its own folder alone, so including a layer that it does
# not use fails to compile.
function(genz_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;HIDES")
  set(folder ${PROJECT_SOURCE_DIR}/src/genz/${name})
  set(includes ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${includes}/genz)
  file(CREATE_LINK ${folder} ${includes}/genz/${name} SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(genz_${name} STATIC ${sources})
  target_include_directories(genz_${name} PUBLIC ${includes})
  target_link_libraries(genz_${name} PUBLIC ${layer_USES} PRIVATE ${layer_HIDES})
  genz_unity_build(genz_${name} ${sources})
endfunction()
