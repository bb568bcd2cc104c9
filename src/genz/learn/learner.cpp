#include "genz/learn/learner.hpp"

#include "genz/core/error.hpp"

namespace genz {

void LearnerSettings::fit_to_copies(int copies) {
  const int steps = is_off_policy() ? 1 : std::max(1, minibatch / copies);
  const long length = std::max<long>(rollout, batch() / copies);
  rollout = static_cast<int>((length + steps - 1) / steps * steps);
  worlds = copies;
  if (is_off_policy()) return;
  minibatch = steps * copies;
  shards = 1;
}

void LearnerSettings::check() const {
  const auto require_multiple = [](const char* name, long value, const char* unit_name, long unit) {
    if (value % unit != 0)
      throw InputError("{} ({}) must be a multiple of {} ({})", name, value, unit_name, unit);
  };
  if (is_off_policy()) {
    require_multiple("minibatch", minibatch, "shards", shards);
  } else {
    require_multiple("worlds", worlds, "shards", shards);
    require_multiple("minibatch", minibatch, "worlds", worlds);
    require_multiple("worlds × rollout", batch(), "minibatch", minibatch);
  }
  if (constexpr long limit = 1 << 22; batch() > limit)
    throw InputError("worlds × rollout ({}) can be at most {}", batch(), limit);
}

void Learner::save(TensorFile& checkpoint) const {
  save_network(network, adam, "", checkpoint);
  if (scale.shift.empty()) return;
  checkpoint.tensors["input.shift"] = {{scale.shift.size()}, scale.shift};
  checkpoint.tensors["input.factor"] = {{scale.factor.size()}, scale.factor};
}

void Learner::load(const TensorFile& checkpoint) {
  load_network(checkpoint, "", network, adam);
  if (scale.shift.empty()) return;
  scale.shift = checkpoint.values("input.shift", {scale.shift.size()});
  scale.factor = checkpoint.values("input.factor", {scale.factor.size()});
}

void Learner::save_network(const Network& saved, const Adam& optimiser, const std::string& prefix,
                           TensorFile& checkpoint) {
  checkpoint.put(saved, prefix, saved.parameters());
  checkpoint.put(saved, prefix + "first_moment.", optimiser.first_moment);
  checkpoint.put(saved, prefix + "second_moment.", optimiser.second_moment);
}

void Learner::load_network(const TensorFile& checkpoint, const std::string& prefix, Network& loaded,
                           Adam& optimiser) {
  const auto read = [&](const char* part) { return checkpoint.get(loaded, prefix + part); };
  loaded.set_parameters(read(""));
  std::ranges::copy(read("first_moment."), optimiser.first_moment.begin());
  std::ranges::copy(read("second_moment."), optimiser.second_moment.begin());
}

}  // namespace genz
