#include "genz/app/study/documents.hpp"
#include "genz/app/study/tables.hpp"
#include "genz/core/text.hpp"
#include "genz/report/explanation.hpp"
#include "genz/report/line_chart.hpp"
#include "genz/report/svg.hpp"

namespace genz {
namespace {

constexpr std::size_t most_replays = 24;

constexpr std::string_view head = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #20242c; max-width: 1100px; margin: 2rem auto; padding: 0 1rem }
h1, summary, li { overflow-wrap: anywhere }
.wide { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .8rem; text-align: right; white-space: nowrap }
th:nth-child(-n+3), td:nth-child(-n+3) { text-align: left }
tr.first { border-top: 1px solid #b9bec8 }
svg { max-width: 100%; height: auto }
.pair { display: flex; flex-wrap: wrap; gap: 1rem; align-items: flex-start }
.automaton { flex: 1 1 420px; min-width: 0 }
.current { fill: #ffd54a }
details { border-top: 1px solid #e3e6eb; padding: .4rem 0 }
summary { cursor: pointer }
input { width: 20rem; max-width: 50%; vertical-align: middle }
</style>
)";

// Each replay's slider sets the time of its episode's own animation, and lights the state.
constexpr std::string_view script = R"(<script>
for (const replay of document.querySelectorAll("[data-states]")) {
  const states = replay.dataset.states.split(" ");
  const [picture, slider, button, caption] = ["svg", "input", "button", "output"].map(name => replay.querySelector(name));
  const motion = picture.querySelector("[data-positions]");
  const stepSeconds = motion ? parseFloat(motion.getAttribute("dur")) / motion.dataset.positions : 1;
  let playing = 0;
  const show = () => {
    picture.pauseAnimations();
    picture.setCurrentTime((slider.valueAsNumber + 0.5) * stepSeconds);
    for (const circle of replay.querySelectorAll("[data-state]"))
      circle.classList.toggle("current", circle.dataset.state === states[slider.value]);
    caption.value = `step ${slider.value} of ${slider.max}`;
  };
  const stop = () => { clearInterval(playing); playing = 0; button.textContent = "Play"; };
  button.onclick = () => {
    if (playing) return stop();
    if (slider.value === slider.max) slider.value = 0;
    button.textContent = "Pause";
    playing = setInterval(() => { slider.stepUp(); show(); if (slider.value === slider.max) stop(); }, 1000 * stepSeconds);
  };
  slider.oninput = () => { stop(); show(); };
  replay.ontoggle = show;
  show();
}
</script>
)";

std::string table_of(const TextTable& table) {
  std::string html = std::format("<h2>{}</h2>\n<div class=\"wide\"><table>\n", table.title);
  for (const std::vector<std::string>* last = nullptr;
       const std::vector<std::string>& row : table.rows) {
    html += last != nullptr && ((*last)[0] != row[0] || (*last)[1] != row[1])
                ? "<tr class=\"first\">"
                : "<tr>";
    for (const std::string& cell : row)
      html += std::format("<{0}>{1}</{0}>", last == nullptr ? "th" : "td", escape_markup(cell));
    html += "</tr>\n";
    last = &row;
  }
  return html + "</table></div>\n";
}

/// The seeds' snapshots are at the same shares of their runs, as far as the shortest goes. The last
/// point is the mean of their ends.
std::vector<CurvePoint> mean_curve(const StudyResults& results, const Series& series) {
  std::vector<std::vector<CurvePoint>> curves;
  for (const SeedResults& seed : series.seeds) curves.push_back(results.held_out_curve(seed));
  const std::size_t size = std::ranges::min(curves, {}, &std::vector<CurvePoint>::size).size();
  std::vector<CurvePoint> mean(size);
  for (std::size_t index = 0; index < size; ++index) {
    for (const std::vector<CurvePoint>& own : curves) {
      for (const auto field :
           {&CurvePoint::seconds, &CurvePoint::success, &CurvePoint::world_steps})
        mean[index].*field += (index + 1 < size ? own[index] : own.back()).*field /
                              static_cast<double>(curves.size());
    }
  }
  return mean;
}

std::string curves_of(const StudyResults& results) {
  std::vector<std::string> titles;
  std::map<std::string, std::array<std::vector<Line>, 2>> charts;
  std::map<std::string, int> colours;
  for (const Series& series : results.series) {
    const std::vector<CurvePoint> curve = mean_curve(results, series);
    if (curve.empty()) continue;
    const std::string title = series.evaluation().suite + " in " + series.world().name;
    if (!contains(titles, title)) titles.push_back(title);
    auto& [by_steps, by_seconds] = charts[title];
    by_steps.push_back(
        {series.label, colours.try_emplace(series.label, colours.size()).first->second});
    by_seconds.push_back(by_steps.back());
    for (const auto& [decisions, seconds, success, steps] : curve) {
      if (steps > 0) by_steps.back().points.emplace_back(steps, success);
      by_seconds.back().points.emplace_back(seconds, success);
    }
  }
  std::string html =
      "<h2>Learning curves</h2>\n<p>Mean success on the suite's formulas that can be finished, "
      "which no training is given. One that a method cannot express counts as failed. Each point "
      "but the last has only a few episodes of each.</p>\n";
  for (const std::string& title : titles) {
    html += std::format("<div class=\"pair\">{}{}</div>\n",
                        line_chart(title, "steps of the world", charts[title][0]),
                        line_chart(title, "seconds", charts[title][1]));
  }
  return html;
}

/// The first seed's first episode of the first task that the method can express.
std::string replay_of(const StudyResults& results, const Series& series, bool open) {
  std::vector<Task> tasks;
  for (const Group& group : *series.evaluation().groups)
    std::ranges::copy(group.tasks, std::back_inserter(tasks));
  const std::vector<Measured>& measured = series.seeds[0].tasks;
  const auto chosen = std::ranges::find(measured, false, &Measured::unsupported);
  if (chosen == measured.end() || series.world().moves_in_lockstep()) return "";

  FollowRequest request = series.evaluation().request;
  const Job& job = series.job();
  if (job.external) {
    request.external = job.external(job.world->name, job.seed);
  } else {
    request.policy = job.folder(results.folder) / run_folder_name;
  }
  request.episodes = 1;
  const Report report = follow_groups({{.tasks = {tasks[chosen - measured.begin()]}}}, request);
  const std::array panels{report.replay(0, 0)};
  const auto& [title, mission, episode] = panels[0];
  const Explanation explanation(*mission);
  std::vector<std::string> states;
  for (const int state : explanation.walk(episode.labels)) states.push_back(std::to_string(state));
  return std::format(
      R"(<details data-states="{}"{}><summary>{} in {}: {}</summary>)"
      R"(<p><button>Play</button> <input type="range" aria-label="Step" value="0" max="{}"> <output></output></p>)"
      "\n<div class=\"pair\">{}<div class=\"automaton\">{}</div></div></details>\n",
      join(states, " "), open ? " open" : "", escape_markup(series.label),
      escape_markup(series.world().name), escape_markup(title), episode.steps,
      episode_picture(panels, series.world()),
      explanation.states.size() <= drawn_state_limit
          ? automaton_picture(*mission, series.world().alphabet)
          : "<p>The automaton is too large to draw.</p>");
}

}  // namespace

std::string html_report(const StudyResults& results) {
  std::string html = std::format("{0}<title>{1}</title>\n<h1>{1}</h1>\n", head,
                                 escape_markup(results.study.title));
  html += std::format("<p>{} Published figures are in the order of the columns. {}</p>\n",
                      results.legend(), escape_markup(results.provenance()));
  if (!results.failures.empty()) {
    html += "<h2>Failed jobs</h2>\n<ul>\n";
    for (const std::string& failure : results.failures)
      html += std::format("<li>{}</li>\n", escape_markup(failure));
    html += "</ul>\n";
  }
  for (const TextTable& table : tables_of(results)) html += table_of(table);
  html += curves_of(results) + "<h2>Replays</h2>\n";
  for (std::size_t index = 0; index < std::min(results.series.size(), most_replays); ++index)
    html += replay_of(results, results.series[index], index == 0);
  return html + std::string(script) + "</html>\n";
}

}  // namespace genz
