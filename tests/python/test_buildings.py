"""A robot in a building: simulated, and stepped as a real one is."""

import json
import pickle
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import genz as package

HOUSE = Path(__file__).resolve().parents[2] / "examples/house.toml"
DELIVERY = "F(kitchen & F(bedroom & F dock)) & G !keep_out"


@pytest.fixture
def rooms(tmp_path):
    """Two rooms of 4 × 6 m, with a door at y = 1 and another at y = 5."""

    def write(more="", door=1.0, regions=""):
        ends = [
            0,
            1 - door / 2 - 0.05,
            1 + door / 2 + 0.05,
            5 - door / 2 - 0.05,
            5 + door / 2 + 0.05,
            6,
        ]
        walls = [[[0, 0], [8, 0], [8, 6], [0, 6], [0, 0]]]
        walls += [[[4, low], [4, high]] for low, high in zip(ends[::2], ends[1::2], strict=True)]
        (file := tmp_path / "rooms.toml").write_text(f"""kind = "zones"
            walls = {walls}
            start = [1, 1, 0]
            regions = [{{ name = "west", at = [1, 3] }},
                       {{ name = "east", at = [7, 1] }}, {regions}]
            {more}""")
        return file

    return write


def states(result):
    return np.array(result.replay(0)["states"])


def test_the_example_is_delivered_and_patrolled_among_people():
    assert package.run(DELIVERY, world=HOUSE, episodes=16, horizon=2500).success == 1
    patrol = package.run(
        "GF kitchen & GF dock & G !keep_out", world=HOUSE, episodes=4, horizon=3000
    )
    assert (patrol.violation, patrol.visits >= 2) == (0, True)


@pytest.mark.parametrize("policy", ["follower", "learned"])
@pytest.mark.parametrize("family", ["flat", "hall"])
def test_generated_buildings_are_crossed_with_no_contact(tmp_path, family, policy):
    for seed in range(100, 104):
        (world := tmp_path / "world.toml").write_text(package.generate_world(family, seed=seed))
        assert package.run("!lava U goal", world=world, episodes=4, policy=policy).success == 1


@pytest.mark.parametrize(
    "more", ["", "delay = 4\nnoise = 0.01", "robot = { top_speed = 2, rate = 10 }"]
)
def test_a_door_with_10_cm_to_spare_is_passed(rooms, more):
    assert package.run("F east", world=rooms(more, door=0.5), episodes=2).success == 1


def test_the_robot_keeps_to_its_limits_and_near_the_shortest_time(rooms):
    result = package.run("F east", world=rooms("robot = { top_speed = 0.8, acceleration = 0.5 }"))
    speeds = np.hypot(*states(result)[:, 3:5].T)
    assert speeds.max() == pytest.approx(0.8)
    assert np.abs(np.diff(speeds)).max() == pytest.approx(0.5 / 20, rel=1e-3)
    assert result.steps / 20 < 1.05 * (5.6 / 0.8 + 0.8)


def test_a_closed_door_is_found_by_the_lidar_and_the_other_is_taken(rooms):
    door = "{ polygon = [[3.95, 0.4], [4.05, 0.4], [4.05, 1.6], [3.95, 1.6]] }"
    path = states(
        package.run("F east", world=rooms(f"unmapped = [{door}]\nrobot.lidar.range = 1.5"))
    )
    assert path[path[:, 0] > 2.4][0, 1] < 1.2
    assert path[path[:, 0] > 4][0, 1] > 4.5

    both = f"unmapped = [{door}, {door.replace('0.4]', '4.4]').replace('1.6]', '5.6]')}]"
    record = package.run("F east", world=rooms(both)).record
    assert (record["violation"], record["pending"]["no_way"]) == (0, 1)


def test_the_shield_stops_a_reckless_policy_and_a_wall_is_a_violation_without_it(rooms):
    class Reckless:
        def act(self, batch):
            return np.tile([0.5, 0.05], (len(batch), 1))

    wet = '{ name = "wet", polygon = [[2, 0], [2.1, 0], [2.1, 2], [2, 2]] }'
    for formula in ("F west", "G !wet & F west"):
        options = {"world": rooms(regions=wet), "policy": Reckless(), "horizon": 600}
        assert package.run(formula, **options).violation == 0
        assert package.run(formula, shield=False, **options).violation == 1


def test_regions_overlap_and_the_robot_parks_in_the_overlap(rooms):
    world = rooms(regions='{ name = "strip", polygon = [[1.1, 2], [3, 2], [3, 4], [1.1, 4]] }')
    result = package.run("FG(west & strip)", world=world)
    assert result.success == 1
    assert not states(result)[-100:, 3:].any()


def test_show_draws_the_world_and_names_each_region_that_is_out_of_reach(genz, rooms, tmp_path):
    regions = '{ name = "<wall>", at = [4, 3], radius = 0.03 },'
    regions += '{ name = "corner", at = [0.1, 0.1], radius = 0.1 }'
    result = genz("show", rooms(door=0.3, regions=regions))
    for words in (
        "'<wall>' is inside a wall",
        "'corner' is too near to walls",
        "'east' cannot be reached",
    ):
        assert words in result.stderr
    assert "west" not in result.stderr
    picture = (tmp_path / result.stdout.strip()).read_text()
    assert all(f">{words}</text>" in picture for words in ("&#60;wall&#62;", "east", "8"))

    (tmp_path / "rooms-world.svg").write_text("mine")
    assert "would be replaced" in genz.refusal("show", rooms())


