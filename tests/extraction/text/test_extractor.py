from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphmem.extraction import Claim, TextExtractor
from graphmem.model.errors import ModelError

TEXTS = ["I live in Porto.", "Ana joined Norvik in May.", "Hello!", "I live in Porto.", "OPS-7 is blocked."]
PIECES = """I we she it my her the a no Ana Norvik Oslo billing-api OPS-7 2.3 sister boss cat nurse
team is was has moved left works named and or but not to at of from in as who that 's since May yesterday
, : ( ) ? " ` ->"""


def test_the_pipeline_is_loaded_by_the_first_message(episode, context):
    extractor = TextExtractor("no_such_pipeline")
    assert extractor.extract(episode("I live in Porto.", kind="fact"), context) == []
    with pytest.raises(ModelError, match="no_such_pipeline"):
        extractor.extract(episode("I live in Porto."), context)


def test_i_is_the_user_when_nobody_signs(claims):
    assert claims("I live in Porto.", None) == "user lives_in Porto"


def test_a_claim_quotes_its_own_sentence(extract):
    (claim,) = [each for each in extract("Hi! I’m living in Porto. Any tips?") if isinstance(each, Claim)]
    assert claim.sentence == "I’m living in Porto."


def test_a_batch_reads_as_its_messages_do_alone_however_often_it_is_asked(episode, context, extract):
    episodes = [episode(text) for text in TEXTS]
    prepared = TextExtractor().prepare(episodes)
    assert [list(prepared.extract(each, context)) for each in episodes * 2] == list(map(extract, TEXTS * 2))


def test_threads_share_one_pipeline(extract):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(extract, TEXTS * 8)) == list(map(extract, TEXTS)) * 8


@pytest.mark.parametrize(
    "text", ["I work at Norvik and live in Porto.", "I moved to Ghent last month.", "Thanks!"]
)
def test_a_plain_message_asks_the_memory_each_thing_once_at_most(extract, context, text):
    extract(text)
    assert max(context.calls.values(), default=0) <= 1


def test_a_text_longer_than_spacy_takes_is_read_to_its_end(claims):
    assert claims(f"{'x' * 1_100_000}.\nI live in Porto.") == "Mara lives_in Porto"


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=14).map(" ".join) | st.text(min_size=1))
def test_no_text_makes_it_fail(extract, text):
    extract(text)
