import asyncio
import subprocess
import sys
from importlib.metadata import requires

from graphmem import Memory


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout


def test_the_base_install_asks_for_no_torch_and_no_model_client():
    base = " ".join(requirement for requirement in requires("graphmem") if "extra" not in requirement)
    assert not any(name in base for name in ("torch", "transformers", "openai"))


def test_a_whole_run_opens_no_socket(sqlite_memory, tmp_path):
    sqlite_memory.observe("The first use caches the models.")
    run = f"""
import sys
reached = []
outgoing = ("socket.connect", "socket.getaddrinfo", "socket.sendto")
sys.addaudithook(lambda event, _: event in outgoing and reached.append(event))
from graphmem import Memory
with Memory({str(tmp_path / "memory.db")!r}) as memory:
    receipt = memory.observe("I live in Porto.", speaker="Mara")
    print(memory.ask("Where does Mara live?").values, len(memory.recall("Porto").episodes))
    memory.reindex()
    memory.forget(receipt)
print(reached)
"""
    assert python(run) == "['Porto'] 1\n[]\n"


def test_only_what_a_call_needs_is_loaded():
    run = """
import contextlib, io, sys
import graphmem.cli
heavy = ("onnxruntime", "tokenizers", "torch", "spacy", "neo4j", "networkx", "openai")
loaded = lambda: [name for name in heavy if name in sys.modules]
sys.argv[1:] = ["--help"]
with contextlib.suppress(SystemExit), contextlib.redirect_stdout(io.StringIO()) as shown:
    graphmem.cli.main()
print("recall" in shown.getvalue(), loaded())
memory = graphmem.Memory(":memory:")
memory.add_fact("Mara", "lives_in", "Porto")
memory.facts(), memory.recall("Mara"), memory.ask("Where does Mara live?")
print(loaded())
"""
    assert python(run) == "True []\n['onnxruntime', 'tokenizers']\n"


def test_the_calls_work_inside_a_running_event_loop(open_memory):
    async def cell():
        memory = open_memory()
        memory.observe("I live in Porto.", speaker="Mara")
        return memory.recall("Where does Mara live?").facts[0].item.object

    assert asyncio.run(cell()) == "Porto"


def test_results_show_as_tables_with_text_kept_as_text():
    with Memory(":memory:") as memory:
        receipt = memory.add_fact("<script>alert(1)</script>", "likes", "tea")
        results = [
            receipt,
            memory.facts(),
            memory.episodes(),
            memory.entities(),
            memory.why(receipt.started[0]),
        ]
        for result in (*results, memory.changes("2000"), memory.recall("tea")):
            assert "<table>" in result._repr_html_()
            assert "&lt;script&gt;" in result._repr_html_()
            assert "<script>" not in result._repr_html_()
