import subprocess
import sys


def lines_of(root, example, *arguments):
    command = [sys.executable, root / "examples" / example, *arguments]
    return subprocess.run(
        command, check=True, stdout=subprocess.PIPE, text=True
    ).stdout.splitlines()


def test_minigrid_follows_unseen_formulas(root):
    successes = [float(line.split()[0]) for line in lines_of(root, "minigrid_missions.py")]
    assert len(successes) == 3
    assert min(successes) >= 0.95


def test_stable_baselines_learns_a_formula(root):
    before, after = (float(line.split()[-1]) for line in lines_of(root, "stable_baselines.py"))
    assert before < 0.3
    assert after > 0.9


def test_a_policy_of_stable_baselines_is_scored_beside_ours(root):
    lines = lines_of(root, "own_policy.py")
    assert [line.split()[-1] for line in lines if "episodes a task" in line] == [
        "Learned",
        "letter",
    ]
    assert len((root / "examples/own_policy.py").read_text().splitlines()) < 60


def test_a_scripted_controller_follows_formulas(root):
    successes = [float(line.split()[0]) for line in lines_of(root, "scripted_policy.py")]
    assert len(successes) == 4
    assert min(successes) >= 0.98


def test_onnxruntime_flies_the_exported_mission(root, genz, tmp_path):
    genz("export", "!yellow U (blue & F green)", "--out", "deploy")
    assert lines_of(root, "fly_onnx.py", tmp_path / "deploy") == ["satisfied"]


def test_the_robot_delivers_in_ir_sim(root):
    assert lines_of(root, "ir_sim.py", "3")[-3:] == ["holding"] * 3
    assert len((root / "examples/ir_sim.py").read_text().splitlines()) < 60
