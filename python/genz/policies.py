"""Trained policies, and their files."""

import pathlib
from typing import Self

from . import _engine
from .arguments import as_flag, as_path
from .common import Path


class Policy:
    """A trained network, with all that it takes to run it. `train` and `load` make one."""

    def __init__(self, policy: _engine.Policy) -> None:
        if not isinstance(policy, _engine.Policy):
            raise TypeError("a Policy comes from genz.train or genz.Policy.load")
        self._policy = policy

    @classmethod
    def load(cls, path: Path) -> Self:
        """Reads a policy file, or the one in a run's folder."""
        return cls(_engine.Policy.load(as_path("path", path)))

    @classmethod
    def import_weights(cls, path: Path) -> Self:
        """Converts the GenZ-LTL authors' weights, saved as safetensors."""
        return cls(_engine.Policy.import_weights(as_path("path", path)))

    def save(self, path: Path, *, overwrite: bool = False) -> pathlib.Path:
        """Writes a .safetensors file, or policy.safetensors in a folder, and gives its path."""
        return self._policy.save(as_path("path", path), as_flag("overwrite", overwrite))

    @property
    def method(self) -> str:
        """The method that trained it."""
        return self._policy.method

    @property
    def world(self) -> str:
        """The world that it was trained in."""
        return self._policy.world

    @property
    def recipe(self) -> str:
        """Every setting of its training, as a preset file."""
        return self._policy.recipe

    @property
    def effects(self) -> list[str]:
        """What it learned in a GymWorld, such as "purple removes green" or "door needs key"."""
        return self._policy.effects()

    def __repr__(self) -> str:
        return f"Policy(method={self.method!r}, world={self.world!r})"

    def __getstate__(self) -> bytes:
        return self._policy.serialize()

    def __setstate__(self, file: bytes) -> None:
        self._policy = _engine.Policy.parse(file)
