"""Blocks, runs, lessons, skills, tools and consolidation, all kept as episodes and facts."""

from graphmem.agent.blocks import Block, Blocks
from graphmem.agent.folding.fold import Episodic, Fold, Tooling, Working
from graphmem.agent.lessons import Lesson, Lessons
from graphmem.agent.optimizing import Proposal
from graphmem.agent.refining import Refinement
from graphmem.agent.runs.entries import Decision, Step, Turn
from graphmem.agent.runs.run import Run
from graphmem.agent.runs.runs import Runs
from graphmem.agent.skills import Skill, Skills
from graphmem.agent.tools.credit import Call
from graphmem.agent.tools.schemas import Check, Tool
from graphmem.agent.tools.tools import Tools
from graphmem.agent.upkeep.consolidation import Consolidation
from graphmem.agent.upkeep.pruning import Pruning

__all__ = [
    "Block",
    "Blocks",
    "Call",
    "Check",
    "Consolidation",
    "Decision",
    "Episodic",
    "Fold",
    "Lesson",
    "Lessons",
    "Proposal",
    "Pruning",
    "Refinement",
    "Run",
    "Runs",
    "Skill",
    "Skills",
    "Step",
    "Tool",
    "Tooling",
    "Tools",
    "Turn",
    "Working",
]
