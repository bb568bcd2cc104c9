#pragma once

namespace genz {

/// Of this engine, such as "0.3.0". Policies and results record it.
const char* version();

}  // namespace genz
