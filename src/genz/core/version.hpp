#pragma once

namespace genz {

/// The engine's version, such as "0.3.0". Policies and results record it.
const char* version();

}  // namespace genz
