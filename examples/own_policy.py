"""Stable-Baselines3 learns GenZ-LTL's subgoal task, and is scored beside the bundled policy."""

from typing import Any

import numpy as np
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv

import genz


class Subgoals(VecEnv):  # type: ignore[misc]
    """Gymnasium's vector interface as Stable-Baselines3's."""

    def __init__(self, env: genz.SubgoalEnv) -> None:
        self.env = env
        super().__init__(env.num_envs, env.single_observation_space, env.single_action_space)

    def reset(self) -> Any:
        return self.env.reset(seed=1)[0]

    def step_async(self, actions: Any) -> None:
        self.stepped = self.env.step(actions)

    def step_wait(self) -> Any:
        observations, rewards, terminated, truncated, info = self.stepped
        infos: list[dict[str, Any]] = [{} for _ in rewards]
        for copy in np.flatnonzero(truncated):
            infos[copy]["TimeLimit.truncated"] = True
            infos[copy]["terminal_observation"] = info["final_obs"][copy]
        return observations, rewards - info["cost"], terminated | truncated, infos

    def get_attr(self, *arguments: Any) -> Any:
        return [None] * self.num_envs

    set_attr = env_method = env_is_wrapped = close = get_attr


class Learned:
    def __init__(self, model: PPO) -> None:
        self.model = model

    def act(self, batch: genz.Batch) -> Any:
        return self.model.predict(batch.reduced, deterministic=True)[0]

    def value(self, batch: genz.Batch) -> Any:
        observations = self.model.policy.obs_to_tensor(batch.reduced)[0]
        return self.model.policy.predict_values(observations).detach()


env = genz.SubgoalEnv(256, "letter", autoreset_mode="SameStep")
settings = {"n_steps": 16, "batch_size": 1024, "n_epochs": 3, "learning_rate": 3e-3}
model = PPO("MlpPolicy", Subgoals(env), gamma=env.discount, ent_coef=0.01, seed=1, **settings)
model.learn(1_000_000)
for policy in (Learned(model), None):
    print(genz.evaluate("paper", world="letter", policy=policy, episodes=200), end="\n\n")
