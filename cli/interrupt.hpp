#pragma once

#include <functional>

namespace genz::cli {

/// From now on, Ctrl-C and SIGTERM make the returned poll throw, so that half-written files are
/// removed on the way out. A second signal ends the process at once.
std::function<void()> defer_signals();

/// Ends the process by the signal that was deferred, if one was.
void raise_deferred_signal();

}  // namespace genz::cli
