"""Compare summaries with people's: python -m benchmarks.quality FILE.jsonl[.gz] ...

Each line holds `text` and `references`, and may hold `lang`, `title` and `date`. An article is
scored against a corpus of the articles before it in its file.
"""

import argparse
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

import tldrbot
from benchmarks.quality_measures import MEASURES, Judge, interval
from benchmarks.quality_systems import SYSTEMS, Task
from tldrbot.errors import SettingsError
from training.records import Record, read_records

# For each system, a row of `MEASURES` for each article.
Results = dict[str, np.ndarray]


def evaluate(records: Sequence[Record], systems: Sequence[str], sentences: int = 3) -> Results:
    """`lead` is always among the results. A skipped article scores 0."""
    judge, corpus = Judge(), tldrbot.Corpus()
    rows: dict[str, list[list[float]]] = {name: [] for name in ("lead", *systems)}
    for record in records:
        task = Task(record.article, corpus, sentences)
        for name, measured in rows.items():
            extract = SYSTEMS[name](task)
            measured.append(judge.measure(extract, record.references, record.article.language))
        corpus.add(record.article)
    return {name: np.array(measured) for name, measured in rows.items()}


def gain(results: Results, name: str, measure: str = "rouge1") -> np.ndarray:
    """A system's lead over the article's opening, for each article."""
    return (results[name] - results["lead"])[:, MEASURES.index(measure)]


def print_table(results: Results) -> None:
    print("| System | ROUGE-1 | Against lead | ROUGE-2 | Against lead | Words | Dangling |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, rows in results.items():
        rouge1, rouge2, words, dangling = rows.mean(axis=0)
        gains = [
            "{:+.1f} ({:+.1f} to {:+.1f})".format(each.mean(), *interval(each)) * (name != "lead")
            for each in (gain(results, name), gain(results, name, "rouge2"))
        ]
        share = "no list" if np.isnan(dangling) else f"{dangling:.1f}%"
        print(
            f"| {name} | {rouge1:.1f} | {gains[0]} | {rouge2:.1f} | {gains[1]} "
            f"| {words:.0f} | {share} |"
        )


def print_speed(records: Sequence[Record], sentences: int) -> None:
    corpus, seconds = tldrbot.Corpus(), []
    for record in records:
        seconds.append(min(_cpu_seconds(record.article, corpus, sentences) for _ in range(3)))
        corpus.add(record.article)
    words = np.median([len(" ".join(r.article.paragraphs).split()) for r in records])
    print(f"median article: {words:.0f} words, {1000 * np.median(seconds):.1f} ms of CPU")
    paragraphs = [paragraph for record in records for paragraph in record.article.paragraphs]
    totals = np.cumsum([len(paragraph.split()) for paragraph in paragraphs])
    for size in (10_000, 100_000):
        if totals[-1] >= size:
            joined = "\n".join(paragraphs[: np.searchsorted(totals, size) + 1])
            print(f"{size:,} words: {1000 * _cpu_seconds(joined, corpus, sentences):.0f} ms")


def _cpu_seconds(source: str | tldrbot.Article, corpus: tldrbot.Corpus, sentences: int) -> float:
    start = time.process_time()
    with suppress(tldrbot.Skip):
        tldrbot.summarize(source, corpus=corpus, sentences=sentences)
    return time.process_time() - start


def plot(by_file: dict[str, Results], path: Path) -> None:
    """Each system's ROUGE-1 against the lead, with its interval."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 1.2 + 0.6 * len(by_file)), layout="constrained")
    axes = figure.subplots()
    names = [name for name in next(iter(by_file.values())) if name != "lead" and "-no-" not in name]
    for row, name in enumerate(names):
        gains = [gain(results, name) for results in by_file.values()]
        means = np.array([each.mean() for each in gains])
        errors = abs(np.array([interval(each) for each in gains]).T - means)
        heights = np.arange(len(by_file)) + 0.7 * ((row + 0.5) / len(names) - 0.5)
        axes.errorbar(means, heights, xerr=errors, fmt="osD^v"[row], markersize=4, label=name)
    axes.axvline(0, color="black", linewidth=0.8)
    axes.set_yticks(range(len(by_file)), list(by_file))
    axes.invert_yaxis()
    axes.set_xlabel("ROUGE-1 less that of the opening sentences, with 95% intervals")
    figure.legend(loc="outside upper center", ncols=len(names), frameon=False)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality", description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=list(SYSTEMS))
    parser.add_argument("--sentences", type=int, choices=range(1, 51), default=3, metavar="N")
    parser.add_argument("--plot", type=Path, metavar="PNG")
    parser.add_argument("--speed", action="store_true", help="time `ranked` instead")
    options = parser.parse_args()
    try:
        sets = {file.name.split(".jsonl")[0]: read_records(file) for file in options.files}
    except SettingsError as error:
        parser.exit(2, f"{error}\n")
    by_file = {}
    for name, records in sets.items():
        print(f"\n{name}, {len(records):,} articles\n", flush=True)
        if options.speed:
            print_speed(records, options.sentences)
        else:
            by_file[name] = evaluate(records, options.systems, options.sentences)
            print_table(by_file[name])
    if options.plot and by_file:
        plot(by_file, options.plot)


if __name__ == "__main__":
    main()
