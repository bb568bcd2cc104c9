#include "fuzz/readers.hpp"
#include "support.hpp"

namespace genz {
namespace {

// Each file's name starts with that of the reader that it once broke.
TEST(Fuzzing, WhatItHasFoundStaysHarmless) {
  int cases = 0;
  for (const auto& entry : std::filesystem::directory_iterator(project_root / "tests/fuzz/cases")) {
    const std::string name = entry.path().filename();
    EXPECT_NO_THROW(fuzz::read(name.substr(0, name.find('-')), read_file(entry.path()))) << name;
    ++cases;
  }
  EXPECT_GT(cases, 0);
}

}  // namespace
}  // namespace genz
