"""A GIF of episodes in the user's own environment, with the subgoal and the outcome on it."""

import importlib.util
import io
import pathlib
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _engine
from ._engine import InputError
from .actions import row_of
from .common import Array, Info
from .deployment import Agent
from .gym_world import GymWorld
from .options import Options

if TYPE_CHECKING:
    from PIL.Image import Image

_AGENT_OPTIONS = ("world", "policy", "allow_misfit", "method", "planner", "switching")
_EPISODES = 3
_MOST_FRAMES = 150
_PANEL_WIDTH = 320
_LINE_HEIGHT = 18
_COLOURS = {"satisfied": "#1a7f37", "holding": "#1a7f37", "violated": "#cf222e"}


class _Sensed:
    """Takes the place of the engine's frame."""

    def set(self, truths: Array, readings: Array, channels: Array, /) -> None:
        self.truths, self.readings, self.channels = truths, readings, channels
        if not hasattr(self, "terminated"):
            self.set_endings(*np.zeros((2, len(truths)), bool))

    def set_endings(self, terminated: Array, truncated: Array, /) -> None:
        self.terminated, self.truncated = terminated, truncated


@dataclass
class _Panel:
    """One episode. Once it is over, it shows its last frame."""

    agent: Agent
    is_over: bool = False
    image: "Image | None" = None


def require_film(world: GymWorld, path: pathlib.Path) -> None:
    """Refuses before any episode is run."""
    if path.suffix.lower() != ".gif":
        raise InputError(f"a GymWorld has no layout to draw, so its picture is a .gif, not {path}")
    if world._simulation.render_mode != "rgb_array":
        raise InputError('for a GIF, make the environment with render_mode="rgb_array"')
    if importlib.util.find_spec("PIL") is None:
        raise InputError("a GIF needs Pillow; pip install pillow")


def write_film(world: GymWorld, record: Info, options: Options, path: pathlib.Path) -> None:
    """Plays the first episodes of a result again, side by side."""
    from PIL import Image

    chosen: Info = {
        name: value
        for name, value in options.items()
        if name in _AGENT_OPTIONS and value is not None
    }
    count = min(_EPISODES, record["episodes"], world._copies)
    panels = [_Panel(Agent(record["formula"], **chosen)) for _ in range(count)]
    simulation, sensed = world._simulation, _Sensed()
    actions = np.zeros((world._copies, world._world.action_size), np.float32)
    title, steps, stride = record["formula"], record["horizon"], 1
    frames: list[Image.Image] = []
    simulation.reset(_engine.first_reset_seed(record["seed"]), sensed)
    for step in range(steps + 1):
        shown: list[Any] = []
        for copy, panel in enumerate(panels):
            if panel.is_over:
                continue
            decision = panel.agent.step(
                sensed.readings[copy],
                sensed.truths[copy],
                sensed.channels[copy],
                terminated=sensed.terminated[copy],
                observation=row_of(simulation.observations(np.array([copy])), 0),
            )
            actions[copy] = decision.action
            panel.is_over = decision.outcome in ("satisfied", "violated") or bool(
                sensed.terminated[copy] or sensed.truncated[copy] or step == steps
            )
            if step % stride == 0 or panel.is_over:
                shown = shown or simulation.render(len(panels))
                panel.image = _captioned(shown[copy], title, step, decision)
        if shown:
            frames.append(Image.fromarray(np.hstack([np.asarray(one.image) for one in panels])))
        if len(frames) > _MOST_FRAMES:
            frames, stride = frames[::-2][::-1], 2 * stride
        active = [int(not panel.is_over) for panel in panels]
        if not any(active):
            break
        actions[len(panels) :] = actions[0]  # a vector environment steps the others too
        simulation.step(actions, active + [0] * (world._copies - len(panels)), sensed)

    each = min(250, max(40, 1000 * stride / simulation.metadata.get("render_fps", 25)))
    file = io.BytesIO()
    durations = [each] * (len(frames) - 1) + [1500]
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    _engine.write_file(path, file.getvalue())


def _captioned(pixels: Array, title: str, step: int, decision: _engine.Decision) -> "Image":
    from PIL import Image, ImageDraw

    scene = Image.fromarray(np.asarray(pixels, np.uint8)).convert("RGB")
    height = max(1, round(scene.height * _PANEL_WIDTH / scene.width))
    goal = "keep safe" if decision.goal is None else "reach " + _words(decision.goal)
    avoid = "avoid " + ", ".join(map(_words, decision.avoid)) if decision.avoid else ""
    lines = [title, goal, avoid, f"step {step}: {decision.outcome}"]
    image = Image.new("RGB", (_PANEL_WIDTH + 8, height + len(lines) * _LINE_HEIGHT + 12), "white")
    image.paste(scene.resize((_PANEL_WIDTH, height)), (4, 4))
    for index, line in enumerate(lines):
        colour = _COLOURS.get(decision.outcome, "black") if line is lines[-1] else "black"
        top = height + 8 + index * _LINE_HEIGHT
        ImageDraw.Draw(image).text((6, top), line, colour, font_size=13)
    return image


def _words(label: list[str]) -> str:
    return "+".join(label) or "blank"
