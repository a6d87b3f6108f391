"""The bytes inside a passage's rows. They are part of the stored format, little-endian, and hold no text."""

import enum
import struct
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphmem.language.embedding import Vectors

Records = NDArray[Any]


class Trait(enum.IntFlag):
    """What kind of passage it is."""

    SESSION = enum.auto()
    ASSISTANT = enum.auto()
    MACHINE = enum.auto()
    """Any role but user and assistant."""
    CALL = enum.auto()
    """It is no turn of a conversation: a record, or what a call such as `add_fact` wrote."""
    TITLED = enum.auto()
    ENDS_ASKING = enum.auto()
    NUMBER = enum.auto()
    DATED = enum.auto()
    """It has a time phrase."""
    PERSONAL = enum.auto()
    """It says "I" or "you"."""
    CONTINUES = enum.auto()
    """It is not its episode's first."""
    ECHO = enum.auto()
    """It quotes a recalled context."""
    UNLISTED = enum.auto()
    """It has a search of its own, as a tool does, and is no part of recall."""


TERM = np.dtype([("term", "<u4"), ("count", "u1")])
"""`PassageRow.terms` is an array of these. A label, such as the session, has the count 0."""

FEATURES = np.dtype(
    [
        ("thread", "<u4"),  # the label of its session, or else of its source
        ("speaker", "<u4"),
        ("digest", "<u4"),  # equal where one speaker says the same again
        ("title", "<u4"),
        ("start", "<u4"),  # its characters in the episode
        ("end", "<u4"),
        ("length", "<u2"),  # in words
        ("traits", "<u2"),
        ("sentences", "u1"),
        ("questions", "u1"),
        ("first_person", "u1"),
        ("past", "u1"),  # verbs in the past tense
        ("speaks_from", "<i8"),  # the hull of its periods; empty where it has none
        ("speaks_to", "<i8"),
    ]
)
"""`PassageRow.features` is one of these."""
_TRAITS = struct.Struct("<26xH")
_UNLISTED = Trait.UNLISTED.value


def is_listed(features: bytes) -> bool:
    """Whether recall searches the passage with these features."""
    return not _TRAITS.unpack_from(features)[0] & _UNLISTED


class Mark(enum.IntFlag):
    """What kind of word it is."""

    TITLE = enum.auto()
    CAPITAL = enum.auto()
    ASKED = enum.auto()
    """Its sentence is a question."""
    JOINED = enum.auto()
    """It goes on with the name that the word before it is part of."""


WORD = np.dtype([("term", "<u4"), ("sentence", "u1"), ("marks", "u1")])
PERIOD = np.dtype([("sentence", "u1"), ("start", "<i8"), ("end", "<i8")])
_COUNTS = struct.Struct("<HHH")


class Detail(NamedTuple):
    """What `TokensRow.tokens` holds: a passage word by word."""

    words: Records
    periods: Records
    signs: NDArray[np.uint8]
    """A row for each word, with one bit for each dimension of its vector. No columns if there are none."""

    def pack(self) -> bytes:
        counts = _COUNTS.pack(len(self.words), len(self.periods), self.signs.shape[1])
        return counts + self.words.tobytes() + self.periods.tobytes() + self.signs.tobytes()


def split_detail(packed: bytes) -> tuple[bytes, bytes, bytes]:
    """The bytes of a packed detail's words, periods and signs."""
    words, periods, _ = _COUNTS.unpack_from(packed)
    first = _COUNTS.size + words * WORD.itemsize
    second = first + periods * PERIOD.itemsize
    return packed[_COUNTS.size : first], packed[first:second], packed[second:]


def quantize(vectors: Vectors) -> NDArray[np.int8]:
    """Vectors in one signed byte a dimension. Each has its own scale, which a cosine ignores."""
    floats = np.asarray(vectors, np.float32)
    finite = np.where(np.isfinite(floats), floats, 0)
    peaks = np.abs(finite).max(axis=-1, keepdims=True, initial=1e-30)
    quantized: NDArray[np.int8] = np.rint(finite / peaks * 127).astype(np.int8)
    return quantized
