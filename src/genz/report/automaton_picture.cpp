#include <algorithm>
#include <cmath>
#include <complex>
#include <ranges>

#include "genz/core/error.hpp"
#include "genz/core/text.hpp"
#include "genz/report/explanation.hpp"
#include "genz/report/svg.hpp"

namespace genz {
namespace {

using Vector = std::complex<double>;

constexpr double state_radius = 20;
constexpr double column_pitch = 220;
constexpr double row_pitch = 160;
constexpr std::size_t caption_characters = 30;

/// Adds a state after all that it leads to, not counting the way back round a cycle.
void visit(const Explanation& explanation, int state, std::vector<bool>& seen,
           std::vector<int>& finished) {
  seen[state] = true;
  for (const auto& transition : explanation.states[state].transitions) {
    if (!seen[transition.target]) visit(explanation, transition.target, seen, finished);
  }
  finished.push_back(state);
}

/// Puts each state to the right of all that lead to it, so that no arrow runs within a column.
std::vector<int> columns_of(const Explanation& explanation) {
  std::vector<bool> waiting(explanation.states.size());
  std::vector<int> finished;
  visit(explanation, 0, waiting, finished);
  std::vector<int> columns(explanation.states.size());
  for (const int state : finished | std::views::reverse) {
    waiting[state] = false;
    for (const auto& [target, marked, labels] : explanation.states[state].transitions) {
      if (waiting[target]) columns[target] = std::max(columns[target], columns[state] + 1);
    }
  }
  return columns;
}

/// How far an arrow bends to pass the states that it skips.
double bend_for(double length) {
  return length < 1.5 * column_pitch ? 22 : 40 + 0.2 * length;
}

/// Centres each column on the tallest, and gives the size of the whole.
Vector lay_out(const Explanation& explanation, std::vector<Vector>& centres) {
  const std::vector<int> columns = columns_of(explanation);
  std::vector<int> heights(std::ranges::max(columns) + 1);
  double border = 85;
  for (std::size_t state = 0; state < columns.size(); ++state) {
    ++heights[columns[state]];
    for (const auto& transition : explanation.states[state].transitions) {
      border = std::max(border, 0.8 * bend_for(column_pitch * std::abs(columns[transition.target] -
                                                                       columns[state])));
    }
  }
  const int tallest = std::ranges::max(heights);
  std::vector<int> placed(heights.size());
  for (const int column : columns) {
    const double row = placed[column]++ + (tallest - heights[column]) / 2.0;
    centres.emplace_back(120 + column * column_pitch, 50 + border + row * row_pitch);
  }
  return {std::max(480.0, 20 + static_cast<double>(heights.size()) * column_pitch),
          90 + 2 * border + (tallest - 1) * row_pitch};
}

void caption(Svg& svg, Vector at, std::string_view words, std::string_view colour) {
  // A white copy underneath keeps it legible where it crosses an arrow.
  for (const std::string& paint :
       {std::string(R"(stroke="white" stroke-width="4")"), std::format(R"(fill="{}")", colour)}) {
    svg.text(at.real(), at.imag(), shorten(words, caption_characters),
             R"(font-size="12" text-anchor="middle" )" + paint);
  }
}

using Curve = std::array<Vector, 4>;

Vector along(const Curve& curve, double share) {
  const double rest = 1 - share;
  return rest * rest * (rest * curve[0] + 3 * share * curve[1]) +
         share * share * (3 * rest * curve[2] + share * curve[3]);
}

void arrow(Svg& svg, const Curve& curve, std::string_view colour) {
  const auto at = [](Vector point) {
    return std::format("{:.1f} {:.1f}", point.real(), point.imag());
  };
  const Vector back = 10.0 * (curve[2] - curve[3]) / std::abs(curve[2] - curve[3]);
  svg.add(R"(<path d="M{}C{} {} {}" fill="none" stroke="{}" stroke-width="1.4"/>)", at(curve[0]),
          at(curve[1]), at(curve[2]), at(curve[3]), colour);
  svg.add(R"(<path d="M{}L{}L{}z" fill="{}"/>)"
          "\n",
          at(curve[3]), at(curve[3] + back * Vector(1, 0.4)), at(curve[3] + back * Vector(1, -0.4)),
          colour);
}

Curve bent(Vector from, Vector to, double bend) {
  const Vector aside = (to - from) / std::abs(to - from) * Vector(0, bend);
  const Vector first = from + (to - from) / 3.0 + aside;
  const Vector second = to - (to - from) / 3.0 + aside;
  const auto rim = [](Vector centre, Vector toward) {
    return centre + (state_radius + 1) * (toward - centre) / std::abs(toward - centre);
  };
  return {rim(from, first), first, second, rim(to, second)};
}

/// Arrows bend to their right, so that two in opposite directions stay apart, and further where
/// they would cross a state. `twin` counts earlier arrows between the same two.
Curve route(Vector from, Vector to, int twin, const std::vector<Vector>& centres) {
  if (from == to) {
    const double height = 62.0 + 28 * twin;
    return {from + Vector(-11, -17), from + Vector(-36, -height), from + Vector(36, -height),
            from + Vector(11, -17)};
  }
  const auto is_clear = [&](const Curve& curve) {
    for (int step = 1; step < 40; ++step) {
      const auto hits = [&](Vector centre) {
        return centre != from && centre != to &&
               std::abs(along(curve, step / 40.0) - centre) < 2 * state_radius;
      };
      if (std::ranges::any_of(centres, hits)) return false;
    }
    return true;
  };
  const double bend = bend_for(std::abs(to - from)) + 26.0 * twin;
  for (const double extra : {0, 30, -30, 60, -60, 90}) {
    if (is_clear(bent(from, to, bend + extra))) return bent(from, to, bend + extra);
  }
  return bent(from, to, bend);
}

}  // namespace

std::string automaton_picture(const Mission& mission, const Alphabet& alphabet) {
  const Explanation explanation(mission);
  if (explanation.states.size() > drawn_state_limit) {
    throw InputError("the automaton has {} states, and a picture can show at most {}",
                     explanation.states.size(), drawn_state_limit);
  }
  std::vector<Vector> centres;
  const Vector size = lay_out(explanation, centres);
  Svg svg;
  Svg captions;
  svg.paragraph(16, 26, mission.reading(), static_cast<std::size_t>(size.real() / 8), 2,
                R"(font-weight="bold")");
  svg.text(16, size.imag() - 12,
           explanation.is_degeneralised
               ? "A green arrow ends a round. Red labels end the run."
               : "A double ring is satisfied or can hold. Red labels violate.",
           R"(font-size="11" fill="#4a5060")");
  const Vector start = centres[0] - state_radius - 1.0;
  arrow(svg, {start - 40.0, start - 30.0, start - 10.0, start}, "#4a5060");

  for (std::size_t index = 0; index < centres.size(); ++index) {
    const Explanation::State& state = explanation.states[index];
    const Vector centre = centres[index];
    std::map<int, int> twins;
    for (const auto& [target, marked, labels] : state.transitions) {
      const char* colour = marked ? "#1a7f3c" : "#4a5060";
      const Curve curve = route(centre, centres[target], twins[target]++, centres);
      arrow(svg, curve, colour);
      const bool loop = centres[target] == centre;
      caption(captions, loop ? along(curve, 0.5) - Vector(0, 6) : along(curve, 0.35) + Vector(0, 4),
              alphabet.describe(labels), colour);
    }
    for (int ring = 0; ring < (state.satisfied || state.holding.any() ? 2 : 1); ++ring) {
      svg.add(
          R"(<circle data-state="{}" cx="{:.0f}" cy="{:.0f}" r="{}" fill="{}" stroke="#20242c"/>)",
          index, centre.real(), centre.imag(), state_radius - 4 * ring,
          state.satisfied ? "#d7f0de" : "white");
    }
    svg.text(centre.real(), centre.imag() + 4.5, std::to_string(index), R"(text-anchor="middle")");
    if (state.violating.any())
      caption(captions, centre + Vector(0, state_radius + 22),
              "× " + alphabet.describe(state.violating), "#c62828");
  }
  svg.add("{}", captions.body());
  return svg.finish(size.real(), size.imag());
}

}  // namespace genz
