"""Imports the modules that are its arguments, in that order, and then puts each to work.

test_wheels.py runs it where a wheel is installed.
"""

import ctypes
import importlib
import io
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def load_system_runtime():
    """Loads the system's libstdc++, as a C++ extension would, were this Python not conda's."""
    libraries = subprocess.check_output(["/sbin/ldconfig", "-p"], text=True)
    ctypes.CDLL(re.search(r"libstdc\+\+\.so\.6 .*x86-64.* => (.*)", libraries)[1])


def write_car_with_plugin():
    """The zones-car world, changed only so that MuJoCo has to load its plugins."""
    plugin = '<extension><plugin plugin="mujoco.pid"/></extension><default>'
    Path("car.xml").write_text((ROOT / "robots/car.xml").read_text().replace("<default>", plugin))
    world = (ROOT / "worlds/zones-car.toml").read_text()
    Path("car.toml").write_text(world.replace('"car"', '"car.xml"', 1))
    return "car.toml"


def use_genz(genz):
    assert genz.run("!yellow U (blue & F green)").success == 1
    assert genz.run("F blue", world=write_car_with_plugin()).success == 1
    genz.export("F blue", out="exported")
    assert "'bleu'" in message_of(lambda: genz.run("F bleu"))


def use_matplotlib(pyplot):
    pyplot.plot([1, 2])
    picture = io.BytesIO()
    pyplot.savefig(picture)
    assert picture.getvalue().startswith(b"\x89PNG")


def use_scipy(optimize):
    assert optimize.linprog([1], bounds=(3, 5)).fun == 3


def use_torch(torch):
    assert "(2x3 and 4x5)" in message_of(lambda: torch.ones(2, 3) @ torch.ones(4, 5))


def use_onnxruntime(onnxruntime):
    session = onnxruntime.InferenceSession("exported/policy.onnx")
    inputs = {port.name: [0.5] * port.shape[0] for port in session.get_inputs()}
    assert session.run(["action"], inputs)[0].shape == (2,)
    assert "Got: 1 Expected: 3" in message_of(lambda: session.run(None, inputs | {"memory": [0.0]}))


def use_mujoco(mujoco):
    ball = "<mujoco><worldbody><body><freejoint/><geom size='1'/></body></worldbody></mujoco>"
    model = mujoco.MjModel.from_xml_string(ball)
    data = mujoco.MjData(model)
    mujoco.mj_step(model, data)
    assert data.qvel[2] < 0


def message_of(mistake):
    try:
        mistake()
    except Exception as error:
        return str(error)
    raise AssertionError("nothing was raised")


USES = {
    "genz": use_genz,  # first, since onnxruntime runs what it exports
    "matplotlib.pyplot": use_matplotlib,
    "scipy.optimize": use_scipy,
    "torch": use_torch,
    "onnxruntime": use_onnxruntime,
    "mujoco": use_mujoco,
}

modules = {}
for name in sys.argv[1:]:
    if name != "genz":
        load_system_runtime()
    modules[name] = importlib.import_module(name)
for name, use in USES.items():
    if name in modules:
        use(modules[name])
