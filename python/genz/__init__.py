"""Train an agent once, in seconds, then have it follow any Linear Temporal Logic instruction.

>>> import genz
>>> genz.run("!yellow U blue", world="zones", episodes=500, seed=5).success > 0.99
True
"""

from ._engine import Decision, InputError, Policy, version
from .deployment import Agent, export
from .environments import VectorWorldEnv, WorldEnv
from .following import Result, SuiteResult, evaluate, run
from .formulas import Explanation, Monitor, explain
from .gym_world import GymWorld
from .rewards import FormulaReward
from .studies import StudyResult, sample_formulas, study
from .training import TensorBoard, train

__version__ = version

__all__ = [
    "Agent",
    "Decision",
    "Explanation",
    "FormulaReward",
    "GymWorld",
    "InputError",
    "Monitor",
    "Policy",
    "Result",
    "StudyResult",
    "SuiteResult",
    "TensorBoard",
    "VectorWorldEnv",
    "WorldEnv",
    "evaluate",
    "explain",
    "export",
    "run",
    "sample_formulas",
    "study",
    "train",
]
