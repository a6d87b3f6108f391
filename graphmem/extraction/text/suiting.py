"""How well a thing suits a slot of a wording."""

from typing import NamedTuple

from graphmem.extraction.text import english
from graphmem.extraction.text.items import Nominal
from graphmem.extraction.text.lexicon import PERSON, PET, ROLE, Lexicon
from graphmem.extraction.text.nouns import is_bare_noun, is_generic, is_indefinite, may_be_name, plain_words
from graphmem.extraction.text.thing import Thing
from graphmem.extraction.wording import NAME, Slot

# A word or a slot of the wording earns 1.
_EVIDENT, _KINDRED, _HINTED = 0.8, 0.2, 0.3
_POINTING = frozenset({"this", "that", "these", "those", "every", "each", "some"})


class Filler(NamedTuple):
    """A thing in a slot, and the words by which it got there."""

    thing: Thing
    nominal: Nominal
    slot: Slot
    wanted: str | None
    """The type that the relation declares for this end."""
    known: bool
    """The subject already has this object."""
    casual: bool
    """The text has no capitals to show a name."""

    @property
    def is_subject(self) -> bool:
        return self.slot.role == "subject"


def suitability(filler: Filler, lexicon: Lexicon) -> float | None:
    """What the filler adds to a reading's score; None if it cannot stand there."""
    thing, nominal, slot = filler.thing, filler.nominal, filler.slot
    if (
        filler.is_subject
        and nominal.key in lexicon.nouns
        and not (thing.proper or thing.recalled or nominal.owner or (thing.known_as and nominal.inner_name))
    ):
        return None  # "Status changed to open" is about whatever has the status.
    if nominal.owner and nominal.owner.key == "your" and not nominal.name:
        return None
    if is_bare_noun(nominal) and thing.key == filler.wanted:
        return None  # "Status: ..." gives no status called "status".
    if slot.types and not filler.known and not _meets_slot(filler):
        return -_HINTED if not thing.types and thing.hint in slot.types and thing.hint_is_firm else None
    if filler.wanted:
        return _as_type(filler, filler.wanted, lexicon)
    if (
        thing.name is None
        or (_is_vague(filler) and not filler.known)
        or (nominal.key in english.I and not filler.is_subject)
    ):
        return None
    return _EVIDENT * bool(thing.types if filler.is_subject else thing.types & set(slot.types))


def _meets_slot(filler: Filler) -> bool:
    named = filler.thing.proper or (filler.is_subject and may_be_name(filler.nominal))
    return not filler.thing.types.isdisjoint(filler.slot.types) or (NAME in filler.slot.types and named)


def _as_type(filler: Filler, wanted: str, lexicon: Lexicon) -> float | None:
    thing, nominal, declared = filler.thing, filler.nominal, lexicon.types[wanted]
    if filler.is_subject and not thing.proper and not nominal.pronoun and is_indefinite(nominal):
        return None
    if not filler.is_subject and nominal.key in english.HE_OR_SHE and wanted not in (PERSON, PET):
        return None
    if declared.proper and not _is_named(filler, lexicon):
        return None
    if not (
        filler.is_subject or thing.proper or thing.recalled or lexicon.is_listed(thing.key)
    ) and is_generic(nominal):
        return None
    if wanted == lexicon.by_label.get("ORG") and not thing.types and thing.key in english.FIRST_NAMES:
        return None  # "I joined Ana"
    if wanted in thing.types:
        return _EVIDENT
    particular = thing.proper or thing.known_as or nominal.det == "the" or (nominal.pronoun and thing.stated)
    if filler.known or (particular and lexicon.admits(wanted, frozenset(thing.types))):
        return _KINDRED
    if thing.types and (declared.nouns or declared.names or declared.patterns or declared.labels):
        # A plain wording outweighs weak evidence: "the TLS club is due on Friday" makes a task of it.
        return (
            -_EVIDENT if not filler.slot.types and _is_weakly_typed(thing, declared.proper, lexicon) else None
        )
    return None if not declared.proper and _is_vague(filler) else _HINTED * (thing.hint == wanted)


def _is_weakly_typed(thing: Thing, proper_wanted: bool, lexicon: Lexicon) -> bool:
    """Whether a thing's type rests only on a guess, or on a noun in its name."""
    if thing.is_animate or not thing.proper or lexicon.is_listed(thing.key):
        return thing.is_assumed
    return not proper_wanted or (thing.types.isdisjoint(lexicon.proper_types) and " " in thing.key)


def _is_named(filler: Filler, lexicon: Lexicon) -> bool:
    thing, nominal = filler.thing, filler.nominal
    if nominal.inner_name and not nominal.name and not thing.types:
        return False  # "the Kigali office"
    if (
        thing.proper
        or thing.name is None
        or thing.recalled
        or thing.makeshift
        or (thing.known_as and thing.types)
    ):
        return True
    if nominal.det or nominal.owner or nominal.pronoun:
        return False
    if lexicon.is_listed(thing.key):
        return True
    # With no capitals to go by, "i live in hull" names a place, and "i live in fear" does not.
    ordinary = (
        nominal.key in english.DULL_NOUNS or lexicon.types_of_noun(nominal.key) or nominal.shape != "noun"
    )
    tagged = any(word.tag == "NNP" for word in nominal.words)
    return filler.casual and (tagged or (is_bare_noun(nominal) and not ordinary))


def _is_vague(filler: Filler) -> bool:
    """Whether a noun phrase says too little to stand in a fact."""
    thing, nominal = filler.thing, filler.nominal
    if nominal.pronoun:
        return not (filler.is_subject or thing.proper or thing.types or thing.stated)
    if thing.proper or thing.recalled:
        return False
    determined = bool(nominal.det or nominal.owner)
    dull = nominal.key in english.DULL_NOUNS and (determined or len(plain_words(nominal)) < 2)
    if dull or nominal.det in _POINTING or nominal.shape == "adj":
        return True
    if nominal.owner and nominal.owner.key == "their":
        return True
    if not filler.is_subject:
        return not filler.slot.types and (
            is_generic(nominal) or nominal.det == "the" or nominal.owner is not None
        )
    if is_generic(nominal) or (thing.types & {PERSON, ROLE} and not thing.makeshift):
        return True
    typed = bool(thing.types) and not is_indefinite(nominal)
    return not (nominal.det == "the" or nominal.owner or thing.known_as or may_be_name(nominal) or typed)
