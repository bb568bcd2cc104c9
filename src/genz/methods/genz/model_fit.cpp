#include "genz/methods/genz/model_fit.hpp"

#include "genz/methods/genz/explorer.hpp"

namespace genz {
namespace {

/// An effect is believed once this many arrivals would have been expected without it, and no more
/// than this share of them took place. Chance alone does that about once in 10⁵.
constexpr double least_missed_arrivals = 12;
constexpr double most_exceptions = 0.01;

/// A goal is fragile if, late in an episode, it is reached at less than this share of a usual rate.
/// That is its own rate from an episode's start, or else that of the other goals, and must be high.
constexpr double most_later_success = 0.8;
constexpr double least_usual_success = 0.7;
constexpr double least_tries = 16;

/// A try that is cut off has failed if it took this many times as long as a success does.
constexpr double overdue_ratio = 2;

/// One decision of a stored episode.
struct Step {
  Label from;
  Label to;
  const ReplayBuffer::Decision& decision;
  LifeTable::Event event;
  const LabelSet& visited;  ///< before it
  bool starts_episode;
  bool is_last;  ///< of its attempt
};

void for_each_step(const ReplayBuffer& buffer, const auto& take) {
  for (int first = 0; first < buffer.size(); ++first) {
    if (!buffer.starts_episode(first)) continue;
    LabelSet visited;
    for (int index = first; buffer.decision(index).next != ReplayBuffer::none;) {
      const ReplayBuffer::Decision& decision = buffer.decision(index);
      const ReplayBuffer::Decision& next = buffer.decision(decision.next);
      const Label from = buffer.state(index).label();
      const Percept reached = buffer.state(decision.next);
      take(Step{from, reached.label(), decision, event_at(reached, decision.subgoal),
                visited.set(from), index == first,
                next.next == ReplayBuffer::none || next.subgoal != decision.subgoal});
      index = decision.next;
    }
  }
}

/// A run of decisions whose goal was to make one proposition true.
struct Try {
  int proposition;
  Label from;
  LabelSet visited;
  bool is_first;  ///< of its episode
  bool is_plain;  ///< its goal was the whole proposition, with no hazards but the world's own
  int steps = 0;
  LifeTable::Event event = LifeTable::Event::none;
};

struct Rate {
  void add(bool has_succeeded) {
    ++tries;
    successes += has_succeeded ? 1 : 0;
  }
  [[nodiscard]] double share() const { return successes / std::max(tries, 1.0); }