def test_the_stepped_agent_acts_as_run_does():
    episode = package.run(DELIVERY, world=HOUSE, horizon=300).replay(0)
    env, agent = package.WorldEnv(HOUSE), package.Agent(DELIVERY, world=HOUSE)
    info = env.reset(seed=0, options={"episode": 0})[1]
    for step, action in enumerate(episode["actions"]):
        agent = pickle.loads(pickle.dumps(agent)) if step == 150 else agent
        decision = agent.step(info["readings"], info["label"])
        assert decision.action == pytest.approx(action)
        info = env.step(decision.action)[4]


class Robot:
    """Drives an agent with a pose, speeds and a LaserScan."""

    def __init__(self, world, formula):
        self.env, self.agent = package.WorldEnv(world), package.Agent(formula, world=world)
        self.readings = self.env.reset(seed=0)[1]["readings"]

    def tick(self, **changes):
        ranges = np.where(self.readings[5:125] < 8, self.readings[5:125], np.inf)
        ranges[::7] = np.nan
        step = 2 * np.pi / 120
        limits = {
            "angle_min": step / 2 - np.pi,
            "angle_increment": step,
            "range_min": 0.1,
            "range_max": 8,
        }
        scan = SimpleNamespace(**limits | {"ranges": ranges} | changes.pop("scan", {}))
        given = {"pose": self.readings[:3], "speeds": self.readings[3:5], "scan": scan} | changes
        decision = self.agent.drive(**given)
        *_, crashed, _, info = self.env.step(decision.action)
        assert not crashed
        self.readings = info["readings"]
        return decision

    def finish(self, **changes):
        for _ in range(2000):
            if (decision := self.tick(**changes)).outcome in ("satisfied", "violated"):
                break
        return decision.outcome


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"age": 0.6}, "stale"),
        ({"pose": [np.nan, 1, 0]}, "not a finite number"),
        ({"pose": [40, 1, 0]}, "off the map"),
        ({"pose": [4, 3, 0]}, "in a wall"),
        ({"speeds": [30, 0]}, "far past the robot's limits"),
        ({"scan": {"ranges": [np.nan] * 120}}, "no valid range"),
        ({"scan": {"ranges": []}}, "no valid range"),
        ({"scan": {"angle_increment": 3}}, "radians"),
        ({"people": [[np.inf, 0]]}, "a person's position"),
    ],
)
def test_bad_input_stops_the_robot_and_says_why_until_it_is_good_again(rooms, changes, fault):
    robot = Robot(rooms(), "F east")
    assert robot.tick().action[0] > 0
    decision = robot.tick(**changes)
    assert (decision.action.tolist(), decision.status) == ([0, 0], "stopped")
    assert fault in decision.fault
    assert robot.finish() == "satisfied"


def test_it_goes_round_people_who_stand_in_the_door(rooms):
    robot = Robot(rooms(), "F east")
    people, nearest = [[4, 0.8], [4, 1.2]], np.inf
    for _ in range(1500):
        decision = robot.tick(people=people)
        nearest = min(nearest, np.linalg.norm(robot.readings[:2] - people, axis=1).min())
    assert (decision.outcome, nearest > 0.45) == ("satisfied", True)


def test_regions_change_while_the_mission_goes_on(rooms):
    robot = Robot(
        rooms(regions='{ name = "spill", at = [7, 5] }'), "!spill U (west & (!spill U east))"
    )
    while robot.tick().goal == ["west"]:
        pass
    assert robot.agent.route[:, 1].max() < 3
    robot.agent.set_region("spill", polygon=[[3, 0], [5, 0], [5, 2], [3, 2]])
    robot.agent.set_region("east", at=[7, 2])
    decision = robot.tick()
    assert (decision.goal, decision.avoid) == (["east"], [["spill"]])
    assert robot.agent.route[:, 1].max() > 4.5
    robot.agent.remove_region("spill")
    robot.agent.set_region("porch", at=[6, 5])
    robot.agent = pickle.loads(pickle.dumps(robot.agent))
    assert robot.finish() == "satisfied"
    assert np.linalg.norm(robot.readings[:2] - [7, 2]) < 0.45
    robot.agent.follow("F porch")
    assert robot.finish() == "satisfied"


def test_inside_a_keep_out_it_reports_the_violation_and_can_be_told_to_leave(rooms):
    robot = Robot(rooms(regions='{ name = "spill", at = [7, 5] }'), "F east & G !spill")
    robot.tick()
    robot.agent.set_region("spill", at=[1, 1], radius=0.7)
    assert robot.tick().outcome == "violated"
    robot.agent.follow("spill U (!spill U east)")
    assert robot.finish() == "satisfied"


def test_a_trace_is_in_the_maps_coordinates_and_has_the_people(rooms, tmp_path):
    package.run("F east", world=rooms("people = 2"), trace=tmp_path / "trace.jsonl")
    episode = json.loads((tmp_path / "trace.jsonl").read_text())
    assert episode["states"][0][:3] == episode["layout"]["start"] == [1, 1, 0]
    assert np.shape(episode["people"]) == (len(episode["states"]), 4)
