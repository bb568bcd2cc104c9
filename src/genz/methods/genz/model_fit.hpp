#pragma once

#include "genz/methods/genz/replay_buffer.hpp"
#include "genz/plan/label_model.hpp"

namespace genz {

/// Counts what happened in the buffer's episodes. A violation costs a move `patience` steps.
LabelModel fit_label_model(const ReplayBuffer& buffer, const Alphabet& alphabet, int patience);

}  // namespace genz
