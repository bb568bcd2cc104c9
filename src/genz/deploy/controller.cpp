#include "genz/deploy/controller.hpp"

#include <climits>

#include "genz/agent/control_loop.hpp"
#include "genz/deploy/setup.hpp"

namespace genz {

struct Controller::Parts : ControllerSetup {
  explicit Parts(const ControllerSetup& setup)
      : ControllerSetup(setup), percepts(world->make_percepts(1)), action(world->actions.size) {
    avoid.reserve(world->alphabet.size());
  }

  void archive(Archive& archive) { archive(started, *percepts, *control); }

  std::unique_ptr<Percepts> percepts;
  std::unique_ptr<Mission> mission;
  std::unique_ptr<ControlLoop> control;
  bool started = false;  ///< position 0 has been read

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
  Parts& own = *parts_;
  auto mission = std::make_unique<Mission>(formula, own.world->alphabet);
  // The degeneralised automaton is built on its first use, which must not be in the loop.
  bool needs_degeneralised = !mission->goals().empty();
  for (int state = Monitor::initial; state < mission->monitor().states(); ++state)
    needs_degeneralised = needs_degeneralised || !mission->can_hold(state);
  if (needs_degeneralised) std::ignore = mission->degeneralised();

  own.control = std::make_unique<ControlLoop>(
      Assignment{*own.world, *mission, 1, own.world->horizon}, own.agents);
  own.mission = std::move(mission);
  reset();
}

void Controller::reset() {
  parts_->started = false;
}

Controller::Decision Controller::step(std::span<const float> readings, int label, bool terminated) {
  Parts& own = *parts_;
  if (label < 0 || label >= std::ssize(labels()))
    throw InputError("a label must be from 0 to {}, not {}", labels().size() - 1, label);
  Percepts& percepts = *own.percepts;
  own.world->set_measurement(readings, static_cast<Label>(label), percepts);
  if (terminated && percepts.endings[0] == Ending::none) percepts.endings[0] = Ending::terminated;

  ControlLoop& control = *own.control;
  own.started ? control.follow({percepts, 0}) : control.begin({percepts, 0});
  own.started = true;
  control.act(percepts, percepts.every_env);

  for (int column = 0; float& value : own.action) value = control.actions()[column++][0];
  const Intent intent = control.intent(0);
  own.avoid.clear();
  for (int other = 0; other < std::ssize(labels()); ++other) {
    if (intent.avoid[other]) own.avoid.push_back(other);
  }
  const std::optional<Status> status = control.status(0);
  return {own.action,
          intent.goal ? *intent.goal : -1,
          own.avoid,
          name_of(control.outcome(0)),
          static_cast<int>(std::min<long>(control.monitor(0).visits(), INT_MAX)),
          status ? name_of(*status) : "",
          intent.replanned};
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
