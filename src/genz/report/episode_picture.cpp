#include <algorithm>
#include <cmath>

#include "genz/core/text.hpp"
#include "genz/report/pictures.hpp"
#include "genz/report/segments.hpp"
#include "genz/report/svg.hpp"

namespace genz {
namespace {

constexpr double map_side = 380;
constexpr double margin = 16;
constexpr int most_columns = 3;
constexpr std::size_t line_characters = 52;
constexpr int most_captions = 8;
constexpr int most_points = 1500;

struct Point {
  double x, y;
};

/// Draws one episode with its top left corner at the origin.
class PanelPainter {
 public:
  PanelPainter(Svg& svg, const Panel& panel, const Alphabet& alphabet)
      : svg_(svg),
        panel_(panel),
        episode_(panel.episode),
        alphabet_(alphabet),
        segments_(segments_of(episode_, *panel.mission, alphabet)),
        drawing_(episode_.drawing),
        hops_(drawing_.is_tiled()),
        stride_(1 + episode_.steps / most_points),
        seconds_(std::clamp(episode_.steps * (hops_ ? 0.35 : 0.02), 1.0, 40.0)) {}

  /// Gives the height.
  double paint() {
    top_ = svg_.paragraph(0, 12, panel_.title, line_characters - 4, 3, R"(font-weight="bold")") - 6;
    const double bottom = top_ + paint_map();
    paint_path();
    paint_agent();
    return paint_legend(bottom + 20);
  }

 private:
  [[nodiscard]] Point point(int position) const {
    const BodyState& state = episode_.states[position];
    return {centre_.x + state[body::x] * scale_, centre_.y - state[body::y] * scale_};
  }

  /// Gives its height.
  double paint_map() {
    scale_ = map_side / std::max(drawing_.width, drawing_.height);
    const double height = drawing_.height * scale_;
    centre_ = {drawing_.width * scale_ / 2, top_ + height / 2};
    svg_.add(R"(<rect y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="#f6f7f9" stroke="#b9bec8"/>)"
             "\n",
             top_, 2 * centre_.x, height);
    paint_tiles();
    paint_discs();
    return height;
  }

  void paint_tiles() {
    for (double y = top_; const std::string& row : drawing_.tiles) {
      for (double x = 0; const char symbol : row) {
        paint_tile(symbol, {x, y});
        x += scale_;
      }
      y += scale_;
    }
  }

  void paint_tile(char symbol, Point corner) {
    const auto region = drawing_.legend.find(symbol);
    const bool named = region != drawing_.legend.end();
    if (symbol == '.' && scale_ < 12) return;
    std::string fill = symbol == '#' ? R"(fill="#4a5060")" : R"(fill="none")";
    if (named)
      fill = std::format(R"(fill="{}" fill-opacity="0.3")",
                         colour_of(alphabet_, region->second).hex());
    svg_.add(
        R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" {} stroke="{}" stroke-width="0.5"/>)"
        "\n",
        corner.x, corner.y, scale_, scale_, fill, symbol == '#' ? "#4a5060" : "#d5d9e0");
    if (symbol == '.' || symbol == '#' || scale_ < 8) return;
    const std::map<char, std::string> arrows{{'^', "↑"}, {'v', "↓"}, {'<', "←"}, {'>', "→"}};
    const double size = std::min(14.0, 0.6 * scale_);
    svg_.text(corner.x + 0.08 * scale_, corner.y + size,
              !named && arrows.contains(symbol) ? arrows.at(symbol) : std::string{symbol},
              std::format(R"(font-size="{:.1f}")", size));
  }

  void paint_discs() {
    for (const Drawing::Disc& disc : drawing_.discs) {
      const Point at{centre_.x + disc.x * scale_, centre_.y - disc.y * scale_};
      svg_.add(
          R"(<g><circle cx="{0:.1f}" cy="{1:.1f}" r="{2:.1f}" fill="{3}" fill-opacity="0.28" stroke="{3}"/>)",
          at.x, at.y, disc.radius * scale_, colour_of(alphabet_, disc.name).hex());
      // Where discs overlap, each name moves to its own side.
      Point shift{0, 4};
      for (const Drawing::Disc& other : drawing_.discs) {
        if (&other == &disc ||
            std::hypot(other.x - disc.x, other.y - disc.y) >= other.radius + disc.radius)
          continue;
        shift.y += std::pair(disc.y, &disc) < std::pair(other.y, &other) ? 7 : -7;
      }
      svg_.text(at.x, at.y + shift.y, shorten(disc.name, 14),
                R"(font-size="10" text-anchor="middle" fill="#4a5060")");
      if (disc.rate != 0) paint_motion(disc);
      svg_.add("</g>\n");
    }
  }

  void paint_motion(const Drawing::Disc& disc) {
    animate([&](int position) {
      const double angle = disc.phase + static_cast<double>(disc.rate) * position;
      return Point{disc.travel * scale_ * (std::cos(angle) - std::cos(disc.phase)),
                   -disc.travel * scale_ * (std::sin(angle) - std::sin(disc.phase))};
    });
  }

  /// Displaces the enclosing element through the episode, rests a second, and starts again.
  void animate(const auto& offset_at) {
    if (episode_.steps == 0) return;
    svg_.add(
        R"(<animateTransform attributeName="transform" type="translate" calcMode="{}" values=")",
        hops_ ? "discrete" : "linear");
    const int end = static_cast<int>(std::ceil(episode_.steps * (seconds_ + 1) / seconds_));
    for (int position = 0; position <= end; position += stride_) {
      const Point offset = offset_at(std::min(position, episode_.steps));
      svg_.add("{}{:.1f} {:.1f}", position == 0 ? "" : ";", offset.x, offset.y);
    }
    svg_.add(R"(" dur="{:.2f}s" repeatCount="indefinite" data-positions="{}"/>)", seconds_ + 1,
             end + 1);
  }

