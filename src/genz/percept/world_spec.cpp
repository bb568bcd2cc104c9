#include "genz/percept/world_spec.hpp"

#include "genz/core/error.hpp"

namespace genz {
namespace {

template <class Own>
concept HasPlaces = std::is_same_v<Own, CellSensor> || std::is_same_v<Own, RegionSensor>;

/// The square of a larger number would overflow.
constexpr float reading_limit = 1e18F;

}  // namespace

float ActionSpace::admit(float value, int control) const {
  if (std::isnan(value)) throw InputError("an action is not a number");
  if (!is_choice(control))
    return low.empty() ? std::clamp(value, -1.0F, 1.0F)
                       : std::clamp(value, low[control], high[control]);
  const int last = first_choice + choices - 1;
  if (value != std::floor(value) || value < static_cast<float>(first_choice) ||
      value > static_cast<float>(last))
    throw InputError("an action must be a whole number from {} to {}, not {}", first_choice, last,
                     value);
  return value;
}

std::string WorldSpec::kind() const {
  return std::visit([](const auto& own) { return own.kind; }, sensor);
}

int WorldSpec::place_count() const {
  return std::visit([](const auto& own) { return own.place_count(); }, sensor);
}

std::unique_ptr<Percepts> WorldSpec::make_percepts(int count) const {
  return std::visit([&](const auto& own) { return own.make_percepts(count); }, sensor);
}

int WorldSpec::measurement_size() const {
  return std::visit([](const auto& own) { return own.measurement_size(); }, sensor);
}

void WorldSpec::measure(const Percept& percept, float* row) const {
  std::visit([&](const auto& own) { own.measure(percept, row); }, sensor);
}

void WorldSpec::set_measurement(std::span<const float> row, Label label, Percepts& percepts) const {
  if (std::ssize(row) != measurement_size()) {
    throw InputError("an agent in {} takes {} readings, not {}; docs/deployment.md lists them",
                     name, measurement_size(), row.size());
  }
  for (std::size_t index = 0; index < row.size(); ++index) {
    if (std::isnan(row[index]) || std::abs(row[index]) > reading_limit)
      throw InputError("reading {} is {}", index, row[index]);
  }
  percepts.endings[0] = Ending::none;
  std::visit([&](const auto& own) { own.set_measurement(row.data(), label, alphabet, percepts); },
             sensor);
  percepts.labels[0] = label;
}

float WorldSpec::distance_to(const Percept& percept, const LabelSet& labels) const {
  return std::visit(
      [&]<class Own>(const Own& own) -> float {
        if constexpr (HasPlaces<Own>) return own.distance_to(percept, labels);
        return INFINITY;
      },
      sensor);
}

Label WorldSpec::label_at(const Percept& percept, int place) const {
  const auto* regions = std::get_if<RegionSensor>(&sensor);
  return regions != nullptr ? regions->places[place].label : percept.cells()[place].label;
}

int WorldSpec::random_place(const Percept& percept, bool near, Random& random) const {
  return std::visit(
      [&]<class Own>(const Own& own) {
        if constexpr (HasPlaces<Own>) return own.random_place(percept, near, random);
        return nowhere;
      },
      sensor);
}

}  // namespace genz
