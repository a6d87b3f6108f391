import re
from pathlib import Path

import pytest

from graphmem import Memory
from graphmem.extraction.packs import built_in_packs, load_packs
from graphmem.extraction.wording import Slot, read_phrase
from graphmem.model.errors import InputError

SINGLE = """lives_in born_in married_to partner_of studies_at drives works_at has_role reports_to led_by
based_in runs_on has_version has_status assigned_to due_on"""
MANY = """sibling_of parent_of friend_of has_pet owns likes dislikes allergic_to speaks takes member_of
works_on uses depends_on"""


@pytest.fixture
def pack(tmp_path):
    def write(text):
        path = tmp_path / "mine.toml"
        path.write_text(text)
        return path

    return write


def test_the_fixed_relations_keep_their_rules():
    relations = load_packs().relations
    assert all(relations[name].single for name in SINGLE.split())
    assert not any(relations[name].single for name in MANY.split())
    assert all(relations[name].symmetric for name in ("married_to", "partner_of", "sibling_of", "friend_of"))
    assert relations["born_in"].timeless
    assert (relations["likes"].opposite, relations["dislikes"].opposite) == ("dislikes", "likes")
    assert relations["has_role"].ends_with == relations["reports_to"].ends_with == "works_at"


def test_naming_a_built_in_pack_changes_nothing():
    assert load_packs(list(built_in_packs())) is load_packs()


def test_a_pack_adds_to_lists_and_replaces_the_rest(pack):
    vocabulary = load_packs([pack('[works_at]\nsingle = false\nstarts = ["enlist with"]')])
    assert not vocabulary.relations["works_at"].single
    assert {("enlist", "with"), ("work", "at")} <= {each.words for each in vocabulary.wordings["works_at"]}


def test_an_edited_pack_is_read_again(pack):
    assert not load_packs([pack("[moored_at]")]).relations["moored_at"].single
    assert load_packs([pack("[moored_at]\nsingle = true")]).relations["moored_at"].single


def test_an_opposite_goes_both_ways(pack):
    assert (
        load_packs([pack('[trusts]\nopposite = "doubts"\n[doubts]')]).relations["doubts"].opposite == "trusts"
    )


def test_the_guide_shows_a_new_domain_in_ten_lines(pack):
    guide = (Path(__file__).parents[2] / "docs" / "packs.md").read_text()
    text = re.search(r"```toml\n(# harbour.toml\n.*?)```", guide, re.S)[1]
    assert len(text.splitlines()) <= 10
    with Memory(":memory:", packs=[pack(text)]) as memory:
        for said, at in re.findall(r'memory.observe\("(.*)", at="(.*)"\)', guide):
            memory.observe(said, at=at)
        assert [str(fact) for fact in memory.history("Kestrel")] == re.findall(
            r"^# -> (Kestrel .*)", guide, re.M
        )


def test_a_new_domain_may_use_the_shared_phrases(pack):
    path = pack('[subscribes_to]\nholds = ["get"]\nends = ["@giving_up"]')
    with Memory(":memory:", packs=[path]) as memory:
        memory.observe("I get the Gazette.", at="2023-01-01")
        memory.observe("I have given up the Gazette.", at="2024-01-01")
        assert [str(fact) for fact in memory.history()] == [
            "user subscribes_to Gazette, 2023-01-01 to 2024-01-01"
        ]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[x", "cannot be read as TOML"),
        ("single = true", "single must be a table"),
        ("[Moored]", "Moored must be named with lower-case"),
        ("[x]\nsingel = true", "x.singel is not a key of a pack. Write single"),
        ('[x]\nsingle = "yes"', "x.single must be true or false"),
        ('[x]\nholds = "lie at"', "x.holds must be a list of strings"),
        ('[x]\nholds = [""]', "x.holds must be a list of strings"),
        ('[x]\nholds = ["lie at {place}"]', "x.holds has a malformed phrase"),
        ('[x]\nholds = ["{subject} {object}"]', "it needs a verb"),
        ('[x]\nholds = ["{object} swap {object}"]', "the same slot twice"),
        ('[x]\nstarts = ["close {subject} ="]', "it needs a value"),
        ('[x]\nholds = ["lie at {object:berth}"]', "a type that no pack declares"),
        ('[x]\nends = ["@leaving"]', "x.ends has '@leaving'"),
        ('[x]\nends_with = "y"', "x.ends_with must name another relation"),
        ('[x]\nobject = "episode"', "x.object uses the type name 'episode'"),
        ("[types.claim]", "types.claim uses the type name 'claim'"),
        ('[types.ship]\npatterns = ["("]', "types.ship.patterns has a malformed regular expression"),
        ('[types.ship]\nincludes = ["raft"]', "types.ship.includes must name types"),
        ("types = 1", "types must hold tables"),
        ("[phrases]\nleaving = 1", "phrases.leaving must be a list of strings"),
    ],
)
def test_a_faulty_pack_is_refused_by_file_and_key(pack, text, complaint):
    with pytest.raises(InputError, match=rf"mine\.toml.*{re.escape(complaint)}"):
        load_packs([pack(text)])


@pytest.mark.parametrize("name", ["harbour", "no/such.toml", "", 7])
def test_a_missing_pack_is_refused_with_the_built_in_names(name):
    with pytest.raises(InputError, match="one of general, people"):
        load_packs([name])


@pytest.mark.parametrize(
    ("phrase", "parts"),
    [
        ("live in", (Slot("subject"), "live", "in", Slot("object"))),
        ("{subject} quit", (Slot("subject"), "quit")),
        ("leave {object:place|known}", (Slot("subject"), "leave", Slot("object", ("place", "known")))),
        ("assign {subject} to {object}", ("assign", Slot("subject"), "to", Slot("object"))),
        ("{subject}'s last day be", (Slot("subject"), "'s", "last", "day", "be")),
        ("can not stand", (Slot("subject"), "stand", "can", "not", Slot("object"))),
    ],
)
def test_a_phrase_gets_the_slots_that_it_leaves_out(phrase, parts):
    assert [wording.parts for wording in read_phrase(phrase, "x", "holds")] == [parts]
