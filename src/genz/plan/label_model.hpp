#pragma once

#include "genz/percept/world_spec.hpp"
#include "genz/plan/roadmap.hpp"

namespace genz {

/// What training has shown of a world with no map: which label can follow which, at what cost, and
/// what a visit to one proposition does to another for the rest of the episode.
struct LabelModel {
  static constexpr int longest_move = 100'000;

  struct Move {
    Label to;
    int steps;  ///< that it takes on average, with a price for its risk
  };

  struct Effect {
    int cause;  ///< a proposition's index, as is the next
    int affected;
    bool removes;  ///< the one after the other is impossible; or else, possible only then
  };

  /// Whether its labels are numbered as these are.
  [[nodiscard]] bool fits(const Alphabet& alphabet) const {
    return labels == alphabet.labels() && propositions == alphabet.propositions();
  }

  /// For people, as in "purple removes green" and "door needs key".
  [[nodiscard]] std::string describe(const Effect& effect) const;

  std::vector<std::string> propositions;
  std::vector<std::vector<std::string>> labels;
  std::vector<std::vector<Move>> moves;  ///< from each label; a move to itself is a stay
  std::vector<Effect> effects;

  /// Propositions that are within reach at first, and are often lost in ways that no effect
  /// explains, as by the wrong one of two belts that look alike.
  std::vector<int> fragile;
};

/// Whether a goal is better taken one proposition at a time. A label's channel shows where all its
/// propositions are, and that is nowhere if one is a thing that an action must first pick up.
bool needs_stages(const WorldSpec& world, Label here, Label goal);

/// A model's moves and effects, as sets of labels. `visited` is the labels of an episode so far.
class Consequences {
 public:
  Consequences(const LabelModel& model, const Alphabet& alphabet);

  /// The labels that can no longer be entered from `here`.
  [[nodiscard]] LabelSet lost(const LabelSet& visited, Label here) const;

  /// The labels that cannot be entered from `here`, now or yet.
  [[nodiscard]] LabelSet closed(const LabelSet& visited, Label here) const;

  /// The labels to which some moves lead that enter nothing lost or avoided.
  [[nodiscard]] LabelSet reachable(const LabelSet& visited, Label here,
                                   const LabelSet& avoid) const;

  /// A flag for each cause. Histories with the same flags have the same consequences.
  [[nodiscard]] std::vector<bool> causes_among(const LabelSet& visited) const;

 private:
  struct Cause {
    LabelSet labels;
    std::vector<LabelSet> removed;
    std::vector<LabelSet> opened;
  };

  std::vector<Cause> causes_;
  std::vector<LabelSet> neighbours_;
};

/// A model as a roadmap. A vertex is a label together with the causes that have been met, and the
/// agent is at vertex 0.
class LabelRoadmap final : public Roadmap {
 public:
  /// The model must outlive it.
  LabelRoadmap(const LabelModel& model, const Alphabet& alphabet)
      : Roadmap(0, 1), model_(model), consequences_(model, alphabet) {}

  /// Past `most_histories`, further causes are ignored. The nearest always count, and the rest will
  /// by the time that they are near.
  void build(const LabelSet& visited, Label here, std::size_t most_histories);

 private:
  const LabelModel& model_;
  Consequences consequences_;
};

}  // namespace genz
