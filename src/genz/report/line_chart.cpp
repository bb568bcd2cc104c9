#include "genz/report/line_chart.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "genz/report/svg.hpp"

namespace genz {
namespace {

constexpr double plot_left = 44, plot_top = 34, plot_width = 440, plot_height = 220;
constexpr auto faint = R"(font-size="11" fill="#4a5060")";

/// Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
constexpr std::array line_colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                  "#e69f00", "#56b4e9", "#20242c"};

std::string power_of_ten(int exponent) {
  if (exponent < 3 || exponent > 11) return std::format("{:g}", std::pow(10, exponent));
  return std::format("{:g}{}", std::pow(10, exponent % 3), "kMG"[exponent / 3 - 1]);
}

}  // namespace

std::string line_chart(const std::string& title, const std::string& axis,
                       const std::vector<Line>& lines) {
  double least = 1e12, most = 1e-3;
  for (const Line& line : lines) {
    for (const auto& [x, y] : line.points) least = std::min(least, x), most = std::max(most, x);
  }
  const int last = static_cast<int>(std::ceil(std::log10(std::min(most, 1e15))));
  const int first =
      std::min(last - 1, static_cast<int>(std::floor(std::log10(std::max(least, 1e-3)))));
  const auto across = [&](double exponent) {
    return plot_left + plot_width * std::max(0.0, exponent - first) / (last - first);
  };

  Svg svg;
  svg.text(plot_left, 18, shorten(title, 60), R"(font-weight="bold")");
  for (int tick = 0; tick <= 4; ++tick) {
    const double y = plot_top + plot_height * (1 - tick / 4.0);
    svg.add(R"(<path d="M{} {}h{}" stroke="#e3e6eb"/>)", plot_left, y, plot_width);
    svg.text(plot_left - 6, y + 4, std::format("{:g}", tick / 4.0),
             std::format(R"({} text-anchor="end")", faint));
  }
  const std::string centred = std::format(R"({} text-anchor="middle")", faint);
  for (int exponent = first; exponent <= last; ++exponent) {
    svg.add(R"(<path d="M{:.1f} {}v{}" stroke="#e3e6eb"/>)", across(exponent), plot_top,
            plot_height);
    svg.text(across(exponent), plot_top + plot_height + 16, power_of_ten(exponent), centred);
  }
  svg.text(plot_left + plot_width / 2, plot_top + plot_height + 32, axis, centred);

  double legend = plot_top + plot_height + 52;
  for (const auto& [name, colour, points] : lines) {
    const std::string stroke =
        std::format(R"(fill="none" stroke="{}" stroke-width="2" stroke-dasharray="{}")",
                    line_colours[colour % line_colours.size()],
                    colour < std::ssize(line_colours) ? "none" : "5 3");
    svg.add(R"(<polyline {} points=")", stroke);
    for (const auto& [x, y] : points)
      svg.add("{:.1f},{:.1f} ", across(std::log10(x)), plot_top + plot_height * (1 - y));
    svg.add(R"("/><path d="M{} {}h22" {}/>)", plot_left, legend - 4, stroke);
    svg.text(plot_left + 30, legend, shorten(name, 60));
    legend += 17;
  }
  return svg.finish(plot_left + plot_width + 24, legend);
}

}  // namespace genz
