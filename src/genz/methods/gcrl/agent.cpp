#include "genz/methods/conditioned/agent.hpp"

#include <queue>
#include <set>
#include <utility>

#include "genz/logic/limit_automaton.hpp"
#include "genz/methods/gcrl/goals.hpp"

namespace genz {
namespace {

float cost_of(float value) {
  return -std::log(std::clamp(value, 1e-8F, 1.0F));
}

class GoalAgent final : SpaceOwner<GoalSpace>, public ConditionedAgent {
 public:
  GoalAgent(const ConditionedPolicy& policy, const Assignment& assignment)
      : SpaceOwner{std::make_unique<GoalSpace>(policy.alphabet)},
        ConditionedAgent(policy, *space, assignment),
        onward_(assignment.world, *policy.second, policy.mixing, *space),
        automaton_(assignment.mission),
        states_(assignment.envs),
        hazards_(assignment.envs) {}

 private:
  void archive_task(Archive& archive, int env) override {
    archive(tasks_[env], states_[env], hazards_[env]);
  }

  [[nodiscard]] std::optional<Label> goal(int env) const override {
    return static_cast<Label>(tasks_[env]);
  }

  int follow(const Percept& percept, const MonitorState& monitor) override {
    const int env = percept.env;
    int state = monitor.steps() == 0 ? automaton_.state_of(monitor)
                                     : automaton_.follow(states_[env], monitor);
    const int stay = automaton_.jump(state);
    if (stay != LimitAutomaton::dead && automaton_.next(stay, monitor.label()).accepting)
      state = stay;
    if (std::exchange(states_[env], state) == state && monitor.steps() > 0) return tasks_[env];

    const Label goal = search(percept, state);
    hazards_[env].clear();
    for (const Label label : space->goals) {
      const int target = automaton_.next(state, label).target;
      const bool setback = target == LimitAutomaton::dead ||
                           (!automaton_.next(state, label).accepting &&
                            automaton_.distance(target) > automaton_.distance(state));
      if (setback && label != goal) hazards_[env].push_back(label);
    }
    return goal;
  }

  /// A goal's edge, taking ε where that lets the goal be accepted.
  [[nodiscard]] LimitAutomaton::Step step(int state, Label goal) const {
    const int stay = automaton_.jump(state);
    return stay != LimitAutomaton::dead && automaton_.next(stay, goal).accepting
               ? automaton_.next(stay, goal)
               : automaton_.next(state, goal);
  }

  /// Dijkstra's search over (state, goal that led there), to the first accepting edge. A first goal
  /// costs −log V(s, g), and each later one −log W(s, g, g′). Gives the first.
  Label search(const Percept& percept, int start) {
    struct Node {
      float cost;
      int state;  ///< `dead` once an accepting edge has been taken
      Label last, first;
      auto operator<=>(const Node&) const = default;
    };
    std::priority_queue<Node, std::vector<Node>, std::greater<>> open;
    // The cost of each goal after a given one, or with −1, from here. Each is asked for only once.
    std::map<int, std::vector<float>> costs;
    const auto costs_after = [&](int last) -> const std::vector<float>& {
      std::vector<float>& known = costs[last];
      if (!known.empty()) return known;
      std::vector<Query> queries;
      for (const Label goal : space->goals)
        queries.push_back({percept.env, handle_of(last < 0 ? goal : GoalSpace::pair(last, goal))});
      const float* values = last < 0 ? runner_.ask(percept.all, queries)[policy_.value_output()]
                                     : onward_.ask(percept.all, queries)[0];
      std::transform(values, values + queries.size(), std::back_inserter(known), cost_of);
      return known;
    };
    const auto expand = [&](const Node* from) {
      const int state = from != nullptr ? from->state : start;
      for (auto cost = costs_after(from != nullptr ? from->last : -1).begin();
           const Label goal : space->goals) {
        const auto [target, accepting] = step(state, goal);
        const float total = (from != nullptr ? from->cost : 0) + *cost++;
        if (target == LimitAutomaton::dead || (target == state && !accepting)) continue;
        open.push({total, accepting ? LimitAutomaton::dead : target, goal,
                   from != nullptr ? from->first : goal});
      }
    };
    std::set<std::pair<int, Label>> closed;
    for (expand(nullptr); !open.empty();) {
      const Node node = open.top();
      open.pop();
      if (node.state == LimitAutomaton::dead) return node.first;
      if (closed.emplace(node.state, node.last).second) expand(&node);
    }
    // Only the blank label leads on, and any permitted goal passes through that.
    return *std::ranges::max_element(space->goals, {}, [&](Label goal) {
      return goal != percept.label() && automaton_.next(start, goal).target != LimitAutomaton::dead;
    });
  }

  /// The action filter: where the most valuable hazard is near, and nearer than the goal, the
  /// action that would best reach that hazard is forbidden.
  void choose(const Percepts& percepts, std::span<const Query> queries,
              ColumnView chosen) override {
    asked_.clear();
    for (const Query& query : queries) {
      asked_.push_back(query);
      for (const Label hazard : hazards_[query.env])
        asked_.push_back({query.env, handle_of(hazard)});
    }
    const ColumnView outputs = runner_.ask(percepts, asked_);
    const float* values = outputs[policy_.value_output()];
    const auto best_action = [&](std::size_t row, int forbidden) {
      return std::ranges::max(std::views::iota(0, policy_.distribution.size), {}, [&](int action) {
        return action == forbidden ? -INFINITY : outputs[action][row];
      });
    };
    for (std::size_t index = 0, row = 0; index < queries.size(); ++index) {
      const std::size_t end = row + 1 + hazards_[queries[index].env].size();
      const std::size_t nearest = std::max_element(values + row, values + end) - values;
      const bool filtered = nearest != row && values[nearest] > threshold_;
      chosen[0][index] =
          static_cast<float>(best_action(row, filtered ? best_action(nearest, -1) : -1));
      row = end;
    }
  }

  ConditionedRunner onward_;
  LimitAutomaton automaton_;
  float threshold_ = policy_.settings.numbers.at("threshold");
  std::vector<int> states_;
  std::vector<std::vector<Label>> hazards_;
  std::vector<Query> asked_;
};

}  // namespace

std::unique_ptr<Agent> make_goal_agent(const ConditionedPolicy& policy,
                                       const Assignment& assignment) {
  return std::make_unique<GoalAgent>(policy, assignment);
}

}  // namespace genz
