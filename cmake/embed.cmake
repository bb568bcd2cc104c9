# Declares a library that holds every file that matches the given patterns, for genz/core/bundled.hpp.
function(genz_embed target)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${ARGN})
  foreach(file IN LISTS files)
    string(MAKE_C_IDENTIFIER ${file} symbol)
    string(APPEND arrays
      "static const unsigned char ${symbol}[] = {\n#embed \"${PROJECT_SOURCE_DIR}/${file}\"\n};\n")
    string(APPEND entries
      "    {\"${file}\", {reinterpret_cast<const char*>(${symbol}), sizeof ${symbol}}},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/${target}.cpp CONTENT [[
#include "bundled.hpp"
@arrays@
std::span<const genz::BundledFile> genz::bundled_files() {
  static const BundledFile files[] = {
@entries@  };
  return files;
}
]] @ONLY)
  add_library(${target} STATIC ${PROJECT_BINARY_DIR}/${target}.cpp)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src/genz/core)
endfunction()
