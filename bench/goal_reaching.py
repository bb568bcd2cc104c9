"""Times genz and Stable-Baselines3 until each reaches 95% of plain goals.

PYTHONPATH=build/python .env-clients/bin/python bench/goal_reaching.py [CAP IN SECONDS [NAME ...]]

The peers learn that one task, and are told the goal's exact position. PPO is also paid for each
metre of progress, and SAC has hindsight replay. genz trains for every subgoal, with channels. Its
time is that of the shortest run, in a series that doubles, whose policy is good enough. Evaluation
is not timed.
"""

import sys
import time
import warnings

import gymnasium
import numpy as np
from environments import CASES, fetch_env, maze_env
from gymnasium.spaces import Box, Dict
from stable_baselines3 import PPO, SAC, HerReplayBuffer
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv, VecNormalize

import genz

TARGET, EPISODES, COPIES = 0.95, 100, 8


class Arena(gymnasium.Wrapper):
    """Gymnasium's ant, with one goal: the nearer of two in a 15 m arena."""

    radius = 0.9

    def __init__(self):
        super().__init__(
            gymnasium.make(
                "Ant-v5",
                exclude_current_positions_from_observation=False,
                include_cfrc_ext_in_observation=False,
                max_episode_steps=800,
            )
        )

    def position(self, observation):
        return observation[:2]

    def reset(self, **options):
        observation, info = self.env.reset(**options)
        start, *goals = self.np_random.uniform(-4.5, 4.5, (3, 2))
        self.centres = [min(goals - start, key=np.linalg.norm)]
        return observation, info


class Reach(gymnasium.Wrapper):
    """The task of getting inside the first disc or ball."""

    def __init__(self, env, hold, is_shaped):
        super().__init__(env)
        self._hold, self._is_shaped = hold, is_shaped
        shown = self.reset()[0]
        self.observation_space = Dict(
            {key: Box(-np.inf, np.inf, shown[key].shape, float) for key in shown}
        )

    def compute_reward(self, achieved, desired, info):
        return (np.linalg.norm(achieved - desired, axis=-1) < self.env.radius) - 1.0

    def reset(self, **options):
        return self._show(self.env.reset(**options)[0]), {}

    def step(self, action):
        before = self._distance
        for _ in range(self._hold):
            observation, _, fell, truncated, _ = self.env.step(action)
            shown = self._show(observation)
            if (reached := bool(self._distance < self.env.radius)) or fell or truncated:
                break
        shaped = (before - self._distance) / self.env.radius + 10 * reached
        reward = shaped if self._is_shaped else reached - 1.0
        return shown, reward, fell or (reached and self._is_shaped), truncated, {"reached": reached}

    def _show(self, observation):
        here, goal = self.env.position(observation), self.env.centres[0]
        self._distance = np.linalg.norm(goal - here)
        state = observation["observation"] if isinstance(observation, dict) else observation
        return {"observation": state, "achieved_goal": here, "desired_goal": goal}


TASKS = {
    "FetchReach": (fetch_env, 1, 2000),
    "PointMaze-Medium": (lambda: maze_env("Medium"), 5, 25_000),
    "Ant": (Arena, 1, 500_000),
}
"""How to make each for the peers, their action repeat, and the decisions in genz's first run."""


def ours(name, cap):
    world, decisions = CASES[name]().world, TASKS[name][2]
    while True:
        start = time.perf_counter()
        policy = genz.train(world, settings={"decisions": decisions, "early_stop": False})
        seconds = time.perf_counter() - start
        success = genz.run("F red", world=world, policy=policy, episodes=EPISODES).success
        if success >= TARGET or 2 * seconds > cap:
            return seconds, success
        decisions *= 2


def success_of(model, env):
    """It stops as soon as the target is out of reach, and then gives the share so far."""
    normalise = (
        model.get_vec_normalize_env().normalize_obs if model.get_vec_normalize_env() else dict
    )
    wins = 0
    for episode in range(1, EPISODES + 1):
        observation, is_over = env.reset(seed=episode)[0], False
        while not is_over:
            action = model.predict(normalise(observation), deterministic=True)[0]
            observation, _, fell, truncated, info = env.step(action)
            is_over = fell or truncated or info["reached"]
        wins += info["reached"]
        if episode - wins > round(EPISODES * (1 - TARGET)):
            break
    return wins / episode


def theirs(name, learner, cap):
    make, hold, _ = TASKS[name]
    start = time.perf_counter()
    envs = make_vec_env(
        lambda: Reach(make(), hold, learner is PPO),
        COPIES,
        1,
        vec_env_cls=SubprocVecEnv,
        vec_env_kwargs={"start_method": "fork"},
    )
    if learner is PPO:
        model = PPO("MultiInputPolicy", VecNormalize(envs), n_steps=256, batch_size=256, gamma=0.98)
    else:
        # Hindsight needs whole episodes before the first update.
        first = COPIES * (make().spec.max_episode_steps // hold + 1)
        options = {
            "learning_starts": first,
            "gradient_steps": 2,
            "gamma": 0.97,
            "learning_rate": 1e-3,
        }
        model = SAC("MultiInputPolicy", envs, replay_buffer_class=HerReplayBuffer, **options)
    seconds, success, judge = time.perf_counter() - start, 0, Reach(make(), hold, False)
    while success < TARGET and seconds < cap:
        start, stretch = time.perf_counter(), min(max(3, seconds / 4), cap - seconds)
        while time.perf_counter() - start < stretch:
            model.learn(256, reset_num_timesteps=False)
        seconds += time.perf_counter() - start
        success = success_of(model, judge)
    envs.close()
    return seconds, success


def main(cap="1200", *names):
    warnings.simplefilter("ignore", genz.FailedCheck)
    for name in names or TASKS:
        runs = {"genz": ours(name, float(cap))}
        runs |= {learner.__name__: theirs(name, learner, float(cap)) for learner in (PPO, SAC)}
        words = (
            f"{who} {success:.2f} after {seconds:.0f} s" for who, (seconds, success) in runs.items()
        )
        print(f"{name}:", "; ".join(words), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
