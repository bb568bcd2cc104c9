"""Stable-Baselines3 learns one formula in a genz environment."""

from typing import Any

import gymnasium
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy

import genz


def make() -> gymnasium.Env[Any, Any]:
    return genz.FormulaReward(gymnasium.make("genz/Letter-v0", horizon=8), "!b U a")


model = PPO("MlpPolicy", make_vec_env(make, 16), n_steps=64, batch_size=256, gamma=0.8, seed=1)
trial = make_vec_env(make, 16, seed=100)
print("mean reward before", evaluate_policy(model, trial, 500)[0])
model.learn(150_000)
print("mean reward after", evaluate_policy(model, trial, 500)[0])
