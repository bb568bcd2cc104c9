"""A controller with no learning follows formulas, through genz's planner and evaluator."""

import numpy as np
from numpy.typing import NDArray

import genz

ANGLES = (np.arange(16) + 0.5) * 2 * np.pi / 16  # of a lidar's bins, counter-clockwise from ahead


class PotentialField:
    """Is drawn to the goal and pushed from hazards, and steers so as to move that way."""

    def act(self, batch: genz.Batch) -> NDArray[np.float64]:
        seen = batch.reduced
        velocity = (seen[:, 0] + 1j * seen[:, 1]) / 2  # ahead + i · left, in metres a second
        goal = (seen[:, 6] + 1j * seen[:, 7]) / 2
        push = -(np.minimum(seen[:, 32:48], 1) ** 2) @ np.exp(1j * ANGLES)
        around = 1j * push * np.sign((goal * (1j * push).conj()).real)  # so as never to balance

        wanted = 0.8 * goal + 0.5 * push + 0.5 * around
        wanted *= 0.8 / np.maximum(np.abs(wanted), 0.8)
        force = wanted - 0.8 * velocity
        thrust = np.sign(force.real)  # it drives backward as well as forward
        turn = np.angle(force * thrust)
        return np.stack([0.2 * force.real, 3 * turn], axis=1)


for formula in ["!yellow U (blue & F green)", "F blue & F magenta & G !green"]:
    for name, policy in [("scripted", PotentialField()), ("bundled", None)]:
        result = genz.run(formula, policy=policy, episodes=500)
        print(f"{result.success:.3f} success, {result.violation:.3f} violation: {name}, {formula}")
