"""The types that every other layer speaks in. It exports those results that `graphmem` itself does not."""

from graphmem.model.checkup import Checkup, Problem
from graphmem.model.fact import Evidence
from graphmem.model.report import Report, Skipped
from graphmem.model.results import Changes, Counts, Stats
from graphmem.model.view import View

__all__ = ["Changes", "Checkup", "Counts", "Evidence", "Problem", "Report", "Skipped", "Stats", "View"]
