"""From a question to the facts that answer it."""

from collections.abc import Callable, Iterator

from graphmem.retrieval.asking.answer_when import answer_as_told, answer_when
from graphmem.retrieval.asking.answer_whether import answer_whether
from graphmem.retrieval.asking.answer_which import answer_how_many, answer_which
from graphmem.retrieval.asking.frame import TIMED_FORMS
from graphmem.retrieval.asking.inquiry import Finding, Inquiry, inquiries
from graphmem.retrieval.asking.items import things
from graphmem.retrieval.asking.matching import Matcher
from graphmem.retrieval.question import Question

_LONGEST_QUESTION = 64


def solve(question: Question, matcher: Matcher) -> Finding:
    """The answer under the first reading of the question that has one."""
    if len(question.tokens) > _LONGEST_QUESTION:
        return Finding()
    for answer, inquiry in _attempts(question, matcher):
        finding = answer(inquiry)
        if finding.values:
            described = things((*inquiry.frame.clause, *inquiry.frame.anchor))
            steps = [fact for thing in described for fact in thing.steps(finding.links)]
            return finding._replace(grounds=[*finding.grounds, *steps])
    return Finding()


def _attempts(question: Question, matcher: Matcher) -> Iterator[tuple[Callable[[Inquiry], Finding], Inquiry]]:
    """Every reading against the facts, and only then against the sentences."""
    tried = []
    for inquiry in inquiries(question, matcher):
        tried.append(inquiry)
        yield _answer, inquiry
    yield from ((answer_as_told, inquiry) for inquiry in tried)


def _answer(inquiry: Inquiry) -> Finding:
    form = inquiry.frame.form
    if form in TIMED_FORMS:
        return answer_when(inquiry)
    if form == "whether":
        return answer_whether(inquiry)
    return answer_how_many(inquiry) if form == "how_many" else answer_which(inquiry)
