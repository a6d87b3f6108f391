"""Counting tokens where the caller passes no counter."""

import math
from collections.abc import Callable

Counter = Callable[[str], int]

CHARACTERS_A_TOKEN = 4


def rough_tokens(text: str) -> int:
    return math.ceil(len(text) / CHARACTERS_A_TOKEN)
