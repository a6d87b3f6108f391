"""Whether words that could be a time are one, judged by their neighbours."""

from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import NamedTuple

from graphmem.language.periods import cues
from graphmem.language.periods.tokens import Token
from graphmem.language.periods.when import Doubt
from graphmem.language.periods.words import DECADES, MONTHS, SEASONS, SYMBOLS, UNITS, WEEKDAYS

_OPENERS = ("", ".", "\n", "in", "during", "was")
_SHIFTS = frozenset(["the", *SYMBOLS["SHIFT"]])
_NOTHING = Token("", "mark", 0, 0)


class Site(NamedTuple):
    """The tokens `start` to `stop` of a text."""

    text: str
    tokens: Sequence[Token]
    start: int
    stop: int
    listed: bool
    """Whether it continues a list of times: "in 2007 and 2009"."""

    def token(self, index: int) -> Token:
        """A token of the text, or an empty one beyond its ends."""
        return self.tokens[index] if 0 <= index < len(self.tokens) else _NOTHING

    def before(self, distance: int = 1) -> str:
        """A word on the left."""
        return self.token(self.start - distance).word

    def after(self, distance: int = 1) -> str:
        """A word on the right."""
        return self.token(self.stop + distance - 1).word

    def capitalised(self, index: int) -> bool:
        """Whether a token starts with a capital, and is not "I"."""
        token = self.token(index)
        return token.word not in ("", "i") and self.text[token.begin].isupper()

    @property
    def words(self) -> list[str]:
        """Its own words."""
        return [token.word for token in self.tokens[self.start : self.stop]]

    @property
    def closed(self) -> bool:
        """Whether what follows cannot be a noun that it describes."""
        following = self.token(self.stop)
        return (following.kind == "mark" and following.word != "-") or following.word in cues.FUNCTION_WORDS

    @property
    def is_as_of(self) -> bool:
        """Whether it follows "as of", which only a time can."""
        return (self.before(2), self.before()) == ("as", "of")

    @property
    def counts_things(self) -> bool:
        """Whether a plural noun follows."""
        word = self.after()
        plural = word == "people" or (word.endswith("s") and not word.endswith(("ss", "us")))
        return plural and not self.closed and not self.capitalised(self.stop)

    def follows(self, words: frozenset[str], reach: int = 7) -> bool:
        """Whether one of some words comes shortly before it, in its clause."""
        left = (self.before(distance) for distance in range(1, reach + 1))
        return not words.isdisjoint(takewhile(lambda word: word not in cues.CLAUSE_BREAKS, left))


def is_time(site: Site, doubt: Doubt | None) -> bool:
    """Whether a reading stands where it is."""
    if _inside_a_code(site) or _is_name(site) or _is_amount(site) or _is_verb(site) or _is_no_one_time(site):
        return False
    return doubt is None or (site.is_as_of and doubt in ("word", "season", "ordinal")) or _TESTS[doubt](site)


def is_change_of_date(site: Site) -> bool:
    """Whether a "from" starts no range, but names the old date: "moved from Monday to Friday"."""
    return site.before() == "from" and site.follows(cues.RESCHEDULING) and "to" in (*site.words, site.after())


def _inside_a_code(site: Site) -> bool:
    begin, end = site.tokens[site.start].begin, site.tokens[site.stop - 1].end
    left, right = site.text[begin - 1 : begin], site.text[end : end + 1]
    if any(side.isascii() and side.isalnum() for side in (left, right)):
        return True
    return left in ("$", "€", "£", "¥", "#", "@") or (site.stop - site.start == 1 and right == "(")


def _is_name(site: Site) -> bool:
    """Names: the 1980 Winter Olympics, Saturday Night Live, Mr Friday, Lunar New Year's Eve."""
    if site.before() in cues.OTHER_CALENDARS:
        return True
    if not site.capitalised(site.stop - 1):
        return False
    if site.words[-1] in ("night", *SEASONS) and site.capitalised(site.stop):
        return True
    return site.stop - site.start == 1 and site.before(2 if site.before() == "." else 1) in cues.TITLES


def _is_amount(site: Site) -> bool:
    return site.tokens[site.stop - 1].kind in ("DIGITS", "PAIR", "DECIMAL") and site.after() in cues.MEASURES


def _is_verb(site: Site) -> bool:
    """Verbs: we march 5 abreast, this may help, the last sat down."""
    words = site.words
    if words[0] in ("may", "march", "sat", "wed") and site.before() in cues.SUBJECTS:
        return not site.capitalised(site.start)
    if words[-1] in ("may", "sat") and len(words) > 1 and not site.capitalised(site.stop - 1):
        modal = not site.closed or site.after() in ("be", "have")
        return modal and words[-2] not in ("of", "-") and site.before() not in cues.PREPOSITIONS | {"on"}
    return False


