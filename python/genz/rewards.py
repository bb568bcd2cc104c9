"""A formula as the reward of a Gymnasium environment."""

from collections.abc import Iterable
from typing import Any, SupportsFloat

import gymnasium
import numpy as np

from . import _engine
from .arguments import as_text, refuse
from .common import OUTCOMES, Info, Path
from .formulas import alphabet_of
from .gym_world import GymWorld
from .labels import Label, names_of


class FormulaReward(gymnasium.Wrapper[Any, Any, Any, Any], gymnasium.utils.RecordConstructorArgs):
    """Makes a formula into reward and termination.

    Satisfying it gives +1 and violating it −1, and both end the episode. Holding at the horizon
    gives +1, and so does each round of a recurring formula's goals.

    If `world` is a GymWorld, its `sense` gives each step's label. Otherwise that is
    `info["label"]`, and the labels that can occur are `labels`, those of `world`, or else the
    environment's attribute `labels`.
    """

    def __init__(
        self,
        env: gymnasium.Env[Any, Any],
        formula: str,
        *,
        world: GymWorld | Path | None = None,
        labels: Iterable[Label] | None = None,
    ) -> None:
        if not isinstance(env, gymnasium.Env):
            refuse("env", "a single Gymnasium environment (a GymWorld goes in `world`)", env)
        if world is None and labels is None:
            if not env.has_wrapper_attr("labels"):
                raise _engine.InputError(
                    "the environment has no attribute `labels`; pass the labels that "
                    'info["label"] can be as labels=, or a genz.GymWorld as world='
                )
            alphabet = alphabet_of("", env.get_wrapper_attr("labels"))
        else:
            alphabet = alphabet_of("" if world is None else world, labels)
        self._alphabet, self._propositions = alphabet, alphabet.propositions
        if labels is not None:  # as dictionaries, which keep any name that is never true
            labels = [{name: name in one for name in self._propositions} for one in alphabet.labels]
        # The spec keeps these, to make the wrapper again. A GymWorld may be too large to copy.
        gymnasium.utils.RecordConstructorArgs.__init__(
            self, _disable_deepcopy=True, formula=formula, world=world, labels=labels
        )
        super().__init__(env)
        self._world = world if isinstance(world, GymWorld) else None
        self._rewards = _engine.FormulaRewards(
            _engine.Formula(as_text("formula", formula), alphabet), 1
        )

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        observation, info = self.env.reset(seed=seed, options=options)
        return observation, self._judge(observation, info, True, False, False)[2]

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, Info]:
        observation, _, terminated, truncated, info = self.env.step(action)
        reward, terminated, info = self._judge(observation, info, False, terminated, truncated)
        return observation, reward, terminated, truncated, info

    def _label(self, observation: Any, info: Info) -> int:
        if self._world:
            label = self._world._simulation.label_of(self.env, observation, info)
        elif "label" in info:
            label = info["label"]
        else:
            raise _engine.InputError(
                'the environment gave no info["label"], which `reset` and `step` both must; '
                "or pass a genz.GymWorld as world=, to sense the label"
            )
        return self._alphabet.find(names_of(label, self._propositions))

    def _judge(
        self, observation: Any, info: Info, starting: bool, ended: bool, truncated: bool
    ) -> tuple[float, bool, Info]:
        label = np.array([self._label(observation, info)], np.uint8)
        escaped = info.get("escaped", False)
        flags = np.array([[starting], [not starting], [escaped], [ended], [truncated]], bool)
        reward, terminated = self._rewards.step(label, *flags)
        outcome = str(OUTCOMES[self._rewards.outcomes()[0]])
        return float(reward[0]), bool(terminated[0]), {**info, "outcome": outcome}
