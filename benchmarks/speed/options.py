"""What the command gives each part."""

import os
import shutil
import socket
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, urlsplit

from graphmem.store.neo4j.server import LocalServer


@dataclass
class Options:
    data: Path
    """The folder of the public sets."""
    work: Path
    """Where stores and environments are kept for the next run."""
    rebuild: bool = False
    """Whether graphmem's own stores are to be built again."""
    given_neo4j: str | None = None
    cleanup: ExitStack = field(default_factory=ExitStack)
    """Closed when the run ends."""
    _asked_for: set[str] = field(default_factory=set, init=False)

    def folder(self, name: str) -> Path:
        """A folder for graphmem's stores. If they are to be built again, it is emptied once a run."""
        folder = self.work / name
        if self.rebuild and folder.exists() and name not in self._asked_for:
            shutil.rmtree(folder)
        self._asked_for.add(name)
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    @cached_property
    def neo4j(self) -> str:
        """The server that the parts share, until the run ends."""
        return self.server("neo4j", self.cleanup)

    def server(self, name: str, stack: ExitStack) -> str:
        """A URI with the login in it: the given server's, else that of one started in a folder of `work`."""
        if uri := self.given_neo4j:
            if urlsplit(uri).password or "NEO4J_PASSWORD" not in os.environ:
                return uri
            auth = os.environ.get("NEO4J_USERNAME", "neo4j"), os.environ["NEO4J_PASSWORD"]
        else:
            server = LocalServer(self.work / name, bolt_port=_free_port(), http_port=_free_port())
            if not server.status().running:
                stack.callback(server.stop)
            uri, auth = server.start().uri, server.auth
        return uri.replace("://", "://{}:{}@".format(*(quote(part, safe="") for part in auth)))


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
