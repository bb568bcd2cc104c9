#include "genz/plan/label_model.hpp"

#include <map>

#include "genz/core/text.hpp"

namespace genz {

std::string LabelModel::describe(const Effect& effect) const {
  const std::string& cause = propositions[effect.cause];
  const std::string& affected = propositions[effect.affected];
  return effect.removes ? cause + " removes " + affected : affected + " needs " + cause;
}

bool needs_stages(const WorldSpec& world, Label here, Label goal) {
  const auto is_new = [&](const std::string& name) {
    return !contains(world.alphabet.names(here), name);
  };
  return world.actions.choices > 0 && !std::get<ChannelSensor>(world.sensor).encoded &&
         std::ranges::count_if(world.alphabet.names(goal), is_new) > 1;
}

Consequences::Consequences(const LabelModel& model, const Alphabet& alphabet) {
  std::vector<LabelSet> having;
  for (const std::string& name : model.propositions) having.push_back(alphabet.having(name));
  std::map<int, Cause> causes;
  for (const auto& [cause, affected, removes] : model.effects) {
    Cause& own = causes[cause];
    own.labels = having[cause];
    (removes ? own.removed : own.opened).push_back(having[affected]);
  }
  for (auto& [proposition, cause] : causes) causes_.push_back(std::move(cause));
  for (const std::vector<LabelModel::Move>& moves : model.moves) {
    LabelSet& labels = neighbours_.emplace_back();
    for (const LabelModel::Move& move : moves) labels.set(move.to);
  }
}

LabelSet Consequences::reachable(const LabelSet& visited, Label here, const LabelSet& avoid) const {
  const LabelSet allowed = ~(lost(visited, here) | avoid);
  LabelSet done;
  for (LabelSet open = only(here); open.any(); open &= allowed & ~done) {
    const Label label = first_of(open);
    done.set(label);
    open |= neighbours_[label];
  }
  return done;
}

LabelSet Consequences::lost(const LabelSet& visited, Label here) const {
  LabelSet labels;
  for (const Cause& cause : causes_) {
    if ((cause.labels & visited).none()) continue;
    for (const LabelSet& removed : cause.removed) labels |= removed[here] ? LabelSet() : removed;
  }
  return labels;
}

LabelSet Consequences::closed(const LabelSet& visited, Label here) const {
  LabelSet labels = lost(visited, here);
  for (const Cause& cause : causes_) {
    if ((cause.labels & visited).any()) continue;
    for (const LabelSet& opened : cause.opened)
      labels |= opened[here] ? LabelSet() : opened & ~cause.labels;
  }
  return labels;
}

std::vector<bool> Consequences::causes_among(const LabelSet& visited) const {
  std::vector<bool> flags;
  for (const Cause& cause : causes_) flags.push_back((cause.labels & visited).any());
  return flags;
}

void LabelRoadmap::build(const LabelSet& visited, Label here, std::size_t most_histories) {
  clear();
  std::vector<LabelSet> histories{visited};
  std::map<std::vector<bool>, int> history_numbers{{consequences_.causes_among(visited), 0}};
  const auto history_after = [&](int history, Label label) {
    const LabelSet longer = histories[history] | only(label);
    std::vector<bool> causes = consequences_.causes_among(longer);
    if (const auto found = history_numbers.find(causes); found != history_numbers.end())
      return found->second;
    if (histories.size() >= most_histories) return history;
    histories.push_back(longer);
    return history_numbers[std::move(causes)] = static_cast<int>(histories.size()) - 1;
  };

  std::vector<std::pair<int, Label>> found{{0, here}};
  std::map<std::pair<int, Label>, int> numbers{{found[0], 0}};
  for (std::size_t vertex = 0; vertex < found.size(); ++vertex) {
    const auto [history, label] = found[vertex];
    const LabelSet closed = consequences_.closed(histories[history], label);
    for (const auto& [to, steps] : model_.moves[label]) {
      if (closed[to]) continue;
      const auto [entry, added] =
          numbers.try_emplace({history_after(history, to), to}, found.size());
      if (added) found.push_back(entry->first);
      edges_.push_back({entry->second, steps});
    }
    add_vertex(label);
  }
  places_ = size();
}

}  // namespace genz
