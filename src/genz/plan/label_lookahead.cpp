// `lookahead` in a world with no map.
#include <ranges>

#include "genz/plan/builtin.hpp"
#include "genz/plan/product_planner.hpp"

namespace genz {
namespace {

/// The most arcs that one search should have. A formula that needs more is left to `greedy`.
constexpr std::size_t affordable_arcs = 2'000'000;

/// Labels make one goal if what remains after them differs by less than this share.
constexpr float like_cost_share = 0.1F;

/// A critic can flatter a goal that is seldom possible, and a passing risk can swamp its value for
/// any other. So its steps are kept within this ratio of the model's average.
constexpr float widest_ratio = 2.5F;

/// A way that the model makes this many times as long as the best is not offered. It is one that
/// only chance has opened, or one that picks up something for nothing.
constexpr float needless_ratio = 1.3F;

/// Choosing afresh at every border could take the agent to and fro across one. So it keeps its goal
/// unless that now seems this many times as far as it did.
constexpr float setback_ratio = 1.25F;

/// Searches the product of a learned LabelModel and the automaton whenever the label changes.
///
/// The model knows only averages, so it does not choose the next goal. It offers each that would
/// lower the cost-to-go, and adds what would remain to the critic's estimate for getting there from
/// the present state. What would ruin the plan is avoided, although the formula may allow it.
///
/// Where the model shows no way, or all its goals have timed out, `greedy` takes over.
class LabelLookahead final : public Planner {
 public:
  LabelLookahead(const Assignment& assignment, const Planning& planning,
                 const std::shared_ptr<PlanningAutomata>& automata)
      : world_(assignment.world),
        model_(planning.model),
        members_(world_.alphabet.members()),
        greedy_(std::move(make_greedy({world_, assignment.mission, 1}, planning)[0])),
        roadmap_(*model_, world_.alphabet),
        search_(roadmap_, automata, {.written_order = planning.written_order}) {
    const Mission& mission = assignment.mission;
    std::size_t arcs = 1;
    for (const auto& moves : model_->moves) arcs += moves.size();
    arcs *= std::max<std::size_t>(mission.monitor().states(),
                                  mission.accepts().states() * (mission.goals().size() + 1));
    most_histories_ = std::min(affordable_arcs / arcs, 2 * model_->moves.size());
  }

  std::vector<int> begin(const Percept& percept, const MonitorState& monitor) override {
    greedy_->begin(percept, monitor);
    episode_ = {.visited = only(percept.label())};
    if (most_histories_ == 0 || monitor.mission().goals().empty()) return {};
    roadmap_.build(episode_.visited, percept.label(), most_histories_);
    return search_.begin(0, monitor);
  }

  std::span<const Subgoal> propose(const Percept& percept, const MonitorState& monitor) override {
    const std::span<const Subgoal> fallback = greedy_->propose(percept, monitor);
    Episode& own = episode_;
    const std::array position{monitor.state(), monitor.counted()};
    const bool has_moved = std::exchange(own.position, position) != position;
    const bool has_new_label = std::exchange(own.label, percept.label()) != percept.label();
    const bool has_timed_out = !has_moved && !own.is_greedy && ++own.waited >= world_.patience();
    own.visited.set(percept.label());
    if (has_moved) own.tried.reset();
    if (has_timed_out) own.tried |= own.reach;
    if (has_moved || has_timed_out) {
      own.reach.reset();
      own.least_remaining = ProductGraph::never;
    }
    if (!has_moved && !has_new_label && !has_timed_out)
      return own.is_greedy ? fallback : std::span<const Subgoal>();

    find_options(monitor);
    const bool was_greedy = std::exchange(own.is_greedy, options_.empty());
    if (!own.is_greedy) return candidates_;
    if (was_greedy || !fallback.empty()) return fallback;
    greedy_->begin(percept, monitor);
    return greedy_->propose(percept, monitor);
  }

  Subgoal choose(const Percept& percept, const MonitorState& monitor,
                 std::span<const SubgoalValue> values) override {
    if (episode_.is_greedy) {
      Subgoal chosen = greedy_->choose(percept, monitor, values);
      chosen.avoid |= episode_.ruinous & ~chosen.reach & ~only(percept.label());
      return chosen;
    }
    const auto steps = [&](std::size_t index) {
      const auto expected = static_cast<float>(options_[index].steps);
      return values.empty() ? expected
                            : std::clamp(values[index].steps.value_or(expected),
                                         expected / widest_ratio, expected * widest_ratio);
    };
    const auto rank = [&](std::size_t index) {
      const Option& option = options_[index];
      const bool is_kept =
          (option.reach & episode_.reach).any() && steps(index) <= setback_ratio * episode_.steps;
      return std::tuple(!is_kept, is_staged(option),
                        steps(index) + static_cast<float>(option.remaining));
    };
    const std::size_t best =
        std::ranges::min(std::views::iota(std::size_t{0}, options_.size()), {}, rank);
    Subgoal chosen = candidates_[best];
    chosen.later = fragile_goal_after(options_[best].node) & ~chosen.reach;
    if (options_[best].remaining < episode_.least_remaining) episode_.waited = 0;
    episode_.least_remaining = std::min(episode_.least_remaining, options_[best].remaining);
    episode_.steps = steps(best);
    episode_.reach = chosen.reach;
    episode_.goal = label_of(options_[best].node);
    return chosen;
  }

