"""Observations in, claims out: the extractors, and what it takes to write another."""

from graphmem.extraction.llm import LLMExtractor
from graphmem.extraction.protocol import Context, Edge, Extractor, Referent
from graphmem.extraction.records import RecordExtractor
from graphmem.extraction.text import TextExtractor
from graphmem.model.claim import Claim, Mention
from graphmem.model.errors import UnavailableError
from graphmem.model.relation import Relation
from graphmem.model.time import Bound

__all__ = [
    "Bound",
    "Claim",
    "Context",
    "Edge",
    "Extractor",
    "LLMExtractor",
    "Mention",
    "RecordExtractor",
    "Referent",
    "Relation",
    "TextExtractor",
    "UnavailableError",
]