  void paint_path() {
    for (int index = 0; const Segment& segment : segments_) {
      // On tiles, segments that retrace each other are drawn a little apart.
      const double nudge = hops_ ? (index++ % 5 - 2) * scale_ * 0.05 : 0;
      Point last = point(segment.first);
      svg_.add(R"svg(<path transform="translate({0:.1f} {0:.1f})" d="M{1:.1f} {2:.1f})svg", nudge,
               last.x, last.y);
      for (int position = segment.first + 1; position <= segment.last; ++position) {
        if (!hops_ && position % stride_ != 0 && position != segment.last) continue;
        const Point next = point(position);
        if (hops_) cross_edge(last, next);
        svg_.add("L{:.1f} {:.1f}", next.x, next.y);
        last = next;
      }
      svg_.add(
          R"(" fill="none" stroke="{}" stroke-width="{}" stroke-linecap="round" stroke-linejoin="round"/>)"
          "\n",
          colour_of(alphabet_, segment.goal).hex(), segments_.size() > 20 ? 1.2 : 3);
    }
  }

  /// A step that wraps goes out through one edge and comes in through the other.
  void cross_edge(Point from, Point to) {
    const double length = std::hypot(to.x - from.x, to.y - from.y);
    if (length < 1.5 * scale_) return;
    const Point half{(from.x - to.x) / length * scale_ / 2, (from.y - to.y) / length * scale_ / 2};
    svg_.add("l{:.1f} {:.1f}M{:.1f} {:.1f}", half.x, half.y, to.x - half.x, to.y - half.y);
  }

  /// The dot is drawn at the end, where a viewer that does not animate leaves it.
  void paint_agent() {
    const Point start = point(0);
    const Point end = point(episode_.steps);
    svg_.add(
        R"(<circle cx="{:.1f}" cy="{:.1f}" r="5" fill="white" stroke="#20242c" stroke-width="2"/>)"
        "\n",
        start.x, start.y);
    svg_.add(
        R"(<circle cx="{:.1f}" cy="{:.1f}" r="6" fill="#20242c" stroke="white" stroke-width="1.5">)",
        end.x, end.y);
    animate(
        [&](int position) { return Point{point(position).x - end.x, point(position).y - end.y}; });
    svg_.add("</circle>\n");
  }

  double paint_legend(double y) {
    const char* colour = is_success(episode_.outcome)            ? "#1a7f3c"
                         : episode_.outcome == Outcome::violated ? "#c62828"
                                                                 : "#4a5060";
    y = svg_.paragraph(0, y, verdict_of(episode_, *panel_.mission), line_characters, 2,
                       std::format(R"(font-weight="bold" fill="{}")", colour));
    std::vector<std::string> shown;
    for (const Segment& segment : segments_) {
      if (contains(shown, segment.caption) || shown.size() == most_captions) continue;
      shown.push_back(segment.caption);
      svg_.add(R"(<path d="M2 {:.1f}h18" stroke="{}" stroke-width="3" stroke-linecap="round"/>)",
               y - 4, colour_of(alphabet_, segment.goal).hex());
      y = svg_.paragraph(28, y, segment.caption, line_characters, 1);
    }
    if (!drawing_.legend.empty()) {
      y = svg_.paragraph(0, y, key_of(drawing_, alphabet_), line_characters + 10, 3,
                         R"(font-size="11" fill="#4a5060")");
    }
    return y;
  }

  Svg& svg_;
  const Panel& panel_;
  const Episode& episode_;
  const Alphabet& alphabet_;
  std::vector<Segment> segments_;
  const Drawing& drawing_;
  bool hops_;
  int stride_;  ///< a long episode is drawn from every so many positions
  double seconds_;
  double top_ = 0;
  double scale_ = 1;  ///< pixels for each of the drawing's units
  Point centre_{};
};

}  // namespace

std::string episode_picture(std::span<const Panel> panels, const World& world) {
  const int count = static_cast<int>(panels.size());
  const int columns = count == 4 ? 2 : std::min(count, most_columns);
  Svg svg;
  double top = margin;
  double bottom = top;
  for (int index = 0; index < count; ++index) {
    if (index > 0 && index % columns == 0) top = bottom + margin;
    svg.add(R"svg(<g transform="translate({:.0f} {:.0f})">)svg"
            "\n",
            margin + index % columns * (map_side + 2 * margin), top);
    bottom = std::max(bottom, top + PanelPainter(svg, panels[index], world.alphabet).paint());
    svg.add("</g>\n");
  }
  return svg.finish(columns * (map_side + 2 * margin), bottom);
}

}  // namespace genz
