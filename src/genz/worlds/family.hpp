#pragma once

#include <string>

#include "genz/core/random.hpp"

namespace genz {

/// A distribution of world files. Each has the regions `goal`, `home` and `lava`.
struct Family {
  const char* name;
  std::string (*draw)(Random&);  ///< the file may be one whose regions cannot be placed
  bool is_held_out = false;      ///< no bundled policy is trained or tuned on it
};

}  // namespace genz
