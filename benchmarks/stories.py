"""Related threads and repeats: how many are found, how many are right, and how fast.

    TLDRBOT_DATA=FOLDER python -m benchmarks.stories [quality] [speed] [--half tuning]

Exits with 1 if matching a post takes too long, or more memory as more posts are remembered.
"""

import argparse
import os
import statistics
import sys
import time
import tracemalloc
from pathlib import Path

from benchmarks.stories_measures import (
    PAIR_SETS,
    Half,
    article_of,
    corpus_of,
    judge_events,
    judge_pairs,
    read,
    scratch_database,
    share_of_copies_found,
)
from tldrbot import Corpus
from tldrbot.drafting.stories import signature_of
from tldrbot.store.stories import StoryRecords

MOST_MILLISECONDS = 10
MOST_MEMORY_GROWTH = 1.5
REMEMBERED = (1_000, 10_000)
MATCHED = 200


def quality(data: Path, half: Half) -> None:
    news = read(data, "summaries/en-cnn.train")
    runs = {"empty, and stays so": judge_events(data, half, Corpus(), fills=False)}
    for documents in (0, 50, 200, 1000):
        corpus = corpus_of(news, documents)
        runs[f"{documents:,} other articles at the start"] = judge_events(data, half, corpus)
    print("| Corpus | Later posts that link to their story | Links that are right |\n|---|--:|--:|")
    for name, run in runs.items():
        found = f"{run.linked_posts} of {run.later_posts}"
        print(f"| {name} | {found} | {run.right_links} of {run.links} |")

    print("\n| Hard pairs | One story, found | Two stories, linked | Two stories, one article |")
    print("|---|--:|--:|--:|")
    for name in PAIR_SETS:
        pairs = judge_pairs(data, half, name, documents=500)
        found = pairs["same", "story"] + pairs["same", "article"]
        same = found + pairs["same", "apart"]
        different = pairs.total() - same
        print(
            f"| {name} | {found} of {same} | {pairs['different', 'story']} of {different}"
            f" | {pairs['different', 'article']} |"
        )
    print(f"\nEdited copies recognised: {share_of_copies_found(data):.1%}")


def speed(data: Path) -> bool:
    """The worst case: every post is in one community, and within the same three days."""
    records = read(data, "reuters-1987")
    corpus = corpus_of(records, 1000)
    longest = sorted(records, key=lambda record: -len(record["text"]))[: REMEMBERED[-1]]
    articles = [article_of(record) for record in sorted(longest, key=lambda each: each["date"])]
    print("| Remembered | Median, ms | 99th percentile, ms | Peak memory, kB | File, kB a post |")
    print("|--:|--:|--:|--:|--:|")
    peaks, slowest = [], []
    with scratch_database() as database:
        stories = StoryRecords(database, "forum")
        for start, count in zip((0, *REMEMBERED), REMEMBERED, strict=False):
            with database.transaction():
                for number in range(start, count):
                    signature = signature_of(articles[number], corpus, keys=[f"news/{number}"])
                    stories.remember(
                        str(number), community="news", created=number, signature=signature
                    )
            times = [_match(stories, number) for number in range(count - MATCHED, count)]
            slowest.append(statistics.quantiles(times, n=100)[-1])
            tracemalloc.start()
            for number in range(count - MATCHED, count):
                _match(stories, number)
            peaks.append(tracemalloc.get_traced_memory()[1] / 1000)
            tracemalloc.stop()
            database.flush_log()
            print(
                f"| {count:,} | {statistics.median(times):.1f} | {slowest[-1]:.1f}"
                f" | {peaks[-1]:.0f} | {database.path.stat().st_size / count / 1000:.1f} |"
            )
    return slowest[-1] <= MOST_MILLISECONDS and peaks[-1] <= MOST_MEMORY_GROWTH * peaks[0]


def _match(stories: StoryRecords, number: int) -> float:
    """The milliseconds of processor time for all three searches."""
    started = time.process_time()
    stories.at_address("news", [f"news/{number}"])
    stories.same_article(str(number))
    stories.same_story(str(number))
    return 1000 * (time.process_time() - started)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["quality", "speed"])
    parser.add_argument("--half", choices=["tuning", "reporting"], default="reporting")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - {"quality", "speed"}:
        parser.error(f"there is no part named {unknown.pop()}")
    if "TLDRBOT_DATA" not in os.environ:
        parser.error("set TLDRBOT_DATA to the folder of public data sets")
    data = Path(os.environ["TLDRBOT_DATA"])
    if "quality" in arguments.parts:
        quality(data, arguments.half)
    return int("speed" in arguments.parts and not speed(data))


if __name__ == "__main__":
    sys.exit(main())
