#pragma once

#include <memory>

#include "genz/logic/monitor_state.hpp"
#include "genz/plan/automata.hpp"
#include "genz/plan/product_graph.hpp"

namespace genz {

/// Plans in the product of a roadmap and a mission's automaton. It keeps the cost-to-go of every
/// reachable (vertex, state), so straying from the best path needs no new search.
class ProductPlanner {
 public:
  /// In order of preference.
  enum class Aim : std::uint8_t {
    finish,   ///< be `satisfied` soonest
    hold,     ///< soonest be where `holding` can go on forever
    explore,  ///< see more, since the roadmap shows no way yet
    cycle,    ///< complete the most rounds of the `GF` goals
    survive,  ///< put off a violation, since nothing better is left
  };

  struct Settings {
    bool exact = false;  ///< plan every round up to the horizon, not just the next few
    bool written_order = false;
    int horizon = 0;
    std::optional<Label> background;
  };

  /// The roadmap must outlive it. When that has changed, plan() must come next.
  ProductPlanner(const Roadmap& roadmap, std::shared_ptr<PlanningAutomata> automata,
                 const Settings& settings)
      : roadmap_(roadmap), automata_(std::move(automata)), settings_(settings) {}

  /// Plans from position 0, and gives the order in which it takes the `GF` goals, unless that is
  /// the monitor's own. Later monitors must count visits in that order.
  std::vector<int> begin(int place, const MonitorState& monitor);

  /// Searches anew.
  void plan(int place, const MonitorState& monitor);

  /// Moves on to `place` by the best arc that leads there, and gives that arc's cost. Gives
  /// nothing if it is time to plan again.
  std::optional<int> advance(int place);

  /// Whether the current node is where the monitor says that the trace is.
  [[nodiscard]] bool agrees_with(const MonitorState& monitor) const;

  [[nodiscard]] Aim aim() const { return aim_; }
  [[nodiscard]] const ProductGraph& graph() const { return graph_; }
  [[nodiscard]] const Automaton& automaton() const { return *automaton_; }
  [[nodiscard]] const ProductGraph::Node& node(int index) const { return graph_.node(index); }
  [[nodiscard]] int current() const { return current_; }

  /// The labels still needed from a state of the automaton to a mark.
  [[nodiscard]] int distance(int state) const {
    return distances_ != nullptr ? distances_->distance(state) : 0;
  }

  /// A node's cost-to-go, in steps.
  [[nodiscard]] int cost(int node) const { return costs_[round_][node]; }

  /// An arc's steps plus the cost-to-go after it; `never` or more if it leads nowhere.
  [[nodiscard]] int cost(const ProductGraph::Arc& arc) const;

  /// The cheapest arc, or null if there is none at all.
  [[nodiscard]] const ProductGraph::Arc* best(int node) const;

  /// Whether the aim is met at a node, so that going on gains nothing.
  [[nodiscard]] bool is_end(int node) const;

  /// Whether an arc from a node moves the automaton, ends a round or meets the aim.
  [[nodiscard]] bool is_milestone(int node, const ProductGraph::Arc& arc) const;

  /// The labels that would set the task back from a node. A place is also judged by what leaving it
  /// again, for the `ground`, would do.
  [[nodiscard]] LabelSet setbacks(int node, Label ground, bool only_fatal) const;

  /// The label of the next milestone that is in a region, or of the end.
  [[nodiscard]] std::optional<Label> goal() const;

  void archive(Archive& archive, const MonitorState& monitor);

 private:
  /// Which automaton the roadmap is multiplied by.
  enum class Factor : std::uint8_t { none, settling, cycling, surviving };

  void use(Factor factor, const MonitorState& monitor);
  void search(Factor factor, const MonitorState& monitor);
  void start_at(int place, const MonitorState& monitor);
  bool settle(const MonitorState& monitor);
  bool explore();
  bool cycle(const MonitorState& monitor);
  void survive(const MonitorState& monitor);

  bool head_for(Aim aim, std::vector<int> costs);
  void count_rounds(int most_rounds);
  std::vector<int> choose_order(const MonitorState& monitor);
  void pick_start();
  [[nodiscard]] int settled(const MonitorState& monitor) const;

  const Roadmap& roadmap_;
  std::shared_ptr<PlanningAutomata> automata_;
  Settings settings_;
  int first_vertex_ = 0;

  ProductGraph graph_;
  Factor factor_ = Factor::none;
  const Automaton* automaton_ = nullptr;
  const AcceptanceDistances* distances_ = nullptr;
  std::shared_ptr<const DegeneralisedAutomaton> degeneralised_;
  std::shared_ptr<const Automaton> cycling_;
  int starts_ = 0;

  Aim aim_ = Aim::survive;
  std::vector<std::vector<int>> costs_;  ///< by node; when cycling, for 0, 1, 2… more rounds
  int round_ = 0;                        ///< which of them is followed
  int current_ = 0;
  long steps_left_ = 0;  ///< to the horizon; only an exact search for rounds uses it
};

}  // namespace genz
