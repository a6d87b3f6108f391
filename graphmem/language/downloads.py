"""The user's cache, and how a first use fills it."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from platformdirs import user_cache_path

from graphmem.model.errors import GraphmemError

Source = Callable[[Path], Path]
"""Fetches into an empty folder, and returns the folder to keep. Raises OSError or ValueError if it cannot."""

_CONNECT_SECONDS, _READ_SECONDS = 4, 60
_SIZES = ".sizes.json"


class DownloadError(GraphmemError):
    """No source delivered. The message gives each one's reason, and the caller adds the cure."""


def cache_dir() -> Path:
    """Where downloads are kept: $GRAPHMEM_CACHE, else the platform's cache folder."""
    chosen = os.environ.get("GRAPHMEM_CACHE")
    return Path(chosen).expanduser().absolute() if chosen else user_cache_path("graphmem", appauthor=False)


def cached(
    name: str, sources: Mapping[str, Source], *, is_whole: Callable[[Path], bool] = Path.is_dir
) -> Path:
    """The cache's folder `name`, fetched from the first source that delivers unless it is there and whole.

    The folder appears in one rename, under a lock, so no process ever sees half a download.
    """
    target = cache_dir() / name
    if _is_complete(target) and is_whole(target):
        return target

    from filelock import FileLock

    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"):
            if not (_is_complete(target) and is_whole(target)):
                _fill(target, sources, is_whole)
    except OSError as error:
        raise DownloadError(f"the cache is not writable ({error}); $GRAPHMEM_CACHE names another") from error
    return target


def _fill(target: Path, sources: Mapping[str, Source], is_whole: Callable[[Path], bool]) -> None:
    # One fixed name, so that the next attempt clears what a killed process left.
    staging = Path(f"{target}.partial")
    reasons = []
    for origin, fetch in sources.items():
        print(f"graphmem: downloading {target.name} from {origin}", file=sys.stderr, flush=True)
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir()
        try:
            fetched = fetch(staging)
            if not (fetched.is_dir() and is_whole(fetched)):
                raise ValueError("it delivered something else")
            _note_sizes(fetched)
        except (OSError, ValueError) as error:
            reasons.append(f"{origin}: {_reason(error)}")
        else:
            shutil.rmtree(target, ignore_errors=True)
            fetched.rename(target)
            return
        finally:
            shutil.rmtree(staging, ignore_errors=True)
    raise DownloadError("; ".join(reasons))


def _note_sizes(folder: Path) -> None:
    sizes = {f.relative_to(folder).as_posix(): f.stat().st_size for f in folder.rglob("*") if f.is_file()}
    (folder / _SIZES).write_text(json.dumps({name: size for name, size in sizes.items() if name[0] != "."}))


def _is_complete(folder: Path) -> bool:
    """A power cut, a cleaner of caches or a copy that broke off can leave files short or missing."""
    if not (folder / _SIZES).exists():
        return folder.is_dir()
    try:
        sizes = json.loads((folder / _SIZES).read_bytes())
        return all((folder / name).stat().st_size == size for name, size in sizes.items())
    except (OSError, ValueError):
        return False


def _reason(error: BaseException) -> str:
    # HTTP clients wrap "Connection refused" in several layers of their own.
    while cause := error.__cause__ or error.__context__:
        error = cause
    return " ".join(str(error).split())[:300] or type(error).__name__


def unpack(url: str, sha256: str, folder: Path) -> Path:
    """Download a zip, wheel or gzipped tar, check it, and return the folder that it is unpacked in."""
    import pooch
    from tqdm import tqdm

    extractor = pooch.Untar if url.endswith(".tar.gz") else pooch.Unzip
    logger = pooch.get_logger()
    level = logger.level
    logger.setLevel("WARNING")
    try:
        with tqdm(total=1, unit="B", unit_scale=True, leave=False, disable=None, delay=0.2) as bar:
            downloader = pooch.HTTPDownloader(
                progressbar=False if bar.disable else bar, timeout=(_CONNECT_SECONDS, _READ_SECONDS)
            )
            pooch.retrieve(
                url,
                f"sha256:{sha256}",
                fname="archive",
                path=folder,
                downloader=downloader,
                processor=extractor(extract_dir="unpacked"),
            )
    finally:
        logger.setLevel(level)
    return folder / "unpacked"


def run_client(command: Sequence[str], folder: Path, env: Mapping[str, str] | None = None) -> None:
    """Run a package manager in `folder`. If it fails, raise OSError with what it said."""
    done = subprocess.run(
        command,
        cwd=folder,
        env={**(env or {}), **os.environ},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        raise OSError(f"{Path(command[0]).name} failed: {first_error(done.stderr + done.stdout)}")


def first_error(output: str) -> str:
    """The first line of a program's output that reports an error, else its last line."""
    lines = output.strip().splitlines() or ["it said nothing"]
    return next((line for line in lines if re.search(r"(error|exception)\b", line, re.I)), lines[-1]).strip()
