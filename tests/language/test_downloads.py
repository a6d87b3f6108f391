import hashlib
import io
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from graphmem.language.downloads import DownloadError, cache_dir, cached, run_client, unpack


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPHMEM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def delivers(folder):
    (folder / "weights").write_text("whole")
    return folder


def breaks_off(folder):
    (folder / "half").write_text("wh")
    raise OSError("connection reset")


def test_the_environment_names_the_cache(cache):
    assert cache_dir() == cache


def test_a_download_is_announced_on_stderr_and_happens_once(capsys):
    first = cached("model", {"the hub": delivers})
    assert capsys.readouterr() == ("", "graphmem: downloading model from the hub\n")
    assert cached("model", {"the hub": breaks_off}) == first
    assert capsys.readouterr() == ("", "")


def test_the_next_source_takes_over_and_inherits_nothing():
    folder = cached("model", {"first": breaks_off, "second": delivers})
    assert [file.name for file in folder.glob("[!.]*")] == ["weights"]


def test_a_failure_gives_every_reason_and_leaves_no_folder(cache):
    with pytest.raises(DownloadError, match="first: connection reset; second: it delivered something else"):
        cached("model", {"first": breaks_off, "second": lambda folder: folder / "absent"})
    assert not any(path.is_dir() for path in cache.iterdir())


def test_what_a_killed_process_left_is_never_used():
    dies = "lambda folder: ((folder / 'half').touch(), os._exit(9))"
    script = f"import os; from graphmem.language.downloads import cached; cached('model', {{'hub': {dies}}})"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert [file.name for file in cached("model", {"hub": delivers}).glob("[!.]*")] == ["weights"]


def test_processes_that_start_together_download_once():
    slow = "lambda folder: time.sleep(1) or folder"
    script = (
        f"import time; from graphmem.language.downloads import cached; cached('model', {{'hub': {slow}}})"
    )

    def start(_):
        return subprocess.run(
            [sys.executable, "-c", script], capture_output=True, text=True, check=True
        ).stderr

    with ThreadPoolExecutor() as pool:
        assert "".join(pool.map(start, range(3))).count("downloading") == 1


def test_a_damaged_folder_is_fetched_again():
    weights = cached("model", {"hub": delivers}) / "weights"
    weights.write_text("wh")
    cached("model", {"hub": delivers}, is_whole=lambda folder: (folder / "weights").read_text() == "whole")
    assert weights.read_text() == "whole"


def test_a_cache_that_cannot_be_written_says_how_to_name_another(cache):
    cache.write_text("a file")
    with pytest.raises(DownloadError, match="GRAPHMEM_CACHE"):
        cached("model", {"hub": delivers})


@pytest.fixture
def archive(httpserver):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as file:
        file.writestr("weights", "whole")
    httpserver.expect_request("/model.zip").respond_with_data(data.getvalue())
    return httpserver.url_for("/model.zip"), hashlib.sha256(data.getvalue()).hexdigest()


@pytest.mark.parametrize("on_a_terminal", [True, False])
def test_an_archive_is_unpacked(archive, tmp_path, monkeypatch, on_a_terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: on_a_terminal)
    assert (unpack(*archive, tmp_path) / "weights").read_text() == "whole"


def test_an_archive_with_another_checksum_is_refused(archive):
    with pytest.raises(DownloadError, match="does not match"):
        cached("model", {"hub": lambda folder: unpack(archive[0], "0" * 64, folder)})


def test_a_client_that_fails_is_quoted(tmp_path):
    with pytest.raises(OSError, match="no such package"):
        run_client([sys.executable, "-c", "raise SystemExit('no such package')"], tmp_path)
