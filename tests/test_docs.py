"""The snippets of the README and the manual run, a page at a time and in order.

A `python` block is executed, and prints what its `# ->` comments say.
The `graphmem` lines of an `sh` block are run. Those of a `shell` block need a server or the reader's files,
and are only parsed.
"""

import re
import shlex
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from neo4j import GraphDatabase

from graphmem import Memory
from tests.surface import ROOT_COMMAND

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(python|sh|shell|toml)\n(.*?)^```", page.read_text(), re.S | re.M)


def commands(block):
    lines = re.findall(r"^(?:\w+=\S+ )*graphmem (.*)", block, re.M)
    return [shlex.split(line, comments=True) for line in lines]


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_the_snippets_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRAPHMEM_STORE", str(tmp_path / "default.db"))
    names = {"__name__": __name__}
    for language, block in blocks(page):
        if language == "toml" and (file := re.match(r"# (\S+\.toml)\n", block)):
            Path(file[1]).write_text(block)
        elif language == "python":
            capsys.readouterr()
            exec(compile(block, page.name, "exec"), names)
            promised = re.findall(r"# -> (.*)", block)
            assert capsys.readouterr().out.splitlines()[: len(promised)] == promised
        for name, *arguments in commands(block):
            if language == "sh":
                assert not ROOT_COMMAND.main([name, *arguments], standalone_mode=False)
            else:
                ROOT_COMMAND.commands[name].make_context(name, arguments)


def test_the_cypher_finds_what_held_on_its_day(neo4j_uri, namespace):
    [query] = re.findall(r"^```cypher\n(.*?)^```", (ROOT / "docs" / "neo4j.md").read_text(), re.S | re.M)
    with Memory(neo4j_uri, namespace=namespace) as memory:
        memory.add_fact("Mara", "lives_in", "Porto", valid_from="2020")
        memory.add_fact("Mara", "lives_in", "Ghent", valid_from="2024")
    url = urlsplit(neo4j_uri)
    with GraphDatabase.driver(
        f"bolt://{url.hostname}:{url.port}", auth=(url.username, url.password)
    ) as driver:
        rows = driver.execute_query(query.replace("'demo'", "$namespace"), namespace=namespace).records
    assert [row["o"]["name"] for row in rows] == ["Porto"]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_leads_to_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name}" not in PAGES[0].read_text()] == []
