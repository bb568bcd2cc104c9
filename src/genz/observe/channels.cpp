// Observations of a world with no map.
#include "genz/observe/by_sensor.hpp"

namespace genz {
namespace {

using graph::Value;

/// An answer from −1 to 1 spans a control's bounds.
void decode_bounded(const ActionSpace& space, std::span<const int> envs, ColumnView answers,
                    ColumnView actions) {
  for (int control = 0; control < space.size; ++control) {
    for (std::size_t row = 0; row < envs.size(); ++row) {
      const float answer = answers[control][row];
      actions[control][envs[row]] = space.low.empty()
                                        ? answer + static_cast<float>(space.first_choice)
                                        : std::lerp(space.low[control], space.high[control],
                                                    std::clamp((answer + 1) / 2, 0.0F, 1.0F));
    }
  }
}

Value decode_bounded(const ActionSpace& space, const Value& answer) {
  if (space.low.empty()) return answer + static_cast<float>(space.first_choice);
  return choose(min(max((answer + 1) / 2, 0), 1), answer.model->constant(space.high),
                answer.model->constant(space.low));
}

/// The user's readings, the greatest of the channels to reach and of those to avoid, and whether
/// the blank label is to be reached or avoided. When the job is to stay in a region, the reach
/// channel shows that region.
class ReducedChannels final : public MemorylessObserver {
 public:
  ReducedChannels(const WorldSpec& world, const ChannelSensor& sensor, int envs)
      : MemorylessObserver(envs),
        world_(world),
        sensor_(sensor),
        members_(world.alphabet.members()),
        label_channel_(sensor.channel) {
    shape = {.channels = sensor.readings + 2 * sensor.channel + 2};
  }

  void preview(const Percept& percept, const Subgoal& subgoal, float* row) override {
    const std::optional<Label> blank = world_.alphabet.background();
    const bool confined = blank && subgoal.avoid[*blank];
    row = std::copy_n(sensor_.row_of(percept), sensor_.readings, row);
    row = merge(percept, confined && !subgoal.has_goal() ? ~subgoal.avoid : subgoal.reach, row);
    row = merge(percept, subgoal.avoid, row);
    *row++ = blank && subgoal.reach[*blank] ? 1 : 0;
    *row = confined ? 1 : 0;
  }

  void decode(std::span<const int> envs, ColumnView answers, ColumnView actions) const override {
    decode_bounded(world_.actions, envs, answers, actions);
  }

  [[nodiscard]] TracedObservation trace(const graph::Inputs& inputs) const override {
    graph::Model& model = inputs.model;
    std::vector<Value> rows;
    for (const std::vector<int>& members : members_) {
      std::vector<Value> own;
      for (const int member : members)
        own.push_back(slice(inputs.measurement, sensor_.readings + member * sensor_.channel,
                            sensor_.channel));
      rows.push_back(own.empty() ? model.constant(std::vector<float>(sensor_.channel))
                                 : operate("Min", own));
    }
    const Value channels = reshape(join(rows), {std::ssize(rows), sensor_.channel});
    const auto merged = [&](const Value& flags) {
      return reshape(reduce("ReduceMax", channels * reshape(flags, {-1, 1})), {-1});
    };
    const std::optional<Label> blank = world_.alphabet.background();
    const Value leaving = blank ? inputs.reach[*blank] : model.constant({0});
    const Value confined = blank ? inputs.avoid[*blank] : model.constant({0});
    const Value reach = choose(confined * (1 - any(inputs.reach)), 1 - inputs.avoid, inputs.reach);
    return {graph::join({slice(inputs.measurement, 0, sensor_.readings), merged(reach),
                         merged(inputs.avoid), leaving, confined}),
            inputs.memory,
            [&](const Value& answer) { return decode_bounded(world_.actions, answer); }};
  }

 private:
  /// A label's channel is the least of its propositions', and a set's the greatest of its labels'.
  float* merge(const Percept& percept, const LabelSet& shown, float* row) {
    const int size = sensor_.channel;
    const float* channels = sensor_.row_of(percept) + sensor_.readings;
    float* own = label_channel_.data();
    std::fill_n(row, size, 0.0F);
    for (std::size_t label = 0; label < members_.size(); ++label) {
      if (!shown[label] || members_[label].empty()) continue;
      const float* least = channels + members_[label][0] * size;
      for (const int member : std::span(members_[label]).subspan(1)) {
        std::transform(least, least + size, channels + member * size, own, std::ranges::min);
        least = own;
      }
      std::transform(least, least + size, row, row, std::ranges::max);
    }
    return row + size;
  }

  const WorldSpec& world_;
  const ChannelSensor& sensor_;
  std::vector<std::vector<int>> members_;  ///< the propositions of each label
  std::vector<float> label_channel_;
};

/// The measurement itself, with the readings moved to its end for a network.
class AllChannels final : public FullObserver {
 public:
  AllChannels(const WorldSpec& world, const ChannelSensor& sensor, Form form)
      : world_(world), sensor_(sensor), moved_(form == Form::channels ? sensor.readings : 0) {
    shape = {.channels = sensor.measurement_size()};
    layout = {sensor.propositions, sensor.channel, sensor.readings};
  }

  void observe(const Percepts& percepts, std::span<const int> envs, float* rows) override {
    for (const int env : envs) {
      const float* row = sensor_.row_of({percepts, env});
      rows = std::rotate_copy(row, row + moved_, row + shape.size(), rows);
    }
  }

  void decode(std::span<const int> envs, ColumnView answers, ColumnView actions) const override {
    decode_bounded(world_.actions, envs, answers, actions);
  }

  [[nodiscard]] TracedObservation trace(const graph::Inputs& inputs) const override {
    return {graph::join({slice(inputs.measurement, moved_, shape.size() - moved_),
                         slice(inputs.measurement, 0, moved_)}),
            inputs.memory,
            [&](const Value& answer) { return decode_bounded(world_.actions, answer); }};
  }

 private:
  const WorldSpec& world_;
  const ChannelSensor& sensor_;
  int moved_;
};

}  // namespace

std::unique_ptr<SubgoalObserver> subgoal_observer(const WorldSpec& world,
                                                  const ChannelSensor& sensor, ObservationForm form,
                                                  int envs) {
  if (form == ObservationForm::paper || form == ObservationForm::encoded)
    throw InputError("{} has only one kind of sensors; choose with encode_subgoal", world.name);
  auto observer = sensor.encoded ? encoded_observer(world, envs)
                                 : std::make_unique<ReducedChannels>(world, sensor, envs);
  observer->unscaled = observer->shape.size();
  return observer;
}

std::unique_ptr<FullObserver> full_observer(const WorldSpec& world, const ChannelSensor& sensor,
                                            FullObserver::Form form) {
  return std::make_unique<AllChannels>(world, sensor, form);
}

}  // namespace genz
