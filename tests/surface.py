"""All that a program may rely on, read from the code.

`python -m tests.surface` adds what is new to `surface.txt`, and rewrites the table in docs/cli.md.
"""

import dataclasses
import importlib
import inspect
import re
from pathlib import Path

import typer
from pydantic import BaseModel

from graphmem import Memory
from graphmem.cli import app
from graphmem.integrations import MemoryTools

LISTING = Path(__file__).with_suffix(".txt")
CLI_PAGE = Path(__file__).parents[1] / "docs" / "cli.md"
MODULES = [
    "graphmem",
    "graphmem.model",
    "graphmem.agent",
    "graphmem.extraction",
    "graphmem.async_memory",
    "graphmem.integrations",
    "graphmem.integrations.mcp",
    "graphmem.integrations.langgraph",
]
MADE_BY_GRAPHMEM = ("Blocks", "Lessons", "Run", "Runs", "Skills", "Tools")
MADE_BY_USERS = ("Claim", "Mention")
INTERNAL = ("TransformerEmbedder.encode",)
ROOT_COMMAND = typer.main.get_command(app)


def exported():
    modules = map(importlib.import_module, MODULES)
    return [(module.__name__, name, getattr(module, name)) for module in modules for name in module.__all__]


def arguments(function):
    """A word for each: its place if it may be passed by position, its name, and its default."""
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    words = []
    for place, p in enumerate(parameters):
        name = {p.KEYWORD_ONLY: p.name, p.VAR_KEYWORD: "**="}.get(p.kind, f"{place}:{p.name}")
        words.append(name if p.default is p.empty else f"{name}={p.default!r}".replace(" ", ""))
    return words


def own(cls):
    """Its public members, less those of other libraries' base classes."""
    ours = [base for base in reversed(cls.__mro__) if base.__module__.startswith("graphmem")]
    members = {name: member for base in ours for name, member in vars(base).items()}
    return {name: member for name, member in members.items() if not name.startswith(("_", "model_"))}


def calls(cls):
    found = {name: member for name, member in own(cls).items() if inspect.isfunction(member)}
    return {name: call for name, call in found.items() if f"{cls.__name__}.{name}" not in INTERNAL}


def attributes(cls):
    if issubclass(cls, BaseModel):
        fields = cls.model_fields
    elif dataclasses.is_dataclass(cls):
        fields = [field.name for field in dataclasses.fields(cls)]
    elif issubclass(cls, tuple):
        fields = cls._fields
    else:
        fields = re.findall(r"self\.([a-z]\w*)(?=[,:]| =)", inspect.getsource(cls))
    properties = [name for name, member in own(cls).items() if isinstance(member, property)]
    return [name for name in dict.fromkeys([*fields, *properties]) if name not in calls(cls)]


def library():
    found = {module: [] for module in MODULES}
    for module, name, thing in exported():
        found[module].append(name)
        if inspect.isfunction(thing):
            found[f"{name}()"] = arguments(thing)
        elif issubclass(thing, Exception):
            found[name] = [base.__name__ for base in thing.__mro__[1:-3]]
        elif not name.startswith("Async"):  # test_async_memory.py holds these equal to their twins.
            found[name] = attributes(thing)
            made = "__init__" in vars(thing) and not dataclasses.is_dataclass(thing)
            if (made and name not in MADE_BY_GRAPHMEM and not getattr(thing, "_is_protocol", False)) or (
                issubclass(thing, tuple) or name in MADE_BY_USERS
            ):
                found[f"{name}()"] = arguments(thing)
            found |= {f"{name}.{method}()": arguments(call) for method, call in calls(thing).items()}
    return found


def positionals(command):
    return [p for p in command.params if p.param_type_name == "argument"]


def flags(command):
    """Those of its own; for the root, those that every command takes."""
    common = [] if command is ROOT_COMMAND else flags(ROOT_COMMAND)
    options = [p for p in command.params if p.param_type_name == "option"]
    return [flag for p in options for flag in (*p.opts, *p.secondary_opts) if flag not in common]


def command_line():
    found = {"$ graphmem": flags(ROOT_COMMAND)}
    for name, command in ROOT_COMMAND.commands.items():
        places = [f"{n}:{p.name}{'' if p.required else '='}" for n, p in enumerate(positionals(command))]
        found[f"$ graphmem {name}"] = [*places, *flags(command)]
    return found


def mcp_tools():
    def fields(name, schema):
        yield name, [key + "=" * (key not in schema.get("required", ())) for key in schema["properties"]]
        for key, field in schema["properties"].items():
            if "properties" in field.get("items", ()):
                yield from fields(f"{name}.{key}", field["items"])

    with Memory(":memory:") as memory:
        tools = MemoryTools(memory).schemas("mcp")
    return dict(pair for tool in tools for pair in fields(f"MCP {tool['name']}", tool["inputSchema"]))


def surface():
    return library() | command_line() | mcp_tools()


def pinned():
    lines = [line.partition(" | ") for line in LISTING.read_text().splitlines() if not line.startswith("#")]
    return {name: words.split() for name, _, words in lines}


def cli_table():
    rows = ["| Command | Does | Options |", "|---|---|---|"]
    for name, command in ROOT_COMMAND.commands.items():
        words = [p.name.upper() if p.required else f"[{p.name.upper()}]" for p in positionals(command)]
        options = " ".join(f"`{flag}`" for flag in flags(command) if flag.startswith("--"))
        rows.append(f"| `{' '.join([name, *words])}` | {command.help.splitlines()[0]} | {options} |")
    return "\n".join(rows) + "\n"


if __name__ == "__main__":
    old, new = pinned(), surface()
    merged = {name: dict.fromkeys([*old.get(name, ()), *new.get(name, ())]) for name in new | old}
    head = [line for line in LISTING.read_text().splitlines() if line.startswith("#")]
    lines = [f"{name} | {' '.join(words)}" if words else name for name, words in merged.items()]
    LISTING.write_text("\n".join([*head, *lines]) + "\n")
    CLI_PAGE.write_text(re.sub(r"\| Command .*\n(\|.*\n)+", lambda _: cli_table(), CLI_PAGE.read_text()))