  double tries = 0;
  double successes = 0;
};

std::vector<Try> tries_in(const ReplayBuffer& buffer, const std::vector<LabelSet>& having) {
  std::vector<Try> tries;
  std::optional<std::size_t> first_open;
  for_each_step(buffer, [&](const Step& step) {
    const LabelSet& reach = step.decision.subgoal.reach;
    if (!first_open) {
      first_open = tries.size();
      for (int index = 0; index < std::ssize(having) && reach.any(); ++index) {
        if (!having[index][step.from] && (reach & ~having[index]).none())
          tries.push_back({index, step.from, step.visited, step.starts_episode,
                           reach == having[index] &&
                               (step.decision.subgoal.avoid & ~buffer.final_labels()).none()});
      }
    }
    for (Try& open : std::span(tries).subspan(*first_open)) {
      if (open.event != LifeTable::Event::none) continue;
      open.steps += step.decision.steps;
      open.event = having[open.proposition][step.to] ? LifeTable::Event::success : step.event;
    }
    if (step.is_last) first_open.reset();
  });
  return tries;
}

/// For each pair of propositions, it compares the episodes that had met the one with those that had
/// not. Goals are drawn at random, so a difference is the world's doing and not the agent's choice.
std::vector<LabelModel::Effect> effects_in(const ReplayBuffer& buffer, std::span<const Try> tries,
                                           const std::vector<LabelSet>& having) {
  struct Side {
    Rate rate;
    double arrivals = 0;  ///< meant or not
  };
  const int count = static_cast<int>(having.size());
  std::vector<std::array<Side, 2>> sides(having.size() * count);  // before the cause, and after
  const auto side = [&](int cause, int affected, const LabelSet& visited) -> Side& {
    return sides[cause * count + affected][(visited & having[cause]).any() ? 1 : 0];
  };
  for (const Try& one : tries) {
    for (int cause = 0; cause < count; ++cause)
      side(cause, one.proposition, one.visited).rate.add(one.event == LifeTable::Event::success);
  }
  for_each_step(buffer, [&](const Step& step) {
    for (int affected = 0; affected < count && step.from != step.to; ++affected) {
      if (having[affected][step.from] || !having[affected][step.to]) continue;
      for (int cause = 0; cause < count; ++cause) ++side(cause, affected, step.visited).arrivals;
    }
  });

  std::vector<LabelModel::Effect> effects;
  for (int pair = 0; pair < count * count; ++pair) {
    for (const int closed : {0, 1}) {
      const double expected = sides[pair][closed].rate.tries * sides[pair][1 - closed].rate.share();
      if (expected >= least_missed_arrivals &&
          sides[pair][closed].arrivals <= most_exceptions * expected)
        effects.push_back({pair / count, pair % count, closed == 1});
    }
  }
  return effects;
}

std::vector<int> fragile_goals(std::span<const Try> tries, const std::vector<LabelSet>& having,
                               const Consequences& consequences) {
  using Event = LifeTable::Event;
  struct Record {
    double success_steps = 0;
    double successes = 0;
    Rate first;
    Rate later;
  };
  std::vector<Record> records(having.size());
  for (const Try& one : tries) {
    if (one.event != Event::success) continue;
    records[one.proposition].success_steps += one.steps;
    ++records[one.proposition].successes;
  }
  Rate all;
  for (const Try& one : tries) {
    Record& own = records[one.proposition];
    const bool is_undecided =
        one.event == Event::none && one.steps * own.successes <= overdue_ratio * own.success_steps;
    if (!one.is_plain || is_undecided ||
        (having[one.proposition] & ~consequences.lost(one.visited, one.from)).none())
      continue;
    (one.is_first ? own.first : own.later).add(one.event == Event::success);
    all.add(one.event == Event::success);
  }
  std::vector<int> fragile;
  for (int index = 0; index < std::ssize(records); ++index) {
    const Record& own = records[index];
    const double usual = (own.first.tries >= 2 * least_tries ? own.first : all).share();
    if (own.later.tries >= least_tries && usual >= least_usual_success &&
        own.later.share() < most_later_success * usual)
      fragile.push_back(index);
  }
  return fragile;
}

/// A move costs the time that was spent on one label while the other was wanted and possible, for
/// each time that it was reached. One that has seldom been wanted costs what it does by chance.
std::vector<std::vector<LabelModel::Move>> moves_in(const ReplayBuffer& buffer, int labels,
                                                    const Consequences& consequences,
                                                    int patience) {
  struct Tally {
    double count = 0;
    double wanted_count = 0;
    double wanted_steps = 0;
  };
  std::vector<std::vector<Tally>> tallies(labels, std::vector<Tally>(labels));
  std::vector<double> steps_on(labels);
  // Not by episodes, since the oldest in the buffer have lost their starts.
  for (int index = 0; index < buffer.size(); ++index) {
    const ReplayBuffer::Decision& decision = buffer.decision(index);
    if (decision.next == ReplayBuffer::none) continue;
    ++tallies[buffer.state(index).label()][buffer.state(decision.next).label()].count;
    steps_on[buffer.state(index).label()] += decision.steps;
  }
  std::optional<LabelSet> closed;
  for_each_step(buffer, [&](const Step& step) {
    if (!closed || step.starts_episode) closed = consequences.closed(step.visited, step.from);
    const LabelSet wanted = step.decision.subgoal.reach & ~*closed;
    if (step.from != step.to) closed.reset();
    if (step.decision.is_random || wanted.none()) return;
    const int cost =
        step.decision.steps + (step.event == LifeTable::Event::violation ? patience : 0);
    for (int to = 0; to < labels; ++to)
      tallies[step.from][to].wanted_steps += wanted[to] ? cost : 0;
    tallies[step.from][step.to].wanted_count += wanted[step.to] ? 1 : 0;
  });

  std::vector<std::vector<LabelModel::Move>> moves(labels);
  for (int from = 0; from < labels; ++from) {
    for (int to = 0; to < labels; ++to) {
      const auto [count, wanted_count, wanted_steps] = tallies[from][to];
      // An episode that has ended on a label is as good as one that stays there.
      if (from == to && (count > 0 || buffer.final_labels()[to]))
        moves[from].push_back({static_cast<Label>(to), 1});
      if (from == to || count == 0) continue;
      const double steps = (wanted_steps + steps_on[from] / count) / (wanted_count + 1);
      moves[from].push_back(
          {static_cast<Label>(to),
           static_cast<int>(std::clamp<double>(steps + 0.5, 1, LabelModel::longest_move))});
    }
  }
  return moves;
}

}  // namespace

LabelModel fit_label_model(const ReplayBuffer& buffer, const Alphabet& alphabet, int patience) {
  LabelModel model{alphabet.propositions(), alphabet.labels()};
  std::vector<LabelSet> having;
  for (const std::string& name : model.propositions) having.push_back(alphabet.having(name));
  const std::vector<Try> tries = tries_in(buffer, having);
  model.effects = effects_in(buffer, tries, having);
  const Consequences consequences(model, alphabet);
  model.fragile = fragile_goals(tries, having, consequences);
  model.moves = moves_in(buffer, alphabet.size(), consequences, patience);
  return model;
}

}  // namespace genz
