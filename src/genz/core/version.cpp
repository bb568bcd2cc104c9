#include "genz/core/version.hpp"

namespace genz {

// GENZ_VERSION is defined for this file alone, so a new version recompiles nothing else.
const char* version() {
  return GENZ_VERSION;
}

}  // namespace genz
