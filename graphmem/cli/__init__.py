"""The `graphmem` command."""

import io
import sys

# Importing a command's module registers it.
from graphmem.cli import demo, exploring, mcp, neo4j, reading, transfer, upkeep, writing  # noqa: F401
from graphmem.cli.app import app
from graphmem.cli.output import note
from graphmem.model.errors import GraphmemError

# `--help` lists these first, and the rest as they were registered.
_EVERYDAY = ["demo", "observe", "import", "facts", "history", "why", "recall", "ask", "forget", "stats"]
app.registered_commands.sort(key=lambda c: _EVERYDAY.index(c.name) if c.name in _EVERYDAY else len(_EVERYDAY))


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal that cannot show a name gets its escape, not a traceback.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="graphmem")
    except GraphmemError as error:
        note(f"Error: {error}", "red")
        sys.exit(1)
