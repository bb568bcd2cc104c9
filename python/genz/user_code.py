"""The worlds and policies of the user's that a study names."""

import copy
import hashlib
import inspect
import os
import pathlib
import pkgutil
import sys
from collections.abc import Callable, Mapping
from typing import Any

from . import _engine
from ._engine import InputError
from .external import Adapter, is_actor
from .gym_world import GymWorld

Lender = Callable[[str, int], _engine.ExternalPolicy]


def _resolve(path: str, folder: str) -> tuple[Any, Any]:
    """The module of "module:name", which may lie beside the study file, and what it names."""
    sys.path.insert(0, beside := os.path.abspath(folder))
    try:
        return pkgutil.resolve_name(path.partition(":")[0] + ":"), pkgutil.resolve_name(path)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"cannot import {path}: {error}") from error
    finally:
        sys.path.remove(beside)


def _digest(*objects: Any) -> str:
    """Of the files that define these, so that a study does not keep the results of older code."""
    files = {getattr(inspect.getmodule(one), "__file__", None) for one in objects} - {None}
    texts = sorted(pathlib.Path(str(file)).read_bytes() for file in files)
    return hashlib.sha256(b"".join(texts)).hexdigest()


class UserCode:
    """Keeps them alive while the engine uses them."""

    def __init__(self) -> None:
        self._worlds: dict[str, GymWorld] = {}

    def for_engine(self, policies: Mapping[str, Any]) -> _engine.UserCode:
        lenders = {name: self._lender(given) for name, given in policies.items()}
        return _engine.UserCode(lenders, self._world, self._policy, self._in_processes)

    def _world(self, path: str, folder: str) -> _engine.World:
        module, given = _resolve(path, folder)
        made = given() if callable(given) else given
        if not isinstance(made, GymWorld):
            raise InputError(f"{path} must be a genz.GymWorld, or a function that makes one")
        world = self._worlds[path] = copy.copy(made)
        source = _digest(module, given) if callable(given) else _digest(module)
        world._blueprint = made._blueprint | {"name": path, "source": source}
        world._connect()
        return world._world

    def _policy(self, path: str, folder: str) -> Lender:
        given = _resolve(path, folder)[1]
        return self._lender(given() if isinstance(given, type) else given)

    def _in_processes(self, world: str, count: int, work: Callable[[], None]) -> None:
        with self._worlds[world]._simulation.in_processes(count):
            work()

    def _lender(self, given: Any) -> Lender:
        """A function is asked only once for each world and seed, since it may train."""
        is_maker = callable(given) and not is_actor(given)
        if not is_maker:
            Adapter(given)  # refuses what is no policy, before any job has run
        adapters: dict[tuple[str, int], Adapter] = {}

        def lend(name: str, seed: int) -> _engine.ExternalPolicy:
            if (name, seed) not in adapters:
                world = self._worlds.get(name)
                actor = given(name, seed) if is_maker else given
                observations = world._simulation.observations if world else None
                adapters[name, seed] = Adapter(actor, observations)
            return adapters[name, seed].policy

        return lend
