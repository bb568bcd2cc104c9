"""A formula as the reward of a Gymnasium environment."""

from typing import Any, SupportsFloat

import gymnasium
import numpy as np

from . import _engine
from .common import OUTCOMES, Array, Info, names_of


class FormulaReward(
    gymnasium.Wrapper[Array, Any, Array, Any], gymnasium.utils.RecordConstructorArgs
):
    """Makes a formula into reward and termination.

    Satisfying it gives +1 and violating it −1, and both end the episode. Holding at the horizon
    gives +1, and so does each round of a recurring formula's goals.
    """

    def __init__(self, env: gymnasium.Env[Array, Any], formula: str) -> None:
        gymnasium.utils.RecordConstructorArgs.__init__(self, formula=formula)
        super().__init__(env)
        self._formula = _engine.Formula(formula, "", env.get_wrapper_attr("labels"))
        self._referees = _engine.Referees(self._formula, 1)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        observation, info = self.env.reset(seed=seed, options=options)
        return observation, self._rule(info, True, False, False)[2]

    def step(self, action: Any) -> tuple[Array, SupportsFloat, bool, bool, Info]:
        observation, _, terminated, truncated, info = self.env.step(action)
        reward, terminated, info = self._rule(info, False, terminated, truncated)
        return observation, reward, terminated, truncated, info

    def _rule(
        self, info: Info, starting: bool, ended: bool, truncated: bool
    ) -> tuple[float, bool, Info]:
        label = np.array([self._formula.label(names_of(info["label"]))], np.uint8)
        escaped = info.get("escaped", False)
        flags = np.array([[starting], [not starting], [escaped], [ended], [truncated]], bool)
        reward, terminated = self._referees.rule(label, *flags)
        outcome = str(OUTCOMES[self._referees.outcomes()[0]])
        return float(reward[0]), bool(terminated[0]), {**info, "outcome": outcome}