def _is_no_one_time(site: Site) -> bool:
    """Times without a date: every Monday, his last year, the last week of term, twice in a week."""
    words, before = site.words, site.before()
    if before in cues.REPEATERS or (before in ("other", "single") and site.before(2) == "every"):
        return True
    # "I met her last year", but "in her last year".
    owned = before in cues.POSSESSIVES - {"'s", "her"} or (before == "her" and site.before(2) in _OPENERS)
    if owned and words[0] in ("last", "first", "second", "third", "final"):
        return True
    if words[0] in ("in", "within") and (before in cues.FREQUENCIES or site.after() in ("of", "-")):
        return True
    if words[-1] in UNITS and words[-1].endswith("s") and _SHIFTS.issuperset(words[:-1]):
        return True  # "The coming weeks" are not one week.
    if words[-1] in UNITS and site.after() == "of":
        return words[0] in ("the", "last", "that") and "past" not in words
    return words[-1] in UNITS and site.after() in ("old", "olds")


def _weekday(site: Site) -> bool:
    before = site.before()
    if site.listed or before in ("on", "by", "until", "till", "since", "for", "from", "due"):
        return True
    opens = before in cues.CLAUSE_BREAKS or not before
    if site.words[0] in cues.HOMONYMS:
        return (
            site.capitalised(site.start) and site.closed and not opens and before not in ("the", "of", "at")
        )
    return before not in ("a", "typical") and (opens or not site.capitalised(site.stop))


def _word(site: Site) -> bool:
    word, before = site.words[0], site.before()
    if word in WEEKDAYS:
        return _weekday(site)
    if word not in cues.HOMONYMS or before in cues.TIME_PREPOSITIONS:
        return True
    if word in cues.FIRST_NAMES and (site.after() == "'s" or site.capitalised(site.stop)):
        return False
    if site.listed or len(site.tokens) == 1:
        return True
    if before == "to":
        return site.follows(cues.PLANNING) and site.capitalised(site.start)
    if before in ("(", ":", "", ".") and site.capitalised(site.start) and word not in ("jan", "may"):
        return site.after() in (")", ":") or (word not in cues.FIRST_NAMES and site.after() in cues.COPULAS)
    if before in ("the", ",", "about") or before in cues.COPULAS:
        name = word in cues.FIRST_NAMES and (before != "the" or site.closed)
        return site.capitalised(site.start) and not name and site.after() not in ("of", "on", "for")
    return before in cues.PREPOSITIONS and (word != "jan" or before in ("before", "after", "through"))


def _season(site: Site) -> bool:
    if site.words[-1] in ("spring", "fall") and (site.after() == "of" or site.capitalised(site.stop)):
        return False
    feast = site.before() == "at" and site.words == ["new", "year"]
    introduced = feast or site.before() in (cues.PREPOSITIONS - {"of"}) | {"over", "all"}
    return site.listed or (introduced and (site.closed or site.before() in cues.TIME_PREPOSITIONS))


def _chained(site: Site) -> bool:
    """Whether it is one link of a longer code: "OPS-2019", "2015-32", "/2019/"."""
    first, last = site.tokens[site.start], site.tokens[site.stop - 1]
    left, right = site.token(site.start - 1), site.token(site.stop)
    if len(first.word) == 8 and first.is_number:
        return False  # Whole dates are joined to the names of files.
    if left.word in ("-", "/", ".", ":", "_", "=", "+") and left.end == first.begin:
        return site.before(2) not in ("pre", "post")
    if left.word == "-" and site.token(site.start - 2).is_number:
        return True
    joined = right.word in ("-", "/", "_", ":") and right.begin == last.end
    return joined and site.token(site.stop + 1).is_number


def _labelled(site: Site) -> bool:
    return site.before(2 if site.before() in (":", "#", ".") else 1) in cues.LABELS


def _years(site: Site) -> bool:
    round_number = site.words[-1].endswith("00")
    return not (_labelled(site) or _chained(site) or (round_number and site.counts_things))


