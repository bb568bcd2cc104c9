"""Vector environments on which to train an agent of your own."""

import os
from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode

from . import _engine
from .arguments import as_flag, as_integer, as_name, as_text, refuse
from .common import OUTCOMES, Array, Info, Path
from .vector_environments import VectorWorldEnv

Task = TypeVar("Task", bound=_engine.SimulatedTask)


class _TaskEnv(VectorWorldEnv, Generic[Task]):
    def _start(self, layout_steps: int | None, kind: Callable[..., Task], *settings: Any) -> None:
        self._recipe = kind, settings
        self._task = kind(self._simulator, *settings)
        if layout_steps is not None:
            self._task.layout_steps = as_integer("layout_steps", layout_steps)
        self._task.begin(self._every)

    def _labelled_spaces(self) -> dict[str, spaces.Space[Any]]:
        flags = {name: spaces.MultiBinary(len(self.labels)) for name in ("reach", "avoid")}
        return {"observation": self.single_observation_space, **flags}

    def _observe(self, mask: Array) -> Any:
        reach, avoid = self._task.subgoals(mask)
        return {"observation": self._simulator.observe(mask), "reach": reach, "avoid": avoid}

    def _play(self, actions: Array, mask: Array) -> tuple[Array, Array, Array]:
        rewards, terminated, truncated = self._task.step(actions, mask)
        return rewards, terminated, truncated

    def _restart(self, ended: Array) -> None:
        self._task.restart(ended)

    def _begin(self, mask: Array) -> None:
        self._task.begin(mask)

    def _info(self) -> Info:
        own = {"cost": self._task.costs(), "outcome": OUTCOMES[self._task.outcomes()]}
        return super()._info() | own | {f"_{key}": self._every.copy() for key in own}

    def __getstate__(self) -> Info:
        return vars(self) | {"_task": self._task.save()}

    def __setstate__(self, state: Info) -> None:
        vars(self).update(state)
        kind, settings = self._recipe
        self._task = kind(self._simulator, *settings)
        self._task.restore(state["_task"])


class SubgoalEnv(_TaskEnv[_engine.SubgoalTask]):
    """GenZ-LTL's training task: each episode is one random subgoal.

    The observation is a batch's `reduced`. With `reduced=False` it is a dictionary of the batch's
    `observation`, `reach` and `avoid`, and no subgoal has a waypoint. Reaching the subgoal gives 1.
    A violation ends the episode, with `info["cost"]` 1.
    """

    def __init__(
        self,
        num_envs: int,
        world: Path = "zones",
        *,
        reduced: bool = True,
        action_repeat: int = 1,
        max_episode_steps: int | None = None,
        layout_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        readings: bool = False,
    ) -> None:
        super().__init__(num_envs, world, None, render_mode, autoreset_mode, readings=readings)
        self._reduced = as_flag("reduced", reduced)
        self.action_repeat = as_integer("action_repeat", action_repeat, 1, 100)
        limit = max_episode_steps
        patience = 0 if limit is None else as_integer("max_episode_steps", limit, 1)
        self._start(layout_steps, _engine.SubgoalTask, self.action_repeat, patience, self._reduced)
        self.max_episode_steps = self._task.patience
        self.discount = self._task.discount
        """The discount for one action that GenZ-LTL trains with, and that the rewards assume."""
        if self._reduced:
            shape = self._observe(self._none).shape[1:]
            self._set_observation_space(spaces.Box(-np.inf, np.inf, shape))
        else:
            self._set_observation_space(spaces.Dict(self._labelled_spaces()))

    def _observe(self, mask: Array) -> Any:
        return self._task.observe(mask) if self._reduced else super()._observe(mask)


class FormulaEnv(_TaskEnv[_engine.FormulaTask]):
    """A new formula each episode, with the rewards of `FormulaReward`.

    `formulas` is a suite, or a list such as `sample_formulas` gives. The observation is a
    dictionary: the world's `observation`, the `formula` as an index into `formulas`, the `state` of
    its automaton, and that state's labels to `reach` and to `avoid`.
    """

    def __init__(
        self,
        num_envs: int,
        world: Path = "zones",
        *,
        formulas: Path | Iterable[str],
        max_episode_steps: int | None = None,
        layout_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        readings: bool = False,
    ) -> None:
        super().__init__(num_envs, world, None, render_mode, autoreset_mode, readings=readings)
        loaded = self._simulator.world
        if isinstance(formulas, str | bytes | os.PathLike):
            tasks = _engine.suite_formulas(as_name("formulas", formulas), loaded)
        elif isinstance(formulas, Iterable):
            tasks = [(as_text("each of the formulas", one), 0) for one in formulas]
        else:
            refuse("formulas", "a suite or a list of formulas", formulas)
        limit = max_episode_steps
        limit = 0 if limit is None else as_integer("max_episode_steps", limit, 1)
        tasks = [(formula, limit or horizon or loaded.horizon) for formula, horizon in tasks]
        self._start(layout_steps, _engine.FormulaTask, tasks)
        self.formulas = [formula for formula, _ in tasks]
        self.max_episode_steps = max(horizon for _, horizon in tasks)
        counts = {"formula": len(tasks), "state": self._task.rejecting_state + 1}
        parts = self._labelled_spaces()
        parts |= {name: spaces.Discrete(count) for name, count in counts.items()}
        self._set_observation_space(spaces.Dict(parts))

    def _observe(self, mask: Array) -> Any:
        indices = {"formula": self._task.choices(), "state": self._task.states()}
        rows = {key: own[mask].astype(np.int64) for key, own in indices.items()}
        return super()._observe(mask) | rows


gymnasium.register("genz/Subgoal-v0", vector_entry_point="genz:SubgoalEnv")
gymnasium.register("genz/Formula-v0", vector_entry_point="genz:FormulaEnv")
