#include <unistd.h>

#include <format>
#include <indicators/progress_bar.hpp>
#include <iostream>

#include "commands.hpp"

namespace genz::cli {
namespace {

constexpr int bar_updates = 50;
constexpr int plain_updates = 5;

}  // namespace

std::function<void(const Progress&)> progress_display() {
  namespace option = indicators::option;
  const bool terminal = isatty(STDERR_FILENO) != 0;
  const auto bar = std::make_shared<indicators::ProgressBar>(
      option::BarWidth{20}, option::Fill{"█"}, option::Lead{"█"}, option::Remainder{" "},
      option::ShowPercentage{true}, option::Stream{std::cerr});

  return [terminal, bar, shown = 0, recent = TrainingStatistics()](Progress progress) mutable {
    // One report has too few subgoals for steady rates, so several are pooled.
    progress.statistics = recent += progress.statistics;
    const int due = static_cast<int>(progress.fraction * (terminal ? bar_updates : plain_updates));
    if (due == shown) return;
    shown = due;
    recent = {};
    const std::string rates =
        std::format("success {:.3f}  violation {:.3f}  {:.1f} s", progress.success(),
                    progress.violation(), progress.seconds);
    const auto percent = static_cast<std::size_t>(100 * progress.fraction);
    if (!terminal) {
      std::cerr << std::format("{:3}%  {}\n", percent, rates);
      return;
    }
    bar->set_option(option::PostfixText{rates});
    bar->set_progress(percent);
  };
}

}  // namespace genz::cli
