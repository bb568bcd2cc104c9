// Observations of a world with no map.
#include <numeric>

#include "genz/observe/by_sensor.hpp"
#include "genz/observe/proposition_flags.hpp"

namespace genz {
namespace {

using graph::Value;

/// An answer from −1 to 1 spans a control's bounds. Any choice comes after the controls.
void decode_bounded(const ActionSpace& space, std::span<const int> envs, ColumnView answers,
                    ColumnView actions) {
  for (int control = 0; control < space.size; ++control) {
    for (std::size_t row = 0; row < envs.size(); ++row) {
      const float answer = answers[control][row];
      actions[control][envs[row]] = space.is_choice(control)
                                        ? answer + static_cast<float>(space.first_choice)
                                        : std::lerp(space.low[control], space.high[control],
                                                    std::clamp((answer + 1) / 2, 0.0F, 1.0F));
    }
  }
}

Value decode_bounded(const ActionSpace& space, const Value& answer) {
  std::vector<Value> parts;
  if (const int controls = space.controls(); controls > 0) {
    parts.push_back(choose(min(max((slice(answer, 0, controls) + 1) / 2, 0), 1),
                           answer.model->constant(space.high), answer.model->constant(space.low)));
  }
  if (space.choices > 0)
    parts.push_back(slice(answer, space.controls(), 1) + static_cast<float>(space.first_choice));
  return join(parts);
}

/// Keeps a division by an empty channel, and its logarithm, finite.
constexpr float faintest = 1e-30F;

/// A larger channel is a map or an image, and no lidar.
constexpr int largest_lidar = 32;

/// A thing's closeness is 1 at its edge, and 0 from where its channel is weaker by 1 / this.
constexpr float steepness = 5;

template <class Number>
Number closeness(const Number& strength, float edge) {
  using std::max, std::min;
  return min(max(strength * (steepness / edge) + (1 - steepness), Number(0.0F)), Number(2.0F));
}

/// The user's readings, the greatest of the channels to reach and of those to avoid, and whether
/// the blank label is to be reached or avoided. When the job is to stay in a region, the reach
/// channel shows that region.
///
/// The general form adds Subgoal::then_stays, the channel of Subgoal::later, any PropositionFlags,
/// and what a network is slow to work out from a lidar:
/// - the reach channel as shares of its total, which gives a faint goal's direction
/// - those shares times the total's logarithm, which is linear in the goal's position
/// - the avoid channel made steep near an edge, where a few centimetres decide
/// - the goal's closeness, for staying inside it
class ReducedChannels final : public MemorylessObserver {
 public:
  ReducedChannels(const WorldSpec& world, const ChannelSensor& sensor, ObservationForm form,
                  int envs)
      : MemorylessObserver(envs),
        world_(world),
        sensor_(sensor),
        is_general_(form == ObservationForm::general),
        has_lidar_features_(is_general_ && sensor.channel <= largest_lidar),
        members_(world.alphabet.members()),
        label_channel_(sensor.channel) {
    if (shows_propositions(world, form)) flags_.emplace(world.alphabet);
    shape = {.channels = sensor.readings + 2 * sensor.channel + 2 +
                         (is_general_ ? 1 + sensor.channel : 0) + (flags_ ? flags_->size() : 0) +
                         (has_lidar_features_ ? 3 * sensor.channel + 1 : 0)};
  }

