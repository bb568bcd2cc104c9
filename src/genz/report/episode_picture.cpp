#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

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

/// A name with more discs than this is written in the legend, and not on each.
constexpr long most_named_discs = 4;

constexpr const char* hazard_colour = "#c62828";
constexpr const char* shield_colour = "#ffb300";
constexpr const char* ink = "#20242c";

/// The propositions that the episode had to keep out of at some time, and never had to reach.
std::vector<std::string> hazards_of(const Episode& episode, const Mission& mission,
                                    const Alphabet& alphabet) {
  LabelSet fatal;
  LabelSet goals;
  for (int state = Monitor::initial, read = -1; const Label label : episode.labels) {
    if (state >= Monitor::initial && std::exchange(read, state) != state)
      fatal |= mission.monitor().violating(state);
    state = mission.monitor().next(state, label);
  }
  for (const std::optional<Label> goal : episode.goals) {
    if (goal) goals.set(*goal);
  }
  std::vector<std::string> names;
  for (const std::string& name : alphabet.propositions()) {
    const LabelSet own = alphabet.having(name);
    if ((own & ~fatal).none() && (own & goals).none()) names.push_back(name);
  }
  return names;
}

struct Pixel {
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
        drawing_(episode_.drawing),
        hops_(drawing_.is_tiled()),
        stride_(1 + episode_.steps / most_points),
        seconds_(std::clamp(episode_.steps * (hops_ ? 0.35 : 0.02), 1.0, 40.0)) {}

  /// The world alone, with axes in place of an episode. Gives the height.
  double paint_world(double side) {
    side_ = side;
    top_ = svg_.paragraph(0, 12, panel_.title, 2 * line_characters, 1, R"(font-weight="bold")");
    const double bottom = top_ + paint_map();
    paint_axes(bottom);
    paint_agent();
    return drawing_.legend.empty() ? paint_key(bottom + 36)
                                   : svg_.paragraph(0, bottom + 36, key_of(drawing_, alphabet_),
                                                    2 * line_characters, 3);
  }

  /// Gives the height.
  double paint() {
    segments_ = segments_of(episode_, *panel_.mission, alphabet_);
    hazards_ = hazards_of(episode_, *panel_.mission, alphabet_);
    top_ = svg_.paragraph(0, 12, panel_.title, line_characters - 4, 3, R"(font-weight="bold")") - 6;
    const double bottom = top_ + paint_map();
    paint_routes();
    paint_interventions();
    paint_path();
    paint_people();
    paint_agent();
    return paint_legend(hops_ ? bottom + 20 : paint_scale(bottom + 12));
  }

 private:
  [[nodiscard]] Pixel pixel(double x, double y) const {
    return {centre_.x + (x - drawing_.centre.x) * scale_,
            centre_.y - (y - drawing_.centre.y) * scale_};
  }

  [[nodiscard]] Pixel point(int position) const {
    return pixel(episode_.states[position][body::x], episode_.states[position][body::y]);
  }

  [[nodiscard]] bool is_crowd(const std::string& name) const {
    return std::ranges::count(drawing_.discs, name, &Drawing::Disc::name) > most_named_discs;
  }

