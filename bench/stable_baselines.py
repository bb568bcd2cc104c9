"""Times our trainer beside Stable-Baselines3's PPO on a Python environment."""

import time

import gymnasium
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv

import genz

ROLLOUT, EPOCHS, WIDTHS = 32, 3, [128, 128]


def cart_poles(copies):
    return gymnasium.make_vec("CartPole-v1", copies, vectorization_mode="vector_entry_point")


class Batched(VecEnv):
    """Hands the batch over whole, which is the fastest that Stable-Baselines3 can take it."""

    def __init__(self, env):
        self.env = env
        self.infos = [{} for _ in range(env.num_envs)]
        super().__init__(env.num_envs, env.single_observation_space, env.single_action_space)

    def reset(self):
        return self.env.reset(seed=0)[0]

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        observations, rewards, terminated, truncated, _ = self.env.step(self.actions)
        return observations, rewards, terminated | truncated, self.infos

    def get_attr(self, name, indices=None):
        return [None] * self.num_envs

    close = set_attr = env_method = env_is_wrapped = None


class SharedTrunk(torch.nn.Sequential):
    """Our network: one trunk under linear heads."""

    features_dim = WIDTHS[1]

    def __init__(self, space):
        linear, relu = torch.nn.Linear, torch.nn.ReLU
        super().__init__(linear(space.shape[0], WIDTHS[0]), relu(), linear(*WIDTHS), relu())


def theirs(copies, minibatch, steps):
    network = {"features_extractor_class": SharedTrunk, "net_arch": []}
    sizes = {"n_steps": ROLLOUT, "batch_size": minibatch, "n_epochs": EPOCHS}
    model = PPO("MlpPolicy", Batched(cart_poles(copies)), policy_kwargs=network, **sizes)
    return lambda: model.learn(steps)


def ours(copies, minibatch, steps):
    def sense(env, observation, info):
        return observation[:, :1] * [-1, 1] > 0.5, observation

    world = genz.GymWorld(cart_poles(copies), ["left", "right"], sense)
    settings = {"rollout": ROLLOUT, "minibatch": minibatch, "epochs": EPOCHS, "trunk": WIDTHS}
    settings |= {"replays": 0, "early_stop": False, "decisions": steps, "kl_limit": 1e6}
    return lambda: genz.train(world, settings=settings)


def alone(copies, minibatch, steps):
    env, actions = cart_poles(copies), np.arange(copies) % 2
    env.reset(seed=0)
    return lambda: [env.step(actions) for _ in range(steps // copies)]


for sizes in [(64, 512, 1 << 19), (1024, 4096, 1 << 21)]:
    rates = []
    for prepare in (ours, theirs, alone):
        work, start = prepare(*sizes), time.perf_counter()
        work()
        rates.append(sizes[2] / (time.perf_counter() - start))
    print(
        f"Training on {sizes[0]} cart poles: {rates[0]:,.0f} steps/s; Stable-Baselines3 "
        f"{rates[1]:,.0f}, so {rates[0] / rates[1]:.1f} times, goal 5; the environment alone "
        f"{rates[2]:,.0f}"
    )
