"""The worlds in which GenZ-LTL's successors showed that one subgoal at a time falls short.

They are written from the descriptions of StructLTL (arXiv 2602.14344) and Jaxolotl, as ordinary
GymWorlds. The suites "zones-nm", "warehouse" and "conveyor" have their formulas.
"""

from .belts import conveyor, conveyor_formulas
from .fading_zones import zones_nm
from .storeroom import warehouse

__all__ = ["conveyor", "conveyor_formulas", "warehouse", "zones_nm"]
