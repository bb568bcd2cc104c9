#include <cstdlib>

#include "fuzz/readers.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  static const char* const reader = std::getenv("GENZ_READER");
  genz::fuzz::read(reader != nullptr ? reader : "formula", {bytes, size});
  return 0;
}
