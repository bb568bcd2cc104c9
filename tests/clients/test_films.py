import gymnasium
import numpy as np
import pytest
from PIL import Image

import genz


class Ramp(gymnasium.Env):
    """It moves on whatever it is told, and grows brighter as it does."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}
    observation_space, action_space = (
        gymnasium.spaces.Box(0, 999, (1,)),
        gymnasium.spaces.Discrete(2),
    )

    def __init__(self, render_mode="rgb_array"):
        self.render_mode = render_mode

    def reset(self, *, seed=None, options=None):
        self.steps = 0
        return np.float32([0]), {}

    def step(self, action):
        self.steps += 1
        return np.float32([self.steps]), 0.0, False, False, {}

    def render(self):
        return np.full((10, 20, 3), self.steps // 2, np.uint8)


def sense(env, observation, info):
    return observation == [5, 400], observation


@pytest.mark.parametrize("make", [lambda: Ramp, lambda: gymnasium.vector.SyncVectorEnv([Ramp] * 4)])
def test_a_gif_shows_the_first_episodes_to_their_ends(tmp_path, make):
    world = genz.GymWorld(make(), ["near", "far"], sense, copies=4)
    options = {"world": world, "policy": genz.train(world, settings={"decisions": 1})}
    for formula, frames, shade in [("F near", range(6, 7), 2), ("F far", range(75, 151), 200)]:
        genz.run(formula, episodes=2, picture=tmp_path / "run.gif", **options)
        with Image.open(tmp_path / "run.gif") as film:
            assert film.n_frames in frames
            film.seek(film.n_frames - 1)
            pixels = np.asarray(film.convert("RGB")).astype(int)
        assert pixels.shape[1] == 2 * 328
        assert pixels[50, 50, 0] == pytest.approx(shade, abs=2)
        assert (pixels[..., 1] - pixels[..., 0]).max() > 50  # "satisfied" is in green


def test_a_gif_needs_an_environment_that_renders(tmp_path):
    world = genz.GymWorld(Ramp(None), ["near", "far"], sense)
    with pytest.raises(genz.InputError, match="rgb_array"):
        genz.run("F near", world=world, picture=tmp_path / "run.gif")
