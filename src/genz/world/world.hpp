#pragma once

#include <map>
#include <memory>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "genz/core/alphabet.hpp"
#include "genz/core/columns.hpp"
#include "genz/core/ending.hpp"
#include "genz/core/random.hpp"
#include "genz/core/shape.hpp"
#include "genz/core/source.hpp"
#include "genz/world/chart.hpp"
#include "genz/world/scene.hpp"

namespace genz {

/// How a world presents itself to a policy.
enum class ObservationForm : std::uint8_t {
  compact,  ///< a reach and an avoid channel, in a form that is quick to learn
  paper,    ///< the same as in the paper
  encoded,  ///< with no such reduction: the subgoal as flags, beside every proposition's channel
};

/// A row of VectorEnv::observe_channels: a channel of `cells` for each proposition, and then `own`.
struct ChannelLayout {
  int propositions = 0;
  int cells = 0;
  int own = 0;
  int raw = 0;  ///< how many of the last are in need of scaling

  [[nodiscard]] int size() const { return propositions * cells + own; }
  bool operator==(const ChannelLayout&) const = default;
};

struct ActionSpace {
  int size = 1;     ///< numbers in one action
  int choices = 0;  ///< if not 0, an action is one index below this
};

/// What the policy is shown of a world: somewhere to reach and something to avoid, and never the
/// name of either. With nothing to reach, the job is to stay safe.
struct Subgoal {
  LabelSet reach;
  LabelSet avoid;
  int target = nowhere;  ///< one place to reach, which counts even if its label is avoided
  int hint = nowhere;    ///< the place that comes after the target

  [[nodiscard]] bool has_goal() const { return target != nowhere || reach.any(); }
  bool operator==(const Subgoal&) const = default;
};

/// Copies of a world, called environments, that step together.
class VectorEnv {
 public:
  explicit VectorEnv(int envs)
      : every_env(envs), labels(envs), places(envs), escaped(envs), endings(envs) {
    std::iota(every_env.begin(), every_env.end(), 0);
  }
  virtual ~VectorEnv() = default;

  /// Draws a new layout from `random`, which the environment keeps for whatever else is left to
  /// chance.
  virtual void reset(int env, Random random) = 0;

  /// Takes the place of reset() in a world whose environments move in lockstep.
  virtual void reset_together(Random /*random*/) {}

  /// Puts the agent back at the start of the same layout.
  virtual void restart(int env) = 0;

  /// Starts from a scene of this world's kind. Throws InputError if the world could not have it.
  virtual void reset_to(int env, const Scene& scene, const State& state) = 0;

  /// Takes one step in each active environment. `actions` has a row for every environment.
  virtual void step(ColumnView actions, std::span<const std::uint8_t> active) = 0;

  /// Sets what observe() shows of an environment. Call it again after a reset.
  virtual void set_subgoal(int env, const Subgoal& subgoal) = 0;

  /// Writes a row of readings for each of `envs`.
  virtual void observe(std::span<const int> envs, float* rows) = 0;

  /// Writes a row for every environment, with a channel for each proposition in place of a focus.
  virtual void observe_everything(float* rows) = 0;

  /// The same for some environments, laid out for a network.
  virtual void observe_channels(std::span<const int> envs, float* rows) = 0;

  /// Turns a policy's answers to the last readings of `envs`, a row each, into those environments'
  /// actions.
  virtual void interpret(std::span<const int> envs, ColumnView answers,
                         ColumnView actions) const = 0;

  /// Adds what the agent's sensor sees now to its chart, and says whether anything was new.
  virtual bool survey(int env, Chart& chart) = 0;

  /// A place such as a planner might set as the target; if `near`, one beside the agent.
  virtual int pick_place(int env, bool near, Random& random) const = 0;

  /// Writes what a real agent would tell its controller: World::telemetry_size() numbers.
  virtual void telemetry(int env, float* row) = 0;

  /// Makes an environment mirror an agent that lives elsewhere, from its telemetry and its label.
  virtual void mimic(int env, const float* row, Label label) = 0;

  /// Lets step() use this many threads, or every core for 0, where a step is worth sharing out.
  virtual void use_threads(int /*threads*/) {}

  /// The whole layout, for pictures and traces. No agent may look at it.
  [[nodiscard]] virtual Scene scene(int env) const = 0;
  [[nodiscard]] virtual State state(int env) const = 0;

  std::vector<int> every_env;  ///< 0, 1, 2 and so on

  // What holds now in each environment.
  std::vector<Label> labels;
  std::vector<int> places;            ///< where the agent is, or `nowhere`
  std::vector<std::uint8_t> escaped;  ///< it has left the arena
  std::vector<Ending> endings;        ///< that the world itself has called
};

/// The facts about a world on which a policy's skill depends. A policy fits a world when they
/// match. Names and the number of propositions are not among them.
using Traits = std::map<std::string, std::string>;

/// A world's fixed description, which threads share.
class World {
 public:
  virtual ~World() = default;

  /// The world must outlive its batches.
  [[nodiscard]] virtual std::unique_ptr<VectorEnv> batch(int envs,
                                                         ObservationForm sensors) const = 0;
  [[nodiscard]] virtual Shape readings(ObservationForm sensors) const = 0;
  [[nodiscard]] virtual Shape full_readings() const = 0;  ///< of VectorEnv::observe_everything

  [[nodiscard]] virtual ChannelLayout channel_layout() const = 0;
  [[nodiscard]] virtual int measurement_size() const = 0;

  /// "grid", "zones" or "custom".
  [[nodiscard]] const std::string& kind() const { return traits.at("kind"); }
  [[nodiscard]] bool is_grid() const { return kind() == "grid"; }

  /// Whether there is a chart to plan on, and a scene to draw.
  [[nodiscard]] bool has_places() const { return place_count > 0; }

  /// Whether a batch has exactly `copies` environments, which reset together. The step after an
  /// environment's ending then starts its next episode.
  [[nodiscard]] bool moves_in_lockstep() const { return copies > 0; }

  std::string name;
  std::string content;  ///< a fingerprint of what its files say
  Alphabet alphabet;
  ActionSpace actions;
  Traits traits;
  int horizon = 0;
  int place_count = 0;
  int copies = 0;
  int raw_readings = 0;  ///< how many of the last readings are in units that only the user knows
  bool is_slow = false;  ///< MuJoCo steps it

  /// For a world with no file: what rebuilds it, less its simulation.
  std::string blueprint;
};

/// Whether a focus can have a target and a hint.
inline bool shows_places(const World& world, ObservationForm sensors) {
  return world.has_places() && sensors != ObservationForm::encoded;
}

inline constexpr int horizon_limit = 10'000'000;

std::shared_ptr<const World> parse_world(const Source& source);

/// The built-in world of this name, or else the world file at this path.
std::shared_ptr<const World> load_world(const std::string& name);

}  // namespace genz
