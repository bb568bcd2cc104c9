#include "genz/plan/floor_places.hpp"

#include "genz/core/text.hpp"

namespace genz {
namespace {

/// A point is well inside its place if the points this many pitches away are in it too.
constexpr int inner_depth = 3;

/// The points of all the ways that are kept, at 5 bytes each.
constexpr int most_kept_points = 20'000'000;

/// With more places than this, distances between them are taken along straight lines.
constexpr std::size_t most_measured_places = 12;

}  // namespace

FloorPlaces::FloorPlaces(const ScanSensor& sensor, const Automaton& accepts, Label ground)
    : sensor_(sensor), costmap_(*sensor.costmap), fatal_(first_labels(accepts.labels())) {
  const auto are_alike = [&](int one, int other) {
    for (int state = 0; state < accepts.states(); ++state) {
      if (!std::ranges::equal(accepts.next(state, one), accepts.next(state, other))) return false;
    }
    return true;
  };
  for (int label = 0; label < accepts.labels(); ++label) {
    int first = 0;
    while (!are_alike(first, label)) ++first;
    kinds_.push_back(static_cast<Label>(first));
  }
  ground_ = kinds_[ground];
  for (int state = 0; state < accepts.states(); ++state) fatal_ &= accepts.fatal(state);
  numbers_ = costmap_.components([&](int index) { return kinds_[sensor.regions->labels[index]]; });
  describe_places();
}

void FloorPlaces::describe_places() {
  const std::vector<Label>& labels = sensor_.regions->labels;
  const int size = costmap_.lattice.size();
  std::vector<std::vector<int>> outer;
  for (int index = 0; index < size; ++index) {
    const int number = numbers_[index];
    if (number < 0) continue;
    if (number == std::ssize(places)) {
      places.push_back({labels[index], kinds_[labels[index]] == ground_});
      outer.emplace_back();
    }
    bool is_inner = true;
    for (const Costmap::Move move : costmap_.moves) {
      const int next = numbers_[index + move.offset];
      if (next >= 0 && next != number && !fatal_[labels[index + move.offset]] &&
          !contains(places[number].neighbours, next))
        places[number].neighbours.push_back(next);
      is_inner = is_inner &&
                 numbers_[std::clamp(index + inner_depth * move.offset, 0, size - 1)] == number;
    }
    if (is_inner || places[number].inner.empty())
      (is_inner ? places[number].inner : outer[number]).push_back(index);
  }
  for (std::size_t number = 0; number < places.size(); ++number) {
    Place& place = places[number];
    const bool is_thin = place.inner.empty();
    if (is_thin) place.inner = std::move(outer[number]);
    const Point middle = 0.5F * (costmap_.lattice.point(place.inner.front()) +
                                 costmap_.lattice.point(place.inner.back()));
    place.anchor = std::ranges::min(place.inner, {}, [&](int index) {
      return distance(costmap_.lattice.point(index), middle);
    });
    if (is_thin && !place.is_ground) place.inner = {place.anchor};
  }
}

LabelSet FloorPlaces::like(Label label) const {
  LabelSet labels;
  for (std::size_t other = 0; other < kinds_.size(); ++other)
    labels[other] = kinds_[other] == kinds_[label];
  return labels;
}

int FloorPlaces::place_at(Point at, Label label) const {
  const auto is_like = [&](int index) {
    return kinds_[sensor_.regions->labels[index]] == kinds_[label];
  };
  const float reach = sensor_.drive.radius + 2 * costmap_.lattice.pitch;
  int point = costmap_.nearest_open(at, reach, is_like);
  if (point < 0) point = costmap_.nearest_open(at, reach, [](int /*index*/) { return true; });
  return point < 0 ? nowhere : numbers_[point];
}

std::shared_ptr<const FloorPlaces::Way> FloorPlaces::way_to(int place, const LabelSet& hazards) {
  const LabelSet avoided = (hazards | fatal_) & ~like(places[place].label);
  for (const auto& [goal, labels, way] : ways_) {
    if (goal == place && labels == avoided) return way;
  }
  const Lattice& lattice = costmap_.lattice;
  const auto way = std::make_shared<Way>(costmap_);
  std::vector<std::uint8_t> flags(lattice.size());
  std::ranges::transform(sensor_.regions->labels, flags.begin(),
                         [&](Label label) { return avoided[label] ? 1 : 0; });
  if (contains(flags, 1)) {
    const std::vector<float> distances = distance_transform(lattice, flags);
    for (int index = 0; index < lattice.size(); ++index)
      way->costmap.narrow(index, distances[index] - lattice.pitch / 2);
  }
  way->field = way->costmap.field(places[place].inner);
  if (std::ssize(ways_) > std::max(2, most_kept_points / lattice.size()))
    ways_.erase(ways_.begin());
  ways_.emplace_back(place, avoided, way);
  return way;
}

float FloorPlaces::metres(int from, int place) {
  const auto is_goal = [&](const Place& one) { return !one.is_ground && !fatal_[one.label]; };
  if (static_cast<std::size_t>(std::ranges::count_if(places, is_goal)) <= most_measured_places) {
    const Costmap::Cost cost = way_to(place, {})->field[from];
    if (cost != Costmap::unreachable) return costmap_.metres(cost);
  }
  return distance(costmap_.lattice.point(from), costmap_.lattice.point(places[place].anchor));
}

}  // namespace genz
