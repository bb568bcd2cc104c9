#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "genz/methods/genz/planner.hpp"

namespace genz {
namespace {

using Arc = ProductGraph::Arc;

/// The critics judge at most this many places, and none that looks this much worse than the best.
constexpr std::size_t options_appraised = 4;
constexpr int appraisal_margin = 70;

/// What reversing direction at a place costs, in steps.
constexpr float turn_steps = 30;

/// A leg is given up after twice its estimate and this many steps, which then count against it.
constexpr int grace_steps = 150;

/// Shows the policy one chosen place, and hints at the one after it.
///
/// The strategy prices the whole task by distances. The critics price the first leg, where
/// momentum, heading and hazards matter most.
class ZoneLookahead final : public Planner {
 public:
  explicit ZoneLookahead(ProductPlanner product) : product_(std::move(product)) {}

  void begin(const Situation& now) override {
    chart_ = {};
    surcharges_.clear();
    stuck_ = false;
    place_ = now.place();
    plan(now);
    choose(now);
  }

  bool update(const Situation& now) override {
    const bool moved = std::exchange(place_, now.place()) != now.place();
    if (!moved && now.monitor.steps() < deadline_ && (!waiting_ || is_changing(now.monitor)))
      return false;

    if (moved) {
      const bool on_course = follow(now);
      if (!on_course) plan(now);
      stuck_ = stuck_ && place_ != subgoal.target;
      // Stepping off a place is part of a leg that was chosen while on it.
      if (on_course && place_ == nowhere && subgoal.target != nowhere &&
          !subgoal.avoid[background()]) {
        subgoal.avoid = hazards(product_.current(), now.monitor.label());
        return true;
      }
    } else if (subgoal.target != nowhere) {
      surcharges_.resize(chart_.places.size());
      surcharges_[subgoal.target] += grace_steps;
      stuck_ = true;
      plan(now);
    } else if (waiting_ || !follow(now)) {
      plan(now);
    }
    choose(now, moved || !waiting_ || !is_changing(now.monitor));
    return true;
  }

  [[nodiscard]] std::optional<Label> goal() const override {
    if (subgoal.target != nowhere) return chart_.places[subgoal.target].label;
    return subgoal.reach.any() ? std::optional(background()) : std::nullopt;
  }

 private:
  /// A way to the next milestone.
  struct Option {
    int departure;  ///< the node from which it is entered
    const Arc* arrival;
    int cost;  ///< of the whole remaining task
  };

  [[nodiscard]] Label background() const { return *product_.background(); }
  [[nodiscard]] int stop_of(int node) const { return product_.graph().node(node).stop; }
  [[nodiscard]] int state_of(int node) const { return product_.graph().node(node).state; }
  [[nodiscard]] bool is_place(int node) const { return product_.roadmap().is_place(stop_of(node)); }

  void plan(const Situation& now) {
    now.batch.survey(now.env, chart_);
    product_.plan(chart_, now.place(), now.monitor, surcharges_);
  }

  /// Says whether the strategy still describes the trace, in which a stay may have been short.
  bool follow(const Situation& now) {
    return product_.advance(place_) && product_.agrees_with(now.monitor);
  }

  /// Whether the label underfoot is still moving the monitor, as in `F(a & X a)`.
  [[nodiscard]] bool is_changing(const MonitorState& monitor) const {
    const int next = monitor.mission().monitor().next(monitor.state(), monitor.label());
    return product_.aim() <= ProductPlanner::Aim::hold && next != monitor.state() &&
           !product_.automaton().next(monitor.state(), monitor.label()).empty();
  }

  void choose(const Situation& now, bool may_wait = true) {
    const int node = product_.current();
    const Label label = now.monitor.label();
    deadline_ = now.monitor.steps() + dwell_steps;
    waiting_ = may_wait && is_changing(now.monitor);
    subgoal = {.avoid = hazards(node, label)};
    if (waiting_) {
      if (place_ != nowhere)
        subgoal.avoid = first_labels(product_.automaton().labels()) & ~only(label);
      return;
    }
    const Arc* arc = product_.best(node);
    if (arc == nullptr || product_.is_end(node) || stop_of(arc->node) == stop_of(node)) return;
    list_options(node);
    if (options_.empty()) return;
    if (is_exit(options_[0])) {
      if (place_ != nowhere) subgoal = {only(background()), subgoal.avoid.reset(background())};
      return;
    }
    std::erase_if(options_, [&](const Option& option) { return is_exit(option); });
    now.batch.survey(now.env, chart_);
    const Option& option = options_[best_option(now)];
    subgoal = focus_for(option, label);
    if (!stuck_) subgoal.hint = hint_after(option.arrival->node);
    deadline_ = now.monitor.steps() + grace_steps +
                2 * (option.cost - product_.cost(*option.arrival) + option.arrival->steps);
  }

  /// Whether getting out is a job in itself, rather than the start of a journey.
  [[nodiscard]] bool is_exit(const Option& option) const {
    return !is_place(option.arrival->node) || stop_of(option.arrival->node) == place_;
  }

  /// Whether an arc does something for the task. Merely stepping onto open ground may move the
  /// automaton, but that counts only if it brings the end nearer.
  [[nodiscard]] bool matters(int from, const Arc& arc) const {
    if (product_.is_end(arc.node) || stop_of(product_.best(arc.node)->node) == stop_of(arc.node))
      return true;
    if (is_place(arc.node)) return product_.is_milestone(from, arc);
    return (arc.marked && product_.aim() == ProductPlanner::Aim::patrol) ||
           product_.distance(state_of(arc.node)) < product_.distance(state_of(from));
  }

