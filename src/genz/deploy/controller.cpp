#include "genz/deploy/controller.hpp"

#include "genz/core/error.hpp"
#include "genz/follow/choice.hpp"
#include "genz/logic/outcome.hpp"

namespace genz {

struct Controller::Parts {
  explicit Parts(Chooser chooser)
      : world(chooser.world),
        policy(chooser.genz_policy("stepped")),
        controls(world->actions.size, 1),
        action(world->actions.size) {
    avoid.reserve(world->alphabet.size());
  }

  std::shared_ptr<const World> world;
  std::shared_ptr<const Policy> policy;

  std::unique_ptr<Mission> mission;
  std::unique_ptr<Agent> agent;
  std::unique_ptr<VectorEnv> batch;     ///< one environment, which mimics the real agent
  std::optional<MonitorState> monitor;  ///< empty before position 0

  Outcome outcome = Outcome::pending;

  Columns controls;
  std::vector<float> action;
  std::vector<int> avoid;
};

Controller::Controller(const std::string& formula, const std::string& policy,
                       const std::string& world)
    : Controller(formula, Choice{.world = world, .policy = policy}) {}

Controller::Controller(const std::string& formula, const Choice& choice)
    : parts_(std::make_unique<Parts>(Chooser(choice))) {
  follow(formula);
}

Controller::Controller(Controller&&) noexcept = default;
Controller& Controller::operator=(Controller&&) noexcept = default;
Controller::~Controller() = default;

void Controller::follow(const std::string& formula) {
  Parts& own = *parts_;
  auto mission = std::make_unique<Mission>(formula, own.world->alphabet);
  // A patrol is built on its first use, which must not be in the middle of the loop.
  bool patrols = !mission->goals().empty();
  for (int state = Monitor::initial; state < mission->monitor().states(); ++state)
    patrols = patrols || !mission->can_hold(state);
  if (patrols) std::ignore = mission->degeneralised();

  own.agent =
      own.policy->agents({Planning::Kind::greedy})({*own.world, *mission, own.world->horizon, 1});
  own.mission = std::move(mission);
  reset();
}

void Controller::reset() {
  parts_->monitor.reset();
  parts_->outcome = Outcome::pending;
  parts_->batch = parts_->world->batch(1, parts_->agent->sensors());
}

Controller::Decision Controller::step(std::span<const float> readings, int label, bool terminated) {
  Parts& own = *parts_;
  if (std::ssize(readings) != this->readings()) {
    throw InputError("an agent in {} takes {} readings, not {}; docs/deployment.md lists them",
                     own.world->name, this->readings(), readings.size());
  }
  for (std::size_t index = 0; index < readings.size(); ++index) {
    // The square of anything larger would overflow.
    if (std::isnan(readings[index]) || std::abs(readings[index]) > 1e18F)
      throw InputError("reading {} is {}", index, readings[index]);
  }
  if (label < 0 || label >= std::ssize(labels()))
    throw InputError("a label must be from 0 to {}, not {}", labels().size() - 1, label);

  own.batch->mimic(0, readings.data(), static_cast<Label>(label));
  if (own.monitor) {
    own.monitor->step(static_cast<Label>(label));
  } else {
    own.agent->begin(*own.batch, 0, own.monitor.emplace(*own.mission, static_cast<Label>(label)));
  }
  const Ending ending = own.batch->escaped[0] != 0 ? Ending::escaped
                        : terminated               ? Ending::terminated
                                                   : Ending::none;
  if (!is_final(own.outcome)) own.outcome = judge(*own.monitor, ending);
  constexpr std::uint8_t active = 1;
  own.agent->act(*own.batch, {&*own.monitor, 1}, {&active, 1}, own.controls);

  for (int control = 0; float& value : own.action) value = own.controls[control++][0];
  const LabelSet avoided = own.agent->avoided(0);
  own.avoid.clear();
  for (int other = 0; other < std::ssize(labels()); ++other) {
    if (avoided[other]) own.avoid.push_back(other);
  }
  const std::optional<Label> goal = own.agent->goal(0);
  return {own.action, goal ? *goal : -1, own.avoid, name_of(own.outcome),
          static_cast<int>(own.monitor->visits())};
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
  return parts_->world->actions.choices > 0;
}

}  // namespace genz
