"""A chat from another program, as episodes."""

from collections import Counter
from datetime import datetime
from typing import Any

from graphmem.agent.arguments import as_text, plain
from graphmem.interchange.writer import Writer
from graphmem.ledger import requests
from graphmem.ledger.entries import digest
from graphmem.model.arguments import MAX_NAME

_LONGEST_CALL = 4000


class Conversation:
    """Takes a chat's messages in order. An episode's id leaves the title out, which people change."""

    def __init__(self, writer: Writer, source: str, id: str, title: str, began: datetime | None) -> None:
        self._writer, self._source, self._id = writer, source, id
        self._metadata = {"title": title[:MAX_NAME]} if title else {}
        self._began = began
        self._last: datetime | None = None
        self._seen: Counter[str] = Counter()

    def say(self, key: str, role: str, text: str, at: datetime | None, speaker: str | None = None) -> None:
        """A message, which `key` tells from others with the same text. A blank one is left out."""
        if text.strip():
            speaker = speaker or (self._writer.speaker if role == "user" else None)
            self._add(key, text.strip(), at, role=role, speaker=speaker, metadata=self._metadata)
            self._writer.count("messages")

    def call(self, key: str, tool: str, arguments: Any, at: datetime | None) -> None:
        """What the assistant asked of a tool."""
        text = f"{tool}: {as_text(plain(arguments, 'arguments'))}"[:_LONGEST_CALL]
        self._add(key, text, at, role="tool", metadata=self._metadata | {"tool": tool})
        self._writer.count("calls")

    def _add(self, key: str, text: str, at: datetime | None, **details: Any) -> None:
        # A browser's clock dates the question and a server's the answer, which can so come first.
        at = at or self._last or self._began
        if at and self._last:
            at = max(at, self._last + datetime.resolution)
        self._last = at
        self._seen[same := digest(self._source, self._id, key, details["role"], text)] += 1
        id = digest(same, self._seen[same])
        self._writer.add(
            requests.observation(
                self._writer.desk, text, at=at, session=self._id, source=self._source, id=id, **details
            )
        )
