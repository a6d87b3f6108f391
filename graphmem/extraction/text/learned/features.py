"""A scene as the network sees it: vectors, distances, and bags of named signs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from graphmem.extraction.text import english
from graphmem.extraction.text.clause import Clause
from graphmem.extraction.text.learned.cues import Cue, cues_of
from graphmem.extraction.text.learned.outline import Position, words_of
from graphmem.extraction.text.learned.scene import RELATIONS, Node, Pair, Scene
from graphmem.extraction.text.words import Word
from graphmem.extraction.wording import WordingKind
from graphmem.language.embedding import Encoding, Vectors
from graphmem.language.names import USER, name_key

KINDS = ("holds", "starts", "ends", "during", "retracts", "cancels")
"""What a passage may say of a pair and a relation."""
AS_KIND = {"since": "holds", "corrects": "holds", "denies": "ends"} | {kind: kind for kind in KINDS}
DRAFTED = (*KINDS, "unnamed", "refused", "drafted for subject", "drafted for object")
FLAGS = (*DRAFTED, "current", "not current", "has value", *(f"cue {kind}" for kind in get_args(WordingKind)))
"""What the rules and the memory say of a pair and a relation."""

_RELATION = {relation: index for index, relation in enumerate(RELATIONS)}
_FLAG = {flag: index for index, flag in enumerate(FLAGS)}
_STEPS = np.array([0, 1, 2, 3, 4, 5, 5, 5, 6, 6, 6, 6, 6, 7])
DISTANCES = 1 + 15 * 4
Indexes = NDArray[np.int64]


class Features(NamedTuple):
    """For W words, N nodes and P pairs."""

    vectors: Vectors
    words: list[list[str]]
    nodes: list[list[str]]
    pairs: list[list[str]]
    marks: Vectors
    """N × 2 × W: the words that spell a node, and those that may mean it."""
    distances: Indexes
    """N × W: a code for how far each word is from a node's nearest mention."""
    edges: Indexes
    """N × 2: the first and the last word of a node's first mention."""
    ends: Indexes
    """P × 2: a pair's subject and object."""
    dated: Vectors
    """W: which words are time phrases."""
    flags: Indexes
    """Each row is a pair, a relation and one of `FLAGS`."""


def features_of(scene: Scene, pairs: Sequence[Pair], vectors: Vectors) -> Features:
    nodes = scene.nodes
    number = {node: index for index, node in enumerate(nodes)}
    place = {word: index for index, word in enumerate(scene.words)}
    marks = np.zeros((len(nodes), 2, len(place)), np.float32)
    edges = np.zeros((len(nodes), 2), np.int64)
    for index, node in enumerate(nodes):
        marks[index, 0, [place[word] for span in node.written for word in span]] = 1
        marks[index, 1, [place[word] for word in node.meant]] = 1
        if span := node.written[0] if node.written else node.meant[:1]:
            edges[index] = place[span[0]], place[span[-1]]
    roles, bindings = _roles(scene), _bindings(nodes, scene)
    words = _word_signs(scene)
    near: dict[Word | None, set[Cue]] = {None: set()}
    for sentence in scene.sentences:
        found = dict(cues_of(scene.cast.lexicon).find(sentence.words))
        near |= dict.fromkeys(sentence.words, set().union(*found.values()))
        near[None] |= near[sentence.words[0]]
        for word, cues in found.items():
            words[place[word]] += [f"cue={sign}" for sign in sorted({s for cue in cues for s in cue})[:5]]
    cued = {node: near[node.written[0][0] if node.written else None] for node in nodes}
    types = {node: _types(node, scene) for node in nodes}
    genders = {english.GENDERS[word.key] for word in scene.words if word.key in english.GENDERS}
    for node in nodes:
        if node.referent or node is scene.speaker or (node.thing and node.thing.proper):
            signs = [*roles[node], *types[node]][:6]
            for word in {word for span in node.written for word in span} | set(node.meant):
                words[place[word]] += signs
    return Features(
        vectors,
        words,
        [_node_signs(node, scene, genders) + types[node] + roles[node] for node in nodes],
        [_pair_signs(pair, scene) + _binding_signs(pair, *bindings) for pair in pairs],
        marks,
        _distances(marks, scene),
        edges,
        np.array([(number[s], number[o]) for s, o in pairs], np.int64).reshape(-1, 2),
        np.array([word.phrase is not None for word in scene.words], np.float32),
        _flags(pairs, scene, cued),
    )


