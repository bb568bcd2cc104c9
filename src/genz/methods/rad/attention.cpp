#include "genz/methods/rad/attention.hpp"

#include <format>
#include <map>

namespace genz {
namespace {

/// A node's features are these flags, and then a pair's labels.
enum Flag : std::uint8_t {
  is_root,
  is_state,
  is_pair,
  is_current,
  is_accepting,
  is_rejecting,
  flag_count
};

/// A node for each state, one for each pair of states that a transition joins, and a root for each
/// conjunction. Edges oppose the transitions, and every node has a self-loop.
struct Graph {
  int add_node(Flag flag) {
    features.add(flag, nodes);
    edges.add(nodes, nodes);
    return nodes++;
  }

  /// Gives the node of its current state.
  int add(const Dfa& dfa) {
    const int first = nodes;
    for (int state = 0; state < dfa.states(); ++state) {
      const int node = add_node(is_state);
      if (state == 0) features.add(is_current, node);
      if (dfa.accepting[state] != 0 || dfa.is_sink(state))
        features.add(dfa.accepting[state] != 0 ? is_accepting : is_rejecting, node);
    }
    std::vector<int> pairs;
    for (int state = 0; state < dfa.states(); ++state) {
      pairs.assign(dfa.states(), -1);
      for (int label = 0; label < dfa.labels; ++label) {
        const int target = dfa.next(state, label);
        if (target == state) continue;
        if (pairs[target] < 0) {
          pairs[target] = add_node(is_pair);
          edges.add(first + target, pairs[target]);
          edges.add(pairs[target], first + state);
        }
        features.add(flag_count + label, pairs[target]);
      }
    }
    return first;
  }

  int nodes = 0;
  Tape::Links features;
  Tape::Links edges;
};

}  // namespace

std::vector<Block> Attention::blocks(int labels) const {
  const float scale = 1 / std::sqrt(static_cast<float>(width));
  std::vector<Block> result = affine_blocks("root", width, width);
  result.push_back({"features", flag_count + labels, width, 0.7F});
  for (int head = 0; head < heads; ++head) {
    for (const char* role : {"message", "query"}) {
      const std::string name = std::format("{}{}", role, head);
      for (const Block& block : affine_blocks(name + ".first", width, width, 0.7F))
        result.push_back(block);
      result.push_back({name + ".current", width, width, 0.7F * scale});
    }
    result.push_back({std::format("score{}", head), 1, width, scale});
  }
  return result;
}

// With z = h ‖ h⁰, each head has messages m and queries q that are affine in z. An edge u → v
// scores a·LeakyReLU(m_u + q_v), and h_v ← Σ over the heads of tanh(Σ softmax(score)·m_u).
Tape::Table Attention::encode(Tape& tape,
                              std::span<const std::vector<const Dfa*>> conjunctions) const {
  Graph graph;
  std::map<const Dfa*, int> currents;
  std::vector<int> roots;
  for (const std::vector<const Dfa*>& parts : conjunctions) {
    roots.push_back(graph.add_node(is_root));
    for (const Dfa* part : parts) {
      if (!currents.contains(part)) currents[part] = graph.add(*part);
      graph.edges.add(currents[part], roots.back());
    }
  }

  const Tape::Table first = tape.route(tape.weights("features"), graph.features, graph.nodes);
  const auto edges = std::make_shared<const Tape::Links>(std::move(graph.edges));
  std::map<std::string, Tape::Table> from_first;
  Tape::Table states = first;
  const auto mapped = [&](const char* role, int head) {
    const std::string name = std::format("{}{}", role, head);
    if (!from_first.contains(name)) from_first[name] = tape.affine(first, name + ".first");
    return tape.add_product(from_first[name], states, tape.weights(name + ".current"));
  };
  for (int round = 0; round < rounds; ++round) {
    Tape::Table total = 0;
    for (int head = 0; head < heads; ++head) {
      const Tape::Table messages = mapped("message", head);
      const Tape::Table queries = mapped("query", head);
      const Tape::Table scorer = tape.weights(std::format("score{}", head));
      const Tape::Table heard =
          tape.apply(Curve::tanh, tape.attention(messages, queries, scorer, edges));
      total = head == 0 ? heard : tape.add(total, heard);
    }
    states = total;
  }
  return tape.affine(tape.pick(states, roots), "root");
}

}  // namespace genz
