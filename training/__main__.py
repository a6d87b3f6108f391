"""Train the text extractor's network on the stories, and replace the one in the package."""

import argparse
import pickle
import tempfile
from pathlib import Path

from graphmem.extraction.text import learned
from training.examples import Example, examples_of
from training.exporting import export
from training.fitting import fit, signs_of
from training.glance import fit_glance
from training.scoring import score_network, score_rules
from training.stories import read_stories

STORIES = Path(__file__).parent / "stories"
_HELD_BACK = "-02"
_QUIET = ("chatter", "requests", "talk")
"""Files of everyday talk, which count twice: it is most of what a memory hears."""


def examples_in(path: Path, work: Path) -> list[Example]:
    kept = work / f"{path.stem}.pickle"
    if not kept.exists():
        kept.write_bytes(pickle.dumps(examples_of(read_stories(path), seed=path.stem)))
    return pickle.loads(kept.read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=20)
    parser.add_argument("--stories", type=Path, default=STORIES, help="a folder of labelled stories")
    parser.add_argument("--out", type=Path, default=Path(learned.__file__).parent / "network.onnx")
    parser.add_argument("--work", type=Path, help="keep examples here; empty it when the extractor changes")
    parser.add_argument("--hold-back", action="store_true", help=f"only score on the *{_HELD_BACK}.txt files")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as temporary:
        work = options.work or Path(temporary)
        work.mkdir(parents=True, exist_ok=True)
        files = {path.stem: examples_in(path, work) for path in sorted(options.stories.glob("*.txt"))}
    held = {name for name in files if options.hold_back and name.endswith(_HELD_BACK)}
    taught = [
        each for name in files if name not in held for each in files[name] * (1 + name.startswith(_QUIET))
    ]
    scored = [each for name in sorted(held) for each in files[name]] or taught[::50]
    signs = signs_of(taught)
    print(f"{len(taught)} messages; scored on {len(scored)} {'others' if held else 'of them'}")
    print(f"rules: {score_rules(scored)}")
    for epoch, network in enumerate(fit(taught, signs, options.epochs), 1):
        print(f"epoch {epoch}: {score_network(network, scored, signs)}", flush=True)
    export(network, signs, fit_glance(taught), taught[0].features, options.out)


if __name__ == "__main__":
    main()
