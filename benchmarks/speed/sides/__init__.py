"""graphmem and its peers behind one interface, each in a process and an environment of its own.

A side's module has a class `Side(location, namespace)`, where the location is a folder or a Neo4j URI:

- `write(turn)` stores one turn, and `fill(turns)` many in the cheapest way;
- `recall(question)` returns the texts of the ten best turns;
- `clear(turns)` removes those turns from a server;
- `embed(text)` only embeds.
"""

import os
from pathlib import Path
from urllib.parse import unquote, urlsplit

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH = 384
LIMIT = 10


def shared_folder() -> Path:
    """Where the command leaves the vectors and the spaCy pipeline for a side's process."""
    return Path(os.environ["PEERS_FOLDER"])


def login(uri: str) -> tuple[str, str, str]:
    """A Neo4j URI's address, user and password."""
    parts = urlsplit(uri)
    address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    return address, unquote(parts.username or ""), unquote(parts.password or "")
