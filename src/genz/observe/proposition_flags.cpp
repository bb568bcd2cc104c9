#include "genz/observe/proposition_flags.hpp"

#include <map>
#include <ranges>
#include <set>

namespace genz {
namespace {

/// `flags`, one for each label, at the entries in the present label's row of a table.
graph::Value look_up(const graph::Inputs& inputs, const graph::Value& flags,
                     const std::vector<graph::Indices>& table) {
  graph::Indices entries;
  std::ranges::copy(table | std::views::join, std::back_inserter(entries));
  const graph::Value rows =
      inputs.model.indices(entries, {std::ssize(table), std::ssize(table[0])});
  return graph::join(
      {flags, inputs.model.constant({0})})[reshape(rows[to_indices(inputs.label)], {-1})];
}

}  // namespace

PropositionFlags::PropositionFlags(const Alphabet& alphabet)
    : toggled_(alphabet.size()), joined_(alphabet.size()) {
  for (const std::string& name : alphabet.propositions()) having_.push_back(alphabet.having(name));
  const std::vector<std::vector<int>> members = alphabet.members();
  std::map<std::set<int>, int> labels;
  for (const std::vector<int>& own : members)
    labels.try_emplace({own.begin(), own.end()}, labels.size());

  for (int here = 0; here < alphabet.size(); ++here) {
    for (int proposition = 0; proposition < std::ssize(having_); ++proposition) {
      std::set<int> changed(members[here].begin(), members[here].end());
      if (changed.erase(proposition) == 0) changed.insert(proposition);
      toggled_[here].push_back(labels.contains(changed) ? labels[changed] : alphabet.size());
    }
  }
  for (int here = 0; here < alphabet.size(); ++here) {
    for (int label = 0; label < alphabet.size(); ++label) {
      std::int64_t joined = label;
      for (const int kept : members[here]) {
        if (!having_[kept][joined] && toggled_[joined][kept] < alphabet.size())
          joined = toggled_[joined][kept];
      }
      joined_[here].push_back(joined);
    }
  }
}

// Whether it must be made true, stay true, be made false or stay false; and whether changing it
// alone would reach the goal, or a hazard.
float* PropositionFlags::write(Label here, const Subgoal& subgoal, float* row) const {
  for (std::size_t index = 0; index < having_.size(); ++index) {
    const bool is_true = having_[index][here];
    const bool can_be_true = (subgoal.reach & having_[index]).any();
    const bool can_be_false = (subgoal.reach & ~having_[index]).any();
    const bool is_wanted = can_be_true && !can_be_false;
    const bool is_unwanted = can_be_false && !can_be_true;
    const std::int64_t changed = toggled_[here][index];
    const bool can_change = changed < std::ssize(toggled_);
    for (const bool flag : {is_wanted && !is_true, is_wanted && is_true, is_unwanted && is_true,
                            is_unwanted && !is_true, can_change && subgoal.reach[changed],
                            can_change && subgoal.avoid[changed]})
      *row++ = flag ? 1 : 0;
  }
  return row;
}

graph::Value PropositionFlags::trace(const graph::Inputs& inputs) const {
  using graph::Value;
  const Value reaches = look_up(inputs, inputs.reach, toggled_);
  const Value harms = look_up(inputs, inputs.avoid, toggled_);
  std::vector<Value> flags;
  for (int index = 0; index < std::ssize(having_); ++index) {
    std::vector<float> labels(toggled_.size());
    for (const Label label : listed(having_[index])) labels[label] = 1;
    const Value having = inputs.model.constant(labels);
    const Value is_true = having[to_indices(inputs.label)];
    const Value can_be_true = any(inputs.reach * having);
    const Value can_be_false = any(inputs.reach * (1 - having));
    const Value is_wanted = can_be_true * (1 - can_be_false);
    const Value is_unwanted = can_be_false * (1 - can_be_true);
    flags.insert(flags.end(),
                 {is_wanted * (1 - is_true), is_wanted * is_true, is_unwanted * is_true,
                  is_unwanted * (1 - is_true), reaches[index], harms[index]});
  }
  return graph::join(flags);
}

LabelSet PropositionFlags::places_to_avoid(Label here, const LabelSet& avoid) const {
  LabelSet places;
  for (std::size_t label = 0; label < joined_.size(); ++label)
    places[label] = avoid[label] && avoid[joined_[here][label]];
  return places;
}

graph::Value PropositionFlags::places_to_avoid(const graph::Inputs& inputs) const {
  return inputs.avoid * look_up(inputs, inputs.avoid, joined_);
}

}  // namespace genz