  /// A hazard is hatched, and keeps its colour only if it is named for one.
  [[nodiscard]] std::string fill_of(const std::string& name) const {
    const std::string colour = colour_of(alphabet_, name).hex();
    if (!contains(hazards_, name))
      return std::format(R"(fill="{0}" fill-opacity="0.28" stroke="{0}")", colour);
    return std::format(R"svg(fill="url(#hazard)" stroke="{}" stroke-width="{}")svg",
                       is_colour(name) ? colour : hazard_colour, is_colour(name) ? 2.5 : 1);
  }

  /// Gives its height.
  double paint_map() {
    scale_ = side_ / std::max(drawing_.width, drawing_.height);
    const double height = drawing_.height * scale_;
    centre_ = {drawing_.width * scale_ / 2, top_ + height / 2};
    svg_.add(R"(<rect y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="#f6f7f9" stroke="#b9bec8"/>)"
             "\n",
             top_, 2 * centre_.x, height);
    paint_tiles();
    // An inner picture clips the discs that reach past the walls.
    svg_.add(
        R"(<svg y="{0:.1f}" width="{1:.1f}" height="{2:.1f}" viewBox="0 {0:.1f} {1:.1f} {2:.1f}">)",
        top_, 2 * centre_.x, height);
    paint_discs();
    if (drawing_.scenery) paint_building();
    svg_.add("</svg>\n");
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

  void paint_tile(char symbol, Pixel corner) {
    const auto region = drawing_.legend.find(symbol);
    const bool named = region != drawing_.legend.end();
    if (symbol == '.' && scale_ < 12) return;
    std::string fill = symbol == '#' ? R"(fill="#4a5060")" : R"(fill="none")";
    if (named) {
      const bool is_hazard =
          std::ranges::any_of(alphabet_.names(region->second),
                              [&](const std::string& name) { return contains(hazards_, name); });
      fill = is_hazard ? R"svg(fill="url(#hazard)")svg"
                       : std::format(R"(fill="{}" fill-opacity="0.3")",
                                     colour_of(alphabet_, region->second).hex());
    }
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
    // Hazards are opaque, so they go underneath.
    std::vector<Drawing::Disc> discs = drawing_.discs;
    std::ranges::stable_partition(
        discs, [&](const Drawing::Disc& disc) { return contains(hazards_, disc.name); });
    for (const Drawing::Disc& disc : discs) {
      const Pixel at = pixel(disc.x, disc.y);
      if (disc.rate != 0) paint_track(disc);
      svg_.add(R"(<g><circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}" {}/>)", at.x, at.y,
               disc.radius * scale_, fill_of(disc.name));
      // Where discs overlap, each name moves to its own side.
      Pixel shift{0, 4};
      for (const Drawing::Disc& other : discs) {
        if (&other == &disc || is_crowd(other.name) ||
            std::hypot(other.x - disc.x, other.y - disc.y) >= other.radius + disc.radius)
          continue;
        shift.y += std::pair(disc.y, &disc) < std::pair(other.y, &other) ? 7 : -7;
      }
      if (disc.radius * scale_ < 9) shift.y = -disc.radius * scale_ - 3;
      if (!is_crowd(disc.name)) {
        svg_.text(at.x, at.y + shift.y, shorten(disc.name, 14),
                  R"(font-size="10" text-anchor="middle" fill="#4a5060")");
      }
      if (disc.rate != 0) paint_motion(disc);
      svg_.add("</g>\n");
    }
  }

  void paint_polygons(std::span<const std::vector<Point>> polygons, const std::string& style) {
    svg_.add(R"(<path {} d=")", style);
    for (const std::vector<Point>& polygon : polygons) {
      for (char mark = 'M'; const auto [x, y] : polygon)
        svg_.add("{}{:.1f} {:.1f}", std::exchange(mark, ' '), pixel(x, y).x, pixel(x, y).y);
      svg_.add("z");
    }
    svg_.add("\"/>\n");
  }

  /// A name is written in the largest part of its region.
  void paint_building() {
    for (const auto& [name, polygons] : *drawing_.scenery)
      paint_polygons(polygons, name.empty()
                                   ? R"(fill="#4a5060" stroke="#4a5060" stroke-width="0.3")"
                                   : fill_of(name));
    paint_polygons(drawing_.unmapped, R"(fill="#b07a3c")");
    for (const auto& [name, polygons] : *drawing_.scenery) {
      if (name.empty() || polygons.empty()) continue;
      const auto box_of = [](const std::vector<Point>& polygon) {
        return Area{.polygon = polygon}.bounds();
      };
      const auto [low, high] =
          box_of(std::ranges::max(polygons, {}, [&](const std::vector<Point>& polygon) {
            const Point size = box_of(polygon)[1] - box_of(polygon)[0];
            return size.x * size.y;
          }));
      const Pixel at = pixel((low.x + high.x) / 2, (low.y + high.y) / 2);
      svg_.text(
          at.x, at.y + 4, shorten(name, 20),
          R"(font-size="11" text-anchor="middle" paint-order="stroke" stroke="white" stroke-width="2.5")");
    }
  }

  void paint_people() {
    const std::size_t count = episode_.people.size() / episode_.states.size();
    for (std::size_t person = 0; person < count; ++person) {
      const auto at = [&](int position) {
        const Point place = episode_.people[position * count + person];
        return pixel(place.x, place.y);
      };
      const Pixel end = at(episode_.steps);
      svg_.add(R"(<g><circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}" fill="#e8833a"/>)", end.x, end.y,
               Person::radius * scale_);
      animate([&](int position) { return Pixel{at(position).x - end.x, at(position).y - end.y}; });
      svg_.add("</g>\n");
    }
  }

  /// The greatest of 1, 2 or 5 times a power of ten that is no more than this.
  static double round_length(double most) {
    const double power = std::pow(10, std::floor(std::log10(most)));
    return power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1);
  }

  /// A grid counts rows down from its top. Elsewhere they are the world's own coordinates.
  void paint_axes(double bottom) {
    const double tick =
        hops_ ? std::max(1.0, round_length(60 / scale_)) : round_length(60 / scale_);
    const Point half{drawing_.width / 2, drawing_.height / 2};
    const Point low = hops_ ? Point() : drawing_.centre - half;
    const auto for_each_tick = [&](double first, double length, const auto& paint) {
      for (long count = std::lround(std::ceil(first / tick));
           static_cast<double>(count) * tick <= first + length - (hops_ ? 1 : 0); ++count) {
        const double value = static_cast<double>(count) * tick;
        paint(std::format("{:g}", value), (value - first + (hops_ ? 0.5 : 0)) * scale_);
      }
    };
    constexpr auto line =
        R"(<path d="M{:.1f} {:.1f}l{:.1f} {:.1f}" stroke="#7f8796" stroke-opacity="0.3"/>)";
    for_each_tick(low.x, drawing_.width, [&](const std::string& words, double x) {
      svg_.add(line, x, top_, 0.0, bottom - top_ + 4);
      svg_.text(x, bottom + 16, words, R"(font-size="11" text-anchor="middle")");
    });
    for_each_tick(low.y, drawing_.height, [&](const std::string& words, double along) {
      const double y = hops_ ? top_ + along : bottom - along;
      svg_.add(line, -4.0, y, 2 * centre_.x + 4, 0.0);
      svg_.text(-7, y + 4, words, R"(font-size="11" text-anchor="end")");
    });
  }

  void paint_track(const Drawing::Disc& disc) {
    const Pixel centre = pixel(disc.x - disc.travel * std::cos(disc.phase),
                               disc.y - disc.travel * std::sin(disc.phase));
    svg_.add(
        R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}" fill="none" stroke="#6e7480" stroke-dasharray="1 3"/>)",
        centre.x, centre.y, disc.travel * scale_);
  }

  void paint_routes() {
    for (const std::vector<Point>& route : episode_.routes | std::views::take(most_captions)) {
      svg_.add(R"(<polyline points=")");
      for (const auto [x, y] : route) svg_.add("{:.1f},{:.1f} ", pixel(x, y).x, pixel(x, y).y);
      svg_.add(R"(" fill="none" stroke="{}" stroke-dasharray="4 3"/>)"
               "\n",
               ink);
    }
  }

