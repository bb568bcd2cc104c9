#include "genz/methods/genz/mixed_tasks.hpp"

#include "genz/worlds/registry.hpp"

namespace genz {
namespace {

constexpr int group_size = 16;  ///< a SIMD vector of environments

/// The rest go without, since the policy must also serve `greedy`.
constexpr float guided_share = 0.6F;

/// With `generated_worlds`, how many groups are in the world that was asked for.
constexpr float own_world_share = 0.1F;

}  // namespace

MixedTasks::MixedTasks(const World& world, const Recipe& recipe, int envs, Random random)
    : envs_(envs) {
  const std::vector<Family> families = training_families(world.kind());
  for (int first = 0; first < envs; first += group_size) {
    Group& group = groups_.emplace_back(first);
    if (recipe.generated_worlds && !random.chance(own_world_share))
      group.generated = draw_world(families[random.below(families.size())], random);
    const bool is_guided = recipe.guided && random.chance(guided_share);
    group.tasks = std::make_unique<SubgoalTasks>(group.generated ? *group.generated : world, recipe,
                                                 std::min(group_size, envs - first),
                                                 random.fork(first), is_guided);
  }
}

void MixedTasks::observe(float* rows) {
  for (const Group& group : groups_)
    group.tasks->observe(rows + group.first_env * group.tasks->observation_size());
}

void MixedTasks::step(ColumnView actions, Rollout& rollout, int step, float* last_rows,
                      TrainingStatistics& statistics) {
  for (const Group& group : groups_) {
    group.tasks->step_rows(actions.from_row(group.first_env), rollout,
                           static_cast<std::size_t>(step) * envs_ + group.first_env, last_rows,
                           statistics);
  }
}

}  // namespace genz
