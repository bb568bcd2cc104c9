#include "genz/plan/product_planner.hpp"

#include <algorithm>
#include <numeric>

#include "genz/core/error.hpp"

namespace genz {
namespace {

constexpr int never = ProductGraph::never;

/// Enough rounds ahead for a long walk to a shorter cycle to pay.
constexpr int rounds_ahead = 16;
constexpr int rounds_compared = 4;

constexpr int every_order_limit = 4;        ///< goals up to which every cyclic order is tried
constexpr int exact_every_order_limit = 7;  ///< the same for the optimal planner
constexpr int reorder_limit = 12;

constexpr long table_limit = 1 << 25;  ///< entries in the cost tables of all rounds

/// While exploring, progress through the automaton is worth any walk up to this long.
constexpr int progress_worth = 1000;

}  // namespace

std::vector<int> ProductPlanner::begin(int place, const MonitorState& monitor) {
  start_at(place, monitor);
  if (settle(monitor)) return {};
  const Mission& mission = monitor.mission();
  std::vector<int> order = settings_.written_order ? std::vector<int>() : choose_order(monitor);
  const MonitorState counting =
      order.empty() ? monitor
                    : MonitorState(mission, monitor.label(), mission.degeneralised(order));
  if (!cycle(counting)) survive(counting);
  return order;
}

void ProductPlanner::plan(int place, const MonitorState& monitor) {
  start_at(place, monitor);
  if (!settle(monitor) && !cycle(monitor)) survive(monitor);
}

void ProductPlanner::start_at(int place, const MonitorState& monitor) {
  first_vertex_ = roadmap_.vertex_at(place);
  steps_left_ = std::max(settings_.horizon - monitor.steps(), 0L);
}

void ProductPlanner::use(Factor factor, const MonitorState& monitor) {
  factor_ = factor;
  distances_ = nullptr;
  if (factor == Factor::settling) {
    automaton_ = &automata_->settling();
    distances_ = &monitor.mission().settling();
  } else if (factor == Factor::cycling) {
    degeneralised_ = monitor.degeneralised();
    cycling_ = automata_->cycling(degeneralised_);
    automaton_ = cycling_.get();
    distances_ = &degeneralised_->distances();
  } else if (factor == Factor::surviving) {
    automaton_ = &automata_->surviving();
  }
}

/// Builds the product graph from each state in which the trace may be.
void ProductPlanner::search(Factor factor, const MonitorState& monitor) {
  use(factor, monitor);
  std::vector<int> states;
  if (factor == Factor::cycling) {
    std::ranges::copy(monitor.degeneralised_states(), std::back_inserter(states));
  } else {
    states.push_back(settled(monitor));
  }
  starts_ = static_cast<int>(states.size());
  graph_.build(roadmap_, *automaton_, first_vertex_, states);
}

/// The monitor's state to search from. Where a vertex lasts several steps, it is that after them.
int ProductPlanner::settled(const MonitorState& monitor) const {
  const std::span<const Edge> stay = automaton_->next(monitor.state(), monitor.label());
  return roadmap_.label_steps() > 1 && !stay.empty() ? stay[0].target : monitor.state();
}

bool ProductPlanner::settle(const MonitorState& monitor) {
  const Mission& mission = monitor.mission();
  if (!mission.can_hold(monitor.state())) return false;
  search(Factor::settling, monitor);

  std::vector<int> finished(graph_.size(), never);
  for (int node = 0; node < graph_.size(); ++node) {
    if (graph_.node(node).state == Monitor::satisfied) finished[node] = 0;
  }
  if (head_for(Aim::finish, finished)) return true;

  const Monitor& table = mission.monitor();
  const auto keeps_holding = [&](ProductGraph::Node from, ProductGraph::Node to) {
    return table.holding(from.state)[roadmap_.label(from.vertex)] &&
           !table.restarting(from.state)[roadmap_.label(to.vertex)];
  };
  return head_for(Aim::hold, graph_.endless(keeps_holding)) || explore();
}

/// Aims for the nodes that have a cost, and says whether any can be reached.
bool ProductPlanner::head_for(Aim aim, std::vector<int> costs) {
  graph_.spread(costs, true);
  aim_ = aim;
  costs_.clear();
  costs_.push_back(std::move(costs));
  round_ = 0;
  pick_start();
  return cost(current_) < never;
}

void ProductPlanner::pick_start() {
  const std::vector<int>& costs = costs_[round_];
  current_ =
      static_cast<int>(std::min_element(costs.begin(), costs.begin() + starts_) - costs.begin());
}

bool ProductPlanner::explore() {
  std::vector<int> costs(graph_.size(), never);
  for (int node = 0; node < graph_.size(); ++node) {
    const auto [vertex, state] = graph_.node(node);
    if (roadmap_.is_frontier(vertex))
      costs[node] = progress_worth * std::min(distance(state), state_limit);
  }
  return head_for(Aim::explore, costs);
}

bool ProductPlanner::cycle(const MonitorState& monitor) {
  search(Factor::cycling, monitor);
  count_rounds(settings_.exact ? never : rounds_ahead);
  return cost(current_) < never || explore();
}

/// Finds the fewest steps to each further number of rounds, after which the agent must still be
/// able to go on. An exact search stops at the most rounds that fit the horizon.
void ProductPlanner::count_rounds(int most_rounds) {
  aim_ = Aim::cycle;
  costs_.assign(1, graph_.endless());

  most_rounds = static_cast<int>(std::clamp<long>(table_limit / graph_.size(), 2, most_rounds));
  for (round_ = 1; round_ <= most_rounds; ++round_) {
    std::vector<int> costs(graph_.size(), never);
    for (const auto& [node, arc] : graph_.marked()) {
      costs[node] = std::min(costs[node], arc.steps + costs_.back()[arc.node]);
    }
    graph_.spread(costs, false);
    costs_.push_back(std::move(costs));
    pick_start();
    if (settings_.exact && cost(current_) > steps_left_) break;
  }
  round_ = std::max(1, round_ - 1);
  pick_start();
}

/// Tries every cyclic order of a few goals. More are added one by one, each where it costs least.
std::vector<int> ProductPlanner::choose_order(const MonitorState& monitor) {
  const Mission& mission = monitor.mission();
  const int goals = static_cast<int>(mission.goals().size());
  if (settings_.exact && goals > exact_every_order_limit) {
    throw InputError("the optimal planner orders at most {} goals; pass --written-order",
                     exact_every_order_limit);
  }
  if (goals < 3 || goals > reorder_limit) return {};

  std::vector<int> best;
  std::pair<int, int> least;
  const auto consider = [&](const std::vector<int>& order) {
    search(Factor::cycling, MonitorState(mission, monitor.label(), mission.degeneralised(order)));
    count_rounds(settings_.exact ? never : rounds_compared);
    // The way to the first round is walked only once, so an estimate leaves it out.
    const int first = settings_.exact || cost(current_) >= never ? 0 : costs_[1][current_];
    const std::pair worth(-round_, cost(current_) - first);
    if (order.size() > best.size() || worth < least) std::tie(best, least) = std::tie(order, worth);
  };
  std::vector<int> order(settings_.exact ? goals : std::min(goals, every_order_limit));
  std::iota(order.begin(), order.end(), 0);
  do consider(order);
  while (std::next_permutation(order.begin() + 1, order.end()));
  for (int goal = static_cast<int>(order.size()); goal < goals; ++goal) {
    order = best;
    order.push_back(goal);
    for (int position = goal; position > 0; --position) {
      consider(order);
      std::swap(order[position], order[position - 1]);
    }
  }
  return best;
}

void ProductPlanner::survive(const MonitorState& monitor) {
  search(Factor::surviving, monitor);
  aim_ = Aim::survive;
  costs_.assign(1, graph_.lifetimes());
  for (int& entry : costs_[0]) entry = entry == never ? 0 : graph_.size() - entry;
  round_ = current_ = 0;
}

int ProductPlanner::cost(const ProductGraph::Arc& arc) const {
  return arc.steps + costs_[aim_ == Aim::cycle && arc.marked ? round_ - 1 : round_][arc.node];
}

const ProductGraph::Arc* ProductPlanner::best(int node) const {
  // Among equally good arcs, a holding agent prefers to stay in its state, and then in its place.
  const bool holding = aim_ == Aim::hold && cost(node) == 0;
  const auto upheaval = [&](const ProductGraph::Arc& arc) {
    if (!holding || arc.node == node) return 0;
    return graph_.node(arc.node).state == graph_.node(node).state ? 1 : 2;
  };
  const ProductGraph::Arc* cheapest = nullptr;
  long least = std::numeric_limits<long>::max();
  for (const ProductGraph::Arc& arc : graph_.out(node)) {
    const long own = 4L * cost(arc) + upheaval(arc);
    cheapest = own < least ? &arc : cheapest;
    least = std::min(least, own);
  }
  return cheapest;
}

bool ProductPlanner::is_end(int node) const {
  const ProductGraph::Arc* arc = best(node);
  return arc == nullptr || cost(*arc) > cost(node);
}

bool ProductPlanner::is_milestone(int node, const ProductGraph::Arc& arc) const {
  return graph_.node(arc.node).state != graph_.node(node).state ||
         (arc.marked && aim_ == Aim::cycle) || is_end(arc.node);
}

LabelSet ProductPlanner::setbacks(int node, Label ground, bool only_fatal) const {
  const Automaton& automaton = *automaton_;
  const int state = graph_.node(node).state;
  const bool holding = aim_ == Aim::hold && cost(node) == 0;
  const auto harmless = [&](const Edge& edge) {
    if (holding) return edge.marks != 0;
    return only_fatal || distance(edge.target) <= distance(state);
  };
  const bool roaming = std::ranges::any_of(automaton.next(state, ground), harmless);

  LabelSet result;
  for (int label = 0; label < automaton.labels(); ++label) {
    result[label] = std::ranges::none_of(automaton.next(state, label), [&](const Edge& edge) {
      return harmless(edge) &&
             (!roaming || std::ranges::any_of(automaton.next(edge.target, ground), harmless));
    });
  }
  return result;
}

std::optional<Label> ProductPlanner::goal() const {
  if (aim_ == Aim::survive || aim_ == Aim::explore) return std::nullopt;
  int node = current_;
  for (int arcs = 0; arcs < roadmap_.size() && !is_end(node); ++arcs) {
    const ProductGraph::Arc& arc = *best(node);
    const Label label = roadmap_.label(graph_.node(arc.node).vertex);
    if (is_end(arc.node) || (is_milestone(node, arc) && label != settings_.background))
      return label;
    node = arc.node;
  }
  return std::nullopt;
}

std::optional<int> ProductPlanner::advance(int place) {
  const int vertex = roadmap_.vertex_at(place, graph_.node(current_).vertex);
  const ProductGraph::Arc* taken = nullptr;
  int least = never;
  for (const ProductGraph::Arc& arc : graph_.out(current_)) {
    if (graph_.node(arc.node).vertex != vertex || cost(arc) >= least) continue;
    taken = &arc;
    least = cost(arc);
  }
  if (taken == nullptr) return std::nullopt;
  current_ = taken->node;
  --steps_left_;
  if (settings_.exact && aim_ == Aim::cycle && taken->marked) --round_;
  const bool exhausted = (aim_ == Aim::cycle && round_ == 0) || cost(current_) >= never;
  return exhausted ? std::nullopt : std::optional(least);
}

bool ProductPlanner::agrees_with(const MonitorState& monitor) const {
  return aim_ == Aim::cycle || graph_.node(current_).state == settled(monitor);
}

void ProductPlanner::archive(Archive& archive, const MonitorState& monitor) {
  archive(graph_, factor_, aim_, costs_, round_, current_, steps_left_);
  use(factor_, monitor);
}

}  // namespace genz