  void list_options(int node) {
    options_.clear();
    for (const Arc& arc : product_.graph().out(node)) {
      if (stop_of(arc.node) == stop_of(node)) continue;
      if (is_place(arc.node) || matters(node, arc)) {
        consider(node, arc, 0);
        continue;
      }
      for (const Arc& onward : product_.graph().out(arc.node)) {
        if (is_place(onward.node)) consider(arc.node, onward, arc.steps);
      }
    }
    std::ranges::stable_sort(options_, {}, &Option::cost);
    const int most = options_.empty() ? 0 : options_[0].cost + appraisal_margin;
    std::erase_if(options_, [&](const Option& option) { return option.cost > most; });
    options_.resize(std::min(options_.size(), options_appraised));
  }

  /// Follows the best arcs from `first` to one that matters.
  void consider(int from, const Arc& first, int steps_before) {
    const int cost = steps_before + product_.cost(first);
    if (cost >= ProductGraph::never) return;
    const Arc* arc = &first;
    while (!matters(from, *arc)) {
      from = arc->node;
      arc = product_.best(from);
    }
    const auto twin = std::ranges::find(options_, stop_of(arc->node), [&](const Option& other) {
      return stop_of(other.arrival->node);
    });
    const Option option{from, arc, cost};
    if (twin == options_.end()) {
      options_.push_back(option);
    } else if (cost < twin->cost) {
      *twin = option;
    }
  }

  [[nodiscard]] Subgoal focus_for(const Option& option, Label label) const {
    return {.avoid = hazards(option.departure, label) | hazards(product_.current(), label),
            .target = stop_of(option.arrival->node)};
  }

  /// A patrol's cycle was chosen for all its rounds, which one leg's estimate should not undo.
  std::size_t best_option(const Situation& now) {
    const GenzPolicy& policy = now.runner.policy;
    if (options_.size() == 1 || product_.aim() == ProductPlanner::Aim::patrol ||
        policy.form == OutputForm::paper || stuck_)
      return 0;
    shown_.clear();
    for (const Option& option : options_) shown_.push_back(focus_for(option, now.monitor.label()));
    const std::span<const Appraisal> appraisals = now.runner.appraise(now.batch, now.env, shown_);

    // V_r is the discount over the steps that the leg takes.
    const float steps_per_nat = -static_cast<float>(policy.hold) / std::log(policy.discount);
    const auto steps = [&](std::size_t index) {
      const auto [value, risk, multiplier] = appraisals[index];
      const int node = options_[index].arrival->node;
      return -steps_per_nat * std::log(std::max(value - multiplier * risk, 0.01F)) +
             static_cast<float>(product_.cost(*options_[index].arrival) -
                                options_[index].arrival->steps) +
             turning(node);
    };
    return std::ranges::min(std::views::iota(std::size_t{0}, options_.size()), {}, steps);
  }

  /// The cost of the bend at a node's place, between the agent and the place after it.
  [[nodiscard]] float turning(int node) const {
    const int after = hint_after(node);
    if (after == nowhere || after == stop_of(node)) return 0;
    const Chart::Place& corner = chart_.places[stop_of(node)];
    const float x = chart_.places[after].x - corner.x;
    const float y = chart_.places[after].y - corner.y;
    const float cosine =
        (corner.x * x + corner.y * y) / (std::hypot(corner.x, corner.y) * std::hypot(x, y) + 1e-6F);
    return turn_steps * (1 - cosine) / 2;
  }

  /// The place after a node's. It is the node's own when the agent will have to stay there.
  [[nodiscard]] int hint_after(int node) const {
    if (product_.is_end(node)) {
      const bool confined = product_.aim() != ProductPlanner::Aim::finish &&
                            hazards(node, product_.roadmap().label(stop_of(node)))[background()];
      return confined ? stop_of(node) : nowhere;
    }
    const Arc* arc = product_.best(node);
    while (!matters(node, *arc)) {
      node = arc->node;
      arc = product_.best(node);
    }
    return is_place(arc->node) ? stop_of(arc->node) : nowhere;
  }

  /// The labels that would set the task back from a node, other than the one `underfoot`. A place
  /// is also judged by what leaving it again would do.
  [[nodiscard]] LabelSet hazards(int node, Label underfoot) const {
    const Automaton& automaton = product_.automaton();
    const int state = state_of(node);
    const bool resting = product_.aim() == ProductPlanner::Aim::hold && product_.cost(node) == 0;
    const auto harmless = [&](const Edge& edge) {
      if (resting) return edge.marks != 0;
      return stuck_ || product_.distance(edge.target) <= product_.distance(state);
    };
    const bool roaming = std::ranges::any_of(automaton.next(state, background()), harmless);

    LabelSet result;
    for (int label = 0; label < automaton.labels(); ++label) {
      result[label] = std::ranges::none_of(automaton.next(state, label), [&](const Edge& edge) {
        return harmless(edge) &&
               (!roaming ||
                std::ranges::any_of(automaton.next(edge.target, background()), harmless));
      });
    }
    return result.reset(underfoot);
  }

  ProductPlanner product_;
  Chart chart_;
  std::vector<int> surcharges_;
  int place_ = nowhere;
  long deadline_ = 0;     ///< the step at which to think again
  bool waiting_ = false;  ///< for the monitor to settle on the label underfoot
  bool stuck_ = false;    ///< the last leg timed out, so only what is fatal is avoided
  std::vector<Option> options_;
  std::vector<Subgoal> shown_;
};

}  // namespace

std::unique_ptr<Planner> make_zone_lookahead(ProductPlanner product) {
  return std::make_unique<ZoneLookahead>(std::move(product));
}

}  // namespace genz