  void preview(const Percept& percept, const Subgoal& subgoal, float* row) override {
    const std::optional<Label> blank = world_.alphabet.background();
    const bool confined = blank && subgoal.avoid[*blank];
    row = std::copy_n(sensor_.row_of(percept), sensor_.readings, row);
    const std::span<const float> reach(row, sensor_.channel);
    row = merge(percept, confined && !subgoal.has_goal() ? ~subgoal.avoid : subgoal.reach, row);
    const std::span<const float> avoid(row, sensor_.channel);
    row = merge(percept,
                flags_ ? flags_->places_to_avoid(percept.label(), subgoal.avoid) : subgoal.avoid,
                row);
    *row++ = blank && subgoal.reach[*blank] ? 1 : 0;
    *row++ = confined ? 1 : 0;
    if (!is_general_) return;
    *row++ = subgoal.then_stays ? 1 : 0;
    row = merge(percept, subgoal.later, row);
    if (flags_) row = flags_->write(percept.label(), subgoal, row);
    if (!has_lidar_features_) return;

    const float total = std::reduce(reach.begin(), reach.end());
    const float share = 1 / (total + faintest);
    row = std::ranges::transform(reach, row, [=](float one) { return one * share; }).out;
    const float level = share * std::log(total + faintest);
    row = std::ranges::transform(reach, row, [=](float one) { return one * level; }).out;
    for (std::size_t index = 0; index < avoid.size(); ++index) {
      const float strength = strength_around(avoid, index);
      *row++ = avoid[index] / (strength + faintest) * closeness(strength, channel_edge);
    }
    *row = closeness(total, channel_edge);
  }

  [[nodiscard]] float nearness(const float* row) const override {
    return std::reduce(row + sensor_.readings, row + sensor_.readings + sensor_.channel);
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
    const Value reach =
        merged(choose(confined * (1 - any(inputs.reach)), 1 - inputs.avoid, inputs.reach));
    const Value avoid = merged(flags_ ? flags_->places_to_avoid(inputs) : inputs.avoid);
    std::vector<Value> parts{slice(inputs.measurement, 0, sensor_.readings), reach, avoid, leaving,
                             confined};
    if (is_general_) parts.insert(parts.end(), {inputs.then_stays, reach * 0});
    if (flags_) parts.push_back(flags_->trace(inputs));
    if (has_lidar_features_) {
      const Value total = reduce("ReduceSum", reach);
      const Value shares = reach / (total + faintest);
      const auto turned = [&](int places) {
        return slice(graph::join({avoid, avoid}), places, sensor_.channel);
      };
      const Value strengths =
          avoid + turned(1) + (sensor_.channel > 2 ? turned(sensor_.channel - 1) : 0);
      parts.insert(parts.end(),
                   {shares, shares * graph::operate("Log", {total + faintest}),
                    avoid / (strengths + faintest) * closeness(strengths, channel_edge),
                    closeness(total, channel_edge)});
    }
    return {join(parts), inputs.memory,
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
  bool is_general_;
  bool has_lidar_features_;
  std::vector<std::vector<int>> members_;  ///< the propositions of each label
  std::vector<float> label_channel_;
  std::optional<PropositionFlags> flags_;
};

/// The measurement itself, with the readings moved to its end for a network.
class AllChannels final : public FullObserver {
 public:
  AllChannels(const WorldSpec& world, const ChannelSensor& sensor, Form form)
      : world_(world), sensor_(sensor), moved_(form == Form::channels ? sensor.readings : 0) {
    shape = {.channels = sensor.measurement_size()};
    layout = {sensor.propositions, sensor.channel, sensor.readings};
    unscaled = moved_;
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

bool shows_propositions(const WorldSpec& world, ObservationForm form) {
  const auto* sensor = std::get_if<ChannelSensor>(&world.sensor);
  return sensor != nullptr && !sensor->encoded && form == ObservationForm::general &&
         world.actions.choices > 0 &&
         std::ranges::any_of(world.alphabet.labels(), [](auto& names) { return names.size() > 1; });
}

std::unique_ptr<SubgoalObserver> subgoal_observer(const WorldSpec& world,
                                                  const ChannelSensor& sensor, ObservationForm form,
                                                  int envs) {
  if (form == ObservationForm::paper || form == ObservationForm::encoded)
    throw InputError("{} has only compact and general sensors; choose flags with encode_subgoal",
                     world.name);
  auto observer = sensor.encoded ? encoded_observer(world, envs, form == ObservationForm::general)
                                 : std::make_unique<ReducedChannels>(world, sensor, form, envs);
  observer->unscaled = observer->shape.size();
  return observer;
}

std::unique_ptr<FullObserver> full_observer(const WorldSpec& world, const ChannelSensor& sensor,
                                            FullObserver::Form form) {
  return std::make_unique<AllChannels>(world, sensor, form);
}

}  // namespace genz
