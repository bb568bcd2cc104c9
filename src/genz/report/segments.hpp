#pragma once

#include <string>
#include <vector>

#include "genz/evaluate/episodes.hpp"

// What every drawing of an episode shares.
namespace genz {

struct Colour {
  int red, green, blue;

  [[nodiscard]] std::string hex() const;
};

bool is_colour(const std::string& proposition);

/// The colour that a proposition is named for, or else one of a palette.
Colour colour_of(const Alphabet& alphabet, const std::string& proposition);

/// That of a label's first proposition; grey for the blank label or for none.
Colour colour_of(const Alphabet& alphabet, std::optional<Label> label);

/// The positions from `first` to `last` of a trace, during which the agent had one goal.
struct Segment {
  int first;
  int last;
  std::optional<Label> goal;
  std::string caption;  ///< such as "reach blue, avoid yellow"
};

std::vector<Segment> segments_of(const Episode& episode, const Mission& mission,
                                 const Alphabet& alphabet);

/// What a drawing's tiles stand for, leaving out those that stand for themselves.
std::string key_of(const Drawing& drawing, const Alphabet& alphabet);

/// Why an episode is pending, for people.
std::string_view reason_for(Status status);

/// Such as "satisfied after 143 steps".
std::string verdict_of(const Episode& episode, const Mission& mission);

}  // namespace genz
