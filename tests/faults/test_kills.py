"""`kill -9` in the middle of writes, `forget` and `reindex`."""

import random
import time
from collections import Counter
from contextlib import suppress
from itertools import islice
from unittest.mock import patch

from tests.faults.workload import calls, make, opened, shown

KINDS = ("write", "forget", "reindex")


def kind_of(call):
    return call[0] if call[0] in KINDS else "write"


def work(pipe, location, namespace, plan):
    """Before each call it says how many are done, which acknowledges them."""
    with opened(location, namespace) as memory, patch("graphmem.ledger.reindexing._BATCH", 5):
        for done, call in enumerate(plan):
            pipe.send((done, time.monotonic()))
            make(memory, call)
        pipe.send((len(plan), time.monotonic()))
        pipe.recv()


def kill_during(kind, plan, child, pipe, delay):
    """Kill the child `delay` into its first call of a kind. It gives when each call began."""
    began = [pipe.recv()[1]]
    while kind_of(plan[len(began) - 1]) != kind:
        began.append(pipe.recv()[1])
    time.sleep(delay)
    child.kill()
    child.join()
    with suppress(EOFError, ConnectionError):
        while True:
            began.append(pipe.recv()[1])
    return began


def test_what_was_acknowledged_is_there_and_nothing_is_half_done(spawn, location, namespace):
    kills = 6 if "://" in location else 200
    plan, chance = list(islice(calls(1), 100 + 50 * kills)), random.Random(1)
    # Each kind's span widens while kills land inside it, so they spread over all of it on any machine.
    hits, spans, done = Counter(dict.fromkeys(KINDS, 0)), dict.fromkeys(KINDS, 0.05 / kills**0.5), 0
    with opened(":memory:") as twin:
        states = [shown(twin)]
        for _ in range(kills):
            kind, ahead = min(hits, key=hits.get), plan[done : done + 99]
            child, pipe = spawn(work, location, namespace, ahead)
            began = kill_during(kind, ahead, child, pipe, chance.uniform(0, spans[kind]))
            done += len(began) - 1
            hits[kind_of(plan[done])] += 1
            spans[kind] *= 1.1 if kind_of(plan[done]) == kind else 0.7
            while len(states) < done + 2:
                make(twin, plan[len(states) - 1])
                states.append(shown(twin))
            with opened(location, namespace) as memory:
                checkup = memory.check()
                assert checkup.ok, checkup
                assert shown(memory) in states[done : done + 2]
    assert min(hits.values()) >= kills // 9