def word_vectors(words: Sequence[Word], encoding: Encoding, offset: int) -> Vectors:
    """The mean of each word's first and last token, in a passage that begins at `offset`."""
    tokens = np.array(encoding.token_spans, np.int64).reshape(-1, 2) + offset
    spans = np.array([(word.begin, word.end) for word in words])
    first, last = tokens[:, 1].searchsorted(spans[:, 0], "right"), tokens[:, 0].searchsorted(spans[:, 1]) - 1
    vectors = encoding.token_vectors
    return (vectors.take(first, axis=0, mode="clip") + vectors.take(last, axis=0, mode="clip")) / 2


def _word_signs(scene: Scene) -> list[list[str]]:
    lexicon, found = scene.cast.lexicon, []
    topics = cues_of(lexicon).topics
    writer = "notes" if scene.cast.speaker.name == USER else "signed"
    for sentence in scene.sentences:
        mood = "asks" if sentence.words[-1].key == "?" else writer
        for word in sentence.words:
            signs = [f"tag={word.tag}", f"kind={word.kind}", f"shape={_shape(word)}", mood]
            if word.phrase:
                bound = word.phrase.first or word.phrase.last
                ahead = bound is not None and bound.at > scene.at
                signs += [f"time={word.phrase.shape}", f"ahead={ahead}", f"opens={word.key.split()[0]}"]
            elif word.kind != "name":
                signs.append(f"word={word.lemma or word.key}")
                signs += [f"noun={each}" for each in lexicon.types_of_noun(word.lemma)]
                signs += [f"topic={each}" for each in topics.get(word.lemma or word.key, ())]
                if noun := lexicon.nouns.get(word.lemma):
                    signs.append(f"states={noun.relation}")
            if word.label:
                signs.append(f"label={word.label}")
            if position := scene.outline.positions.get(word):
                signs += _clause_signs(position)
            found.append(signs)
        found[-len(sentence.words)].append("first")
    return found


def _clause_signs(position: Position) -> list[str]:
    clause, verb = position.clause, position.clause.verb
    signs = [f"place={position.place}", f"real={clause.real} {clause.granted}"]
    if position.place != "subject" or clause.subject.name:
        signs += [f"verb={verb.key}", f"tense={verb.tense} {verb.perfect} {verb.progressive}"]
    has = {
        "negated": clause.negated,
        "modal": verb.modal,
        "aside": clause.aside,
        "infinitive": verb.infinitive,
    }
    return signs + [sign for sign, holds in has.items() if holds]


def _bindings(nodes: Sequence[Node], scene: Scene) -> tuple[dict[Node, set[Clause]], dict[Clause, set[Node]]]:
    """The clauses that each node is in, and the nodes that are each clause's subject."""
    positions, clauses = scene.outline.positions, {}
    owners = defaultdict(set)
    for node in nodes:
        words = (*(span[-1] for span in node.written), *node.meant)
        clauses[node] = {positions[word].clause for word in words if word in positions}
        for word in words:
            owners[word].add(node)
    subjects = {}
    for clause in {position.clause for position in positions.values()}:
        things = scene.outline.settled.get(clause.subject, ())
        subjects[clause] = {node for word in words_of(clause.subject) for node in owners.get(word, ())}
        subjects[clause] |= {node for node in nodes if node.thing in things}
    return clauses, subjects


def _shape(word: Word) -> str:
    text = word.text
    case = (
        "lower" if text.islower() else "upper" if text.isupper() else "title" if text.istitle() else "mixed"
    )
    return f"{case} {text.isalpha()} {word.common}"


def _roles(scene: Scene) -> dict[Node, list[str]]:
    """The places that each node has in known states."""
    roles = defaultdict(list)
    for (subject, object), states in scene.known.items():
        for relation, current in states.items():
            roles[object].append(f"{'is' if current else 'was'} object of {relation}")
            if current and f"has {relation}" not in roles[subject]:
                roles[subject].append(f"has {relation}")
    return roles


def _types(node: Node, scene: Scene) -> list[str]:
    types = set(node.thing.types if node.thing else scene.cast.lexicon.types_of_name(node.name))
    if node.referent and node.referent.type:
        types.add(node.referent.type)
    return [f"type={each}" for each in sorted(types)]


