"""The word lists of english.toml, where each is explained."""

import tomllib
from pathlib import Path

_DATA = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _words(key: str) -> frozenset[str]:
    return frozenset(_DATA["words"][key].split())


KINDS: dict[str, str] = {word: kind for kind, words in _DATA["kinds"].items() for word in words.split()}
RESPELLINGS = {tuple(written.split()): tuple(read.split()) for written, read in _DATA["respellings"].items()}
LEAD_INS = {tuple(words.split()): sense for sense, each in _DATA["lead_ins"].items() for words in each}

DOUBT = _words("doubt")
DOUBT_VERBS = _words("doubt_verbs")
DOUBT_LABELS = _words("doubt_labels")
INVENTING = _words("inventing")
JOKING = _words("joking")
CORRECTIONS = _words("corrections")
MISTAKES = _words("mistakes")
APOLOGIES = _words("apologies")

BEGINNING = _words("beginning")
CEASING = _words("ceasing")
CONTINUING = _words("continuing")
SUCCEEDING = _words("succeeding")
INTENDING = _words("intending")
POSSESSING = _words("possessing")
NAMING = _words("naming")
LINKING = _words("linking")
WANTING = _words("wanting")
UNCHANGED_PAST = _words("unchanged_past")
STATIVE = _words("stative")
PAIRED = _words("paired")
COMPLETING = _words("completing")
CHANGING = _words("changing")
VISITORS = _words("visitors")
TRYING = _words("trying")
APPROACHING = _words("approaching")
LASTING = _words("lasting")
NOTABLE = _words("notable")
LIGHT = _words("light")
GENERIC_NOUNS = _words("generic_nouns")
OCCASIONS = _words("occasions")
DEPARTING = _words("departing")
APPOINTING = _words("appointing")
TRANSFERRING = _words("transferring")
CLEARING = _words("clearing")
SITUATING = _words("situating")
DECIDING = _words("deciding")
NEWBORNS = _words("newborns")
REHEARSALS = _words("rehearsals")
THE_REAL_ONE = _words("the_real_one")
BORROWED = _words("borrowed")
GOING = _words("going")
POSTPONING = _words("postponing")
SOONER = _words("sooner")
SEASONAL_SURNAMES = _words("seasonal_surnames")
MUTUAL = _words("mutual")
OFFICES = _words("offices")
FICTIONS = _words("fictions")
FACTIVE = _words("factive")
ENTERING = _words("entering")
DELIVERING = _words("delivering")
WORKPLACES = _words("workplaces")
ERRANDS = _words("errands")
PASTIMES = _words("pastimes")
PARTLY = _words("partly")
ELASTIC = _words("elastic")
LEAVINGS = _words("leavings")
UNTRUE = _words("untrue")
ANNOUNCING = _words("announcing")
FEELING = _words("feeling")
CREATORS = _words("creators")
ANNIVERSARIES = _words("anniversaries")

FORMERLY = _words("formerly")
FORMER = _words("former")
UNREAL = _words("unreal")
TITLES = _words("titles")
NAME_PARTICLES = _words("name_particles")
COMPANY_SUFFIXES = _words("company_suffixes")

PASSING = _words("passing")
OPINIONS = _words("opinions")
PREFERRED = _words("preferred")
DULL_VERBS = _words("dull_verbs")
EVENTFUL = _words("eventful")
DULL_NOUNS = _words("dull_nouns")

GENDERS = dict.fromkeys(_words("she"), "she") | dict.fromkeys(_words("he"), "he")
FIRST_NAMES = dict.fromkeys(_words("women"), "she") | dict.fromkeys(_words("men"), "he")

AUXILIARY_TAGS = {
    **dict.fromkeys(("am", "are", "have", "do"), "VBP"),
    **dict.fromkeys(("is", "has", "does"), "VBZ"),
    **dict.fromkeys(("was", "were", "had", "did"), "VBD"),
    "been": "VBN",
    "be": "VB",
}
I = frozenset({"i", "me", "my", "myself", "mine"})  # noqa: E741
WE = frozenset({"we", "us", "our", "ourselves", "ours"})
HE_OR_SHE = frozenset({"he", "him", "his", "himself", "she", "her", "hers", "herself"})
IT = frozenset({"it", "its", "itself"})
THEY = frozenset({"they", "them", "their", "themselves", "theirs", "both"})
SOMEONE = frozenset({"someone", "somebody"})
NOTHING = frozenset({"nobody", "nothing", "none", "nowhere"})
ANYTHING = frozenset({"anyone", "anybody", "anything", "anywhere"})
SUBJECT_PRONOUNS = frozenset({"i", "we", "he", "she", "they"})
PARTICLES = frozenset({"up", "down", "out", "off", "over", "across", "away", "back", "along"})
