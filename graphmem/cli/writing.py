"""The commands that write."""

import sys
from typing import Annotated

from typer import Argument, Option

from graphmem.cli.app import Options, command
from graphmem.cli.output import print_effects, print_json, progress_bar, say
from graphmem.model.arguments import MAX_TEXT
from graphmem.model.errors import InputError


@command("observe", 'observe "I moved to Ghent last month." --speaker Mara --at 2024-06-12')
def observe(
    options: Options,
    text: Annotated[str, Argument(help="What was said, or - for standard input.")],
    at: Annotated[str | None, Option(help="When it was said. Default: now.")] = None,
    speaker: Annotated[str | None, Option(help='Who "I" is.')] = None,
    role: Annotated[str, Option(help="An assistant's or a system's turn states no facts.")] = "user",
    session: Annotated[str | None, Option(help="The conversation that it belongs to.")] = None,
    source: Annotated[str | None, Option(help="Where it came from.")] = None,
    id: Annotated[
        str | None, Option(help="An id of your own. The same id again replaces the episode.")
    ] = None,
) -> None:
    """Store a text, and the facts in it."""
    said = sys.stdin.read(MAX_TEXT + 1) if text == "-" else text
    if len(said) > MAX_TEXT:
        raise InputError(f"The text is too long: the limit is {MAX_TEXT:,} characters. Split it.")
    with options.open(create=True) as memory:
        receipt = memory.observe(
            said, at=at, speaker=speaker, role=role, session=session, source=source, id=id
        )
    if options.json:
        print_json(receipt)
    else:
        say(f"{'Stored' if receipt.new else 'Already had'} episode {receipt.episode.id}.")
        print_effects(receipt)


@command("forget", "forget --entity Mara")
def forget(
    options: Options,
    episode: Annotated[str | None, Argument(help="An episode's id.")] = None,
    entity: Annotated[str | None, Option(help="Erase every episode that it spoke or is named in.")] = None,
) -> None:
    """Erase an episode for good, with everything derived from it."""
    if (episode is None) == (entity is None):
        raise InputError("Give either an episode's id or --entity NAME.")
    with options.open() as memory:
        counts = memory.forget(episode, entity=entity)
    if options.json:
        print_json(counts)
    else:
        say("Erased " + ", ".join(f"{kind}: {number}" for kind, number in counts) + ".")


@command("reindex", "reindex --pack wine.toml")
def reindex(
    options: Options,
    force: Annotated[bool, Option("--force", help="Go on without a pack that was used.")] = False,
) -> None:
    """Read and embed every episode again, with today's packs and model."""
    with options.open() as memory, progress_bar("Reindexing") as advance:
        done = memory.reindex(force=force, progress=advance)
    print_json({"episodes": done}) if options.json else say(f"Read {done} episodes again.")
