import signal

import pytest


def test_a_suite_marks_what_a_method_cannot_express_and_runs_the_rest(genz):
    options = ["--world", "letter", "--method", "rad", "--episodes", 20]
    tasks = {task["name"]: task for task in genz.json("eval", "paper", *options)["tasks"]}
    assert tasks["phi1"]["success"] > 0.5
    assert (tasks["phi1"]["method"], tasks["phi1"]["unsupported"]) == ("rad", None)
    assert "never is" in tasks["psi1"]["unsupported"]
    assert [tasks["psi1"][key] for key in ("success", "violation", "steps", "visits")] == [None] * 4
    assert "the paper's RAD-embeddings" in genz("eval", "paper", *options).stdout
    assert "never is" in genz.refusal("run", "GF a", *options)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "F blue", "--method", "deepltl", "--planner", "greedy"], "GenZ-LTL's"),
        (["run", "F blue", "--method", "gcrl", "--policy", "RAD"], "for the method rad, not gcrl"),
        (["run", "F blue", "--world", "zones6", "--policy", "RAD"], "the 4 propositions"),
        (["export", "--policy", "RAD", "--out", "files"], "only a GenZ-LTL policy"),
        (
            ["train", "--world", "zones", "--method", "rad", "--preset", "paper", "--out", "x"],
            "quick",
        ),
    ],
)
def test_what_belongs_to_another_method_is_refused(genz, root, arguments, cause):
    policy = root / "policies/rad/zones.safetensors"
    assert cause in genz.refusal(*[policy if word == "RAD" else word for word in arguments])


@pytest.mark.parametrize("method", ["ltl2action", "gcrl", "deepltl", "rad"])
def test_a_killed_run_resumes_to_the_same_policy(genz, tmp_path, method):
    train = ["train", "--world", "zones", "--method", method, "--set", "decisions=6e5"]
    train += ["--set", "pretraining=2e4", "--set", "checkpoints=6", "--resume", "--out"]
    genz(*train, "whole")
    process = genz.start(*train, "broken")
    genz.wait_for("broken/checkpoint.safetensors", process)
    process.kill()
    process.communicate()
    assert process.returncode == -signal.SIGKILL
    genz(*train, "broken")
    broken, whole = (tmp_path / run / "policy.safetensors" for run in ("broken", "whole"))
    assert broken.read_bytes() == whole.read_bytes()
    assert genz.json("run", "F blue", "--policy", "broken")["method"] == method
