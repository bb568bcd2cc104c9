"""Train an agent once, in seconds, then have it follow any Linear Temporal Logic instruction.

>>> import genz
>>> genz.run("!yellow U blue", world="zones", episodes=500, seed=5).success > 0.99
True
"""

from ._engine import Decision, InputError, version
from .automata import Automaton, Edge, State, Subgoal
from .deployment import Agent, export
from .environments import VectorWorldEnv, WorldEnv
from .following import Result, SuiteResult, evaluate, run
from .formulas import Explanation, Monitor, MonitorState, explain, sample_formulas
from .gym_world import GymWorld
from .policies import Policy
from .rewards import FormulaReward
from .studies import StudyResult, study
from .training import TensorBoard, train

__version__ = version

__all__ = [
    "Agent",
    "Automaton",
    "Decision",
    "Edge",
    "Explanation",
    "FormulaReward",
    "GymWorld",
    "InputError",
    "Monitor",
    "MonitorState",
    "Policy",
    "Result",
    "State",
    "StudyResult",
    "Subgoal",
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
