"""Labels and channels from positions, for a GymWorld's `sense`."""

import numpy as np
from numpy.typing import ArrayLike

from . import _engine
from .arguments import as_floats, refuse
from .common import Array


def lidar(
    offsets: ArrayLike,
    radius: ArrayLike,
    *,
    heading: ArrayLike | None = None,
    falloff: float | None = None,
) -> tuple[Array, Array]:
    """Says whether the agent is in each disc or ball, and gives a channel that shows where it is.

    `offsets` are the centres less the agent's position, with 1, 2 or 3 coordinates on the last
    axis. `radius` is one for all, or broadcasts against the other axes. With a `heading`, one for
    each agent and anticlockwise from x, the channels turn with the agent.

    A channel has 2, 16 or 14 directions, which share exp(−distance to the edge / `falloff`). That
    is five radii by default. For several discs of one name, take `flags.any(axis)` and
    `channels.max(axis)`.

    >>> flags, channels = lidar([[0.1, 0], [0, 3]], radius=0.5)
    >>> flags.tolist(), channels.argmax(1).tolist()
    ([True, False], [0, 4])
    """
    offsets, radii = as_floats("offsets", offsets), as_floats("radius", radius)
    if falloff is not None and not falloff > 0:
        refuse("falloff", "more than 0", falloff)
    if radii.ndim > 0:
        try:
            radii = np.broadcast_to(radii, offsets.shape[:-1])
        except ValueError:
            refuse("radius", f"one number, or an array that fits {offsets.shape[:-1]}", radius)
    if heading is not None:
        offsets = _turned(offsets, as_floats("heading", heading))
    return _engine.sense_balls(
        np.asarray(offsets, float, order="C"), np.asarray(radii, float, order="C"), falloff or 0
    )


def _turned(offsets: Array, heading: Array) -> Array:
    if offsets.shape[-1:] < (2,) or heading.shape != offsets.shape[:-1][: heading.ndim]:
        refuse("heading", "one angle for each agent, in two dimensions or three", heading.tolist())
    heading = heading.reshape(heading.shape + (1,) * (offsets.ndim - 1 - heading.ndim))
    flat = (offsets[..., 0] + 1j * offsets[..., 1]) * np.exp(-1j * heading)
    turned = offsets.copy()
    turned[..., 0], turned[..., 1] = flat.real, flat.imag
    return turned
