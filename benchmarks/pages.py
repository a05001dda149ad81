"""Extraction on saved pages, beside trafilatura alone: how whole, how clean, how fast.

    TLDRBOT_DATA=FOLDER python -m benchmarks.pages [quality] [rules] [speed] [growth]

Exits with 1 if a figure is past its limit.
"""

import argparse
import os
import re
import statistics
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import sentencex
import trafilatura
from sumy.parsers.plaintext import PlaintextParser
from sumy.summarizers.lex_rank import LexRankSummarizer

import tldrbot
from benchmarks.pages_measures import (
    MIXED_LIMITS,
    NEWS_LIMITS,
    judge_mixed_pages,
    judge_news,
    past_limits,
    quoted,
)
from benchmarks.pages_rules import rules
from tldrbot.language import detect_language
from training.saved_pages import SavedPage, read_pages

LEAST_SPEED_RATIO = 1.3
# For ten times the input. The margin over 10 is for noise and for the processor's caches.
MOST_GROWTH = 14
ROUNDS = 2

_SENTENCE = "The council voted on day {0} to close bridge {0} for two years, officials said."
_SHAPES = {
    "paragraphs": f"<p>{_SENTENCE}</p>",
    "line breaks": f"{_SENTENCE}<br>",
    "boxes": f"<div class='part'><div>{_SENTENCE}</div></div>",
    "inline markup": f"<span>{_SENTENCE}</span><sup>1</sup><i hidden>note</i>",
    "sections": f"<h2>Part {{0}}</h2><p>{_SENTENCE}</p>",
    "questions": f"<p><b>Why did you close bridge {{0}}?</b></p><p>I did. {_SENTENCE}</p>",
    "myths": f"<h2>Myth</h2><p>{_SENTENCE}</p><p>Fact: bridge {{0}} is open.</p>",
    "sponsors": f"<div><h3>Sponsored by Firm{{0}}</h3><p>{_SENTENCE}</p></div>",
    "links": "<div><a href='/{0}'>Section {0}</a></div>",
}


def trafilatura_alone(page: SavedPage) -> tldrbot.Article | None:
    """It refuses a page only by finding no text."""
    html = page.content.decode(errors="replace") if page.content_type else page.content
    lines = (trafilatura.extract(html, include_comments=False) or "").splitlines()
    if not lines:
        return None
    return tldrbot.Article(title="", language=detect_language(lines), paragraphs=lines)


def quality(data: Path) -> bool:
    mixed = [page for page in read_pages(data, "wcxb") if page.is_held_out]
    news = read_pages(data, "aeb", "fundus")
    figures, rival = (
        judge_mixed_pages(mixed, extractor) | judge_news(news, extractor)
        for extractor in (SavedPage.extract, trafilatura_alone)
    )
    print("| Figure | tldrbot | trafilatura alone |\n|---|--:|--:|")
    for name, share in figures.items():
        print(f"| {name} | {share} | {rival[name]} |")
    return not past_limits(figures, MIXED_LIMITS | NEWS_LIMITS)


class _Tokenizer:
    """What LexRank needs, without NLTK's download."""

    language = "english"

    def to_sentences(self, paragraph: str) -> list[str]:
        return [sentence.strip() for sentence in sentencex.segment("en", paragraph)]

    def to_words(self, sentence: str) -> list[str]:
        return re.findall(r"\w+", sentence)


def trafilatura_and_lexrank(page: bytes) -> None:
    text = trafilatura.extract(page) or ""
    LexRankSummarizer()(PlaintextParser.from_string(text, _Tokenizer()).document, 3)


def extract_and_summarize(page: bytes) -> None:
    quoted(tldrbot.extract(page))


def extract_alone(page: bytes) -> None:
    with suppress(tldrbot.Skip):
        tldrbot.extract(page)


def seconds_for(pipeline: Callable[[bytes], object], page: bytes) -> float:
    times = []
    for _ in range(ROUNDS):
        start = time.process_time()
        pipeline(page)
        times.append(time.process_time() - start)
    return min(times)


def speed(data: Path) -> bool:
    """Only pages that tldrbot accepts count, since a refusal would be a cheap win."""
    pipelines = (trafilatura_and_lexrank, extract_and_summarize, trafilatura.extract, extract_alone)
    english = [page for page in read_pages(data, "aeb", "fundus") if page.language == "en"]
    rows = []
    for page in english[::2]:
        with suppress(tldrbot.Skip):
            rows.append([seconds_for(pipeline, page.content) for pipeline in pipelines])
    columns = list(zip(*rows, strict=True))
    for pipeline, seconds in zip(pipelines, columns, strict=True):
        mean, median = statistics.mean(seconds) * 1000, statistics.median(seconds) * 1000
        name = f"{pipeline.__module__}.{pipeline.__name__}".removeprefix("__main__.")
        print(f"{name}: mean {mean:.0f} ms, median {median:.0f} ms")
    ratio = sum(columns[0]) / sum(columns[1])
    print(f"{ratio:.2f} times as fast as trafilatura with LexRank, on {len(rows)} English pages")
    return ratio >= LEAST_SPEED_RATIO


def growth(data: Path) -> bool:
    """Made-up pages of one kind of markup, at two sizes."""
    ratios = []
    for name, part in _SHAPES.items():
        pages = ("".join(map(part.format, range(count))).encode() for count in (300, 3000))
        small, large = (seconds_for(extract_alone, page) for page in pages)
        print(f"{name}: {small * 1000:.0f} ms, and {large * 1000:.0f} ms at ten times the size")
        ratios.append(large / small)
    return max(ratios) <= MOST_GROWTH


def main() -> int:
    parts = {part.__name__: part for part in (quality, rules, speed, growth)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="|".join(parts), default=list(parts))
    names = parser.parse_args().parts
    if unknown := set(names) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    data = Path(os.environ.get("TLDRBOT_DATA", ""))
    if not (data / "pages").is_dir():
        parser.error("set TLDRBOT_DATA to the folder of data sets; see docs/quality.md")
    results = [parts[name](data) for name in names]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
