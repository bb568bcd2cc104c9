#include "genz/deploy/sensing.hpp"

namespace genz::graph {

Sensing sense(const Inputs& inputs, const CustomWorld& world) {
  Model& model = inputs.model;
  const auto interpret = [&](const Value& answer) {
    if (world.low.empty()) return answer;
    return choose(min(max((answer + 1) / 2, 0), 1), answer.model->constant(world.high),
                  answer.model->constant(world.low));
  };
  if (world.encoded) {
    const Value channels =
        slice(inputs.readings, world.own_readings, world.measurement_size() - world.own_readings);
    return {
        join({inputs.reach, inputs.avoid, channels, slice(inputs.readings, 0, world.own_readings)}),
        inputs.memory, interpret};
  }

  std::vector<Value> rows;
  for (const std::vector<int>& members : world.members) {
    std::vector<Value> own;
    for (const int member : members)
      own.push_back(
          slice(inputs.readings, world.own_readings + member * world.channel, world.channel));
    rows.push_back(own.empty() ? model.constant(std::vector<float>(world.channel))
                               : operate("Min", own));
  }
  const Value channels = reshape(join(rows), {std::ssize(rows), world.channel});
  const auto merged = [&](const Value& flags) {
    return reshape(reduce("ReduceMax", channels * reshape(flags, {-1, 1})), {-1});
  };
  const std::optional<Label> blank = world.alphabet.background();
  const Value leaving = blank ? inputs.reach[*blank] : model.constant({0});
  const Value confined = blank ? inputs.avoid[*blank] : model.constant({0});
  const Value reach = choose(confined * (1 - any(inputs.reach)), 1 - inputs.avoid, inputs.reach);
  return {join({slice(inputs.readings, 0, world.own_readings), merged(reach), merged(inputs.avoid),
                leaving, confined}),
          inputs.memory, interpret};
}

}  // namespace genz::graph
