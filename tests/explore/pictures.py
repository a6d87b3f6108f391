"""Makes the pictures in docs/images: `python -m tests.explore.pictures [bolt://user:password@host:7687]`."""

import io
import sys
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from matplotlib.figure import Figure
from PIL import Image

from graphmem import Memory
from graphmem.explore.queries import find_query, pack_queries
from tests.explore.browsing import Browser, open_neo4j_browser, run_favourite
from tests.explore.story import tell

IMAGES = Path(__file__).parents[2] / "docs" / "images"


def save(page, name):
    """With 256 colours, the file is a third of the size."""
    page.wait_for_timeout(500)
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3).save(IMAGES / name, optimize=True)


def two_axes():
    """The story of docs/time.md: what a real memory believed after each message."""
    said = {
        "2022-02-10": "I live in Porto.",
        "2024-10-05": "I moved to Ghent in March.",
        "2025-03-01": "I lived in Lyon from 2019 to 2021.",
    }
    colours = {"Porto": "#2a6fb0", "Ghent": "#b4571a", "Lyon": "#2f7d4f"}
    first, last, asked = (datetime(*day, tzinfo=UTC) for day in ((2018, 9, 1), (2025, 12, 1), (2024, 6, 1)))
    figure = Figure(figsize=(9, 3.1), layout="constrained")
    ax = figure.subplots()
    with Memory(":memory:") as memory:
        for row, (at, text) in enumerate(said.items()):
            memory.observe(text, speaker="Mara", at=at)
            for fact in memory.history("Mara", "lives_in"):
                start, end, colour = fact.valid_from, fact.valid_to or last, colours[fact.object]
                ax.barh(row, end - start, 0.5, start, color=colour, edgecolor="white")
                ax.text(start, row, f" {fact.object}", color="white", va="center", weight="bold")
                if fact.valid_to is None:
                    ax.text(end, row, "open → ", color="white", va="center", ha="right", size=8)
    ax.vlines([asked] * 4, [-0.55, 0.25, 1.25, 2.25], [-0.25, 0.75, 1.75, 2.5], "black", ":")
    ax.text(asked, -0.6, 'as_of="2024-06"', ha="center", family="monospace")
    labels = [f"After message {n}, said {at}\n“{text}”" for n, (at, text) in enumerate(said.items(), 1)]
    ax.set_yticks(range(len(said)), labels)
    ax.set(xlim=(first, last), ylim=(2.5, -0.85))
    ax.set_xlabel("Valid time: when it was so (as_of)  →", weight="bold")
    ax.set_ylabel("←  Recorded time (known_at)", weight="bold", labelpad=10)
    ax.spines[["top", "right"]].set_visible(False)
    figure.savefig(IMAGES / "time.png", dpi=130)


def view(browser, folder):
    with Memory(":memory:", namespace="mara", clock=lambda: datetime(2025, 9, 1, tzinfo=UTC)) as memory:
        tell(memory)
        path = memory.view(as_of="2025-04-01").save(folder / "view.html")
    page = browser.page(color_scheme="dark", device_scale_factor=1.5, viewport={"width": 1320, "height": 760})
    page.goto(path.as_uri())
    page.click(".bar[title^='Mara works at Norvik']")
    save(page, "view.png")


def neo4j_browser(browser, folder, uri):
    with Memory(uri, namespace="pictures") as memory:
        tell(memory)
        page = browser.page(device_scale_factor=1.4, viewport={"width": 1360, "height": 614})
        open_neo4j_browser(page, uri, pack_queries(folder, memory.namespace))
        run_favourite(page, find_query("as-of").title)
        page.locator("g.relationship").first.wait_for(state="attached")
        page.wait_for_timeout(4000)
        # Browser centres the graph under its side panel.
        page.mouse.move(560, 585)
        page.mouse.down()
        page.mouse.move(440, 585, steps=4)
        page.mouse.up()
        save(page, "browser.png")
        memory.clear()


if __name__ == "__main__":
    two_axes()
    with Browser() as browser, TemporaryDirectory() as folder:
        view(browser, Path(folder))
        for uri in sys.argv[1:]:
            neo4j_browser(browser, Path(folder), uri)
