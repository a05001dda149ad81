"""Soundness of `ranked` with corpora of several sizes: python -m benchmarks.quality_corpus DATA

It uses every servable English article of `labelled/`. Each is ranked by the one network that was
not trained on it.
"""

import argparse
import math
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.quality import share
from benchmarks.quality_systems import SENTENCES
from tldrbot import Article, Corpus
from tldrbot.summarizer.choice import choose_ranked
from tldrbot.summarizer.ranking.network import packaged_model
from tldrbot.summarizer.selection import Limits
from training.examples import document_of
from training.labels import Labelled, held_out, read_labelled
from training.records import read_rows

SIZES = (0, 50, 50_000)
_NEWS = (
    "summaries/en-cnn.train.jsonl.gz",
    "summaries/en-inshorts.train.jsonl.gz",
    "reuters-1987.jsonl.gz",
)


def read_news(data: Path) -> list[str]:
    """English news texts, in a fixed random order."""
    texts = [text for name in _NEWS for text in read_rows(data / name, lambda row: row["text"])]
    random.Random(0).shuffle(texts)
    return texts


def corpus_of(texts: Sequence[str]) -> Corpus:
    corpus = Corpus()
    for text in texts:
        corpus.add(Article(title="", language="en", paragraphs=[text]))
    return corpus


def soundness(articles: Sequence[Labelled], corpora: Sequence[Corpus]) -> np.ndarray:
    """Whether each summary is sound: a row for each corpus, and a column for each article."""
    table = np.zeros((len(corpora), len(articles)))
    for column, labelled in enumerate(articles):
        document = document_of(labelled.article)
        model = held_out(packaged_model(), labelled.name)
        for row, corpus in enumerate(corpora):
            counts = corpus.counts(document.language, document.terms)
            choice = choose_ranked(document, Limits(SENTENCES, math.inf), model, counts=counts)
            places = [labelled.place_of(choice.shown(index)) for index in choice.chosen]
            table[row, column] = labelled.is_sound(places)
    return table


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.quality_corpus", description=__doc__
    )
    parser.add_argument("data", type=Path, help="laid out as docs/quality.md describes")
    data = parser.parse_args().data
    articles = [
        each
        for part in ("train", "test")
        for each in read_labelled(data / "labelled" / f"{part}.jsonl.gz")
        if each.servable and each.article.language == "en"
    ]
    texts = read_news(data)
    corpora = [corpus_of(texts[:size]) for size in SIZES]
    table = soundness(articles, corpora)
    print(f"{len(articles)} articles\n\n| Documents | Sound | Against none |\n|--:|--:|--:|")
    for corpus, row in zip(corpora, table, strict=True):
        print(f"| {corpus.counts('en', []).documents:,} | {share(row)} | {share(row - table[0])} |")


if __name__ == "__main__":
    main()
