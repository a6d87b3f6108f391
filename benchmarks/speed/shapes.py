"""Texts and files of any size, in shapes that make careless code quadratic."""

import json
import random
from collections.abc import Callable
from datetime import date, timedelta
from itertools import count

Shape = Callable[[int], str]
"""From a number of characters to a text of about that length."""


def _repeating(piece: Callable[[int], str], head: str = "", tail: str = "") -> Shape:
    def shape(size: int) -> str:
        pieces, length = [head], 0
        for number in count():
            pieces.append(piece(number))
            length += len(pieces[-1])
            if length >= size:
                break
        return "".join(pieces) + tail

    return shape


def _name(number: int) -> str:
    choose = random.Random(number).choice
    return "".join(choose("bdfklmnprstv") + choose("aeiou") for _ in range(4)).title()


def _day(number: int) -> str:
    return f"{date(1950, 1, 1) + timedelta(days=number):%d %B %Y}"


TEXTS: dict[str, Shape] = {
    "prose": _repeating(lambda n: f"{_name(n)} moved to Ghent last year, and she likes it there.\n"),
    "one sentence": _repeating(lambda n: f"and then we walked to the {_name(n).lower()} ", "I got up "),
    "no spaces": _repeating(lambda n: _name(n).lower()),
    "no spaces, with marks": _repeating(lambda n: f"{_name(n)}-{n}.(a/b),"),
    "Chinese": _repeating(lambda n: chr(0x4E00 + n * 7 % 5000)),
    "blank space": _repeating(lambda _: " \n \t", "I live in", "Porto."),
    "only dates": _repeating(lambda n: f"{_day(n)}, "),
    "only digits": _repeating(lambda n: f"{n % 10}"),
    "only names": _repeating(lambda n: f"{_name(n)}, ", "I know ", "and Ivo."),
    "one person's moves": _repeating(lambda n: f"I moved to {_name(n)} on {_day(n)}. "),
    "one surname": _repeating(lambda n: f"{_name(n)} Perrault works at Norvik. "),
    "nested brackets": lambda size: "(" * (size // 2) + "I live in Porto" + ")" * (size // 2),
    "quotation marks": _repeating(lambda _: 'he said "so '),
}

FILES: dict[str, Shape] = {
    "rows.csv": _repeating(lambda n: f"{_name(n)},likes,tea\n", "subject,relation,object\n"),
    "unclosed-quotes.csv": _repeating(lambda _: 'a","b\n', "text,speaker\n"),
    "new-keys.jsonl": _repeating(
        lambda n: (
            json.dumps({"head": "A", "relation": "r", "tail": "B"} | {f"{n}.{k}": 1 for k in range(50)})
            + "\n"
        )
    ),
    "one-line.json": _repeating(lambda n: json.dumps({"text": _name(n) * 20}) + ",", "[", '{"text": "End"}]'),
    "long-front-matter.md": lambda size: (
        f"---\nabout: {'word ' * (size // 10)}\n---\n" + _repeating(lambda n: f"# {n}\nText\n")(size // 20)
    ),
    "long-heading.md": lambda size: (
        f"# {'word ' * (size // 10)}\n" + _repeating(lambda n: f"## {n}\nText\n")(size // 20)
    ),
    "nested-quotes.md": _repeating(lambda n: ">" * (n % 200) + " - [[a\n", "# Notes\n"),
    "long-title.json": lambda size: json.dumps(
        [
            {
                "name": "word " * (size // 10),
                "chat_messages": [{"sender": "human", "text": f"Hello {n}"} for n in range(size // 200)],
            }
        ]
    ),
}
