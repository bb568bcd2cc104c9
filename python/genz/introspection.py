"""What a user's environment does at the end of an episode, found through any wrappers."""

from typing import Any

import gymnasium
from gymnasium.vector import (
    AsyncVectorEnv,
    AutoresetMode,
    SyncVectorEnv,
    VectorEnv,
    VectorObservationWrapper,
    VectorWrapper,
)

from ._engine import InputError

Env = gymnasium.Env[Any, Any]
Vector = VectorEnv[Any, Any, Any]


def autoreset_mode_of(env: Vector) -> AutoresetMode:
    # Before Gymnasium 1.4, SyncVectorEnv and AsyncVectorEnv write their mode into the `metadata` of
    # the copies' class, where the next vector environment overwrites it. The attribute is reliable.
    declared = env.metadata.get("autoreset_mode", AutoresetMode.NEXT_STEP)
    if not isinstance(env, VectorWrapper):
        return AutoresetMode(getattr(env, "autoreset_mode", declared))

    # A wrapper that changes the mode says so in metadata of its own.
    if "autoreset_mode" in env.metadata and declared != env.env.metadata.get("autoreset_mode"):
        return AutoresetMode(declared)
    mode = autoreset_mode_of(env.env)
    if mode is AutoresetMode.SAME_STEP and isinstance(env, VectorObservationWrapper):
        # Gymnasium refuses this too, unless the shared metadata has misled it.
        raise InputError(
            f"{type(env).__name__} leaves the last observation of an episode untransformed under "
            "same-step autoreset; use another autoreset mode, or wrap each copy"
        )
    return mode


def time_limit_of(env: Env | Vector) -> int | None:
    """The step at which the environment is known to truncate, or the latest among its copies."""
    if isinstance(env, SyncVectorEnv):
        return longest_time_limit(env.envs)
    if isinstance(env, AsyncVectorEnv):
        # Asking for an attribute that a copy lacks would kill its process.
        for name in ("_max_episode_steps", "max_episode_steps"):
            if all(env.call("has_wrapper_attr", name)):
                return max(limit or 0 for limit in env.get_attr(name)) or None
        return None

    # TimeLimit has the first, and native vector environments the second by convention.
    limits = [vars(env).get("_max_episode_steps"), vars(env).get("max_episode_steps")]
    if isinstance(env, gymnasium.Wrapper | VectorWrapper):
        limits.append(time_limit_of(env.env))
    elif env.spec:
        limits.append(env.spec.kwargs.get("max_episode_steps", env.spec.max_episode_steps))
    return min((int(limit) for limit in limits if limit and limit > 0), default=None)


def longest_time_limit(envs: list[Any]) -> int | None:
    return max(time_limit_of(env) or 0 for env in envs) or None
