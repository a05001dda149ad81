"""Rebuild the weights of `ranked`: python -m training FILE.jsonl[.gz] ..."""

import argparse
import json
import random
import sys
from pathlib import Path

import numpy as np

from tldrbot.errors import SettingsError
from tldrbot.summarizer.ranking.network import Model, numbered
from training.examples import choose_vocabulary, make_examples
from training.fitting import Recipe, fit
from training.records import read_records

PACKAGED = Path(__file__).parent.parent / "tldrbot" / "summarizer" / "data" / "ranked.json"
DECIMALS = 4


def train(files: list[Path], *, seed: int, recipe: Recipe) -> str:
    """The text of a weights file, with one line for each array."""
    sets = [read_records(file) for file in files]
    vocabulary = choose_vocabulary(sets)
    model, rng = Model({}, numbered(vocabulary)), random.Random(seed)
    examples = [example for records in sets for example in make_examples(records, model, rng)]
    if not examples:
        raise SettingsError("no article has four usable sentences; give longer ones")
    print(f"{len(examples):,} articles, {len(vocabulary):,} words", file=sys.stderr)
    weights = fit(examples, len(vocabulary), recipe, seed)
    origin = {"files": [file.name for file in files], "articles": len(examples), "seed": seed}
    arrays = ",\n".join(
        f'"{name}":{_compact(np.round(array.astype(float), DECIMALS).tolist())}'
        for name, array in weights.items()
    )
    return (
        f'{{"origin":{_compact(origin)},\n"vocabulary":{_compact(vocabulary)},\n'
        f'"weights":{{\n{arrays}\n}}}}\n'
    )


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="one for each outlet")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--epochs", type=int, default=Recipe.epochs)
    parser.add_argument("--output", type=Path, default=PACKAGED)
    options = parser.parse_args()
    if options.epochs < 1 or not options.output.parent.is_dir():
        parser.error("--epochs must be at least 1, and the folder of --output must exist")
    try:
        text = train(options.files, seed=options.seed, recipe=Recipe(epochs=options.epochs))
    except SettingsError as error:
        parser.exit(2, f"{error}\n")
    options.output.write_text(text, encoding="utf-8")
    print(f"wrote {options.output}", file=sys.stderr)


if __name__ == "__main__":
    main()
