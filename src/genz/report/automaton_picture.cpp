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

using Point = std::complex<double>;

constexpr std::size_t drawn_limit = 64;
constexpr double radius = 20;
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
Point lay_out(const Explanation& explanation, std::vector<Point>& centres) {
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

void caption(Svg& svg, Point at, std::string_view words, std::string_view colour) {
  // A white copy underneath keeps it legible where it crosses an arrow.
  for (const std::string& paint :
       {std::string(R"(stroke="white" stroke-width="4")"), std::format(R"(fill="{}")", colour)}) {
    svg.text(at.real(), at.imag(), shorten(words, caption_characters),
             R"(font-size="12" text-anchor="middle" )" + paint);
  }
}

/// Draws a cubic curve with an arrowhead, and gives the point at `share` of the way along it.
Point arrow(Svg& svg, const std::array<Point, 4>& points, std::string_view colour, double share) {
  const auto at = [](Point point) {
    return std::format("{:.1f} {:.1f}", point.real(), point.imag());
  };
  const Point back = 10.0 * (points[2] - points[3]) / std::abs(points[2] - points[3]);
  svg.add(R"(<path d="M{}C{} {} {}" fill="none" stroke="{}" stroke-width="1.4"/>)", at(points[0]),
          at(points[1]), at(points[2]), at(points[3]), colour);
  svg.add(R"(<path d="M{}L{}L{}z" fill="{}"/>)"
          "\n",
          at(points[3]), at(points[3] + back * Point(1, 0.4)),
          at(points[3] + back * Point(1, -0.4)), colour);
  const double rest = 1 - share;
  return rest * rest * (rest * points[0] + 3 * share * points[1]) +
         share * share * (3 * rest * points[2] + share * points[3]);
}

/// Arrows bend to their right, so two in opposite directions stay apart and long ones pass below
/// the states between.
Point connect(Svg& svg, Point from, Point to, int twin, std::string_view colour) {
  if (from == to) {
    const double height = 62.0 + 28 * twin;
    return arrow(svg,
                 {from + Point(-11, -17), from + Point(-36, -height), from + Point(36, -height),
                  from + Point(11, -17)},
                 colour, 0.5) +
           Point(0, -6);
  }
  const double length = std::abs(to - from);
  const Point along = (to - from) / length;
  const Point bend = along * Point(0, bend_for(length) + 26.0 * twin);
  const Point first = from + along * length / 3.0 + bend;
  const Point second = to - along * length / 3.0 + bend;
  const auto rim = [](Point centre, Point toward) {
    return centre + (radius + 1) * (toward - centre) / std::abs(toward - centre);
  };
  return arrow(svg, {rim(from, first), first, second, rim(to, second)}, colour, 0.42) + Point(0, 4);
}

}  // namespace

std::string automaton_picture(const Mission& mission, const Alphabet& alphabet) {
  const Explanation explanation(mission);
  if (explanation.states.size() > drawn_limit) {
    throw InputError("the automaton has {} states, and a picture can show at most {}",
                     explanation.states.size(), drawn_limit);
  }
  std::vector<Point> centres;
  const Point size = lay_out(explanation, centres);
  Svg svg;
  Svg captions;
  svg.paragraph(16, 26, mission.reading(), static_cast<std::size_t>(size.real() / 8), 2,
                R"(font-weight="bold")");
  svg.text(16, size.imag() - 12,
           explanation.patrols ? "A green arrow ends a round. Red labels end the run."
                               : "A double ring is satisfied or can hold. Red labels violate.",
           R"(font-size="11" fill="#4a5060")");
  const Point start = centres[0] - radius - 1.0;
  arrow(svg, {start - 40.0, start - 30.0, start - 10.0, start}, "#4a5060", 0);

  for (std::size_t index = 0; index < centres.size(); ++index) {
    const Explanation::State& state = explanation.states[index];
    const Point centre = centres[index];
    std::map<int, int> twins;
    for (const auto& [target, marked, labels] : state.transitions) {
      const char* colour = marked ? "#1a7f3c" : "#4a5060";
      caption(captions, connect(svg, centre, centres[target], twins[target]++, colour),
              alphabet.describe(labels), colour);
    }
    for (int ring = 0; ring < (state.satisfied || state.holding.any() ? 2 : 1); ++ring) {
      svg.add(R"(<circle cx="{:.0f}" cy="{:.0f}" r="{}" fill="{}" stroke="#20242c"/>)",
              centre.real(), centre.imag(), radius - 4 * ring,
              state.satisfied ? "#d7f0de" : "white");
    }
    svg.text(centre.real(), centre.imag() + 4.5, std::to_string(index), R"(text-anchor="middle")");
    if (state.violating.any())
      caption(captions, centre + Point(0, radius + 22), "× " + alphabet.describe(state.violating),
              "#c62828");
  }
  svg.add("{}", captions.body());
  return svg.finish(size.real(), size.imag());
}

}  // namespace genz
