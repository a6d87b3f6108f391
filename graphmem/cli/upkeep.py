"""The commands that look after a whole store."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from graphmem.cli.app import Options, command
from graphmem.cli.output import print_json, say
from graphmem.ledger import checking
from graphmem.model.errors import InputError
from graphmem.store.backup import back_up


@command("check", "check --repair --store agent.db")
def check(
    options: Options,
    repair: Annotated[bool, Option("--repair", help="Mend what is derived. No evidence is dropped.")] = False,
) -> None:
    """Derive everything again and compare it with what is stored. Damage exits with 1.

    It covers every namespace, unless --namespace names one.
    """
    with options.open_existing() as memory:
        named = None if options.namespace is None else [memory.namespace]
        if named and memory.namespace not in memory._desk.store.namespaces():
            raise InputError(
                f"The store has no namespace {memory.namespace}. Leave it out to check them all."
            )
        checkup = checking.check(memory._desk, named, repair=repair)
    print_json(checkup) if options.json else say(str(checkup))
    if not checkup.ok:
        raise typer.Exit(1)


@command("backup", "backup monday.db --store agent.db")
def backup(
    options: Options,
    file: Annotated[Path, Argument(help="The SQLite file to make.")],
    force: Annotated[bool, Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Copy every namespace to a file that opens as a store. Others may go on writing."""
    if options.namespace is not None:
        raise typer.BadParameter("backup takes every namespace. `graphmem copy` takes one.")
    with options.open_existing() as memory:
        namespaces = back_up(memory._desk.store, file, replace=force)
    if options.json:
        print_json({"file": str(file), "namespaces": namespaces})
    else:
        say(f"Backed up to {file}. Namespaces: {len(namespaces)}.")
