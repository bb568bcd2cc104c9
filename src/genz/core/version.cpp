#include "genz/core/version.hpp"

namespace genz {

// The build defines GENZ_VERSION for this file alone, so that a new version recompiles nothing
// else.
const char* version() {
  return GENZ_VERSION;
}

}  // namespace genz
