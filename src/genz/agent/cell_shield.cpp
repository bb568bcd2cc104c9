// On a grid the shield is a mask.
#include "genz/agent/shield.hpp"
#include "genz/core/text.hpp"

namespace genz {
namespace {

/// A walk this long is taken to be endless. It bounds the depth of the search.
constexpr std::size_t longest_walk = 1024;

class CellShield final : public Shield {
 public:
  explicit CellShield(const CellSensor& sensor) : sensor_(sensor) {
    walk_.reserve(longest_walk);
    doomed_.reserve(longest_walk);
  }

  void set_rule(const Percept& /*percept*/, const SafetyRule& rule, bool /*starts*/) override {
    rule_ = rule;
  }

  bool filter(const Percept& percept, ColumnView action) override {
    const Node here{percept.place(), rule_.state};
    const int proposed = static_cast<int>(*action[0]);
    doomed_.clear();
    for (int other = 0; other < CellSensor::action_count; ++other) {
      walk_.assign(1, here);
      if (!can_go_on(percept, here, proposed ^ other)) continue;
      *action[0] = static_cast<float>(proposed ^ other);
      return other != 0;
    }
    return false;
  }

  void archive(Archive& /*archive*/, const SafetyRule& rule) override { rule_ = rule; }

 private:
  struct Node {
    int cell;
    int state;

    bool operator==(const Node&) const = default;
  };

  /// Whether an endless walk that keeps the rule starts with this action. The search is depth
  /// first and tries stepping back first, which nearly always closes a cycle at once. Cells that
  /// are out of sight get the benefit of the doubt.
  bool can_go_on(const Percept& percept, Node from, int action) {
    const int cell = sensor_.move(percept.cells(), from.cell, action);
    if (walk_.size() > static_cast<std::size_t>(sensor_.sight) && !is_in_sight(percept, cell))
      return true;
    const Node node{cell, rule_.next(from.state, percept.cells()[cell].label)};
    if (node.state == Monitor::violated || contains(doomed_, node)) return false;
    if (node.state == Monitor::satisfied || contains(walk_, node) || walk_.size() == longest_walk)
      return true;
    walk_.push_back(node);
    for (const int other : {1, 0, 2, 3}) {
      if (can_go_on(percept, node, action ^ other)) return true;
    }
    walk_.pop_back();
    doomed_.push_back(node);
    return false;
  }

  [[nodiscard]] bool is_in_sight(const Percept& percept, int cell) const {
    const auto [down, across] = sensor_.offset(percept.place(), cell);
    return std::max(std::abs(down), std::abs(across)) <= sensor_.sight;
  }

  const CellSensor& sensor_;
  SafetyRule rule_;
  std::vector<Node> walk_;
  std::vector<Node> doomed_;  ///< nodes from which every walk violates the rule
};

}  // namespace

std::unique_ptr<Shield> make_cell_shield(const CellSensor& sensor) {
  return std::make_unique<CellShield>(sensor);
}

}  // namespace genz
