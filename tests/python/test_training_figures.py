import gymnasium
import pytest

import genz


class Cell(gymnasium.Env):
    """`near` holds at every other step, `far` never does, and a time limit ends each episode."""

    observation_space = gymnasium.spaces.Discrete(2)
    action_space = gymnasium.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.steps = 0
        return 0, {}

    def step(self, action):
        self.steps += 1
        return self.steps % 2, 0.0, False, self.steps >= 20, {}


def test_attempts_that_a_time_limit_cuts_off_are_counted():
    world = genz.GymWorld(Cell, ["near", "far"], lambda env, at, info: (["near"] * at, [at]))
    rows = []
    settings = {
        "decisions": 1e4,
        "most_avoided": 0,
        "leave_share": 1,
        "replays": 0,
        "stay_share": 0,
    }
    genz.train(world, preset="quick", settings=settings, callback=rows.append)
    # A third of the goals are `far`, a third `near`, and a third are to leave `near`.
    assert [row["success"] for row in rows] == pytest.approx([2 / 3] * len(rows), abs=0.15)


@pytest.mark.parametrize("method", ["genz", "ltl2action", "gcrl", "deepltl", "rad"])
def test_a_learning_curve_starts_low(method):
    rows = []
    settings = {"decisions": 3e4} | ({"pretraining": 0} if method != "genz" else {})
    genz.train("zones", method=method, preset="quick", settings=settings, callback=rows.append)
    assert 0 < max(row["success"] for row in rows) < 0.5
