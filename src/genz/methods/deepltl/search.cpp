#include "genz/methods/deepltl/search.hpp"

#include <algorithm>
#include <map>

#include "genz/agent/agent.hpp"

namespace genz {
namespace {

constexpr long work_limit = 5'000'000;
constexpr int depth_limit = 2000;

struct Path {
  Sequence backward;  ///< last pair first
  int cycle_start;    ///< the depth at which its cycle begins, or −1 if it ends
};

/// Whether some subsequence of the longer one's reach sets lies, set by set, within the shorter's.
bool embeds(const Sequence& shorter, const Sequence& longer) {
  auto wanted = shorter.begin();
  for (auto pair = longer.begin(); pair != longer.end() && wanted != shorter.end(); ++pair) {
    if ((pair->reach & ~wanted->reach).none() && pair->reach.any() == wanted->reach.any()) ++wanted;
  }
  return shorter.size() < longer.size() && wanted == shorter.end();
}

class Search {
 public:
  explicit Search(const LimitAutomaton& automaton) : automaton_(automaton) {}

  /// `last_accepting` is the depth from which the path so far took its last accepting edge.
  std::vector<Path> from(int state, int last_accepting) {
    const int depth = static_cast<int>(depths_.size());
    spend(depth < depth_limit ? automaton_.labels() : work_limit);
    depths_[state] = depth;
    LabelSet avoid;
    std::vector<Path> paths;
    for (const auto& [step, labels] : edges_of(state)) {
      const auto [target, accepting] = step;
      const int latest = accepting ? depth : last_accepting;
      std::vector<Path> onward;
      if (automaton_.is_final(target)) {
        onward = {{{}, -1}};
      } else if (const auto met = depths_.find(target); met != depths_.end()) {
        if (latest >= met->second) onward = {{{}, met->second}};
      } else if (target != LimitAutomaton::dead) {
        onward = from(target, latest);
      }
      if (onward.empty() && target != state) avoid |= labels;
      for (Path& path : onward) paths.emplace_back(std::move(path)).backward.push_back({labels});
    }
    depths_.erase(state);
    for (Path& path : paths) path.backward.back().avoid = avoid;
    return pruned(std::move(paths));
  }

 private:
  /// The labels of each edge. The ε edge has none.
  [[nodiscard]] std::map<std::pair<int, bool>, LabelSet> edges_of(int state) const {
    std::map<std::pair<int, bool>, LabelSet> edges;
    for (int label = 0; label < automaton_.labels(); ++label) {
      const auto [target, accepting] = automaton_.next(state, label);
      edges[{target, accepting}].set(label);
    }
    if (const int target = automaton_.jump(state); target != LimitAutomaton::dead)
      edges[{target, false}];
    return edges;
  }

  std::vector<Path> pruned(std::vector<Path> paths) {
    std::ranges::stable_sort(paths, {}, [](const Path& path) { return path.backward.size(); });
    std::vector<Path> kept;
    for (Path& path : paths) {
      spend(std::ssize(kept));
      const auto shortens = [&](const Path& other) {
        return embeds(other.backward, path.backward);
      };
      if (std::ranges::none_of(kept, shortens)) kept.push_back(std::move(path));
    }
    return kept;
  }

  void spend(long work) {
    work_ += work;
    if (work_ > work_limit)
      throw UnsupportedFormula(
          "DeepLTL lists every simple path through the automaton, and this one has too many");
  }

  const LimitAutomaton& automaton_;
  std::map<int, int> depths_;  ///< of the states on the path
  long work_ = 0;
};

}  // namespace

std::vector<Sequence> accepting_sequences(const LimitAutomaton& automaton, int state) {
  std::vector<Sequence> sequences;
  for (const auto& [backward, cycle_start] : Search(automaton).from(state, -1)) {
    Sequence& sequence = sequences.emplace_back(backward.rbegin(), backward.rend());
    // Training shows a stay as one pair.
    if (cycle_start >= 0 && cycle_start + 1 < std::ssize(backward))
      sequence.insert(sequence.end(), backward.rbegin() + cycle_start, backward.rend());
  }
  return sequences;
}

}  // namespace genz
