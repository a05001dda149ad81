"""Compare summaries with people's: python -m benchmarks.quality_rouge FILE.jsonl[.gz] ...

Each line holds `text` and `references`, and may hold `lang`, `title` and `date`. An article is
scored against a corpus of the articles before it in its file.
"""

import argparse
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import regex
from rouge_score.rouge_scorer import RougeScorer

import tldrbot
from benchmarks.quality_systems import SYSTEMS, interval
from tldrbot.errors import SettingsError
from tldrbot.summarizer.statistics import Floats
from tldrbot.summarizer.terms import count_words
from training.records import Record, read_records

_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|[\p{L}\p{M}\p{N}]+")

# For each system, the ROUGE-1, ROUGE-2 and words of its summary of each article.
Results = dict[str, Floats]


class UnicodeTokenizer:
    """rouge-score's own drops every letter outside a to z."""

    @staticmethod
    def tokenize(text: str) -> list[str]:
        return _WORD.findall(text.lower())


def measure(sentences: Sequence[str], references: Sequence[str], language: str) -> list[float]:
    """ROUGE is F1, as a mean over the references."""
    text, kinds = " ".join(sentences), ["rouge1", "rouge2"]
    tokenizer = None if language == "en" else UnicodeTokenizer()
    scorer = RougeScorer(kinds, use_stemmer=True, tokenizer=tokenizer)
    scores = [scorer.score(reference, text) for reference in references]
    means = [100 * float(np.mean([score[kind].fmeasure for score in scores])) for kind in kinds]
    return [*means, count_words(text, language)]


def evaluate(records: Sequence[Record], systems: Sequence[str]) -> Results:
    """`opening` is always among the results. A skipped article scores 0."""
    corpus = tldrbot.Corpus()
    rows: dict[str, list[list[float]]] = {name: [] for name in ("opening", *systems)}
    for record in records:
        for name, measured in rows.items():
            sentences = SYSTEMS[name](record.article, corpus).sentences
            measured.append(measure(sentences, record.references, record.article.language))
        corpus.add(record.article)
    return {name: np.array(measured) for name, measured in rows.items()}


def gain(results: Results, name: str) -> Floats:
    """A system's lead in ROUGE-1 over the article's opening, for each article."""
    gains: Floats = (results[name] - results["opening"])[:, 0]
    return gains


def print_table(results: Results) -> None:
    print("| System | ROUGE-1 | Against the opening | ROUGE-2 | Words |\n|---|--:|--:|--:|--:|")
    for name, rows in results.items():
        rouge1, rouge2, words = rows.mean(axis=0)
        gains = gain(results, name)
        against = "{:+.1f} ({:+.1f} to {:+.1f})".format(gains.mean(), *interval(gains))
        print(f"| {name} | {rouge1:.1f} | {against} | {rouge2:.1f} | {words:.0f} |")


def print_speed(records: Sequence[Record]) -> None:
    corpus, seconds = tldrbot.Corpus(), []
    for record in records:
        seconds.append(min(_cpu_seconds(record.article, corpus) for _ in range(3)))
        corpus.add(record.article)
    words = np.median([len(" ".join(r.article.paragraphs).split()) for r in records])
    print(f"median article: {words:.0f} words, {1000 * np.median(seconds):.1f} ms of CPU")
    paragraphs = [paragraph for record in records for paragraph in record.article.paragraphs]
    totals = np.cumsum([len(paragraph.split()) for paragraph in paragraphs])
    for size in (10_000, 100_000):
        if totals[-1] >= size:
            joined = "\n".join(paragraphs[: np.searchsorted(totals, size) + 1])
            print(f"{size:,} words: {1000 * _cpu_seconds(joined, corpus):.0f} ms")


def _cpu_seconds(source: str | tldrbot.Article, corpus: tldrbot.Corpus) -> float:
    start = time.process_time()
    with suppress(tldrbot.Skip):
        tldrbot.summarize(source, corpus=corpus)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality_rouge", description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=list(SYSTEMS))
    parser.add_argument("--speed", action="store_true", help="time `ranked` instead")
    options = parser.parse_args()
    try:
        sets = {file.name.split(".jsonl")[0]: read_records(file) for file in options.files}
    except SettingsError as error:
        parser.exit(2, f"{error}\n")
    for name, records in sets.items():
        print(f"\n{name}, {len(records):,} articles\n", flush=True)
        if options.speed:
            print_speed(records)
        else:
            print_table(evaluate(records, options.systems))


if __name__ == "__main__":
    main()
