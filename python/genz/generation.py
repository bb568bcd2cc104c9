"""Random worlds."""

from . import _engine
from .arguments import as_seed, as_text


def world_families() -> dict[str, bool]:
    """Each family's name, and whether it is held out of all training."""
    return dict(_engine.world_families())


def generate_world(family: str, *, seed: int = 0) -> str:
    """The text of a world file with the regions `goal`, `home` and `lava`."""
    return _engine.generate_world(as_text("family", family), as_seed("seed", seed))
