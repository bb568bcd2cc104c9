#pragma once

#include <functional>
#include <memory>
#include <span>

#include "genz/agent/subgoal.hpp"
#include "genz/core/archive.hpp"
#include "genz/core/graph.hpp"
#include "genz/core/shape.hpp"
#include "genz/percept/world_spec.hpp"

// Observations are what networks take: rows of numbers, made from percepts. Each sensor has its own
// observers. The world must outlive them.
namespace genz {

/// The forms of GenZ-LTL's observation. Users choose among the first four with `sensors`.
enum class ObservationForm : std::uint8_t {
  compact,  ///< a reach and an avoid channel, in a form that is quick to learn
  paper,    ///< the same as in the paper
  encoded,  ///< with no such reduction: the subgoal as flags, beside every proposition's channel
  general,  ///< `compact` with a finer sense of hazards and of far goals. Where there is a map, it
            ///< has one shape in every world of a kind
  unmirrored,  ///< `compact` with no mirroring or scaling, for a policy that gives world actions
};

/// Whether a policy with this form can be shown a subgoal's waypoints.
inline bool shows_waypoints(const WorldSpec& world, ObservationForm form) {
  return world.place_count() > 0 && form != ObservationForm::encoded;
}

/// Whether the general form of a world's channels has PropositionFlags. It does where labels
/// combine propositions and actions have choices, since a goal may then be no place.
bool shows_propositions(const WorldSpec& world, ObservationForm form);

/// A lidar shares each thing between neighbouring directions, so its strength is their sum.
inline float strength_around(std::span<const float> channel, std::size_t index) {
  const std::size_t size = channel.size();
  return channel[index] + channel[index + 1 == size ? 0 : index + 1] +
         (size > 2 ? channel[index == 0 ? size - 1 : index - 1] : 0);
}

/// An observation and the decoding of a policy's action, as part of an exported model.
struct TracedObservation {
  graph::Value observation;
  graph::Value memory;
  std::function<graph::Value(const graph::Value&)> decode;
  std::optional<graph::Value> goal_distance;  ///< WorldSpec::distance_to, in the general form
};

class Observer {
 public:
  virtual ~Observer() = default;

  /// Writes a row for each of `envs`.
  virtual void observe(const Percepts& percepts, std::span<const int> envs, float* rows) = 0;

  /// Turns a policy's answers to the last observations of `envs`, a row each, into the world's
  /// actions, which have a row for every environment.
  virtual void decode(std::span<const int> envs, ColumnView answers, ColumnView actions) const = 0;

  /// observe() and decode() for one environment, as a graph. Throws InputError if there is none.
  [[nodiscard]] virtual TracedObservation trace(const graph::Inputs& /*inputs*/) const {
    throw InputError(
        "a policy that sees every proposition is for comparison, and cannot be exported");
  }

  Shape shape;
  int unscaled = 0;  ///< how many of a row's last numbers are in units that only the user knows
};

/// GenZ-LTL's observation reduction: it shows where to go and what to avoid, and never their names.
class SubgoalObserver : public Observer {
 public:
  /// Sets what observe() shows of an environment. `starts_episode` forgets what came before.
  virtual void set_subgoal(const Percept& percept, const Subgoal& subgoal, bool starts_episode) = 0;

  /// Shows the way to the waypoint in its place, until the next call or the next subgoal.
  virtual void set_detour(int /*env*/, const std::optional<Detour>& /*detour*/) {}

  /// Writes the row that another subgoal would give, and leaves the environment's own as it is.
  virtual void preview(const Percept& percept, const Subgoal& subgoal, float* row) = 0;

  /// How strongly a row's reach channel shows, in the user's units; 0 where there is no such thing.
  [[nodiscard]] virtual float nearness(const float* /*row*/) const { return 0; }

  virtual void archive(Archive& archive) = 0;

  /// strength_around() a user's channel at the edge of its region.
  float channel_edge = 1;
};

std::unique_ptr<SubgoalObserver> make_subgoal_observer(const WorldSpec& world, ObservationForm form,
                                                       int envs, float channel_edge = 1);

/// A row with a channel of `cells` numbers for each proposition, and then `own` more.
struct ChannelLayout {
  int propositions = 0;
  int cells = 0;
  int own = 0;

  [[nodiscard]] int size() const { return propositions * cells + own; }
};

/// Shows every proposition, and no subgoal.
class FullObserver : public Observer {
 public:
  enum class Form : bool {
    channels,   ///< laid out for a network, as `layout` says
    gymnasium,  ///< as the world's Gymnasium environment shows it
  };

  ChannelLayout layout;
};

std::unique_ptr<FullObserver> make_full_observer(const WorldSpec& world, FullObserver::Form form);

}  // namespace genz
