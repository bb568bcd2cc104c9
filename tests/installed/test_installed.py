import os
import subprocess


def output_of(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def test_the_control_loop_builds_against_the_installed_library(root, tmp_path):
    tools = root / ".env/bin"
    environment = os.environ | {
        "PATH": f"{tools}:{os.environ['PATH']}",
        "CXX": "x86_64-conda-linux-gnu-g++",
    }
    output_of(root / "dev", "install", tmp_path / "prefix")
    source, build = root / "examples/control_loop", tmp_path / "build"
    for arguments in (
        ["-S", source, "-B", build, "-GNinja", f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix"],
        ["--build", build],
    ):
        output_of(tools / "cmake", *arguments, env=environment)
    assert output_of(build / "control_loop").count("satisfied") == 2
    # Declaring a plugin makes MuJoCo look for it, and leaves the robot as it is.
    plugin = '<extension><plugin plugin="mujoco.pid"/></extension><default>'
    model = (root / "robots/car.xml").read_text().replace("<default>", plugin)
    (tmp_path / "car.xml").write_text(model)
    world = tmp_path / "car.toml"
    world.write_text((root / "worlds/zones-car.toml").read_text().replace('"car"', '"car.xml"', 1))
    assert "satisfied" in output_of(tmp_path / "prefix/bin/genz", "run", "F blue", "--world", world)
    assert "satisfied" in output_of(tmp_path / "prefix/bin/genz", "run", "F blue")
    assert "policy.onnx" in output_of(tmp_path / "prefix/bin/genz", "export", "--out", tmp_path)
