"""The closed classes of words that give a question its shape. Words for relations are in the packs."""

from graphmem.retrieval.question_tokens import Stem, stem_of


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _stems(text: str) -> frozenset[Stem]:
    return frozenset(map(stem_of, text.split()))


QUESTION_WORDS = _words("who whom whose what which where when how why")
ARTICLES = _words("a an the")
DETERMINERS = _words("the this that these those")
BE = _words("be is are am was were been being 's 'm 're")
DO = _words("do does did")
HAVE = _words("have has had having 've")
AUXILIARIES = BE | DO | HAVE | _words("will can 'll")
RELATIVES = _words("that which who whom where")
PREPOSITIONS = _words("about as at by for from in into of on onto to under upon with")
PLACING = _words("at in on to into onto where")
"""The prepositions that "where" can stand for."""
PARTICLES = _words("off out up down over")
POSSESSIVES = _words("my our his her their its")
PRONOUNS = _words("he she they him them his her their its")
UNREAL = _words("not never no without except unless if would could should might may must and or than")
"""Each changes what is asked, so a question that has one is answered only by a phrase that has it too."""

PREAMBLE = _words(
    "please can could would will do did you tell me us remind remember recall know happen to i want wanted"
    " wonder was wondering need like 'd forget forgot hey hi ok okay so and but quick question again sorry"
    " any idea just check let say not cannot sure 'm am"
)
SETS_A_SCENE = (PREPOSITIONS - {"to", "of"}) | UNREAL | _words("before after during while until then back")
COMMANDS = _words("list name show give tell")

FILLERS = _stems(
    "now nowadays currently current presently present still right exactly actually really anyway please again"
    " back called named name officially directly immediately already ever yet new full altogether total main"
    " mainly regularly usually finally eventually anymore longer recently lately got get else here just"
    " badly properly formally successfully permanently definitely basically mostly primarily"
)
FILLER_PHRASES = (
    *("these days", "at the moment", "at present", "at the time", "at that time", "so far", "in total"),
    *("over the years", "over time", "kind of", "kinds of", "sort of", "type of", "types of", "make of"),
    *("model of", "brand of", "name of", "names of", "of mine", "of ours", "as of"),
)
SOFT_ADJECTIVES = _stems(
    "little big older younger elder eldest oldest youngest best good close dear own direct"
)
"""They describe someone whom the noun has already picked out."""
VAGUE_WORDS = _stems("go come move switch change end turn to on up")
"""With "before X" or "after X", X shows the relation, and these add nothing."""

CHANGES = _stems("change switch move start")
POSTS = _stems("job role hat house")
"""What a bare change is said to be of: "I changed jobs", "we moved house"."""
LIGHT_VERBS = _stems("get go come take")
HEDGES = (UNREAL - {"and", "may"}) | _words("? will 'll maybe perhaps almost nearly supposed meant")
"""A sentence with one of these may not tell of something that happened."""
FAMILIAR = _words("mum mom mam mummy mommy mother dad daddy father home")
"""Without an owner, they are the asker's."""
TITLES = _words("mr mrs ms miss mx dr prof professor sir dame")

STARTS = _stems("start begin become since commence")
ENDS = _stems("stop end finish quit cease until till")
SPELLS = _words("time stint spell term tenure contract job membership internship")
"""Nouns for a fact's own interval: "her time at Norvik"."""
OF_TIME = _stems("happen occur take place date time stint spell")
"""They add nothing to "when"."""

ANYONE = _words("person people one")
ANYTHING = _words("thing item stuff one place")
DATE_NOUNS = _words("date day month year time")

_PLURALS = {"children": "child", "people": "person", "wives": "wife", "men": "man", "women": "woman"}
_PARTICIPLES = _words(
    "led run held made built bought sold taught paid sent put let laid won born done set shut"
)


def singular(noun: str) -> str:
    """A lower-case noun without its plural ending.

    >>> [singular(noun) for noun in ("allergies", "bosses", "boss", "status", "children")]
    ['allergy', 'boss', 'boss', 'status', 'child']
    """
    if noun.endswith("ies") and len(noun) > 4:
        return noun[:-3] + "y"
    if noun.endswith(("sses", "ches", "shes", "xes", "tuses")):
        return noun[:-2]
    if noun.endswith("s") and not noun.endswith(("ss", "us", "is")) and len(noun) > 3:
        return noun[:-1]
    return _PLURALS.get(noun, noun)


def is_participle(word: str) -> bool:
    return word.endswith(("ed", "en")) or word in _PARTICIPLES


def verbs_behind(noun: str) -> set[Stem]:
    """The verbs that an agent noun may be made of: "owner" gives "own"."""
    noun = singular(noun)
    if len(noun) < 4 or not noun.endswith(("er", "or")):
        return set()
    return {stem_of(noun[:-2] + "ing")}
