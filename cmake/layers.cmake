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
endfunction()
