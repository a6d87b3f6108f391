"""The command's root, and the options that every command takes."""

import inspect
import os
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import typer

from graphmem.cli.output import note
from graphmem.memory import Memory
from graphmem.model.errors import InputError
from graphmem.store.opening import default_location

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)


@dataclass
class Options:
    """The options that go before or after any command."""

    store: Annotated[
        str | None,
        typer.Option(
            help="A file or a neo4j:// URI. Default: $GRAPHMEM_STORE, else one in your data folder."
        ),
    ] = None
    namespace: Annotated[str | None, typer.Option(help="Default: default.")] = None
    json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False
    timezone: Annotated[str | None, typer.Option(help="For times without a zone. Default: UTC.")] = None
    pack: Annotated[list[Path] | None, typer.Option(help="A TOML pack to add. May be repeated.")] = None
    embedder: Annotated[str | None, typer.Option(help="A sentence-transformers model.")] = None
    database: Annotated[str | None, typer.Option(help="Neo4j's database.")] = None

    def open(self, *, create: bool = False) -> Memory:
        """The memory. Unless `create`, a file that does not exist reads as empty and is not made."""
        store = default_location() if self.store is None else self.store
        remote = "://" in store
        if not (create or remote or store in ("", ":memory:") or Path(store).expanduser().exists()):
            note(f"There is no store at {store} yet.")
            store = ":memory:"
        return Memory(
            store,
            namespace="default" if self.namespace is None else self.namespace,
            auth=login(store) if remote else None,
            database=self.database,
            timezone=self.timezone or "UTC",
            packs=self.pack,
            embedder=self.embedder,
        )

    def open_existing(self) -> Memory:
        """The memory, if its store exists. A mistyped one must not read as empty, and replace a backup."""
        store = default_location() if self.store is None else self.store
        path = Path(store).expanduser()
        if "://" not in store and store != ":memory:":
            if not path.exists():
                raise InputError(f"There is no store at {store}. Check the path.")
            if path.is_file() and not path.stat().st_size:
                raise InputError(f"{store} is an empty file. If it was a store, restore it from a backup.")
        return self.open()


def login(uri: str) -> tuple[str, str] | None:
    """The login from the environment, else that of `graphmem neo4j start`, unless the URI has its own."""
    from graphmem.store.neo4j.server import local_auth

    if "@" in uri:
        return None
    if password := os.environ.get("NEO4J_PASSWORD"):
        return os.environ.get("NEO4J_USERNAME", "neo4j"), password
    return local_auth(uri)


_COMMON = [p.replace(kind=p.KEYWORD_ONLY) for p in inspect.signature(Options).parameters.values()]
_CONTEXT = inspect.Parameter("context", inspect.Parameter.POSITIONAL_OR_KEYWORD, annotation=typer.Context)


def with_options(function: Callable[..., None]) -> Callable[..., None]:
    """Give a function whose first parameter is `Options` the signature that Typer should see."""

    def run(context: typer.Context, **arguments: Any) -> None:
        given = {p.name: value for p in _COMMON if (value := arguments.pop(p.name)) not in (None, False, [])}
        context.obj = {**(context.obj or {}), **given}
        function(Options(**context.obj), **arguments)

    parameters = [_CONTEXT, *list(inspect.signature(function).parameters.values())[1:], *_COMMON]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    run.__doc__ = function.__doc__
    return run


def command(name: str, example: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Register a command, with the common options and an example in its help."""
    return lambda function: app.command(name, epilog=f"\b\nExample:\n  graphmem {example}")(
        with_options(function)
    )


def _show_version(asked: bool) -> None:
    if asked:
        print(version("graphmem"))
        raise typer.Exit


@app.callback()
@with_options
def root(
    _: Options,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A temporal knowledge-graph memory for AI agents. `graphmem demo` shows what it does."""
