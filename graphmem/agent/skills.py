"""`memory.skills`: code and procedures that worked, with their versions and record. None is ever run here."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from graphlib import CycleError, TopologicalSorter
from typing import Any

from pydantic import AwareDatetime, BaseModel

from graphmem.agent.arguments import read_flag, read_list, read_title
from graphmem.agent.catalog import Catalog, Wanted
from graphmem.agent.following import in_session
from graphmem.agent.hits import to_hits
from graphmem.agent.runs.writing import error_text, new_id
from graphmem.agent.tools.schemas import spaced
from graphmem.agent.upkeep.standing import LIKENESS_A_LOGIT, standing_now
from graphmem.agent.workspace import ConflictError, Workspace
from graphmem.ledger.listing import Page
from graphmem.model.arguments import When, quoted, read_count, read_text
from graphmem.model.display import Table
from graphmem.model.errors import InputError, NotFoundError
from graphmem.model.rows import EpisodeRow
from graphmem.model.time import moment_at
from graphmem.retrieval.results import Hit
from graphmem.store.protocol import Reader

_MAX_CODE = 400_000
_MAX_DESCRIPTION = 4000
_RECENT = 5
_RECORD_WEIGHT = 0.15


class Skill(BaseModel, frozen=True):
    """One version of a skill."""

    id: str
    name: str
    code: str
    """Source code, or a procedure in words."""
    description: str
    version: int
    depends_on: tuple[str, ...]
    at: AwareDatetime
    successes: int = 0
    failures: int = 0
    failing: bool = False
    """It failed its last two uses, or most of its last five."""
    last_error: str | None = None

    def __str__(self) -> str:
        return f"{self.name}: {self.description}" if self.description else self.name


class Shelf(Catalog):
    """Every version of every skill, and how each has fared."""

    def __init__(self) -> None:
        super().__init__()
        self.versions: dict[str, list[Skill]] = {}
        self._recent: dict[str, list[bool]] = {}

    def absorb(self, rows: Sequence[EpisodeRow], reader: Reader) -> None:
        super().absorb([row for row in rows if row.kind == "skill"], reader)
        for row in rows:
            fields = json.loads(row.metadata)
            versions = self.versions.setdefault(fields["name"], [])
            if row.kind == "skill":
                versions.append(Skill(id=row.id, at=moment_at(row.said, row.offset), **fields))
            else:
                versions[:] = [
                    self._after(s, fields) if s.version == fields["version"] else s for s in versions
                ]

    def _after(self, skill: Skill, trial: dict[str, object]) -> Skill:
        ok = bool(trial["ok"])
        recent = self._recent[skill.id] = [*self._recent.get(skill.id, ()), ok][-_RECENT:]
        record = {
            "successes": skill.successes + ok,
            "failures": skill.failures + (not ok),
            "failing": recent[-2:] == [False, False] or recent.count(False) > _RECENT // 2,
            "last_error": trial.get("error", skill.last_error),
        }
        return skill.model_copy(update=record)

    def find(self, name: str, version: int | None = None) -> Skill:
        """A version; by default the newest, unless that is failing and an older one is not."""
        versions = self.versions.get(name, [])
        if version is not None:
            versions = [skill for skill in versions if skill.version == version]
        if not versions:
            which = "" if version is None else f" with a version {quoted(version)}"
            raise NotFoundError(f"There is no skill {quoted(name)}{which}. Add it, or see skills.all().")
        sound = [skill for skill in versions if not skill.failing]
        proven = [skill for skill in sound if skill.successes]
        return (proven or sound or versions)[-1] if versions[-1].failing else versions[-1]

    def closure(self, skill: Skill) -> list[Skill]:
        """A skill after all that it depends on."""
        found, front = {skill.name: skill}, list(skill.depends_on)
        while front:
            if (name := front.pop()) not in found:
                found[name] = self.find(name)
                front += found[name].depends_on
        try:
            order = list(TopologicalSorter({n: each.depends_on for n, each in found.items()}).static_order())
        except CycleError as error:
            cycle = " -> ".join(error.args[1])
            raise InputError(f"Skills may not depend on themselves: {cycle}. Drop one of these.") from None
        return [found[name] for name in order]


class Skills:
    """The skills of a namespace."""

    def __init__(self, space: Workspace) -> None:
        self._space = space
        self._ask = partial(space.caches.follower(Shelf, "skill", "trial").ask, space.desk)

    def add(
        self,
        name: str,
        code: str,
        *,
        description: str = "",
        depends_on: Iterable[str] = (),
        validate: Callable[[Skill], object] | None = None,
        at: When | None = None,
    ) -> Skill:
        """Store a skill, or its next version. The newest version again changes nothing.

        Args:
            description: What it is found by. By default the last version's, else the start of the code.
            depends_on: The names of stored skills that it uses.
            validate: Gets the new version. Unless it returns something true, nothing is stored.
        """
        name, code = read_title(name, "name"), read_text(code, "code", _MAX_CODE)
        description = read_text(description, "description", _MAX_DESCRIPTION, empty=True)
        needs = tuple(
            dict.fromkeys(read_title(n, "A dependency") for n in read_list(depends_on, "depends_on"))
        )
        while True:
            old = self._ask(lambda shelf, _: shelf.versions.get(name, [])[-1:])
            skill = Skill(
                id=new_id(),
                name=name,
                code=code,
                description=description or (old[0].description if old else ""),
                version=old[0].version + 1 if old else 1,
                depends_on=needs,
                at=self._space.desk.clock.now(),
            )
            if old and (old[0].code, old[0].description, old[0].depends_on) == (
                code,
                skill.description,
                needs,
            ):
                return old[0]
            self._ask(partial(_closure, skill))
            if validate is not None:
                _require_valid(skill, validate)
            fields = skill.model_dump(include={"name", "code", "description", "version", "depends_on"})
            text = f"{spaced(name)}: {skill.description or code[:600]}"
            inherited = [old[0].id] if old and skill.description and not description else []
            request = self._space.request(
                "skill", text, fields, sources=inherited, session=_session(name), at=at, id=skill.id
            )
            with suppress(ConflictError):
                guard = partial(_require_newest, name, [each.id for each in old])
                return skill.model_copy(
                    update={"at": self._space.write([request._replace(guard=guard)])[0].at}
                )

    def get(self, name: str, version: int | None = None) -> Skill:
        """The version to use: the newest, or the last good one if the newest is failing."""
        return self._ask(lambda shelf, _: shelf.find(read_title(name, "name"), version))

    def resolve(self, name: str) -> list[Skill]:
        """A skill with all that it depends on, in the order in which to load them."""
        return self._ask(partial(_closure, self.get(name)))

    def history(self, name: str, *, limit: int | None = None, offset: int = 0) -> list[Skill]:
        """Every version, oldest first."""
        name, page = read_title(name, "name"), Page.of(limit, offset)
        return self._ask(lambda shelf, _: Table(page.cut(shelf.versions.get(name, ()))))

    def all(self, *, limit: int | None = None, offset: int = 0) -> list[Skill]:
        """The version to use of each skill, by name."""
        page = Page.of(limit, offset)
        return self._ask(lambda shelf, _: Table(map(shelf.find, page.cut(sorted(shelf.versions)))))

    def remove(self, name: str) -> None:
        """Erase every version of a skill, and its record."""
        self._space.erase([skill.id for skill in self.history(self.get(name).name)])

    def record(
        self,
        name: str,
        *,
        ok: bool,
        error: str | BaseException | None = None,
        version: int | None = None,
        at: When | None = None,
    ) -> Skill:
        """Note how a use went, by default of the version that `get` gives. Returns the one to use next."""
        skill, worked = self.get(name, version), read_flag(ok, "ok")
        problem = error_text(error)
        fields = {"name": name, "version": skill.version, "ok": worked, "error": problem and problem[:2000]}
        text = f"{name} {'worked' if worked else 'failed'}."
        place: dict[str, Any] = {"session": _session(name), "at": at, "id": new_id()}
        self._space.write([self._space.request("trial", text, fields, sources=[skill.id], **place)])
        return self.get(name)

    def search(self, task: str, *, limit: int = 5) -> list[Hit[Skill]]:
        """The skills that bear on a task, by meaning and by their record."""
        most = read_count(limit, "limit")
        wanted, standing = Wanted.of(self._space.desk, task), standing_now(self._space)

        def rank(shelf: Shelf, _: Reader) -> list[Hit[Skill]]:
            scored = []
            for row, likeness in shelf.nearest(wanted):
                skill = shelf.find(row.session.removeprefix("skill:"))
                if skill.id == row.id and skill.id not in standing.hidden:
                    rate = (skill.successes + 1) / (skill.successes + skill.failures + 2)
                    lift = LIKENESS_A_LOGIT * standing.lift.get(skill.id, 0)
                    record = _RECORD_WEIGHT * (rate - 0.5 - skill.failing)
                    scored.append((skill, {"likeness": likeness, "record": record, "feedback": lift}))
            return to_hits(sorted(scored, key=lambda pair: -sum(pair[1].values()))[:most])

        return self._ask(rank)


def _session(name: str) -> str:
    return f"skill:{name}"


def _closure(skill: Skill, shelf: Shelf, _: Reader) -> list[Skill]:
    return shelf.closure(skill)


def _require_valid(skill: Skill, validate: Callable[[Skill], object]) -> None:
    refusal = f"Version {skill.version} of {quoted(skill.name)} was not stored: validate"
    try:
        verdict = validate(skill)
    except Exception as error:
        raise InputError(f"{refusal} raised {error_text(error)}. Mend the skill.") from error
    if not verdict:
        raise InputError(f"{refusal} returned {quoted(verdict)}. Mend the skill, or have it return True.")


def _require_newest(name: str, ids: list[str], reader: Reader) -> None:
    if [row.id for row in reader.read(in_session(_session(name), "skill", newest=1))[0]] != ids:
        raise ConflictError