def _node_signs(node: Node, scene: Scene, genders: set[str]) -> list[str]:
    thing, lexicon = node.thing, scene.cast.lexicon
    signs = [*dict.fromkeys(node.signs), f"mentions={min(len(node.written), 2)}"]
    has = {
        "known": node.referent,
        "meant": node.meant,
        "listed": lexicon.is_listed(name_key(node.name)),
        "nobody": node is scene.speaker and node.name == USER,
    }
    if thing:
        has |= {"proper": thing.proper, "drafted": thing.stated, "topic": thing in scene.cast.topic}
        has |= {"makeshift": thing.makeshift, "addressed": thing.is_called("you")}
        signs += ["thing", f"hint={thing.hint} {thing.hint_is_firm}"]
    gender = thing.gender if thing else english.FIRST_NAMES.get(node.name.lower().partition(" ")[0])
    if gender:
        signs.append(f"gender {gender in genders}")
    if node.written:
        span = node.written[0]
        signs += [f"length={len(span)}", f"from={span[0].kind}", f"to={span[-1].kind}"]
        signs += [f"inside={word.key}" for word in span[1:-1] if word.kind in ("prep", "conj", "'s")]
        signs += [f"head={each}" for each in lexicon.types_of_noun(span[-1].lemma)]
        has["title"] = lexicon.is_role(span[-1].lemma)
    return signs + [sign for sign, holds in has.items() if holds]


def _pair_signs(pair: Pair, scene: Scene) -> list[str]:
    signs = []
    for way, key in (("", pair), ("back ", pair[::-1])):
        if key in scene.known:
            signs += [f"{way}known {relation} {current}" for relation, current in scene.known[key].items()]
        for draft in scene.drafted.get(key, ()):
            signs += [f"drafted {way}{draft.relation}", f"drafted {way}{draft.timing.kind} {draft.granted}"]
    return signs


def _binding_signs(
    pair: Pair, clauses: Mapping[Node, set[Clause]], subjects: Mapping[Clause, set[Node]]
) -> list[str]:
    subject, object = pair
    signs = ["one clause"] if clauses[subject] & clauses[object] else []
    if clauses[object]:
        leading = set().union(*(subjects[clause] for clause in clauses[object]))
        signs.append(
            f"led by {'it' if subject in leading else 'itself' if object in leading else bool(leading)}"
        )
    if any(object in subjects[clause] for clause in clauses[subject]):
        signs.append("leads it")
    return signs


def _flags(pairs: Sequence[Pair], scene: Scene, cued: Mapping[Node, set[Cue]]) -> Indexes:
    as_subject: dict[Node, set[tuple[str, str]]] = defaultdict(set)
    as_object = {node: {(relation, f"cue {kind}") for relation, kind in cues} for node, cues in cued.items()}
    own: dict[Pair, set[tuple[str, str]]] = defaultdict(set)
    relations = scene.cast.lexicon.relations
    for pair, states in scene.known.items():
        for relation, current in states.items():
            for way in (pair, pair[::-1])[: 1 + relations[relation].symmetric]:
                own[way].add((relation, "current" if current else "not current"))
                as_subject[way[0]].update([(relation, "has value")] * current)
    for pair, drafts in scene.drafted.items():
        for draft in drafts:
            for way in (pair, pair[::-1])[: 1 + relations[draft.relation].symmetric]:
                own[way].add((draft.relation, AS_KIND[draft.timing.kind]))
                own[way].update([(draft.relation, "unnamed")] * (draft.object is None))
                as_subject[way[0]].add((draft.relation, "drafted for subject"))
                as_object[way[1]].add((draft.relation, "drafted for object"))
    for pair, relation in scene.refused.items():
        own[pair].add((relation, "refused"))
    rows = [
        (index, _RELATION[relation], _FLAG[flag])
        for index, pair in enumerate(pairs)
        for flags in (own.get(pair), as_subject.get(pair[0]), as_object.get(pair[1]))
        for relation, flag in flags or ()
    ]
    return np.array(rows, np.int64).reshape(-1, 3)


def _distances(marks: Vectors, scene: Scene) -> Indexes:
    """0 for a node with no mention. Else the side, the gap, whether in one sentence, and whether spelled."""
    positions = np.arange(marks.shape[2])
    gaps = np.abs(positions[:, None] - positions)
    mentioned = marks.max(axis=1) > 0
    nearest = np.where(mentioned[:, None, :], gaps, len(positions)).argmin(axis=2)
    sentence = np.repeat(range(len(scene.sentences)), [len(each.words) for each in scene.sentences])
    offsets = positions - nearest
    steps = np.sign(offsets) * _STEPS[np.minimum(np.abs(offsets), len(_STEPS) - 1)] + 7
    spelled = np.take_along_axis(marks[:, 0], nearest, axis=1).astype(np.int64)
    codes = 1 + steps * 4 + (sentence[nearest] == sentence) * 2 + spelled
    return np.asarray(codes * mentioned.any(axis=1, keepdims=True), np.int64)
