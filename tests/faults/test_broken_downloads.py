"""A model that arrives in part, or that is in the cache in part."""

import hashlib
import io
import os
import random
import threading
import zipfile
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from graphmem import GraphmemError, Memory
from graphmem.language.downloads import DownloadError, cache_dir, cached, unpack
from graphmem.language.onnx import OnnxEmbedder

WEIGHTS = random.Random(1).randbytes(300_000)


class BreaksOff(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Length", str(len(self.server.archive)))
        self.end_headers()
        self.wfile.write(self.server.archive[: self.server.sent])


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPHMEM_CACHE", str(tmp_path))
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as file:
        file.writestr("parser/weights", WEIGHTS)
    with HTTPServer(("127.0.0.1", 0), BreaksOff) as server:
        server.archive, server.sent = data.getvalue(), None
        url, sha256 = (
            f"http://127.0.0.1:{server.server_port}/m.zip",
            hashlib.sha256(server.archive).hexdigest(),
        )
        server.fetch = lambda: (
            cached("model", {"the test": partial(unpack, url, sha256)}) / "parser" / "weights"
        )
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_download_that_breaks_off_is_not_kept_and_the_next_one_works(server, tmp_path):
    server.sent = 150_000
    with pytest.raises(DownloadError):
        server.fetch()
    assert not any(path.is_dir() for path in tmp_path.iterdir())
    server.sent = None
    assert server.fetch().read_bytes() == WEIGHTS


@pytest.mark.parametrize("harm", [os.remove, lambda path: os.truncate(path, 1000)], ids=["missing", "short"])
def test_a_cached_model_that_lost_part_of_itself_is_fetched_again(server, harm):
    harm(server.fetch())
    assert server.fetch().read_bytes() == WEIGHTS


def test_half_an_embedder_and_no_network_write_nothing_and_say_what_to_do(tmp_path, monkeypatch):
    OnnxEmbedder().embed(["The model is in the cache."])
    whole = cache_dir()
    for path in whole.glob("all-MiniLM-L6-v2*/**/*.onnx"):
        half = tmp_path / path.relative_to(whole)
        half.parent.mkdir(parents=True, exist_ok=True)
        half.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    monkeypatch.setenv("GRAPHMEM_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with Memory(":memory:", embedder=OnnxEmbedder()) as memory:
        with pytest.raises(GraphmemError, match=r"missing or damaged.*Connect to the network once"):
            memory.add_fact("Mara", "likes", "tea")
        assert memory.episodes() == []
        monkeypatch.setenv("GRAPHMEM_CACHE", str(whole))
        assert memory.add_fact("Mara", "likes", "tea").started