  /// A halo under the path, at most once in a stride.
  void paint_interventions() {
    if (episode_.interventions == 0) return;
    svg_.add(R"(<path stroke="{}" stroke-width="11" stroke-linecap="round" d=")", shield_colour);
    for (int step = 0; step < episode_.steps; ++step) {
      if (!is_intervention(episode_.drivers[step])) continue;
      svg_.add("M{:.1f} {:.1f}h0.1", point(step).x, point(step).y);
      step += stride_ - 1;
    }
    svg_.add("\"/>\n");
  }

  /// Gives the next y.
  double paint_scale(double y) {
    const double metres = round_length(map_side / 4 / scale_);
    svg_.add(R"(<path d="M0 {:.1f}v4h{:.1f}v-4" fill="none" stroke="{}"/>)", y - 4, metres * scale_,
             ink);
    svg_.text(metres * scale_ + 6, y + 2, std::format("{:g} m", metres), R"(font-size="11")");
    return y + 22;
  }

  void paint_motion(const Drawing::Disc& disc) {
    animate([&](int position) {
      const double angle = disc.phase + static_cast<double>(disc.rate) * position;
      return Pixel{disc.travel * scale_ * (std::cos(angle) - std::cos(disc.phase)),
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
      const Pixel offset = offset_at(std::min(position, episode_.steps));
      svg_.add("{}{:.1f} {:.1f}", position == 0 ? "" : ";", offset.x, offset.y);
    }
    svg_.add(R"(" dur="{:.2f}s" repeatCount="indefinite" data-positions="{}"/>)", seconds_ + 1,
             end + 1);
  }

  void paint_path() {
    for (int index = 0; const Segment& segment : segments_) {
      // On tiles, segments that retrace each other are drawn a little apart.
      const double nudge = hops_ ? (index++ % 5 - 2) * scale_ * 0.05 : 0;
      Pixel last = point(segment.first);
      svg_.add(R"svg(<path transform="translate({0:.1f} {0:.1f})" d="M{1:.1f} {2:.1f})svg", nudge,
               last.x, last.y);
      for (int position = segment.first + 1; position <= segment.last; ++position) {
        if (!hops_ && position % stride_ != 0 && position != segment.last) continue;
        const Pixel next = point(position);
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
  void cross_edge(Pixel from, Pixel to) {
    const double length = std::hypot(to.x - from.x, to.y - from.y);
    if (length < 1.5 * scale_) return;
    const Pixel half{(from.x - to.x) / length * scale_ / 2, (from.y - to.y) / length * scale_ / 2};
    svg_.add("l{:.1f} {:.1f}M{:.1f} {:.1f}", half.x, half.y, to.x - half.x, to.y - half.y);
  }

  /// The dot is drawn at the end, where a viewer that does not animate leaves it.
  void paint_agent() {
    const Pixel start = point(0);
    const Pixel end = point(episode_.steps);
    svg_.add(
        R"(<circle cx="{:.1f}" cy="{:.1f}" r="5" fill="white" stroke="#20242c" stroke-width="2"/>)"
        "\n",
        start.x, start.y);
    if (!hops_) paint_heading(0, "white");
    svg_.add(
        R"(<g><circle cx="{:.1f}" cy="{:.1f}" r="6" fill="{}" stroke="white" stroke-width="1.5"/>)",
        end.x, end.y, ink);
    animate(
        [&](int position) { return Pixel{point(position).x - end.x, point(position).y - end.y}; });
    svg_.add("</g>\n");
    // The robot slides, so it seldom points along its path.
    const int spacing = std::max(20, episode_.steps / 24);
    for (int position = spacing; position <= episode_.steps && !hops_; position += spacing)
      paint_heading(position, ink);
  }

  void paint_heading(int position, const char* fill) {
    svg_.add(
        R"svg(<path transform="translate({:.1f} {:.1f}) rotate({:.0f})" d="M{} 0l-7 -2.5v5z" fill="{}" stroke="{}" stroke-width="0.6"/>)svg",
        point(position).x, point(position).y,
        -episode_.states[position][body::heading] * 180 / std::numbers::pi, position == 0 ? 13 : 5,
        fill, ink);
  }

  /// The marks that need explaining.
  double paint_key(double y) {
    const auto entry = [&](const std::string& mark, const std::string& words) {
      svg_.add(R"svg(<g transform="translate(2 {:.1f})">{}</g>)svg", y - 4, mark);
      y = svg_.paragraph(28, y, words, line_characters, 1);
    };
    for (const std::string& name : alphabet_.propositions()) {
      if (is_crowd(name)) entry(std::format(R"(<circle cx="9" r="6" {}/>)", fill_of(name)), name);
    }
    if (!episode_.routes.empty())
      entry(std::format(R"(<path d="M0 0h18" stroke="{}" stroke-dasharray="4 3"/>)", ink), "route");
    if (episode_.interventions > 0) {
      entry(std::format(R"(<circle cx="9" r="5.5" fill="{}"/>)", shield_colour),
            std::format("the shield stepped in, at {} of {} steps", episode_.interventions,
                        episode_.steps));
    }
    return y;
  }

  double paint_legend(double y) {
    const char* colour = is_success(episode_.outcome)            ? "#1a7f3c"
                         : episode_.outcome == Outcome::violated ? hazard_colour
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
    y = paint_key(y);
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
  std::vector<std::string> hazards_;
  const Drawing& drawing_;
  bool hops_;
  int stride_;  ///< a long episode is drawn from every so many positions
  double seconds_;
  double side_ = map_side;
  double top_ = 0;
  double scale_ = 1;  ///< pixels for each of the drawing's units
  Pixel centre_{};
};

}  // namespace

std::string world_picture(const World& world) {
  constexpr double side = 760;
  constexpr double axis_margin = 44;
  const auto simulator = world.make_env(1, false);
  Layouts& layouts = *simulator->layouts();
  layouts.reset(0, episode_stream(0, 0));
  Panel panel{world.name};
  panel.episode.drawing = layouts.drawing(0);
  panel.episode.states = {layouts.state(0)};
  Svg svg;
  svg.add(R"svg(<g {} transform="translate({} {})">)svg", world_picture_mark, axis_margin, margin);
  const double height = PanelPainter(svg, panel, world.alphabet).paint_world(side);
  svg.add("</g>\n");
  return svg.finish(side + axis_margin + margin, height + margin);
}

std::string episode_picture(std::span<const Panel> panels, const World& world) {
  const int count = static_cast<int>(panels.size());
  const int columns = count == 4 ? 2 : std::min(count, most_columns);
  Svg svg;
  svg.add(
      R"svg(<pattern id="hazard" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><path d="M0 0h5v5h-5z" fill="#fbe3e3"/><path d="M1 0v5" stroke="{}" stroke-width="1.2"/></pattern>)svg"
      "\n",
      hazard_colour);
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
