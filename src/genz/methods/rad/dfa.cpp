#include "genz/methods/rad/dfa.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "genz/logic/numbering.hpp"

namespace genz {

bool Dfa::is_sink(int state) const {
  return std::count(&table[state * labels], &table[state * labels] + labels, state) == labels;
}

// Moore's refinement, and then a numbering of the classes in breadth-first order.
Dfa Dfa::minimal_from(int start) const {
  std::vector<int> classes(accepting.begin(), accepting.end());
  std::vector<int> order(states());
  std::iota(order.begin(), order.end(), 0);
  const auto before = [&](int left, int right) {
    if (classes[left] != classes[right]) return classes[left] < classes[right];
    for (int label = 0; label < labels; ++label) {
      const int difference = classes[next(left, label)] - classes[next(right, label)];
      if (difference != 0) return difference < 0;
    }
    return false;
  };
  std::vector<int> refined(states());
  for (int count = 0, last = -1; count != last; classes.swap(refined)) {
    std::ranges::sort(order, before);
    last = std::exchange(count, 0);
    for (int index = 0; index < states(); ++index)
      refined[order[index]] = count += index > 0 && before(order[index - 1], order[index]) ? 1 : 0;
  }

  Dfa result{labels};
  std::vector<int> numbers(states(), -1);
  std::vector<int> queue{start};
  numbers[classes[start]] = 0;
  for (std::size_t index = 0; index < queue.size(); ++index) {
    result.accepting.push_back(accepting[queue[index]]);
    for (int label = 0; label < labels; ++label) {
      const int target = next(queue[index], label);
      if (numbers[classes[target]] < 0) {
        numbers[classes[target]] = static_cast<int>(queue.size());
        queue.push_back(target);
      }
      result.table.push_back(numbers[classes[target]]);
    }
  }
  return result;
}

Dfa sample_dfa(int labels, Label blank, int longest, int most_mutations, Random& random) {
  std::vector<int> symbols(labels);
  std::iota(symbols.begin(), symbols.end(), 0);
  std::erase(symbols, blank);
  int length = 0;
  do {
    for (length = 1; random.chance(0.5F);) ++length;
  } while (length > longest);

  const int rejecting = length + 1;
  Dfa dfa{labels, {}, std::vector<std::uint8_t>(length + 2)};
  dfa.accepting[length] = 1;
  for (int state = 0; state < dfa.states(); ++state) {
    dfa.table.insert(dfa.table.end(), labels, state);
    for (std::size_t index = 0; index < symbols.size() && state < length; ++index) {
      const float luck = index == 0 ? 0 : index == 1 ? 1 : random.uniform();
      dfa.table[state * labels + random.draw(symbols, index)] = luck < 0.05F   ? state + 1
                                                                : luck > 0.95F ? rejecting
                                                                               : state;
    }
  }
  dfa = dfa.minimal_from(0);

  for (int mutations = random.below(most_mutations + 1); mutations > 0; --mutations) {
    const int state = random.below(dfa.states());
    if (dfa.accepting[state] != 0) continue;  // accepting states are absorbing
    Dfa mutant = dfa;
    const int symbol = random.draw(symbols, 0);
    mutant.table[state * labels + symbol] = random.below(dfa.states());
    mutant = mutant.minimal_from(0);
    if (mutant.states() > 1) dfa = std::move(mutant);
  }
  return dfa;
}

Dfa dfa_of(const Monitor& monitor, int labels, Label blank) {
  Dfa dfa{labels};
  for (int state = 0; state < monitor.states(); ++state) {
    dfa.accepting.push_back(monitor.holding(state)[blank] ? 1 : 0);
    for (int label = 0; label < labels; ++label) dfa.table.push_back(monitor.next(state, label));
  }
  return dfa.minimal_from(Monitor::initial);
}

bool can_all_accept(const std::vector<const Dfa*>& parts) {
  Numbering number;
  Numbering::Key next(parts.size());
  number(next);
  for (int index = 0; index < number.size(); ++index) {
    const Numbering::Key& states = number.key(index);
    bool all_accept = true;
    bool hopeless = false;
    for (std::size_t part = 0; part < parts.size(); ++part) {
      if (parts[part]->accepting[states[part]] != 0) continue;
      all_accept = false;
      hopeless = hopeless || parts[part]->is_sink(states[part]);
    }
    if (all_accept) return true;
    for (int label = 0; !hopeless && label < parts[0]->labels; ++label) {
      for (std::size_t part = 0; part < parts.size(); ++part)
        next[part] = parts[part]->next(states[part], label);
      number(next);
    }
  }
  return false;
}

}  // namespace genz
