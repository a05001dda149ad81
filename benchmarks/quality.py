"""Judge summaries by labelled sentences: python -m benchmarks.quality DATA

It reports soundness on the test articles, from clean text and from saved pages, what each level
of confidence keeps, and how often a teasing post's answer is quoted.
"""

import argparse
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.quality_systems import NOTHING, SENTENCES, SYSTEMS, interval, opening
from tldrbot import Article, Corpus, Summary
from tldrbot.errors import SettingsError
from tldrbot.summarizer.choice import choose_ranked
from tldrbot.summarizer.ranking.network import packaged_model
from tldrbot.summarizer.selection import Limits
from training.examples import document_of
from training.labels import Labelled, Spoiler, held_out, read_labelled, read_spoilers
from training.saved_pages import SavedPage

THRESHOLDS = (0, 10, 20, 30, 40, 50)
GROUPS: dict[str, Callable[[Labelled], bool]] = {
    "English": lambda each: each.article.language == "en",
    "German": lambda each: each.article.language == "de",
    "other languages": lambda each: each.article.language not in ("en", "de"),
    "news": lambda each: each.genre == "news",
    "sport, releases": lambda each: each.genre in ("sport", "release"),
    "features, interviews": lambda each: each.genre in ("feature", "interview"),
    "opinion, reviews, satire": lambda each: each.genre in ("opinion", "review", "satire"),
    "explainers, guides, lists": lambda each: each.genre in ("explainer", "howto", "list", "other"),
}


@dataclass(frozen=True)
class Judged:
    """One summary. A quoted sentence that the labelled text lacks counts as filler."""

    labelled: Labelled
    places: list[int | None]
    confidence: float

    @property
    def is_sound(self) -> bool:
        return self.labelled.servable and self.labelled.is_sound(self.places)

    @property
    def has_point(self) -> bool:
        return self.labelled.has_point(self.places)

    @property
    def lacks_context(self) -> bool:
        """Whether a sentence is quoted without the one that its label says it needs."""
        needs = self.labelled.needs
        return any(needs[place] not in self.places for place in self.places if place in needs)


def judge(labelled: Labelled, summary: Summary) -> Judged:
    places = [labelled.place_of(sentence) for sentence in summary.sentences]
    return Judged(labelled, places, summary.confidence or 0)


def corpus_of(articles: Sequence[Labelled]) -> Corpus:
    corpus = Corpus()
    for labelled in articles:
        corpus.add(labelled.article)
    return corpus


def from_text(articles: Sequence[Labelled], system: str, corpus: Corpus) -> list[Judged]:
    return [judge(each, SYSTEMS[system](each.article, corpus)) for each in articles]


def extract_pages(articles: Sequence[Labelled], data: Path) -> dict[str, Article | None]:
    """By name, what extraction makes of each saved page. None stands for a refusal."""
    return {
        each.name: SavedPage(data / "pages" / each.page, each.url, "article", "", None).extract()
        for each in articles
        if each.page
    }


def from_pages(
    articles: Sequence[Labelled], pages: dict[str, Article | None], system: str, corpus: Corpus
) -> list[Judged]:
    return [
        judge(each, SYSTEMS[system](article, corpus) if (article := pages[each.name]) else NOTHING)
        for each in articles
        if each.name in pages
    ]


def answers(spoilers: Sequence[Spoiler]) -> np.ndarray:
    """For each post, whether `ranked` and the opening quote its answer.

    The post is the only headline, and only a network that never saw the article is asked.
    """
    rows = []
    for spoiler in spoilers:
        document = document_of(replace(spoiler.article, title=spoiler.post))
        model = held_out(packaged_model(), spoiler.name)
        choice = choose_ranked(document, Limits(SENTENCES, math.inf), model)
        quoted = [document.sentences[index].text for index in choice.chosen]
        first = opening(spoiler.article).sentences
        rows.append([spoiler.is_answered_by(quoted), spoiler.is_answered_by(first)])
    return np.array(rows, dtype=float)


