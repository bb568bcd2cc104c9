"""Train an agent once, in seconds, then have it follow any Linear Temporal Logic instruction.

>>> import genz
>>> genz.run("!yellow U blue", world="zones", episodes=500, seed=5).success > 0.99
True
"""

from . import benchmarks
from ._engine import Decision, InputError, version
from .automata import Automaton, Edge, State, Subgoal
from .deployment import Agent, export
from .environments import WorldEnv
from .external import Actor, Batch
from .following import evaluate, run
from .formulas import Explanation, Monitor, MonitorState, explain, sample_formulas
from .generation import generate_world, world_families
from .gym_world import GymWorld
from .policies import Policy
from .results import Picture, Result, SuiteResult
from .rewards import FormulaReward
from .sensing import lidar
from .studies import StudyResult, study
from .tasks import FormulaEnv, SubgoalEnv
from .training import FailedCheck, TensorBoard, train
from .vector_environments import VectorWorldEnv

__version__ = version

__all__ = [
    "Actor",
    "Agent",
    "Automaton",
    "Batch",
    "Decision",
    "Edge",
    "Explanation",
    "FailedCheck",
    "FormulaEnv",
    "FormulaReward",
    "GymWorld",
    "InputError",
    "Monitor",
    "MonitorState",
    "Picture",
    "Policy",
    "Result",
    "State",
    "StudyResult",
    "Subgoal",
    "SubgoalEnv",
    "SuiteResult",
    "TensorBoard",
    "VectorWorldEnv",
    "WorldEnv",
    "benchmarks",
    "evaluate",
    "explain",
    "export",
    "generate_world",
    "lidar",
    "run",
    "sample_formulas",
    "study",
    "train",
    "world_families",
]
