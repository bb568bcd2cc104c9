#include "genz/evaluate/suite.hpp"

#include <charconv>
#include <ranges>

#include "genz/core/error.hpp"
#include "genz/core/text.hpp"
#include "genz/logic/sampler.hpp"
#include "genz/logic/words.hpp"

namespace genz {
namespace {

/// `line` up to a # that is outside quotes.
std::string_view without_comment(std::string_view line) {
  bool quoted = false;
  for (std::size_t index = 0; index < line.size(); ++index) {
    quoted = quoted != (line[index] == '"');
    if (line[index] == '#' && !quoted) return line.substr(0, index);
  }
  return line;
}

class SuiteReader {
 public:
  explicit SuiteReader(const std::vector<std::string>& methods) : methods_(methods) {}

  void read_line(std::string_view whole) {
    line_ = whole;
    ++line_number;
    const std::string_view line = trim(without_comment(whole));
    if (is_blank(line)) return;
    // A key or a name ends at the first mark that no formula could have there.
    const std::size_t mark = line.find_first_of(":=\"<");
    const std::string_view before = trim(line.substr(0, mark));
    const std::string_view after = mark == std::string_view::npos ? "" : line.substr(mark);
    if (after.starts_with('=') && !after.starts_with("=>") && !after.starts_with("==")) {
      set(before, trim(after.substr(1)));
    } else if (after.starts_with(':')) {
      if (before.empty()) fail(after.substr(0, 1), "a task's name should come before this");
      add(before, trim(after.substr(1)));
    } else {
      add(std::to_string(tasks_ + 1), line);
    }
  }

  std::vector<Group> groups{1};
  int line_number = 0;

 private:
  [[noreturn]] void fail(std::string_view part, std::string_view message) const {
    throw InputError("{}{}", message, underline(line_, part.data() - line_.data(), part.size()));
  }

  template <class Number>
  [[nodiscard]] Number number(std::string_view text, Number low, Number high) const {
    Number value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc() || end != text.end() || value < low || value > high) {
      fail(text, std::format("this must be a number from {} to {}", low, high));
    }
    return value;
  }

  void set(std::string_view key, std::string_view value) {
    if (lower_case(key) == "group") {
      groups.push_back({std::string(value)});
    } else if (lower_case(key) == "horizon") {
      horizon_ = number(value, 1, horizon_limit);
    } else if (lower_case(key).starts_with("published")) {
      const std::string_view named = trim(key.substr(std::string_view("published").size()));
      const std::string method = named.empty() ? methods_[0] : lower_case(named);
      if (!contains(methods_, method))
        fail(named, std::format("unknown method '{}'; {}", named, suggestion(method, methods_)));
      for (const auto part : std::views::split(value, ','))
        publish(trim({part.begin(), part.end()}), groups.back().published[method]);
    } else {
      fail(key, std::format("unknown key '{}'; {}", key,
                            suggestion(key, {"group", "horizon", "published"})));
    }
  }

  void publish(std::string_view figure, Figures& published) const {
    for (const auto& [name, field] : figure_fields) {
      if (!figure.starts_with(name)) continue;
      const double value = number(trim(figure.substr(std::string_view(name).size())), 0.0, 1e9);
      published.*field = Estimate{value, value, value};
      return;
    }
    fail(figure, "a published figure is success, violation, steps or visits, and then a number");
  }

  void add(std::string_view name, std::string_view formula) {
    ++tasks_;
    groups.back().tasks.push_back({std::string(name), std::string(formula), horizon_, line_number});
  }

  const std::vector<std::string>& methods_;
  std::string_view line_;
  int horizon_ = 0;
  int tasks_ = 0;
};

}  // namespace

Source find_suite(const std::string& name, const World& world) {
  const std::vector<std::string> bundled = bundled_names("suites");
  const std::string own_part = name + "-" + world.kind();
  return read_source("suite", contains(bundled, own_part) ? own_part : name);
}

Source sampled_suite(const World& world, const Sampling& sampling) {
  constexpr int legs_in_a_horizon = 4;
  Source suite{"sampled"};
  for (const int depth : sampling.depths) {
    const std::vector<std::string> formulas =
        sample_formulas(world.alphabet, depth, sampling.avoid, sampling.count, sampling.seed);
    const long horizon =
        static_cast<long>(world.horizon) * std::max(depth, legs_in_a_horizon) / legs_in_a_horizon;
    suite.text += std::format("group = depth {}\nhorizon = {}\n{}\n", depth,
                              std::min<long>(horizon, horizon_limit), join(formulas, "\n"));
  }
  return suite;
}

std::vector<Group> read_suite(const Source& source, const std::vector<std::string>& methods) {
  SuiteReader reader(methods);
  try {
    for (const std::string_view line : split_lines(source.text)) reader.read_line(line);
  } catch (const InputError& error) {
    throw InputError("{}:{}: {}", source.name, reader.line_number, error.what());
  }
  std::erase_if(reader.groups, [](const Group& group) { return group.tasks.empty(); });
  if (reader.groups.empty()) throw InputError("{} has no formula", source.name);
  return reader.groups;
}

std::vector<Group> compile_suite(const Source& source, const Alphabet& alphabet,
                                 const std::vector<std::string>& methods) {
  std::vector<Group> groups = read_suite(source, methods);
  for (Task& task : groups | std::views::transform(&Group::tasks) | std::views::join) {
    try {
      task.mission = std::make_shared<Mission>(task.formula, alphabet);
    } catch (const InputError& error) {
      throw InputError("{}:{}: {}", source.name, task.line, error.what());
    }
  }
  return groups;
}

}  // namespace genz
