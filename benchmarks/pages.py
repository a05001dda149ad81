"""Extraction on real pages: how much is summarised, how cleanly, how fast, and how it scales.

    TLDRBOT_DATA=FOLDER python benchmarks/pages.py [quality] [speed] [growth]

Exits with 1 if a target is missed. docs/extraction-results.md explains the figures.
"""

import argparse
import copy
import gzip
import json
import multiprocessing
import os
import re
import resource
import statistics
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import lxml.html
import sentencex
import trafilatura
from sumy.parsers.plaintext import PlaintextParser
from sumy.summarizers.lex_rank import LexRankSummarizer

import tldrbot

LONG_BODY = 1200
LEAST_SUMMARISED = 0.97
LEAST_IN_BODY = 0.98
LEAST_REFUSED = 16
LEAST_SPEED_UP = 2.5
# For ten times the input. The margin over 10 is for noise and for the processor's caches.
MOST_GROWTH = 13
ROUNDS = 3


@dataclass(frozen=True)
class Sample:
    name: str
    page: bytes
    url: str | None
    language: str | None
    body: str
    is_held_out: bool


def load(folder: Path, *names: str) -> list[Sample]:
    """Every third page of a set, by name, was kept out of the tuning."""
    samples = []
    for name in names:
        truth = json.loads((folder / name / "truth.json").read_text(encoding="utf-8"))
        for number, (key, facts) in enumerate(sorted(truth.items())):
            page = gzip.decompress((folder / name / f"{key}.html.gz").read_bytes())
            held_out = number % 3 == 2
            samples.append(Sample(key, page, facts["url"], facts["lang"], facts["body"], held_out))
    return samples


def letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()


def ours(sample: Sample) -> list[str]:
    return tldrbot.summarize(tldrbot.extract(sample.page, url=sample.url)).sentences


def reason_for(sample: Sample) -> str | None:
    try:
        ours(sample)
    except tldrbot.Skip as skip:
        return skip.reason
    return None


def report_articles(label: str, samples: list[Sample]) -> bool:
    refusals: Counter[str] = Counter()
    found = []
    for sample in samples:
        try:
            sentences = ours(sample)
        except tldrbot.Skip as skip:
            refusals[skip.reason] += 1
            continue
        body = letters(sample.body)
        found += [letters(sentence) in body for sentence in sentences]
    summarised = len(samples) - refusals.total()
    print(
        f"{label}: {summarised} of {len(samples)} summarised ({summarised / len(samples):.1%}); "
        f"{sum(found)} of {len(found)} sentences in the body ({statistics.mean(found):.1%}); "
        f"refused: {dict(refusals)}"
    )
    return summarised / len(samples) >= LEAST_SUMMARISED and statistics.mean(found) >= LEAST_IN_BODY


def quality(folder: Path) -> bool:
    articles = [s for s in load(folder, "aeb", "fundus") if len(s.body) > LONG_BODY]
    report_articles("tuning pages", [s for s in articles if not s.is_held_out])
    report_articles("held-out pages", [s for s in articles if s.is_held_out])
    is_met = report_articles("all pages", articles)
    reasons = {sample.name: reason_for(sample) for sample in load(folder, "not-articles")}
    refused = sum(reason is not None for reason in reasons.values())
    print(f"non-articles: {refused} of {len(reasons)} refused")
    for name, reason in reasons.items():
        print(f"  {name:28} {reason or 'SUMMARISED'}")
    return is_met and refused >= LEAST_REFUSED


class RivalTokenizer:
    language = "english"

    def to_sentences(self, paragraph: str) -> list[str]:
        return [sentence.strip() for sentence in sentencex.segment("en", paragraph)]

    def to_words(self, sentence: str) -> list[str]:
        return re.findall(r"\w+", sentence)


def rival(sample: Sample) -> object:
    text = trafilatura.extract(sample.page) or ""
    return LexRankSummarizer()(PlaintextParser.from_string(text, RivalTokenizer()).document, 3)


def extraction_alone(sample: Sample) -> object:
    return tldrbot.extract(sample.page, url=sample.url)


def seconds_for(pipeline, sample: Sample) -> float:
    start = time.process_time()
    pipeline(sample)
    return time.process_time() - start


def speed(folder: Path) -> bool:
    """Only pages that we summarise count, since a refusal would be a cheap win."""
    english = [s for s in load(folder, "aeb", "fundus") if s.language == "en" and not reason_for(s)]
    times = {pipeline: [] for pipeline in (rival, ours, extraction_alone)}
    for sample in english:
        for pipeline, seconds in times.items():
            seconds.append(min(seconds_for(pipeline, sample) for _ in range(ROUNDS)))
    for pipeline, seconds in times.items():
        print(
            f"{pipeline.__name__}: mean {statistics.mean(seconds) * 1000:.1f} ms, "
            f"median {statistics.median(seconds) * 1000:.1f} ms, most {max(seconds) * 1000:.0f} ms"
        )
    speed_up = sum(times[rival]) / sum(times[ours])
    print(f"{speed_up:.2f} times as fast on {len(english)} English pages")
    return speed_up >= LEAST_SPEED_UP


def enlarged(sample: Sample, times: int) -> Sample:
    """The page with `times` as much of everything. Numbers keep the copied paragraphs distinct."""
    root = lxml.html.document_fromstring(sample.page, lxml.html.HTMLParser(encoding="utf-8"))
    size = len(sample.page)
    for paragraph in list(root.iter("p")):
        for number in range(1, times):
            twin = copy.deepcopy(paragraph)
            twin.text = f"In part {number}, {twin.text or ''}"
            paragraph.addnext(twin)
    original = lxml.html.document_fromstring(sample.page)
    for part in list(original.iter("p", "h1")):
        part.drop_tree()
    filler = lxml.html.tostring(original.body, encoding="utf-8")
    page = lxml.html.tostring(root, encoding="utf-8")
    page += filler * round((size * times - len(page)) / len(filler))
    return Sample(sample.name, page, sample.url, sample.language, "", sample.is_held_out)


def peak_megabytes(sample: Sample) -> float:
    """Run in a forked process, whose high-water mark starts at its present size."""
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    ours(sample)
    return (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024


def growth(folder: Path) -> bool:
    english = [s for s in load(folder, "aeb", "fundus") if s.language == "en"]
    english.sort(key=lambda sample: len(sample.page))
    middle = english[len(english) // 2 - 5 : len(english) // 2 + 5]
    usual = [sample for sample in middle if not reason_for(sample)]
    costs = []
    for times in (1, 10):
        samples = [enlarged(sample, times) for sample in usual]
        with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
            memory = statistics.mean(pool.map(peak_megabytes, samples, chunksize=1))
        seconds = statistics.mean(min(seconds_for(ours, s) for _ in range(ROUNDS)) for s in samples)
        size = statistics.mean(len(sample.page) for sample in samples)
        print(f"{size / 1000:.0f} KB: {seconds * 1000:.0f} ms, {memory:.1f} MB more at the peak")
        costs.append((seconds, memory))
    return all(large <= MOST_GROWTH * small for small, large in zip(*costs, strict=True))


def main() -> int:
    parts = {part.__name__: part for part in (quality, speed, growth)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="|".join(parts), default=list(parts))
    names = parser.parse_args().parts
    if unknown := set(names) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    folder = Path(os.environ.get("TLDRBOT_DATA", "")) / "pages"
    if not folder.is_dir():
        parser.error("set TLDRBOT_DATA to the folder of data sets; see docs/data.md")
    results = [parts[name](folder) for name in names]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
