#include "genz/deploy/controller.hpp"

#include <climits>
#include <utility>

#include "genz/agent/control_loop.hpp"
#include "genz/core/text.hpp"
#include "genz/deploy/sensed.hpp"
#include "genz/deploy/setup.hpp"

namespace genz {

struct Controller::Parts {
  explicit Parts(const ControllerSetup& setup)
      : world(setup.world),
        agents(setup.agents),
        percepts(world->make_percepts(1)),
        action(world->actions.size) {
    avoid.reserve(world->alphabet.size());
  }

  [[nodiscard]] const ScanSensor& scans() const {
    if (const auto* sensor = std::get_if<ScanSensor>(&world->sensor)) return *sensor;
    throw InputError("{} is not a building", world->name);
  }

  void check_label(int label) const {
    if (label < 0 || label >= world->alphabet.size())
      throw InputError("a label must be from 0 to {}, not {}", world->alphabet.size() - 1, label);
  }

  /// Changes nothing if it throws.
  void compile(const std::string& formula, const std::shared_ptr<const WorldSpec>& in) {
    auto compiled = std::make_unique<Mission>(formula, in->alphabet);
    // The degeneralised automaton is built on its first use, which must not be in the loop.
    bool needs_degeneralised = !compiled->goals().empty();
    for (int state = Monitor::initial; state < compiled->monitor().states(); ++state)
      needs_degeneralised = needs_degeneralised || !compiled->can_hold(state);
    if (needs_degeneralised) std::ignore = compiled->degeneralised();

    control = std::make_unique<ControlLoop>(Assignment{*in, *compiled, 1, in->horizon}, agents);
    mission = std::move(compiled);
    world = in;
  }

  /// Takes the tick that is in `percepts`.
  Decision tick() {
    const Percept percept{*percepts, 0};
    if (std::holds_alternative<ScanSensor>(world->sensor)) {
      if (trace.empty() || trace.back().label != percept.label())
        trace.push_back({percept.label()});
      ++trace.back().steps;
    }
    if (std::exchange(has_new_regions, false)) {
      control->resume(percept, trace);
    } else {
      started ? control->follow(percept) : control->begin(percept);
    }
    started = true;
    control->act(*percepts, percepts->every_env);
    for (int column = 0; float& value : action) value = control->actions()[column++][0];
    return decision("");
  }

  Decision decision(std::string_view fault) {
    const Intent intent = control->intent(0);
    avoid.clear();
    for (int other = 0; other < world->alphabet.size(); ++other) {
      if (intent.avoid[other]) avoid.push_back(other);
    }
    const std::optional<Status> status = control->status(0);
    return {action,
            intent.goal ? *intent.goal : -1,
            avoid,
            name_of(started ? control->outcome(0) : Outcome::pending),
            static_cast<int>(std::min<long>(control->monitor(0).visits(), INT_MAX)),
            !fault.empty() ? "stopped"
            : status       ? name_of(*status)
                           : "",
            intent.replanned && fault.empty(),
            fault};
  }

  void archive(Archive& archive) { archive(started, has_new_regions, trace, *percepts, *control); }

  std::shared_ptr<const WorldSpec> world;
  AgentFactory agents;
  std::unique_ptr<Percepts> percepts;
  std::unique_ptr<Mission> mission;
  std::unique_ptr<ControlLoop> control;
  bool started = false;  ///< position 0 has been read
  bool has_new_regions = false;
  std::vector<LabelRun> trace;  ///< in a building, whose regions may change

  // The storage behind a Decision's spans.
  std::vector<float> action;
  std::vector<int> avoid;
};

Controller::Controller(const std::string& formula, const ControllerSetup& setup)
    : parts_(std::make_unique<Parts>(setup)) {
  follow(formula);
}

Controller::Controller(Controller&&) noexcept = default;
Controller& Controller::operator=(Controller&&) noexcept = default;
Controller::~Controller() = default;

void Controller::follow(const std::string& formula) {
  parts_->compile(formula, parts_->world);
  reset();
}

void Controller::reset() {
  parts_->started = parts_->has_new_regions = false;
  parts_->trace.clear();
}

Controller::Decision Controller::step(std::span<const float> readings, int label, bool terminated) {
  Parts& own = *parts_;
  own.check_label(label);
  Percepts& percepts = *own.percepts;
  own.world->set_measurement(readings, static_cast<Label>(label), percepts);
  if (terminated && percepts.endings[0] == Ending::none) percepts.endings[0] = Ending::terminated;
  return own.tick();
}

Controller::Decision Controller::drive(const Sensed& sensed) {
  Parts& own = *parts_;
  const ScanSensor& sensor = own.scans();
  if (sensed.label != -1) own.check_label(sensed.label);
  const std::string_view fault = fault_in(sensed, sensor);
  if (fault.empty()) {
    fill_percept(sensed, *own.percepts);
    own.percepts->labels[0] = sensed.label >= 0
                                  ? static_cast<Label>(sensed.label)
                                  : sensor.regions->label_at({sensed.pose[0], sensed.pose[1]});
  } else {
    std::ranges::fill(own.action, 0);
  }
  const Decision decision = fault.empty() ? own.tick() : own.decision(fault);
  sensor.delayed({own.action[0], own.action[1]}, *own.percepts, 0);
  return decision;
}

void Controller::set_region(const std::string& name, const std::vector<Shape>& shapes) {
  Parts& own = *parts_;
  std::vector<FloorRegion> regions = own.scans().regions->regions;
  for (FloorRegion& region : regions) std::erase(region.names, name);
  std::erase_if(regions, [](const FloorRegion& region) { return region.names.empty(); });
  if (!is_fit_name(name)) throw InputError("'{}' will not do: {}", name, name_rule);
  if (shapes.empty() && !contains(own.world->alphabet.propositions(), name))
    throw InputError("there is no region '{}'; {}", name,
                     suggestion(name, own.world->alphabet.propositions()));
  for (const auto& [points, radius] : shapes) {
    Area area;
    for (const auto [x, y] : points) area.polygon.push_back({x, y});
    if (!(radius >= 0 && radius < 1e6F) || (radius > 0 ? points.size() != 1 : points.size() < 3) ||
        !std::ranges::all_of(area.polygon, [](Point point) { return point.length() < 1e6F; }))
      throw InputError(
          "a region is a point with a radius above 0, or a polygon of three points or more");
    regions.push_back({{name}, radius > 0 ? Area{{points[0][0], points[0][1], radius}} : area});
  }
  const auto world = std::make_shared<WorldSpec>(*own.world);
  std::get<ScanSensor>(world->sensor).set_regions(std::move(regions), world->alphabet);
  own.compile(own.mission->formula(), world);
  own.has_new_regions = own.started;
}

std::vector<std::array<float, 2>> Controller::route() const {
  std::vector<std::array<float, 2>> points;
  for (const auto [x, y] : parts_->control->route(0)) points.push_back({x, y});
  return points;
}

std::string Controller::save_state() const {
  return Archive::save(*parts_);
}

void Controller::restore_state(std::string_view bytes) {
  const std::string before = save_state();
  try {
    Archive::restore(*parts_, bytes);
  } catch (const InputError&) {
    Archive::restore(*parts_, before);
    throw;
  }
}

int Controller::label(const std::vector<std::string>& names) const {
  return parts_->world->alphabet.find(names);
}

const std::vector<std::vector<std::string>>& Controller::labels() const {
  return parts_->world->alphabet.labels();
}

int Controller::readings() const {
  return parts_->world->measurement_size();
}

bool Controller::is_discrete() const {
  return parts_->world->actions.controls() == 0;
}

}  // namespace genz
