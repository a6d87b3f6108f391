"""The check itself: the store, then each namespace in a transaction of its own."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from graphmem.ledger.checking.derivation import Difference, differences
from graphmem.ledger.checking.evidence import Evidence
from graphmem.ledger.checking.searchability import Survey, cut_again, pages
from graphmem.ledger.desk import Desk
from graphmem.ledger.entries import PENDING, READ_KINDS
from graphmem.ledger.views import require_embedder
from graphmem.model.checkup import Checkup, Part, Problem
from graphmem.model.errors import ModelError
from graphmem.model.rows import ClaimRow, EpisodeRow, NameRow, NamespaceRow, Row
from graphmem.store.protocol import Inspection, having

_EXAMPLES = 5
_REPAIR = "Repair it with `graphmem check --repair`, or check(repair=True)."
_RESTORE = "No repair can mend it. Restore a backup."
_LOST = (
    "No repair can bring it back. Restore a backup, or give it up: observe any text under the episode's id, "
    "and forget that."
)
_REREAD = "Repair it, and then reindex(pending=True) or `graphmem reindex` reads the episode again."


def check(desk: Desk, namespaces: Sequence[str] | None, *, repair: bool) -> Checkup:
    """Check the store and some of its namespaces; with None, all."""
    flaws = desk.store.flaws()
    left = desk.store.flaws(repair=True) if repair and flaws else flaws
    problems = _problem(None, "store", flaws, _REPAIR if not repair else _RESTORE if left else None)
    done: list[Checkup] = []
    # What is read from a damaged file proves nothing, and writing to it can do harm.
    if not left:
        for namespace in desk.store.namespaces() if namespaces is None else namespaces:
            done.append(_check_namespace(replace(desk, namespace=namespace), repair))
    return Checkup(
        namespaces=[name for each in done for name in each.namespaces],
        episodes=sum(each.episodes for each in done),
        facts=sum(each.facts for each in done),
        problems=problems + [problem for each in done for problem in each.problems],
    )


def _check_namespace(desk: Desk, repair: bool) -> Checkup:
    found = desk.store.inspect(desk.namespace, partial(_examine, desk, False))
    if repair and found.problems:
        return desk.store.inspect(desk.namespace, partial(_examine, desk, True), write=True)
    return found


def _examine(desk: Desk, repair: bool, store: Inspection) -> Checkup:
    evidence, problem = Evidence(desk, store), partial(_problem, desk.namespace)
    checkup = partial(Checkup, namespaces=[desk.namespace], episodes=len(evidence.episodes))
    if evidence.unreadable:
        return checkup(facts=0, problems=problem("evidence", evidence.unreadable, _RESTORE))
    names, facts, count = differences(evidence, store)
    survey, unread = Survey(store), _unread(evidence, facts)
    header, counters = _counted(desk, evidence, survey, store.header)
    # Edges are drawn from rows, so while those are wrong this would only say the same again.
    edges = [] if names or facts else store.misdrawn(repair=False)
    cure = passage_cure = None if repair else _REPAIR
    if repair:
        _mend(store, names, facts, unread)
        store.write(drop=survey.strays)
        try:
            if survey.broken:
                require_embedder(header, desk.embedder, desk.store.location)
                header = cut_again(desk, store, list(survey.broken), header)
        except ModelError as error:
            passage_cure = str(error)
        store.write([header._replace(epoch=header.epoch + 1)])
    return checkup(
        facts=count,
        problems=[
            *problem("evidence", evidence.lost(), _LOST),
            *problem("evidence", [f"a claim of episode {id} is gone" for id in unread], _REREAD),
            *problem("counters", counters, cure),
            *problem("names", names, cure),
            *problem("facts", facts, cure),
            *problem("passages", survey.findings(), passage_cure),
            *problem("edges", edges, cure),
        ],
    )


def _unread(evidence: Evidence, facts: Sequence[Difference]) -> list[str]:
    """The episodes that a stored fact cites for a claim which is gone, and that an extractor can read."""
    stored = [f for f, _ in facts if f and isinstance(f.claims, tuple) and isinstance(f.episodes, tuple)]
    claims = {claim.id: claim.episode for claim in evidence.claims} if stored else {}
    cited = {
        id
        for fact in stored
        if not claims.keys() >= set(fact.claims)
        for id in set(fact.episodes) - set(map(claims.get, fact.claims))
    }
    return sorted(id for id in cited & evidence.episodes.keys() if evidence.episodes[id].kind in READ_KINDS)


def _counted(
    desk: Desk, evidence: Evidence, survey: Survey, stored: NamespaceRow
) -> tuple[NamespaceRow, list[str]]:
    """The header with no counter behind the rows, and those that were."""
    episodes, blank = evidence.episodes.values(), NamespaceRow()
    least = {
        "seq": max((survey.last_seq, *(episode.seq for episode in episodes))),
        "recorded": max((blank.recorded, *(episode.recorded for episode in episodes))),
        "generation": max((blank.generation, *(episode.generation for episode in episodes))),
        "epoch": blank.epoch,
    }
    behind = {
        name: value
        for name, value in least.items()
        if not (isinstance(getattr(stored, name), int) and getattr(stored, name) >= value)
    }
    findings = [f"{name} is {getattr(stored, name)}, and must be at least {behind[name]}" for name in behind]
    header = evidence.header._replace(**behind)
    if episodes and not header.embedder:
        header = header._replace(embedder=desk.embedder.name)
        findings.append(f"no embedder is named, so it is taken to be {header.embedder}")
    return header, findings


def _mend(
    store: Inspection, names: Sequence[Difference], facts: Sequence[Difference], unread: Sequence[str]
) -> None:
    stale = [each.stored for each in (*names, *facts) if not each.derived]
    for page in pages(row for row in stale if not isinstance(row, NameRow)):
        store.write(drop=page)
    for rows in pages(each.derived for each in (*names, *facts) if each.derived):
        # Claims were loaded without their sentences.
        (whole,) = store.read(having(ClaimRow, "id", [row.id for row in rows if isinstance(row, ClaimRow)]))
        sentences = {claim.id: claim.sentence for claim in whole}
        store.write([r._replace(sentence=sentences[r.id]) if isinstance(r, ClaimRow) else r for r in rows])
    (episodes,) = store.read(having(EpisodeRow, "id", unread))
    store.write([episode._replace(generation=PENDING) for episode in episodes])
    store.misdrawn(repair=True)
    # A graph's node takes its edges with it, so names go last, when no mention leads to them.
    spare: list[Row] = [row for row in stale if isinstance(row, NameRow)]
    for page in pages(iter(spare)):
        store.write(drop=page)


def _problem(namespace: str | None, part: Part, found: Sequence[object], cure: str | None) -> list[Problem]:
    if not found:
        return []
    examples = tuple(map(str, found[:_EXAMPLES]))
    return [Problem(namespace=namespace, part=part, count=len(found), examples=examples, cure=cure)]
