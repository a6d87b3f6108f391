from contextlib import closing

from benchmarks.speed.filler import Filler, embedded
from graphmem import Memory
from graphmem.store.opening import open_store
from graphmem.store.protocol import header_of

TURNS = [
    ("I planted quinces last week. Did Ivo fix the pump?", 0),
    ("The ferry leaves at noon. Bring a coat. Mara sold her cello.", 10**15),
]


def test_filler_is_distinct_and_can_be_recalled(tmp_path):
    filler = Filler(embedded(TURNS, tmp_path / "kept"), [("Mara", "Ivo")], {"mara", "ivo"})
    with Memory(tmp_path / "memory.db") as memory, closing(open_store(tmp_path / "memory.db")) as store:
        memory.add_fact("Mara", "lives_in", "Porto")
        for rows in filler.batches(store.view("default", header_of), range(0, 24, 20)):
            store.update("default", lambda transaction, rows=rows: transaction.write(rows))
        assert len({episode.text for episode in memory.episodes(limit=100)}) == 25
        best = memory.recall("Who sold an instrument?").episodes[0]
        assert "cello" in best.excerpt
        assert best.excerpt == best.item.text
