#include "genz/app/study/documents.hpp"

#include <set>

#include "genz/app/study/tables.hpp"
#include "genz/core/text.hpp"

namespace genz {
namespace {

using Row = std::vector<std::string>;

/// A spreadsheet would run a cell that starts like a formula, so such a cell gets an apostrophe.
std::string csv_text(std::string_view words) {
  const std::string_view start = trim(words).substr(0, 1);
  std::string text = !start.empty() && contains(std::string_view("=+-@"), start[0]) ? "\"'" : "\"";
  for (const char byte : words) text.append(byte == '"' ? 2 : 1, byte);
  return text + '"';
}

/// `words` on one line, with each of some marks replaced.
std::string escaped(std::string_view words, std::string_view marks, const auto& replacement) {
  std::string text;
  for (const char byte : words) {
    if (contains(marks, byte)) {
      text += replacement(byte);
    } else {
      text += static_cast<unsigned char>(byte) < ' ' ? ' ' : byte;
    }
  }
  return text;
}

std::string markdown_text(std::string_view words) {
  return escaped(words, "\\`*_[]<>|&~$#!", [](char mark) { return std::string{'\\', mark}; });
}

std::string latex_text(std::string_view words) {
  return escaped(words, "\\{}$&#%_^~<>|\"[*", [](char mark) {
    static const std::map<char, std::string> named{
        {'\\', "textbackslash"}, {'^', "textasciicircum"}, {'~', "textasciitilde"},
        {'<', "textless"},       {'>', "textgreater"},     {'|', "textbar"}};
    if (named.contains(mark)) return std::format("\\{}{{}}", named.at(mark));
    // At the start of a row, [ and * would be read as part of the line break before it.
    return contains(std::string_view("\"[*"), mark) ? std::format("{{{}}}", mark)
                                                    : std::string{'\\', mark};
  });
}

std::string line_of(Row cells, const auto& escape, std::string_view separator) {
  for (std::string& cell : cells) cell = escape(cell);
  return join(cells, separator);
}

}  // namespace

std::string results_csv(const StudyResults& results) {
  std::string text =
      "setting,method,world,suite,group,task,formula,seed,episodes,unsupported,success,violation,"
      "steps,visits,engine_version,policy_version\n";
  for (const Series& series : results.series) {
    for (const auto& [job, evaluation, tasks, planner, policy_version] : series.seeds) {
      for (auto measured = tasks.begin(); const Group& group : *evaluation->groups) {
        for (const Task& task : group.tasks) {
          text += line_of({evaluation->setting, job->method, series.world().name, evaluation->suite,
                           group.name, task.name, task.mission->formula()},
                          csv_text, ",");
          text += std::format(",{},{},{}", job->seed, evaluation->request.episodes,
                              measured->unsupported);
          for (const auto& [name, field] : figure_fields)
            text += measured->figures.*field ? std::format(",{}", (measured->figures.*field)->mean)
                                             : ",";
          text += ',' + line_of({version(), policy_version}, csv_text, ",") + '\n';
          ++measured;
        }
      }
    }
  }
  return text;
}

std::string curves_csv(const StudyResults& results) {
  std::string text = "setting,method,world,seed,decisions,seconds,success\n";
  std::set<std::pair<std::string, const Job*>> written;
  for (const Series& series : results.series) {
    for (const auto& [job, evaluation, tasks, planner, policy_version] : series.seeds) {
      if (!written.emplace(evaluation->setting, job).second) continue;
      const std::string names =
          line_of({evaluation->setting, job->method, job->world->name}, csv_text, ",");
      for (const auto& [decisions, seconds, success, steps] : results.curve(*job))
        text += std::format("{},{},{:.0f},{},{}\n", names, job->seed, decisions, seconds, success);
    }
  }
  return text;
}

std::string held_out_csv(const StudyResults& results) {
  std::string text = "setting,method,world,suite,seed,decisions,world_steps,seconds,success\n";
  for (const Series& series : results.series) {
    const std::string names = line_of({series.evaluation().setting, series.job().method,
                                       series.world().name, series.evaluation().suite},
                                      csv_text, ",");
    for (const SeedResults& seed : series.seeds) {
      for (const auto& [decisions, seconds, success, steps] : results.held_out_curve(seed))
        text += std::format("{},{},{:.0f},{:.0f},{},{}\n", names, seed.job->seed, decisions, steps,
                            seconds, success);
    }
  }
  return text;
}

std::string markdown_tables(const StudyResults& results) {
  std::string text = "# " + markdown_text(results.study.title) + '\n';
  for (const auto& [title, rows] : tables_of(results)) {
    text += std::format("\n## {}\n\n", title);
    for (const Row& row : rows) {
      text += "| " + line_of(row, markdown_text, " | ") + " |\n";
      if (&row == rows.data()) text += "|" + join(Row(row.size(), "---"), "|") + "|\n";
    }
  }
  text += "\n" + results.legend() + " " + markdown_text(results.provenance()) + '\n';
  if (!results.failures.empty()) text += "\n## Failed jobs\n\n";
  for (const std::string& failure : results.failures) text += "- " + markdown_text(failure) + '\n';
  return text;
}

std::string latex_tables(const StudyResults& results) {
  std::string text =
      "% These need \\usepackage{booktabs}.\n% " + latex_text(results.provenance()) + '\n';
  for (const auto& [title, rows] : tables_of(results)) {
    text += std::format(
        "\\begin{{table}}\n\\centering\n\\caption{{{}: {}.{}}}\n"
        "\\begin{{tabular}}{{lll{}}}\n\\toprule\n",
        latex_text(results.study.title), lower_case(title),
        title == protocol_title || !results.has_intervals()
            ? ""
            : " Means and 95\\% intervals across seeds.",
        std::string(rows[0].size() - 3, 'r'));
    for (const Row& row : rows)
      text += line_of(row, latex_text, " & ") +
              (&row == rows.data() ? " \\\\\n\\midrule\n" : " \\\\\n");
    text += "\\bottomrule\n\\end{tabular}\n\\end{table}\n";
  }
  return text;
}

}  // namespace genz
