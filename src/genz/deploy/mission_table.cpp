#include <nlohmann/json.hpp>

#include "genz/core/error.hpp"
#include "genz/deploy/export.hpp"
#include "genz/logic/outcome.hpp"
#include "genz/logic/subgoal_tracker.hpp"
#include "genz/plan/builtin.hpp"

namespace genz {
namespace {

using Json = nlohmann::ordered_json;

constexpr int format_version = 1;

/// Numbers every reachable pair of monitor state and subgoal tracker. State 0 precedes the trace.
class Table {
 public:
  Table(const Mission& mission, const Alphabet& alphabet, const GoalRules& rules)
      : alphabet_(alphabet), rules_(rules) {
    const int labels = alphabet.size();
    Json& start = states.emplace_back(Json{{"outcome", "pending"}});
    for (int label = 0; label < labels; ++label)
      start["next"].push_back(number(MonitorState(mission, static_cast<Label>(label)), {}));
    for (std::size_t index = 0; index < reached_.size(); ++index) {
      if (index > state_limit || index * labels > edge_limit)
        throw InputError("the mission's table is too large: the limit is {} states", state_limit);
      add_state(index, labels);
    }
  }

  std::vector<Json> states;

 private:
  using Position = std::tuple<bool, int, bool>;

  std::size_t number(const MonitorState& monitor, SubgoalTracker tracker) {
    tracker.follow(monitor);
    const auto [entry, added] =
        numbers_.try_emplace({tracker.position(), monitor.state(),
                              monitor.is_decided() ? hazard_set(monitor) : monitor.counted()},
                             reached_.size() + 1);
    if (added) reached_.emplace_back(monitor, tracker);
    return entry->second;
  }

  /// A decided formula has a state for each set of labels that is still to be avoided.
  int hazard_set(const MonitorState& monitor) {
    return hazard_sets_.try_emplace(monitor.hazards(), hazard_sets_.size()).first->second;
  }

  [[nodiscard]] Json describe(const Subgoals& all, const MonitorState& monitor) const {
    const Subgoals offered = rules_.viable(all, monitor);
    Json result{{"reach", listed(offered.reach)},
                {"avoid", listed(offered.reach.any() ? offered.avoid : LabelSet())}};
    std::vector<Subgoal> goals;
    if (rules_.has_sets) rules_.append_goals(offered, monitor, alphabet_, goals);
    for (const Subgoal& goal : goals)
      result["goals"].push_back({{"reach", listed(goal.reach)}, {"flag", goal.then_stays ? 2 : 1}});
    return result;
  }

  void add_state(std::size_t index, int labels) {
    const auto [monitor, tracker] = reached_[index];
    // A table cannot count steps, so its `holding` depends only on the current label.
    const Outcome undecided = monitor.is_repeatable() ? Outcome::holding : Outcome::pending;
    Json state{
        {"outcome", name_of(monitor.is_decided() ? judge(monitor) : undecided)},
        {"stage", stages_.try_emplace(tracker.position(), stages_.size()).first->second},
        {"subgoals", describe(tracker.subgoals(), monitor)},
        {"detours", describe(tracker.is_holding() ? Subgoals() : tracker.detours(), monitor)},
        {"hazards", listed(tracker.hazards(monitor))}};
    for (int label = 0; label < labels; ++label) {
      MonitorState next = monitor;
      next.step(static_cast<Label>(label));
      state["next"].push_back(number(next, tracker));
    }
    states.push_back(std::move(state));
  }

  const Alphabet& alphabet_;
  const GoalRules& rules_;
  std::vector<std::pair<MonitorState, SubgoalTracker>> reached_;
  std::map<std::tuple<Position, int, int>, std::size_t> numbers_;
  std::map<Position, std::size_t> stages_;
  std::unordered_map<LabelSet, int> hazard_sets_;
};

}  // namespace

std::string mission_table(const Mission& mission, const World& world, int action_repeat,
                          const GoalRules& rules) {
  Json table{{"format", "genz mission"},
             {"format_version", format_version},
             {"formula", mission.reading()},
             {"world", world.content},
             {"hold", action_repeat},
             {"patience", world.patience()},
             {"untenable_risk", untenable_risk},
             {"labels", world.alphabet.labels()}};

  // A state a line, so that people can read it too.
  std::string text = table.dump();
  text.back() = ',';
  text += "\"states\":[";
  for (const Json& state : Table(mission, world.alphabet, rules).states)
    text += '\n' + state.dump() + ',';
  text.back() = '\n';
  return text + "]}\n";
}

}  // namespace genz
