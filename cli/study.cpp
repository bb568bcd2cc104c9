#include <unistd.h>

#include <cstring>
#include <iostream>

#include "commands.hpp"

namespace genz::cli {
namespace {

/// Becomes a Python process that runs the same study. The wheel's command and ./genz say which.
[[noreturn]] void hand_to_python(const std::string& name, const StudyOptions& options) {
  const char* python = std::getenv("GENZ_PYTHON");
  if (python == nullptr) python = "python3";
  execlp(python, python, "-c", "import genz.studies; genz.studies.main()", name.c_str(),
         options.out.c_str(), std::to_string(options.threads).c_str(), nullptr);
  throw InputError("the study names Python code, and {} cannot be run: {}", python,
                   std::strerror(errno));
}

}  // namespace

void study(const std::string& name, StudyOptions options) try {
  options.on_note = [](const std::string& note) { std::cerr << "genz: " + note + '\n'; };
  options.uses_ranks = true;
  const std::optional<StudyOutcome> outcome = run_study(Study::load(name), options);
  if (outcome) outcome->announce(std::cout, options);
} catch (const NeedsPython&) {
  hand_to_python(name, options);
}

}  // namespace genz::cli
