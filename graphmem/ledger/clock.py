"""The time of day, as a memory sees it."""

import threading
from collections.abc import Callable
from datetime import datetime, timedelta, tzinfo

from graphmem.model.arguments import quoted, read_moment
from graphmem.model.errors import InputError


class Clock:
    """The system's clock, or one that the caller supplied."""

    def __init__(self, source: Callable[[], datetime] | None, zone: tzinfo) -> None:
        if source is not None and not callable(source):
            raise InputError(f"clock must be a function that returns the present, not {quoted(source)}.")
        self._source = source
        self._zone = zone
        self._lock = threading.Lock()
        self._stamped: datetime | None = None

    def read(self) -> datetime:
        """What the clock says."""
        return read_moment(self._source() if self._source else datetime.now(self._zone), self._zone, "clock")

    def now(self) -> datetime:
        """The moment that a read is about: just after all that has been said, even on a frozen clock."""
        return self._not_before_last_stamp() + datetime.resolution

    def stamp(self) -> datetime:
        """The time of a write. On the system's clock, however coarse, it is later than the one before."""
        if self._source:
            return self.read()
        with self._lock:
            now = self._not_before_last_stamp()
            self._stamped = now + datetime.resolution if now == self._stamped else now
            return self._stamped

    def _not_before_last_stamp(self) -> datetime:
        now, last = self.read(), self._stamped
        # More than a second's difference means that the clock was set back, and then it is followed.
        return last if last and last - timedelta(seconds=1) < now < last else now