  [[nodiscard]] std::optional<Label> goal() const override {
    return episode_.is_greedy ? greedy_->goal() : episode_.goal;
  }

  [[nodiscard]] std::optional<Status> status() const override {
    return episode_.has_no_way ? std::optional(Status::no_way) : std::nullopt;
  }

  void archive(Archive& archive, const MonitorState& monitor) override {
    greedy_->archive(archive, monitor);
    archive(episode_);
  }

 private:
  using Arc = ProductGraph::Arc;

  struct Episode {
    LabelSet visited;
    std::array<int, 2> position{-1, -1};  ///< the monitor's state, and its count of visits
    Label label = 0;
    Label goal = 0;
    LabelSet reach;
    LabelSet ruinous;         ///< labels that would leave no way
    LabelSet tried;           ///< goals that have timed out since the automaton last moved
    float steps = 0;          ///< how far `reach` seemed
    int least_remaining = 0;  ///< after any goal that it has chosen; a new low restarts the wait
    int waited = 0;
    bool is_greedy = false;
    bool has_no_way = false;
  };

  /// A goal that would lower the cost-to-go.
  struct Option {
    LabelSet reach;
    int node;       ///< of its nearest label
    int steps;      ///< to get there, by the model
    int remaining;  ///< after that
    bool is_milestone;
  };

  [[nodiscard]] Label label_of(int node) const { return roadmap_.label(search_.node(node).vertex); }
  [[nodiscard]] int remaining(const Arc& arc) const { return search_.cost(arc) - arc.steps; }

  [[nodiscard]] bool is_staged(const Option& option) const {
    return needs_stages(world_, label_of(search_.current()), label_of(option.node));
  }

  /// A milestone is compared only with those that lead to the same state, since which goal to take
  /// first depends on where the agent is, and that only the critic knows.
  [[nodiscard]] bool is_needless(const Option& option, std::span<const Option> all) const {
    return std::ranges::any_of(all, [&](const Option& other) {
      const bool is_rival =
          !option.is_milestone || search_.node(other.node).state == search_.node(option.node).state;
      return is_rival && static_cast<float>(option.steps + option.remaining - other.remaining) >
                             needless_ratio * static_cast<float>(other.steps) +
                                 like_cost_share * static_cast<float>(other.remaining);
    });
  }

  void find_options(const MonitorState& monitor) {
    options_.clear();
    candidates_.clear();
    episode_.has_no_way = false;
    episode_.ruinous.reset();
    if (most_histories_ == 0 || monitor.is_repeatable()) return;
    roadmap_.build(episode_.visited, monitor.label(), most_histories_);
    search_.plan(0, monitor);
    episode_.has_no_way = search_.aim() == ProductPlanner::Aim::survive;
    if (episode_.has_no_way) return;

    const LabelSet avoid = add_milestones() | monitor.hazards();
    if (!std::get<ChannelSensor>(world_.sensor).encoded) add_stages();
    const auto is_tried = [&](const Option& one) { return (one.reach & ~episode_.tried).none(); };
    // Trying them all again is better than `greedy`, if that could ruin the plan.
    if (episode_.ruinous.any() && std::ranges::all_of(options_, is_tried)) episode_.tried.reset();
    std::erase_if(options_, is_tried);
    const std::vector<Option> all = options_;
    std::erase_if(options_, [&](const Option& one) { return is_needless(one, all); });
    for (const Option& option : options_) {
      candidates_.push_back(
          {.reach = option.reach,
           .avoid = avoid & ~option.reach & ~only(monitor.label()),
           .then_stays = must_stay(monitor, label_of(option.node), world_.alphabet)});
    }
  }

