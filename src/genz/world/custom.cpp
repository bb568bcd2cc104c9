#include "genz/world/custom.hpp"

#include <algorithm>

#include "genz/core/error.hpp"
#include "genz/core/json.hpp"
#include "genz/core/text.hpp"
#include "genz/world/encoded.hpp"
#include "genz/world/world_file.hpp"

namespace genz {
namespace {

constexpr int reading_limit = 1 << 16;

Alphabet read_alphabet(const StoredJson& blueprint) {
  const std::vector<std::string> names = blueprint.at("propositions");
  if (names.empty()) throw InputError("a world needs at least one proposition");
  for (const std::string& name : names) {
    if (!is_fit_name(name)) throw InputError("'{}' will not do: {}", name, name_rule);
    if (std::ranges::count(names, name) > 1)
      throw InputError("the proposition '{}' is listed twice", name);
  }
  Alphabet alphabet(names);
  for (const StoredJson& label : blueprint.at("labels")) alphabet.add(label);
  if (alphabet.propositions().size() > names.size()) {
    const std::string& stranger = alphabet.propositions()[names.size()];
    throw InputError("the labels have the unknown name '{}'; {}", stranger,
                     suggestion(stranger, names));
  }
  if (alphabet.size() < 2) throw InputError("a world needs at least two different labels");
  return alphabet;
}

void require_finite(std::span<const float> values, std::string_view part, int copy) {
  const auto bad =
      std::ranges::find_if_not(values, [](float value) { return std::isfinite(value); });
  if (bad == values.end()) return;
  throw InputError("the environment gave {} as number {} of the {} of copy {}", *bad,
                   bad - values.begin(), part, copy);
}

}  // namespace

CustomWorld::CustomWorld(const std::string& description, Simulation user_simulation) try
    : simulation(std::move(user_simulation)) {
  const StoredJson parsed = StoredJson::parse(description);
  name = parsed.at("name");
  alphabet = read_alphabet(parsed);
  own_readings = parsed.at("readings");
  channel = parsed.at("channel");
  encoded = parsed.at("encoded");
  horizon = parsed.at("horizon");
  low = parsed.value("low", low);
  high = parsed.value("high", high);
  actions = {std::max<int>(1, std::ssize(low)), parsed.value("choices", 0)};

  const double size =
      own_readings + 1.0 * channel * static_cast<double>(alphabet.propositions().size());
  if (own_readings < 0 || channel < 0 || size < 1 || size > reading_limit)
    throw InputError("the readings and channels must hold 1 to {} numbers", reading_limit);
  if (horizon < 1 || horizon > horizon_limit)
    throw InputError("the horizon must be from 1 to {}, not {}", horizon_limit, horizon);
  if (low.size() != high.size() || low.empty() == (actions.choices < 1))
    throw InputError("an action must be one choice, or controls that each have two bounds");

  members = alphabet.members();
  std::vector<std::string> described;
  for (int label = 0; label < alphabet.size(); ++label)
    described.push_back(alphabet.describe(static_cast<Label>(label)));
  raw_readings = readings(ObservationForm::compact).size();
  copies = simulation.copies;
  blueprint = parsed.dump();
  content = fingerprint(blueprint);
  traits = {{"kind", "custom"},
            {"readings", std::to_string(own_readings)},
            {"channel", std::to_string(channel)},
            {"subgoal", encoded ? "flags for " + join(described, ", ") : "channels"},
            {"bounds", StoredJson{low, high}.dump()}};
} catch (const StoredJson::exception& error) {
  throw InputError("the world's description is damaged: {}", json_problem(error));
}

int CustomWorld::measurement_size() const {
  return own_readings + channel * static_cast<int>(alphabet.propositions().size());
}

ChannelLayout CustomWorld::channel_layout() const {
  return {static_cast<int>(alphabet.propositions().size()), channel, own_readings, own_readings};
}

Shape CustomWorld::readings(ObservationForm sensors) const {
  if (sensors != ObservationForm::compact)
    throw InputError("{} has only one kind of sensors; choose with encode_subgoal", name);
  return {.channels = encoded ? encoded_readings(*this).size() : own_readings + 2 * channel + 2};
}

Frame::Frame(const CustomWorld& world, int copies)
    : labels(copies),
      endings(copies),
      world_(world),
      row_size_(world.measurement_size()),
      rows_(static_cast<std::size_t>(copies) * row_size_) {}

void Frame::set(std::span<const bool> truths, std::span<const float> readings,
                std::span<const float> channels) {
  const std::size_t names = world_.alphabet.propositions().size();
  const std::size_t count = labels.size();
  const std::size_t own = world_.own_readings;
  const std::size_t rest = row_size_ - own;
  if (truths.size() != count * names || readings.size() != count * own ||
      channels.size() != count * rest) {
    throw InputError("each copy needs {} flags, {} readings and {} numbers in its channels", names,
                     own, rest);
  }
  for (std::size_t index = 0; index < count; ++index) {
    const int copy = static_cast<int>(index);
    const auto its_readings = readings.subspan(index * own, own);
    const auto its_channels = channels.subspan(index * rest, rest);
    require_finite(its_readings, "readings", copy);
    require_finite(its_channels, "channels", copy);
    if (!world_.encoded && std::ranges::any_of(its_channels, [](float value) { return value < 0; }))
      throw InputError("a channel of copy {} is negative; 0 must mean that nothing is there", copy);
    labels[copy] = label_of(truths.subspan(index * names, names));
    std::ranges::copy(its_channels, std::ranges::copy(its_readings, row(copy)).out);
  }
}

Label Frame::label_of(std::span<const bool> truths) const {
  const auto count = std::ranges::count(truths, true);
  const auto found = std::ranges::find_if(world_.members, [&](const std::vector<int>& members) {
    return std::ssize(members) == count &&
           std::ranges::all_of(members, [&](int member) { return truths[member]; });
  });
  if (found != world_.members.end()) return static_cast<Label>(found - world_.members.begin());
  std::vector<std::string> names;
  for (std::size_t index = 0; index < truths.size(); ++index) {
    if (truths[index]) names.push_back(world_.alphabet.propositions()[index]);
  }
  throw InputError("the environment gave the label {{{}}}, which is not among the world's `labels`",
                   join(names, ", "));
}

}  // namespace genz
