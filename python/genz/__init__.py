"""Train an agent once, in seconds, then have it follow any Linear Temporal Logic instruction.

>>> import genz
>>> genz.run("!yellow U blue", world="zones", episodes=500, seed=5).success > 0.99
True
"""

from ._engine import InputError, Policy, version
from .environments import FormulaReward, VectorWorldEnv, WorldEnv
from .following import Result, SuiteResult, evaluate, run
from .formulas import Explanation, Monitor, explain
from .training import TensorBoard, train

__version__ = version

__all__ = [
    "Explanation",
    "FormulaReward",
    "InputError",
    "Monitor",
    "Policy",
    "Result",
    "SuiteResult",
    "TensorBoard",
    "VectorWorldEnv",
    "WorldEnv",
    "evaluate",
    "explain",
    "run",
    "train",
]