def share(flags: Sequence[bool] | np.ndarray) -> str:
    values = 100 * np.array(flags, dtype=float)
    return "{:.1f}% ({:.0f} to {:.0f})".format(values.mean(), *interval(values))


def print_row(name: str, judged: Sequence[Judged]) -> None:
    if served := [each for each in judged if each.labelled.servable]:
        print(
            f"| {name} | {len(served)} | {share([each.is_sound for each in served])} "
            f"| {share([each.has_point for each in served])} "
            f"| {np.mean([each.lacks_context for each in served]):.0%} "
            f"| {np.mean([len(each.places) for each in served]):.2f} |"
        )


def print_coverage(judged: Sequence[Judged]) -> None:
    confidence = np.array([each.confidence for each in judged])
    sound = np.array([each.is_sound for each in judged])
    servable = np.array([each.labelled.servable for each in judged])
    news = np.array([each.labelled.genre == "news" for each in judged])
    print("\n| Threshold | All kept | Servable | News | Not servable | Sound | Mean confidence |")
    print("|--:|--:|--:|--:|--:|--:|--:|")
    for threshold in THRESHOLDS:
        kept = confidence >= threshold / 100
        parts = (kept, kept[servable], kept[news], kept[~servable], sound[kept], confidence[kept])
        print(f"| {threshold}% | " + " | ".join(f"{part.mean():.0%}" for part in parts) + " |")


def plot_coverage(judged: Sequence[Judged], path: Path) -> None:
    from matplotlib.figure import Figure

    surest = sorted(judged, key=lambda each: -each.confidence)
    kept = np.arange(1, len(surest) + 1)
    figure = Figure(figsize=(7, 3.4), layout="constrained")
    axes = figure.subplots()
    for label, values, style in (
        ("sound, by the labels", [each.is_sound for each in surest], "-"),
        ("mean confidence", [each.confidence for each in surest], "--"),
    ):
        # The first few are too noisy to show.
        means = 100 * np.cumsum(values) / kept
        axes.plot(100 * kept[19:] / len(kept), means[19:], style, label=label)
    axes.set(xlim=(0, 100), ylim=(0, 100), ylabel="% of the comments")
    axes.set_xlabel("% of articles that get a comment, the surest first")
    axes.legend(frameon=False)
    figure.savefig(path, dpi=100)


def report(data: Path, plot: Path | None) -> None:
    articles = read_labelled(data / "labelled" / "test.jsonl.gz")
    corpus = corpus_of(read_labelled(data / "labelled" / "train.jsonl.gz"))
    print("| Summaries | Articles | Sound | Has the point | Lacks context | Sentences |")
    print("|---|--:|--:|--:|--:|--:|")
    ranked = from_text(articles, "ranked", corpus)
    print_row("ranked", ranked)
    for system in ("opening", "tfidf", "ridf"):
        print_row(system, from_text(articles, system, corpus))
    for name, belongs in GROUPS.items():
        print_row(name, [each for each in ranked if belongs(each.labelled)])
    pages = extract_pages(articles, data)
    print_row("with a page, from text", [each for each in ranked if each.labelled.name in pages])
    for system in ("ranked", "opening"):
        print_row(f"{system}, from the page", from_pages(articles, pages, system, corpus))
    print_coverage(ranked)
    found = answers(read_spoilers(data / "spoilers.jsonl.gz"))
    print(f"\n{len(found)} teasers answered: ranked {share(found[:, 0])},", end=" ")
    print(f"opening {share(found[:, 1])}, difference {share(found[:, 0] - found[:, 1])}")
    if plot:
        plot_coverage(ranked, plot)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality", description=__doc__)
    parser.add_argument("data", type=Path, help="laid out as docs/quality.md describes")
    parser.add_argument("--plot", type=Path, metavar="PNG", help="draw coverage against soundness")
    options = parser.parse_args()
    try:
        report(options.data, options.plot)
    except SettingsError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
