"""Finding out whether a commit whose reply was lost took place.

Each write leaves a mark on its namespace's node, in place of the same writer's last. The next attempt takes
the lock, which waits for the doubtful transaction to end one way or the other, and looks for that mark.
"""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

WRITERS = 64
"""How many writers' marks a namespace keeps."""
# A mark is a writer's random number, followed by a count of its writes.
_COUNTS = 2**20

LEAVE_MARK = f"""WITH n, coalesce(n.gm_commits, []) AS marks
SET n.gm_commits = [$mark] + [m IN marks WHERE m / {_COUNTS} <> $mark / {_COUNTS}][..{WRITERS - 1}]"""


class Marks:
    """Hands out marks. A writer has one write under way at a time."""

    def __init__(self) -> None:
        self._next: list[int] = []

    @contextmanager
    def take(self) -> Iterator[int]:
        try:
            mark = self._next.pop()
        except IndexError:
            mark = secrets.randbits(42) * _COUNTS
        try:
            yield mark
        finally:
            self._next.append(mark + 1)


def was_committed(mark: int, then: Sequence[int], now: Sequence[int]) -> bool | None:
    """From the marks that the doubtful attempt found and those there now. None: too many writers since."""
    if mark in now:
        return True
    # Older marks are pushed out first.
    return False if len(now) < WRITERS or set(then) & set(now) else None
