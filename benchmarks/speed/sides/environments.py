"""A Python environment for each side, made on first use and kept."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

CHECKOUT = Path(__file__).parents[3]

_TORCH = "sentence-transformers>=5"
REQUIREMENTS = {
    "graphmem": ["--editable", str(CHECKOUT)],
    "graphmem-torch": ["--editable", f"{CHECKOUT}[transformers]"],
    "mem0": ["mem0ai==2.2.1", _TORCH],
    "memvara": ["memvara==0.21.0", _TORCH],
    "neo4j-agent-memory": ["neo4j-agent-memory[spacy]==0.8.0", "spacy<3.9", _TORCH],
    "graphiti": ["graphiti-core==0.31.2", "httpx", _TORCH],
}


def python_of(name: str, work: Path) -> Path:
    """The interpreter of a side's environment. It is made again when the requirements change."""
    folder = work / "environments" / name
    python, stamp = folder / "bin" / "python", folder / "requirements.txt"
    wanted = "\n".join(REQUIREMENTS[name])
    if name.startswith("graphmem"):
        wanted += str(tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["dependencies"])
    if not (stamp.exists() and stamp.read_text() == wanted):
        print(f"Making the environment of {name}", file=sys.stderr, flush=True)
        if not python.exists():
            _create(name, folder)
        # Compiled now, as pip would, so that no side's start pays for it.
        _run("uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", python, *REQUIREMENTS[name])
        stamp.write_text(wanted)
    return python


def _create(name: str, folder: Path) -> None:
    if name == "memvara":  # It needs a newer SQLite than most systems have.
        version = f"python={sys.version_info.major}.{sys.version_info.minor}"
        _run("micromamba", "create", "--quiet", "--yes", "--prefix", folder, "-c", "conda-forge", version)
    else:
        _run("uv", "venv", "--quiet", "--python", sys.executable, folder)


def _run(program: str, *arguments: object) -> None:
    found = shutil.which(program, path=CHECKOUT / ".venv" / "bin") or shutil.which(program)
    if not found:
        raise SystemExit(f"The environments are made with {program}. Install it.")
    subprocess.run([found, *map(str, arguments)], check=True)
