"""The public names are frozen: they may be added to, and never removed or changed."""

import inspect
import re
import typing

import pytest

from tests import surface

PINNED, PRESENT = surface.pinned(), surface.surface()


def beyond(these, those):
    """What `these` have and `those` lack."""
    names = [name for name in these if name not in those]
    return names + [f"{n}: {word}" for n in these if n in those for word in these[n] if word not in those[n]]


def test_nothing_public_is_removed_or_changed():
    assert beyond(PINNED, PRESENT) == [], "Programs rely on these. Put them back."


def test_no_call_gains_a_required_argument():
    called = {name: words for name, words in PRESENT.items() if re.search(r"\(\)|^\$|^MCP", name)}
    new = beyond({name: words for name, words in called.items() if name in PINNED}, PINNED)
    assert [word for word in new if "=" not in word and ": -" not in word] == []


def test_what_is_new_is_pinned():
    assert beyond(PRESENT, PINNED) == [], "If these are meant to be public, run `python -m tests.surface`."


def classes_in(annotation):
    generic = getattr(annotation, "__pydantic_generic_metadata__", None) or {}
    parts = [*typing.get_args(annotation), *generic.get("args", ())]
    inner = {cls for part in parts for cls in classes_in(part)}
    cls = generic.get("origin") or annotation
    return inner | {cls} if inspect.isclass(cls) and cls.__module__.startswith("graphmem") else inner


def test_every_type_that_a_call_returns_can_be_imported():
    things = [thing for _, _, thing in surface.exported()]
    classes = [thing for thing in things if inspect.isclass(thing)]
    calls = [
        *filter(inspect.isfunction, things),
        *(c for cls in classes for c in surface.calls(cls).values()),
    ]
    calls += [m.fget for cls in classes for m in surface.own(cls).values() if isinstance(m, property)]
    given = [call.__annotations__.get("return") for call in calls]
    given += [field.annotation for cls in classes for field in getattr(cls, "model_fields", {}).values()]
    hidden = {cls.__name__ for annotation in given for cls in classes_in(annotation) if cls not in classes}
    assert hidden == {"Vocabulary"}  # Only its `relations` are public.


@pytest.mark.parametrize("kind", ["names", "calls"])
def test_the_manual_has_them_all(kind):
    manual = "".join(page.read_text() for page in surface.CLI_PAGE.parent.glob("*.md"))
    code = set(re.findall(r"\w+", " ".join(re.findall(r"```.*?```|`.*?`", manual, re.S))))
    names = {name for module in surface.MODULES for name in PRESENT[module]}
    calls = {call for name in PRESENT for call in re.findall(r"(?:\.|^MCP )(\w+)(?:\(\))?$", name)}
    assert (names if kind == "names" else calls - {"abatch", "batch"}) - code == set()


def test_the_command_reference_is_that_of_the_commands():
    assert surface.cli_table() in surface.CLI_PAGE.read_text(), "Run `python -m tests.surface`."
