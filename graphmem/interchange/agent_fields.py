"""The metadata that agent memory reads. Every context reads it, so one bad line would spoil them all."""

from numbers import Real
from typing import Any

from graphmem.model.errors import InputError

_TEXTS = list
_MEASURES = {"seconds": Real, "tokens": int, "cost": Real}
_FIELDS: dict[str, tuple[dict[str, type], dict[str, type]]] = {
    "block": ({"label": str, "limit": int, "version": int}, {"length": int}),
    "mark": ({"mark": str, "target": str}, {"expires": int}),
    "lesson": ({"lesson": str}, dict.fromkeys(("task", "run", "group", "tool"), str) | {"solved": bool}),
    "skill": ({"name": str, "code": str, "description": str, "version": int, "depends_on": _TEXTS}, {}),
    "trial": ({"name": str, "version": int, "ok": bool}, {"error": str}),
    "tool": ({"name": str}, {"description": str, "parameters": dict}),
    "use": ({"tool": str, "ok": bool}, {"error": str}),
    "run": ({}, {"group": str, "parent": str}),
    "prompt": ({}, {"text": str, **_MEASURES}),
    "turn": ({}, {"text": str, **_MEASURES}),
    "step": (
        {},
        dict.fromkeys(("thought", "tool", "error", "call_id", "answers", "child"), str)
        | {"ok": bool, **_MEASURES},
    ),
    "decision": ({"choice": str}, {"reason": str, "rejected": _TEXTS, "topic": str}),
    "outcome": ({"success": bool, "reward": Real}, {"feedback": str}),
    "profile": ({"facts": _TEXTS}, {}),
    "reflection": ({"facts": _TEXTS}, {}),
}
"""By kind of episode: the fields that it needs, and those that it may have."""


def require_fields(kind: str, session: str, metadata: dict[str, Any]) -> None:
    """Refuse an episode of agent memory that could not be read back."""
    if kind not in _FIELDS:
        return
    needed, optional = _FIELDS[kind]
    if kind == "step" and "ok" in metadata and "child" not in metadata:
        needed = {"tool": str}
    given = {key: wanted for key, wanted in (optional | {"agent": str}).items() if key in metadata}
    for key, wanted in (given | needed).items():
        value = metadata.get(key)
        sound = isinstance(value, wanted) and (wanted is not _TEXTS or _are_texts(value))
        # A skill is found by its session, and shelved by its name.
        if not sound or (kind == "skill" and key == "name" and session.partition(":")[2] != value):
            raise InputError(f"metadata: the {key} of this {kind} is missing or wrong. Export it again.")


def _are_texts(values: Any) -> bool:
    return all(isinstance(value, str) for value in values)
