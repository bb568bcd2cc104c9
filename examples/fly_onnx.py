"""Flies a mission from the files of `genz export`, with onnxruntime and no genz.

genz export '!yellow U (blue & F green)' --out deploy
python examples/fly_onnx.py deploy
"""

import itertools
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime


class Pilot:
    held: int
    label: int
    reach: list[int]
    flag: int
    avoid: list[int]

    def __init__(self, folder: Path) -> None:
        self.model = onnxruntime.InferenceSession(folder / "policy.onnx")
        self.mission = json.loads((folder / "mission.json").read_text())
        self.labels = [set(names) for names in self.mission["labels"]]
        self.reset()

    def reset(self) -> None:
        self.state = self.mission["states"][0]
        self.memory = np.zeros(3, np.float32)

    def step(self, readings: Any, names: list[str]) -> Any:
        """Gives the action. The outcome so far is self.state["outcome"]."""
        if not np.all(np.abs(readings) < 1e18):  # so that NaN never reaches the motors
            raise ValueError(f"the readings must be finite, and are {readings}")
        self.readings, label = np.asarray(readings, np.float32), self.labels.index(set(names))
        last, self.state = self.state, self.mission["states"][self.state["next"][label]]
        decided = self.state["outcome"] in ("satisfied", "violated")
        self.present = np.array([label], np.float32)
        if self.state["stage"] != last.get("stage") or (decided and self.state is not last):
            self.offers = itertools.cycle([self.state["subgoals"], self.state["detours"]])
            self.untried: list[tuple[list[int], int]] = []
            self.choose()
        elif self.waited >= self.mission["patience"] and self.state["outcome"] == "pending":
            self.choose()

        if self.held >= self.mission["hold"] or label != self.label:
            self.action, _, _, self.memory = self.ask(self.reach, self.flag)
            self.held, self.label = 0, label
        self.held += 1
        self.waited += 1
        return self.action

    def choose(self) -> None:
        """Takes the best subgoal that has not been tried, or else stays safe where it is."""
        self.waited, self.held = 0, self.mission["hold"]
        self.reach, self.flag, self.avoid = [], 1, self.state["hazards"]
        holding = self.state["outcome"] != "pending"
        if holding and self.ask([], 1)[2] < self.mission["untenable_risk"]:
            return
        for _ in range(2):
            if not self.untried:
                self.offer = next(self.offers)
                sets = [(goal["reach"], goal["flag"]) for goal in self.offer.get("goals", [])]
                self.untried = sets or [([label], 1) for label in self.offer["reach"]]
        if self.untried:
            self.avoid = self.offer["avoid"]
            self.reach, self.flag = max(self.untried, key=lambda goal: self.ask(*goal)[1])
            self.untried.remove((self.reach, self.flag))

    def ask(self, reach: list[int], flag: int) -> Any:
        """Gives the action, worth, risk and next memory."""
        flags = np.zeros((2, len(self.labels)), np.float32)
        flags[0, reach], flags[1, self.avoid] = flag, 1
        inputs = {"readings": self.readings, "reach": flags[0], "avoid": flags[1]}
        inputs |= {"memory": self.memory, "label": self.present}  # few models take the label
        return self.model.run(None, {one.name: inputs[one.name] for one in self.model.get_inputs()})


if __name__ == "__main__":
    import gymnasium  # a simulator stands in for the robot

    env, pilot = gymnasium.make("genz:genz/Zones-v0"), Pilot(Path(sys.argv[1]))
    _, info = env.reset(seed=0)
    for _ in range(1000):
        action = pilot.step(info["readings"], info["label"])
        if pilot.state["outcome"] in ("satisfied", "violated"):
            break
        info = env.step(action)[4]
    print(pilot.state["outcome"])
