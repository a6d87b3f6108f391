"""Deriving everything again from the evidence, and comparing it with what is stored."""

from graphmem.ledger.checking.check import check

__all__ = ["check"]
