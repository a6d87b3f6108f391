"""Read a job title out of a noun phrase."""

from graphmem.extraction.text import english
from graphmem.extraction.text.cast import Cast
from graphmem.extraction.text.chunks import ANY_PLACE
from graphmem.extraction.text.clause import Clause
from graphmem.extraction.text.items import Nominal, spell
from graphmem.extraction.text.lexicon import ROLE
from graphmem.extraction.text.nouns import is_plural, plain_words
from graphmem.extraction.text.pronouns import Place
from graphmem.extraction.text.thing import Thing

_AGENT_ENDINGS = ("er", "or", "ist", "ant", "ian", "man", "ive", "smith", "hand", "wright")
_NO_JOB = english.OPINIONS | english.UNREAL | english.PASTIMES
_SINGLING = frozenset({"especially", "particularly", "even", "mostly", "mainly", "only"})


def read_role(nominal: Nominal, clause: Clause, place: Place, cast: Cast) -> Thing | None:
    """The title in "a senior nurse" or "head of design". It has the type of a role if it evidently is one."""
    words = plain_words(nominal) or nominal.name
    if not words or _is_no_title(nominal, clause, cast):
        return None
    if (
        len(words) == 1
        and not nominal.owner
        and [word.key for word in nominal.words[-2:-1]] in (["first"], ["second"])
    ):
        words = nominal.words[-2:]  # "first officer"
    text, keys = spell(words), [word.key for word in words]
    head = keys[keys.index("of") - 1] if "of" in keys else nominal.key or keys[-1]
    if "of" not in keys and is_plural(nominal) and cast.lexicon.is_role(head):
        if not (clause.aside or clause.subject.others or clause.subject.key in ("we", "they", "both")):
            return None
        text = " ".join([*(word.text for word in words[:-1]), words[-1].text[: len(head)]])
    if nominal.of and _is_field(nominal.of, words[-1].text, cast):
        text += " of " + spell(nominal.of.words + nominal.of.name)
    listed = any(map(cast.lexicon.is_role, (head, *nominal.endings()[:-1])))
    evident = listed or _is_unlisted_job(nominal, clause, place, cast)
    if not evident and clause.subject.key == "title" and not clause.subject.owner:
        return None  # It is as likely to be a book's.
    return Thing(text, types={ROLE} if evident else set())


def _is_no_title(nominal: Nominal, clause: Clause, cast: Cast) -> bool:
    if nominal.same or (nominal.name and nominal.words) or nominal.shape == "version":
        return True
    if any(word.key in _NO_JOB for word in nominal.words):
        return True  # "a terrible cook", "an aspiring pilot", "a keen gardener"
    if clause.verbless and not (clause.subject.key or clause.subject.name or clause.aside):
        # With neither a subject nor a verb, only "Nurse at Lipa" and "Currently a nurse" are about anyone.
        placed = any(isinstance(item, Nominal) and item.name for item in clause.after(nominal))
        if is_plural(nominal) or not (placed or clause.adverbs - _SINGLING or clause.times):
            return True
    placed = any(item.key in ("at", "of", "for", "with", ANY_PLACE) for item in clause.after(nominal)[:1])
    lone = len(plain_words(nominal)) == 1 and not placed
    lone |= len(plain_words(nominal)) == 1 and nominal.of is not None and nominal.of.det == "the"
    if lone and nominal.key in english.OFFICES:
        return True
    # "My boss" and "a new manager, Ana" are relations to someone.
    relational = len(plain_words(nominal)) == 1 and nominal.key in cast.lexicon.nouns
    return relational and bool(
        nominal.owner or (clause.aside and (nominal.det or _is_label(nominal, clause)))
    )


def _is_label(nominal: Nominal, clause: Clause) -> bool:
    """ "Manager: Ana" names somebody's manager."""
    sentence = clause.sentence
    return sentence.text[nominal.words[-1].end - sentence.begin :].startswith(":")


def _is_field(nominal: Nominal, head: str, cast: Cast) -> bool:
    """What follows "of" is part of the title in "head of design", and the employer in "CEO of Norvik"."""
    if nominal.det or nominal.pronoun or nominal.owner:
        return False
    if not nominal.name:
        return True
    ordinary = all(word.common or word.text.isupper() for word in nominal.words + nominal.name)
    short = len(nominal.name) == 1 or head[0].isupper()
    return ordinary and short and not head.isupper() and not cast.named(nominal.name).types


def _is_unlisted_job(nominal: Nominal, clause: Clause, place: Place, cast: Cast) -> bool:
    """Whether a noun that no pack lists is a job by its ending and its place: "a glassblower at Lipa"."""
    noun, lexicon = nominal.key, cast.lexicon
    if not noun.endswith(_AGENT_ENDINGS) or noun in english.VISITORS or noun in english.DULL_NOUNS:
        return False
    if not lexicon.proper_types.isdisjoint(lexicon.types_of_noun(noun)):
        return False
    match clause.after(nominal):
        case [link, Nominal(name=[_, *_]), *_] if link.key in ("at", "for", "with"):
            return True
    job = lexicon.relations[place.relation].ends_with if place.relation else None
    employed = bool(job and place.subject and cast.stated(place.subject, job))
    return nominal.det in ("a", "an") and (employed or "now" in clause.adverbs or bool(clause.times))
