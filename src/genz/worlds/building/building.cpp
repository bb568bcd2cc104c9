#include "genz/worlds/building/building.hpp"

#include "genz/core/error.hpp"

namespace genz {
namespace {

/// In metres, on each side of a robot that is put somewhere at random.
constexpr float starting_room = 0.05F;

constexpr int destinations = 8;

/// The connected part of the floor that has the most labels, and of those the largest.
int main_part(const std::vector<int>& parts, const std::vector<Label>& labels) {
  std::vector<std::pair<LabelSet, int>> tallies(std::ranges::max(parts) + 1);
  for (std::size_t index = 0; index < parts.size(); ++index) {
    if (parts[index] < 0) continue;
    tallies[parts[index]].first.set(labels[index]);
    ++tallies[parts[index]].second;
  }
  const auto worth = [](const auto& tally) { return std::pair(tally.first.count(), tally.second); };
  return static_cast<int>(std::ranges::max_element(tallies, {}, worth) - tallies.begin());
}

}  // namespace

void Building::survey() {
  const Costmap& costmap = *scans().costmap;
  const std::vector<Label>& labels = scans().regions->labels;
  const float radius = scans().drive.radius;
  const std::vector<int> parts = costmap.components([](int /*index*/) { return 0; });
  const int first =
      start ? costmap.nearest_open(*start, 0.15F, [](int /*index*/) { return true; }) : -1;
  if (start && (first < 0 || scans().plan->touches({start->x, start->y, radius})))
    throw InputError(
        "the start ({:g}, {:g}) is off the map, in a wall or in unknown space, or too near one for "
        "a robot of radius {:g} m",
        start->x, start->y, radius);
  const int part = start ? parts[first] : main_part(parts, labels);

  // Blank ground is preferred, since any region may be one to keep out of.
  for (const bool must_be_blank : {true, false}) {
    for (int index = 0; index < std::ssize(parts); ++index) {
      if (parts[index] == part && costmap.room(index) >= starting_room &&
          (!must_be_blank || labels[index] == alphabet.background()))
        spots.push_back(index);
    }
    if (!spots.empty()) break;
  }
  if (spots.empty())
    throw InputError("the map has no free space for a robot of radius {:g} m", radius);

  // For each label: whether some of it is free of walls, has room for the robot, and can be
  // reached.
  std::array<LabelSet, 3> found;
  for (int index = 0; index < std::ssize(parts); ++index) {
    if (!found[0][labels[index]] &&
        scans().plan->clearance(costmap.lattice.point(index)) > costmap.lattice.pitch / 2)
      found[0].set(labels[index]);
    if (parts[index] >= 0) found[parts[index] == part ? 2 : 1].set(labels[index]);
  }
  for (const std::string& proposition : alphabet.propositions()) {
    const auto has = [&](int level) { return (found[level] & alphabet.having(proposition)).any(); };
    if (has(2)) continue;
    notes.push_back(std::format(
        "the region '{}' {}", proposition,
        has(1)   ? std::format(
                       "cannot be reached: no way to it is wide enough for a robot of radius {:g} m",
                       radius)
        : has(0) ? std::format("is too near to walls for a robot of radius {:g} m", radius)
                 : "is inside a wall, or in unknown space"));
  }
}

const Building::Footpaths& Building::footpaths() const {
  const std::scoped_lock lock(mutex_);
  if (footpaths_) return *footpaths_;
  Footpaths paths{Costmap(*scans().plan, Person::radius)};
  std::ranges::copy_if(spots, std::back_inserter(paths.spots),
                       [&](int spot) { return paths.costmap.room(spot) > 0.1F; });
  Random random;
  for (int count = 0; count < destinations && !paths.spots.empty(); ++count)
    paths.fields.push_back(
        paths.costmap.field(std::array{paths.spots[random.below(paths.spots.size())]}));
  return footpaths_.emplace(std::move(paths));
}

std::shared_ptr<const std::vector<Drawing::Outline>> Building::scenery() const {
  const std::scoped_lock lock(mutex_);
  if (scenery_) return scenery_;
  scenery_ = std::make_shared<std::vector<Drawing::Outline>>();
  for (const auto& [names, area] : scans().regions->regions) {
    for (const std::string& proposition : names)
      scenery_->push_back({proposition, area.outlines()});
  }
  scenery_->push_back({"", scans().plan->solid.rectangles()});
  return scenery_;
}

}  // namespace genz
