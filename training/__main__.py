"""Rebuild the packaged weights from the folder of public data: python -m training DATA"""

import argparse
import sys
from pathlib import Path

from tldrbot.errors import SettingsError
from training.examples import highlight_examples, labelled_examples
from training.fitting import Recipe
from training.labels import read_labelled, read_spoilers
from training.model import as_text, train
from training.own_labels import read_own_labels
from training.pages import train_page_kinds
from training.records import read_records

PACKAGED = Path(__file__).parent.parent / "tldrbot" / "summarizer" / "data" / "ranked.json"
# Each step draws a dozen of them, so more would seldom be seen twice.
HIGHLIGHT_ARTICLES = 2500


def train_ranker(data: Path, seed: int) -> str:
    """The text of the weights file. Nothing but training files is learnt from."""
    articles = read_labelled(data / "labelled" / "train.jsonl.gz") + read_own_labels(data)
    spoilers = read_spoilers(data / "spoilers.jsonl.gz")
    records = read_records(data / "summaries" / "en-cnn.train.jsonl.gz")[:HIGHLIGHT_ARTICLES]
    examples = list(labelled_examples(articles, spoilers))
    extra = list(highlight_examples(records))
    return as_text(train(articles, examples, extra, recipe=Recipe(), seed=seed))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("data", type=Path, help="laid out as docs/quality.md describes")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=("ranker", "pages"), help="rebuild one of the two models")
    options = parser.parse_args()
    try:
        if options.only != "pages":
            PACKAGED.write_text(train_ranker(options.data, options.seed), encoding="utf-8")
            print(f"wrote {PACKAGED}", file=sys.stderr)
        if options.only != "ranker":
            train_page_kinds(options.data)
    except SettingsError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
