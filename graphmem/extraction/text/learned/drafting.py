"""Turn the network's verdicts into drafts. What the rules drafted stands, and may only gain a date."""

from collections.abc import Sequence

from graphmem.extraction.text.drafts import Draft
from graphmem.extraction.text.items import Time
from graphmem.extraction.text.learned import network
from graphmem.extraction.text.learned.features import Features
from graphmem.extraction.text.learned.scene import Node, Pair, Scene
from graphmem.extraction.text.learned.verdicts import TRUE, Verdict, verdicts_on
from graphmem.extraction.text.thing import Thing
from graphmem.extraction.text.timing import Timing
from graphmem.extraction.text.when import When, read_time, with_phrase
from graphmem.extraction.text.words import Sentence, Word
from graphmem.language.embedding import Vectors

_SURE_OF_TIME = 0.8


class SecondReader:
    """The trained network, as the judge of a review."""

    def attends(self, vectors: Vectors) -> bool:
        return network.is_telling(vectors)

    def judge(self, scene: Scene, pairs: Sequence[Pair], features: Features, drafts: list[Draft]) -> None:
        verdicts = verdicts_on(scene, pairs, network.score(features))
        # Ends come first, as they would in "I left Lipa and joined Norvik".
        for verdict in sorted(verdicts, key=lambda each: each.kind in TRUE):
            timing = _timing(verdict, scene)
            if alike := verdict.drafts_in(scene):
                _date(alike, verdict, timing, drafts)
            elif _is_needed(verdict, timing, verdicts, scene):
                relation = verdict.relation
                subject = _thing(verdict.subject, relation.subject_type, scene)
                object = _thing(verdict.object, relation.object_type, scene)
                drafts.append(Draft(subject, relation.name, object, timing, _sentence(verdict, scene)))


def _date(alike: Sequence[Draft], verdict: Verdict, timing: Timing, drafts: Sequence[Draft]) -> None:
    if verdict.chance_of_time < _SURE_OF_TIME or not (timing.valid_from or timing.valid_to):
        return
    for draft in alike:
        siblings = (
            each for each in drafts if (each.subject, each.relation) == (draft.subject, draft.relation)
        )
        agrees = draft.timing.kind in (TRUE if verdict.kind in TRUE else ("ends",))
        if agrees and not any(each.is_dated and each.object in (None, draft.object) for each in siblings):
            draft.timing = timing


def _is_needed(verdict: Verdict, timing: Timing, verdicts: Sequence[Verdict], scene: Scene) -> bool:
    relation = verdict.relation
    if verdict.kind in ("retracts", "cancels"):
        return verdict.is_known_in(scene)
    if timing == Timing("ends") and relation.single:
        # A new value ends the old one, and knows better when.
        own = (each for each in verdicts if each.subject is verdict.subject and each.relation is relation)
        return not any(each.kind in TRUE for each in own)
    return True


def _sentence(verdict: Verdict, scene: Scene) -> Sentence:
    """The one to quote: that of the object, else of the time, else of the subject."""
    objects, subjects = ([span[0] for span in node.written] for node in (verdict.object, verdict.subject))
    clues = (*objects, verdict.time, *verdict.object.meant, *subjects, *scene.words)
    return _sentence_of(next(filter(None, clues)), scene)


def _sentence_of(word: Word, scene: Scene) -> Sentence:
    return next(sentence for sentence in scene.sentences if word in sentence.words)


def _timing(verdict: Verdict, scene: Scene) -> Timing:
    kind, when = verdict.kind, _when(verdict, scene)
    if kind in ("retracts", "cancels"):
        return Timing("retracts" if kind == "retracts" else "cancels")
    if when.start and when.end and when.end.until > when.start.at:
        return Timing("during", when.start, when.end)
    if kind == "during" and when.point:
        return Timing("during", when.point, when.point)
    if kind not in TRUE:
        return Timing("ends", None, when.end or when.point or when.start or when.earlier)
    start = when.point or when.start
    if kind == "starts" or (start and start.at > scene.at):
        return Timing("starts", start)
    if start := start or when.lasting:
        return Timing("since", start)
    return Timing("holds", None, when.end if when.end and when.end.until > scene.at else None)


def _when(verdict: Verdict, scene: Scene) -> When:
    if (word := verdict.time) is None:
        return When()
    phrase = word.phrase
    if verdict.kind in ("holds", "during") and phrase and phrase.shape != "until":
        phrase = read_time(Time("time", "", word), _sentence_of(word, scene), scene.at, "past")
    return with_phrase(When(), phrase, "") if phrase else When()


def _thing(node: Node, type: str | None, scene: Scene) -> Thing:
    cast = scene.cast
    if node.thing and (node.thing.written or not node.referent):
        thing = node.thing
    elif node.referent:
        thing = cast.remembered(node.referent)
    elif (span := node.written[0])[0].kind in ("time", "version"):
        return Thing(node.name)
    else:
        thing = cast.named(span, proper=span[0].kind == "name" or type in cast.lexicon.proper_types)
    if type and not thing.types:
        thing.types.add(type)
    return thing
