"""Importing a Graphiti graph from Neo4j, which is only read. Both of its time axes are kept."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from graphmem.agent.arguments import plain
from graphmem.interchange.formats.fields import Record, list_at, text_at, time_at
from graphmem.interchange.writer import Writer
from graphmem.ledger import requests
from graphmem.ledger.entries import digest, is_usable, make_entry
from graphmem.ledger.requests import Request
from graphmem.memory import Memory
from graphmem.model.arguments import quoted, read_moment
from graphmem.model.claim import Mention
from graphmem.model.errors import InputError, StoreError
from graphmem.model.report import Progress, Report
from graphmem.model.time import micros

if TYPE_CHECKING:
    from neo4j import Session

_SOURCE = "graphiti"
_SPEAKER = re.compile(r"([^:()\n]{0,60}?) ?(?:\((\w+)\))?: +(?=\S)")
_ROLES = ("user", "assistant", "system", "tool")
_OWN = {"uuid", "group_id", "name", "fact", "episodes", "source_node_uuid", "target_node_uuid"}
_OWN |= {"created_at", "expired_at", "valid_at", "invalid_at", "reference_time", "source_uuid", "target_uuid"}

# graphmem's own entities have the same label, but no group_id.
_GROUPS = """
MATCH (n:Episodic|Entity) WHERE n.group_id IS NOT NULL AND n.uuid IS NOT NULL
WITH n.group_id AS name, 1 + COUNT { (n)-[:RELATES_TO]->(:Entity) } AS size
RETURN name, sum(size) ORDER BY name
"""
_EPISODES = """
MATCH (n:Episodic {group_id: $group}) WITH n ORDER BY n.created_at, n.uuid
RETURN n {.uuid, .name, .content, .source, .source_description, .created_at, .valid_at,
          mentions: [(n)-[:MENTIONS]->(e:Entity) | e.name]}
"""
_ENTITIES = """
MATCH (n:Entity {group_id: $group}) WITH n ORDER BY n.created_at, n.uuid
RETURN n {.uuid, .name, .summary, .created_at, labels: labels(n),
          episodes: [(e:Episodic)-[:MENTIONS]->(n) | e.uuid],
          revised_at: [(e:Episodic)-[:MENTIONS]->(n) | e.created_at]}
"""
_EDGES = """
MATCH (s:Entity {group_id: $group})-[r:RELATES_TO]->(o:Entity) WITH s, r, o ORDER BY r.created_at, r.uuid
RETURN {uuid: r.uuid, edge: r {.*, fact_embedding: null}, subject: s.name, object: o.name,
        said_at: COLLECT { MATCH (e:Episodic {uuid: r.episodes[0]}) RETURN e.valid_at }[0]}
