#pragma once

#include <functional>
#include <string>

#include "genz/nn/matrix.hpp"

// The least time that a job could take on this machine, in seconds.
namespace genz::bench {

/// FLOP/s of oneDNN on 256×128×128 products, with every core at work.
double matrix_peak(Precision precision);

/// Does `work`, and gives the time of its matrix products at that peak, and of its MuJoCo steps on
/// every core.
double arithmetic_limit(const std::function<void()>& work);

/// Spot's own translation of a formula.
double spot_limit(const std::string& formula);

/// Printing numbers on every core until they fill this file, and writing it.
double printing_limit(const std::string& path);

/// Reading this file and writing it again.
double copying_limit(const std::string& path);

}  // namespace genz::bench
