"""The commands that move a memory in and out."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from graphmem.cli.app import Options, command, login
from graphmem.cli.output import note, print_json, progress_bar, say
from graphmem.interchange.dates import DateOrder
from graphmem.interchange.exporting import Format, copy_memory, export_file, write_export
from graphmem.interchange.graphiti import import_graphiti
from graphmem.interchange.importing import import_file, require_importable
from graphmem.model.report import Report

Strict = Annotated[bool, Option("--strict", help="Exit with 1 if anything is skipped.")]

_FILES_NAMED = 10


@command("import", "import chatgpt-export.zip --speaker Mara --store agent.db")
def import_(
    options: Options,
    source: Annotated[
        str, Argument(help="A file, folder or zip archive, or the Neo4j URI of a Graphiti graph.")
    ],
    speaker: Annotated[str | None, Option(help="Who the user is in chats and notes that do not say.")] = None,
    strict: Strict = False,
    encoding: Annotated[str, Option(help="Such as utf-16 or cp1252.")] = "utf-8-sig",
    date_order: Annotated[DateOrder | None, Option(help="How to read 01/02/2024.")] = None,
    group: Annotated[str | None, Option(help="Graphiti's group_id, if it has several.")] = None,
    from_database: Annotated[str | None, Option(help="The Neo4j database that Graphiti uses.")] = None,
) -> None:
    """Add your history, and name what cannot be read. Importing it again adds nothing.

    It recognises ChatGPT and Claude exports, Claude Code transcripts, OpenTelemetry traces, MCP memory
    files, Mem0 dumps, Letta agent files, Markdown notes, rows of facts or messages, and its own exports.
    """
    remote = "://" in source
    if not remote:
        if group is not None or from_database is not None:
            raise typer.BadParameter("--group and --from-database go with the URI of a Graphiti graph.")
        # A file that cannot be read at all is refused before a store is made for it.
        require_importable(Path(source), encoding)
    with options.open(create=True) as memory, progress_bar("Importing") as advance:
        if remote:
            report = import_graphiti(
                memory, source, auth=login(source), database=from_database, group=group, progress=advance
            )
        else:
            report = import_file(
                memory, source, speaker=speaker, encoding=encoding, date_order=date_order, progress=advance
            )
    _show(report, options, strict)


@command("export", "export backup.jsonl.gz --store agent.db")
def export(
    options: Options,
    file: Annotated[
        str, Argument(help="Ends in .jsonl, .csv or .graphml, and maybe .gz. - is standard output.")
    ],
    format: Annotated[Format | None, Option(help="Default: from the file's name.")] = None,
) -> None:
    """Write the namespace as JSON Lines, which imports to the same memory; or its facts as CSV or GraphML."""
    with options.open_existing() as memory:
        if file == "-":
            write_export(memory, sys.stdout.buffer, format or "jsonl")
            return
        with progress_bar("Exporting") as advance:
            count = export_file(memory, file, format=format, progress=advance)
    if options.json:
        print_json({"file": file, "written": count})
    else:
        say(f"{count} written to {file}, from the namespace {memory.namespace}.")


@command("copy", "copy agent.db bolt://localhost:7687 --namespace mara")
def copy(
    options: Options,
    source: Annotated[str, Argument(help="A file or a neo4j:// URI.")],
    target: Annotated[str, Argument(help="Another, or the same with --to-namespace.")],
    to_namespace: Annotated[str | None, Option(help="Default: the same namespace.")] = None,
    to_database: Annotated[str | None, Option(help="Default: the same Neo4j database.")] = None,
    strict: Strict = False,
) -> None:
    """Copy one namespace to another store, with its ids and recorded times. Again, it adds what is new."""
    if options.store is not None:
        raise typer.BadParameter("copy takes its two stores as arguments. Leave out --store.")
    there = replace(
        options,
        store=target,
        namespace=options.namespace if to_namespace is None else to_namespace,
        database=to_database or options.database,
    )
    with (
        replace(options, store=source).open_existing() as old,
        there.open(create=True) as new,
        progress_bar("Copying") as advance,
    ):
        report = copy_memory(old, new, progress=advance)
    if not report.found:
        note(f"The namespace {old.namespace} is empty. Pass another with --namespace.", "yellow")
    _show(report, options, strict)


def _show(report: Report, options: Options, strict: bool) -> None:
    if options.json:
        print_json(report)
    else:
        for problem in report.skipped:
            note(f"Skipped {problem}", "yellow")
        if report.ignored_columns:
            note(f"Ignored these columns: {', '.join(report.ignored_columns)}.", "yellow")
        if files := report.ignored_files:
            more = f" and {len(files) - _FILES_NAMED} more" if len(files) > _FILES_NAMED else ""
            note(f"Ignored these files: {', '.join(files[:_FILES_NAMED])}{more}.")
        if report.found:
            note(f"Found {', '.join(f'{what}: {count}' for what, count in report.found.items())}.")
        say(str(report))
    if strict and report.skipped:
        raise typer.Exit(1)
