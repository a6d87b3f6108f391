"""Read the labelled stories. FORMAT.md describes them."""

import re
from pathlib import Path
from typing import NamedTuple

from graphmem.extraction.text.learned.scene import RELATIONS

_KINDS = {"=": "holds", "+": "starts", "-": "ends", "~": "during", "!": "retracts", "x": "cancels"}
_MESSAGE = re.compile(r"(\d{4}-\d\d-\d\d) ?([^:]*): ?(.+)")
_LABEL = re.compile(rf"([-=+~!x]) (.+?) ({'|'.join(RELATIONS)}) (.+?)(?: @ (.+))?")


class Label(NamedTuple):
    kind: str
    subject: str
    relation: str
    object: str
    when: str | None


class Message(NamedTuple):
    day: str
    speaker: str | None
    text: str
    labels: list[Label]


Story = list[Message]


def read_stories(path: Path) -> list[Story]:
    stories: list[Story] = [[]]
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if not line.strip():
            stories.append([])
        elif found := _MESSAGE.fullmatch(line):
            stories[-1].append(Message(found[1], found[2].strip() or None, found[3].replace("\\n", "\n"), []))
        elif (found := _LABEL.fullmatch(line.strip())) and stories[-1]:
            stories[-1][-1].labels.append(Label(_KINDS[found[1]], *found.groups()[1:]))
        else:
            raise ValueError(f"{path}, line {number}, is neither a message nor a label: {line}")
    return [story for story in stories if story]