"""


def import_graphiti(
    memory: Memory,
    uri: str,
    *,
    auth: tuple[str, str] | None = None,
    database: str | None = None,
    group: str | None = None,
    progress: Progress | None = None,
) -> Report:
    """Add the episodes, entities and facts of a Graphiti graph in Neo4j, with their recorded times.

    Importing again adds only what is new, and replaces nothing.

    Args:
        group: Graphiti's `group_id`. It is needed if the graph has more than one.
        progress: Called with the nodes and edges done, and the total.
    """
    writer, done = Writer(memory), 0
    steps: list[tuple[str, str, Callable[[Record, Writer], None]]] = [
        (_EPISODES, "Episode", _episode),
        (_ENTITIES, "Entity", _entity),
        (_EDGES, "Edge", _edge),
    ]
    with _session(uri, auth, database) as session:
        group, total = _group(dict(session.run(_GROUPS).values()), group)
        if progress:
            writer.on_batch = lambda: progress(done, max(done, total))
        for query, what, read in steps:
            for (found,) in session.run(query, group=group):
                done += 1
                with writer.row(None, f"{what} {quoted(found['uuid'])}"):
                    read(_native(found), writer)
    return writer.finish()


@contextmanager
def _session(uri: str, auth: tuple[str, str] | None, database: str | None) -> Iterator["Session"]:
    from neo4j import READ_ACCESS, GraphDatabase, NotificationMinimumSeverity
    from neo4j.exceptions import AuthError, DriverError, Neo4jError

    address = re.sub(r"(?<=://).*@", "", uri)
    try:
        if (login := urlsplit(uri)).username and not auth:
            auth = unquote(login.username), unquote(login.password or "")
        quiet: Any = {
            "notifications_min_severity": NotificationMinimumSeverity.OFF,
            "telemetry_disabled": True,
        }
        driver = GraphDatabase.driver(address, auth=auth, connection_timeout=4, **quiet)
    except (DriverError, ValueError):
        raise InputError(f"{quoted(address)} is no Neo4j URI. Write it like bolt://host:7687.") from None
    try:
        # The server refuses any write in a session that is opened for reading.
        with driver, driver.session(database=database, default_access_mode=READ_ACCESS) as session:
            yield session
    except AuthError:
        raise StoreError(f"{address} refused the login. Check the user and password.") from None
    except (DriverError, Neo4jError) as error:
        raise StoreError(
            f"Cannot read Graphiti's graph at {address}: {error} Check the server, and import again."
        ) from None


def _group(sizes: dict[str, int], group: str | None) -> tuple[str, int]:
    if not sizes:
        raise InputError("That database has no Graphiti graph. Check the URI and the database's name.")
    if group is None and len(sizes) == 1:
        group = next(iter(sizes))
    if group is None or group not in sizes:
        problem = (
            f"The graph has {len(sizes)} groups" if group is None else f"There is no group {quoted(group)}"
        )
        raise InputError(
            f"{problem}. Pass one of these as the group: {', '.join(map(quoted, list(sizes)[:20]))}."
        )
    return group, sizes[group]


def _native(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _native(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_native, value))
    return value.iso_format() if hasattr(value, "iso_format") else value


def _episode(node: Record, writer: Writer) -> None:
    writer.count("episodes")
    text, speaker, role = text_at(node, "content"), None, "user"
    # Graphiti can be told not to keep the text.
    if not text.strip():
        return
    if node["source"] == "message" and (match := _SPEAKER.match(text)):
        text, name, marked = text[match.end() :], match[1].strip(), (match[2] or "").lower()
        role = next((word for word in (marked, name.lower()) if word in _ROLES), "user")
        speaker = None if name.lower() in _ROLES else name
    created = _created(node)
    request = requests.observation(
        writer.desk,
        text,
        at=time_at(node, "valid_at") or created,
        speaker=speaker,
        role=role,
        source=_SOURCE,
        metadata={key: text_at(node, key) for key in ("name", "source_description") if node[key]},
        id=_episode_id(node["uuid"]),
    )
    names = sorted(name for name in node["mentions"] if isinstance(name, str))
    _restore(writer, request, created, [], *(Mention(name=name) for name in names))


def _entity(node: Record, writer: Writer) -> None:
    name, summary = text_at(node, "name"), text_at(node, "summary").strip()
    if not is_usable(name):
        raise InputError(f"Its name, {quoted(name)}, is empty or too long. Rename it.")
    type = min((label.lower() for label in node["labels"] if not label.startswith("Entity")), default=None)
    text = name + (f" ({type})" if type else "") + (f": {summary}" if summary else "")
    # A summary is rewritten with each mention, so it was not known before the last one.
    known = max(_created({"created_at": time}) for time in (node["created_at"], *node["revised_at"]))
    id = digest(_SOURCE, node["uuid"], text, known)
    request = requests.entry(writer.desk, "fact", text, at=known, source=_SOURCE, id=id)
    _restore(writer, request, known, list(map(_episode_id, node["episodes"])), Mention(name=name, type=type))
    writer.count("entities")


def _edge(found: Record, writer: Writer) -> None:
    edge, desk = found["edge"], writer.desk
    triple = text_at(found, "subject"), text_at(edge, "name").lower(), text_at(found, "object")
    created, expired = _created(edge), time_at(edge, "expired_at")
    start, end = _time(edge, "valid_at"), _time(edge, "invalid_at")
    said = time_at(edge, "reference_time") or time_at(found, "said_at") or created
    if start and end and end < start:
        raise InputError(f"Its invalid_at, {end}, is before its valid_at, {start}. Correct one.")
    times: Any = {"happened_at": start} if start and start == end else {"valid_from": start}
    id = digest(_SOURCE, edge.get("uuid"), *triple, times)
    request = requests.fact(desk, *triple, **times, at=said, source=_SOURCE, id=id)
    attributes = {key: value for key, value in sorted(edge.items()) if key not in _OWN and value is not None}
    sentence = text_at(edge, "fact").strip() or request.episode.text
    worded = requests.entry(
        desk, "fact", sentence, at=said, source=_SOURCE, metadata=plain(attributes, "attributes"), id=id
    )
    # Graphiti too removes an edge with the episode that made it.
    origin = list(map(_episode_id, list_at(edge, "episodes")[:1]))
    _restore(writer, worded._replace(claims=request.claims), created, origin)
    if (end or expired) and "valid_from" in times:
        learned = max(expired or created, created)
        ending = requests.ending(desk, *triple, end, max(learned, said), _SOURCE, digest(id, end, expired))
        _restore(writer, ending, learned, [id])
    writer.count("facts")


def _restore(
    writer: Writer, request: Request, recorded: datetime, sources: list[str], *names: Mention
) -> None:
    episode = request.episode._replace(recorded=micros(recorded))
    entry = make_entry(episode, [*names, *request.claims], writer.desk.vocabulary.relations)
    entry.sources = set(sources)
    writer.restore(entry)


def _time(record: Record, key: str) -> datetime | None:
    return read_moment(record[key], UTC, key) if record.get(key) else None


def _created(record: Record) -> datetime:
    if created := time_at(record, "created_at"):
        return created
    raise InputError("It has no created_at, so it is not Graphiti's.")


def _episode_id(uuid: object) -> str:
    return digest(_SOURCE, uuid)
