"""What a tool is: a model of its arguments, whose docstring teaches when to call it, and a `run`."""

import json
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from graphmem.language.tokens import CHARACTERS_A_TOKEN
from graphmem.memory import Memory
from graphmem.model.arguments import quoted
from graphmem.model.errors import InputError

_NOTE_CHARACTERS = 260
_MOST_PROBLEMS = 5


@dataclass(frozen=True)
class Grant:
    """All that a model is given. No tool takes a namespace, so no call can reach another."""

    memory: Memory
    also: Sequence[str]
    """The namespaces that it may read besides."""
    speaker: str | None
    max_tokens: int

    @property
    def readable(self) -> list[Memory]:
        return [self.memory, *map(self.memory.scope, self.also)]

    @property
    def room(self) -> int:
        """The characters of a reply, less those kept for the note on how to get the rest."""
        return self.max_tokens * CHARACTERS_A_TOKEN - _NOTE_CHARACTERS


class Arguments(BaseModel):
    """Arguments as models write them: null for one that is left out, and 2019 for "2019"."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        return {k: v for k, v in given.items() if v is not None} if isinstance(given, Mapping) else given


class Tool(Arguments):
    """One call of a tool."""

    tool: ClassVar[str]
    effect: ClassVar[Literal["reads", "adds", "destroys"]]

    @abstractmethod
    def run(self, grant: Grant) -> str:
        """The reply."""

    @classmethod
    def describe(cls, grant: Grant) -> str:
        """At most 1,024 characters, which is all that some of OpenAI's models take."""
        return " ".join((cls.__doc__ or "").split())

    @classmethod
    def parameters(cls, grant: Grant) -> dict[str, Any]:
        """A JSON Schema in the subset that every provider takes: no references and no unions."""
        schema = cls.model_json_schema()
        del schema["description"]
        plain: dict[str, Any] = _inlined(schema, schema.pop("$defs", {}))
        return plain

    @classmethod
    def read(cls, arguments: Any) -> Self:
        """A call from a dict or from JSON text."""
        given = {} if arguments in (None, "") else from_json(arguments)
        if not isinstance(given, Mapping):
            raise InputError(
                f"The arguments must be one JSON object, not {quoted(arguments)}. Call it again."
            )
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            problems = [f"{'.'.join(map(str, each['loc']))}: {each['msg']}." for each in error.errors()]
            takes = f"{cls.tool} takes {', '.join(cls.model_fields)}."
            raise InputError(" ".join([*problems[:_MOST_PROBLEMS], takes])) from None


def from_json(value: Any) -> Any:
    """What a JSON text stands for; anything else as it is. Some clients send even a list as text."""
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return value


def _inlined(schema: Any, definitions: Mapping[str, Any]) -> Any:
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return _inlined(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    return {
        key: _inlined(value, definitions) for key, value in schema.items() if key not in ("title", "default")
    }
