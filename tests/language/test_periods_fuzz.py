"""Phrases drawn from the grammar itself, which reach rules that random words never do."""

import random
from collections import defaultdict
from datetime import UTC, datetime, timedelta, timezone
from itertools import pairwise
from zoneinfo import ZoneInfo

from graphmem.language.periods import find_phrases
from graphmem.language.periods.grammar import PARSER
from graphmem.language.periods.words import SYMBOLS

RULES = defaultdict(list)
for rule in PARSER.rules:
    RULES[rule.symbol].append(rule)

WRITTEN = {
    "DIGITS": "0 00 1 2 07 12 13 24 29 31 32 53 60 99 100 0000 0001 2019 2024 9999 20240229 ٣ ２０２０",
    "FIGURES": "2024-02-29 2023-02-29 31/12/9999 1.1.1 0/0/0 13/13/13 0001-01-01 5/3/24 1\\2\\2020",
    "CLOCK": "0:00 9:30 12:00 24:00 23:59:60 99:99 10:00:00.123456789 10:00+14:00 10:00:00-99:99",
    "ORDINAL": "0th 1st 2nd 5th 21st 31st 53rd 99th",
    "PAIR": "2/29 13/2020 0/0 2019/20 9999/00 12/9999 2020/2019",
    "GROUPED": "1,000 999,999,999,999,999",
    "DECIMAL": "0.0 0.01 1.5 10.30 999.99",
}
LEAVES = {
    symbol: [*WRITTEN.get(symbol, "").split(), *SYMBOLS.get(symbol, ())] for symbol in {*WRITTEN, *SYMBOLS}
}
MOMENTS = [
    datetime(2024, 2, 29, 10, tzinfo=UTC),
    datetime(2023, 12, 31, 23, 59, 59, 999999, timezone(timedelta(hours=-12))),
    datetime(2024, 3, 31, 3, tzinfo=ZoneInfo("Europe/Lisbon")),
    datetime(1, 1, 1, tzinfo=timezone(timedelta(hours=14))),
    datetime.max.replace(tzinfo=UTC),
]
AROUND = ["", "", "I moved", "It will end", "since", "until", "in", "on", "from", "between", "not", ",", "İ"]


def expand(symbol, chance, depth=0):
    rules, leaves = RULES.get(symbol), LEAVES.get(symbol)
    if not (rules or leaves):
        return [symbol]
    if not rules or (leaves and chance.random() < 0.6) or depth > 8:
        return [chance.choice(leaves)] if leaves else ["today"]
    elements = [each for each in chance.choice(rules).elements if not each.optional or chance.random() < 0.4]
    return [word for each in elements for word in expand(chance.choice(each.choices), chance, depth + 1)]


def check(seed):
    """How many phrases one drawn text has, all of which must be sound."""
    chance = random.Random(seed)
    words = []
    for _ in range(chance.choice([1, 1, 2])):
        words += [chance.choice(AROUND), *expand(chance.choice(["WHEN", "RANGE", "DURATION"]), chance)]
    text, at = " ".join(words), chance.choice(MOMENTS)
    phrases = find_phrases(text, at, chance.choice([None, "past", "future"]))
    assert all(one.end <= other.begin for one, other in pairwise(phrases)), text
    for phrase in phrases:
        assert phrase.text == text[phrase.begin : phrase.end], text
        assert phrase.first or phrase.last or phrase.length, text
        if phrase.first and phrase.last:
            assert phrase.first.at <= phrase.last.until, text
        for period in filter(None, (phrase.period, phrase.reach)):
            assert period.start is None or period.end is None or period.start < period.end, text
    return len(phrases)


def test_whatever_the_grammar_can_say_gives_sound_phrases():
    assert sum(map(check, range(1000))) > 500