def _year(site: Site) -> bool:
    word, before = site.words[-1], site.before()
    if not _years(site) or (site.words[0] == "'" and site.after() == "'"):
        return False
    if before in ("about", "around", "to") and site.before(2) in ("since", "in", "until", "up", "back"):
        return site.closed and word.isdecimal() and int(word) < 2100
    if not word.isdecimal():
        return before in cues.TIME_PREPOSITIONS | {"year"} and not site.counts_things
    if len(word) == 4 and int(word) > 2100:
        return before in cues.TIME_PREPOSITIONS and site.closed
    if site.listed or before in cues.TIME_PREPOSITIONS or before in cues.YEAR_CUES:
        return True
    if site.counts_things and before != "the":
        return False
    modern = len(word) == 2 or 1700 <= int(word) <= 2060
    if before in cues.PREPOSITIONS:
        return modern or (not word.endswith("0") and site.before(2) not in cues.LABELS)
    if before in ("a", "an") or before in cues.POSSESSIVES:
        # "A 2019 Honda" tells the model, not the time of what is said about it.
        return modern and not site.capitalised(site.stop) and not word.endswith("00")
    if before in ("the", "(") or len(site.tokens) == 1:
        return modern
    opens = before in ("", ".", "\n", ",", ":", "to", "about", "-", "*", "–")
    opens = opens or (before in cues.COPULAS and site.before(2) in ("it", "year", "that", "date"))
    # A singular noun labels a number ("locker 2019"); a plural or a verb does not ("sales 2019").
    opens = opens or (len(before) > 4 and before.endswith(("s", "ed")) and not before.endswith(("ss", "us")))
    return opens and modern and site.closed and not word.endswith("00")


def _ordinal(site: Site) -> bool:
    in_digits = site.tokens[site.stop - 1].is_number
    if site.words[0] not in ("the", "between") and not (in_digits and site.before() in ("on", "by", "until")):
        return False
    if site.after() in ("of", "in", "to") and site.before() not in ("on", "from", "between", "until"):
        return False
    if site.before() in ("on", "since", "until", "till", "by") or site.words[0] == "between":
        return site.closed or site.token(site.stop).is_number
    if site.before() in cues.COPULAS:
        return in_digits and site.closed and site.token(site.stop).kind == "mark"
    introduced = site.listed or site.before() in cues.PREPOSITIONS - {"in", "of"} | {"to"}
    return in_digits and site.closed and introduced


def _figures(site: Site) -> bool:
    if _labelled(site) or site.after() == "of" or site.counts_things:
        return False
    padded = any(part.startswith("0") for word in site.words for part in word.split("/"))
    if site.listed or (padded and "." not in site.words[0]) or len(site.tokens) == site.stop - site.start:
        return True
    introduced = site.before() in ("on", "since", "until", "till", "due", "dated", "starting", "date")
    # Small figures are fractions as often as dates.
    fraction = site.words[0] in ("1/2", "1/3", "2/3", "1/4", "3/4")
    likely = site.before() in cues.APPOINTMENTS or site.stop - site.start > 2
    return introduced or (likely and site.closed and not fraction)


def _decade(site: Site) -> bool:
    words = site.words
    if site.before() in ("high", "low", "upper", "early", "mid", "late", "-", *cues.POSSESSIVES):
        return False
    return "the" in words or "'" in words or words[0] in ("early", "late") or words[-1] in DECADES


def _unit(site: Site) -> bool:
    if site.words[-1] not in UNITS:
        return site.words[-1] != "from" and (site.token(site.stop).kind == "mark" or site.after() == "and")
    ends = site.closed and site.after() not in cues.SUBJECTS | {"when", "before", "after", "in"}
    return ends and site.before() in ("for", "over", "in")


def _numbered(site: Site) -> bool:
    """A question may be Q3, a course may have a week 12, and a film may last two hours."""
    words = site.words
    if "last" in words:
        return site.before() not in ("to", "will", "can", "may", "could", "should", "would", "only", "they")
    if words[0] == "q":
        return site.after() not in (":", ")") and site.before() not in ("audi", "a", "an")
    introduced = site.listed or site.before() in cues.PREPOSITIONS or len(site.tokens) == len(words)
    return introduced and site.after() != "of" and (words[0] != "h" or site.closed)


def _days(site: Site) -> bool:
    """A trailing number is a day or a year only if it counts nothing."""
    last = site.tokens[site.stop - 1]
    if last.kind == "DIGITS" and site.words[-2] in ("-", "–") and site.words[0] in MONTHS:
        return site.after() not in ("am", "pm")
    if last.kind == "ORDINAL" and site.words[0] in WEEKDAYS and "," not in site.words:
        return True
    ends = site.closed or (len(last.word) == 3 and site.capitalised(site.stop))
    return ends and site.after() not in (":", "/", "%")


def _plural(site: Site) -> bool:
    return site.words[-1].endswith("s")


_TESTS: dict[Doubt, Callable[[Site], bool]] = {
    "word": _word,
    "season": _season,
    "year": _year,
    "years": _years,
    "ordinal": _ordinal,
    "figures": _figures,
    "decade": _decade,
    "unit": _unit,
    "numbered": _numbered,
    "days": _days,
    "plural": _plural,
}