  /// Calls `enters(from, arc, steps)` for the arcs of each node that it has let the walk into, in
  /// the order of the steps to their ends.
  void walk(const auto& enters) const {
    std::vector<std::tuple<int, int, const Arc*>> open;
    std::vector<bool> is_entered(search_.graph().size());
    const auto enter = [&](int node, int steps) {
      is_entered[node] = true;
      for (const Arc& arc : search_.graph().out(node)) {
        open.emplace_back(steps + arc.steps, node, &arc);
        std::ranges::push_heap(open, std::greater());
      }
    };
    for (enter(search_.current(), 0); !open.empty();) {
      std::ranges::pop_heap(open, std::greater());
      const auto [steps, from, arc] = open.back();
      open.pop_back();
      if (enters(from, *arc, steps) && !is_entered[arc->node]) enter(arc->node, steps);
    }
  }

  /// Whether an arc is a milestone that can be a goal. Staying is none, and nor is a label on the
  /// way to something else, if the formula takes it for blank.
  [[nodiscard]] bool is_goal(int from, const Arc& arc) const {
    const Label label = label_of(arc.node);
    if (from == search_.current() && label == label_of(from)) return false;
    const auto edges = [&](Label one) {
      return search_.automaton().next(search_.node(from).state, one);
    };
    const std::optional<Label> blank = world_.alphabet.background();
    if (blank && std::ranges::equal(edges(label), edges(*blank)) && !search_.is_end(arc.node) &&
        remaining(arc) < search_.cost(from))
      return false;
    return search_.is_milestone(from, arc);
  }

  /// Offers the labels that move the automaton to where less remains. Gives those that would be a
  /// setback, or leave no way, however the agent came to them.
  LabelSet add_milestones() {
    const int start = search_.current();
    LabelSet harmful = search_.automaton().fatal(search_.node(start).state);
    LabelSet harmless;
    walk([&](int from, const Arc& arc, int steps) {
      const Label label = label_of(arc.node);
      const bool is_step = is_goal(from, arc);
      const bool is_harmful =
          remaining(arc) >= (is_step ? search_.cost(start) : ProductGraph::never);
      // Only the first way to a label counts, which is how the policy would come to it.
      if (!harmful[label] && !harmless[label]) (is_harmful ? harmful : harmless).set(label);
      if (harmful[label] && remaining(arc) >= ProductGraph::never / 2) episode_.ruinous.set(label);
      if (is_step && !is_harmful && harmless[label] && label != label_of(start))
        offer({only(label), arc.node, steps, remaining(arc), true});
      return !is_step && !is_harmful;
    });
    return harmful;
  }

  /// Offers the first proposition to gain on each way that leads steadily on, such as a key. Its
  /// channel may show the way where that of the milestone cannot.
  void add_stages() {
    walk([&](int from, const Arc& arc, int steps) {
      if (is_goal(from, arc) || remaining(arc) >= search_.cost(from)) return false;
      const Label label = label_of(arc.node);
      if (std::ranges::includes(members_[label_of(search_.current())], members_[label]))
        return true;
      offer({only(label), arc.node, steps, remaining(arc), false});
      return false;
    });
  }

  void offer(const Option& option) {
    const auto has_label = [&](const Option& other) { return (other.reach & option.reach).any(); };
    if (std::ranges::any_of(options_, has_label)) return;
    const auto like = std::ranges::find_if(options_, [&](const Option& other) {
      return option.is_milestone && other.is_milestone &&
             search_.node(other.node).state == search_.node(option.node).state &&
             static_cast<float>(std::abs(other.remaining - option.remaining)) <=
                 like_cost_share * static_cast<float>(other.remaining);
    });
    if (like == options_.end()) return options_.push_back(option);
    like->reach |= option.reach;
  }

  /// The last fragile proposition that the best path from a node gains.
  [[nodiscard]] LabelSet fragile_goal_after(int node) const {
    LabelSet goal;
    for (int arcs = 0; arcs < search_.graph().size() && !model_->fragile.empty(); ++arcs) {
      if (search_.is_end(node)) break;
      const Label from = label_of(node);
      node = search_.best(node)->node;
      for (const int proposition : model_->fragile) {
        const LabelSet labels = world_.alphabet.having(model_->propositions[proposition]);
        if (labels[label_of(node)] && !labels[from]) goal = labels;
      }
    }
    return goal;
  }

  const WorldSpec& world_;
  std::shared_ptr<const LabelModel> model_;
  std::vector<std::vector<int>> members_;  ///< the propositions of each label, in rising order
  std::unique_ptr<Planner> greedy_;
  LabelRoadmap roadmap_;
  ProductPlanner search_;
  std::size_t most_histories_ = 0;

  Episode episode_;
  std::vector<Option> options_;
  std::vector<Subgoal> candidates_;  ///< one for each option
};

}  // namespace

Planners make_label_lookahead(const Assignment& assignment, const Planning& planning) {
  return planners_for<LabelLookahead>(assignment, assignment, planning,
                                      std::make_shared<PlanningAutomata>(assignment.mission, 1));
}

}  // namespace genz
