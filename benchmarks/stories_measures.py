"""How well related threads and repeats are found. The tests hold these figures to their floors.

`stories_pairs.tsv` lists pairs of one day (in OrangeSum, of three days) that share many rare words.
They are model-labelled from their headlines and first sentences, and unclear pairs were left out.
"""

import csv
import gzip
import json
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

from tldrbot import Article, Corpus
from tldrbot.drafting.stories import signature_of
from tldrbot.store.database import Database
from tldrbot.store.signatures import is_same_article, story_likeness
from tldrbot.store.stories import StoryRecords

Half = Literal["tuning", "reporting"]
Record = dict[str, Any]

LINKS_IN_A_LINE = 3
PAIR_SETS = {
    "reuters": "reuters-1987",
    "inshorts": "summaries/en-inshorts.train",
    "orangesum": "summaries/fr-orangesum.train",
}


@dataclass(frozen=True, kw_only=True)
class EventFigures:
    later_posts: int
    linked_posts: int
    links: int
    right_links: int


@cache
def read(data: Path, name: str) -> list[Record]:
    with gzip.open(data / f"{name}.jsonl.gz") as lines:
        return [json.loads(line) for line in lines]


def article_of(record: Record) -> Article:
    title = record["title"] or ""
    paragraphs = [line for line in record["text"].splitlines() if line != title]
    return Article(title=title, language=record.get("lang", "en"), paragraphs=paragraphs)


def corpus_of(records: list[Record], documents: int) -> Corpus:
    corpus = Corpus()
    long_enough = [record for record in records if record["text"].count(" ") >= 150]
    for record in random.Random(0).sample(long_enough, documents):
        corpus.add(article_of(record))
    return corpus


@contextmanager
def scratch_database() -> Iterator[Database]:
    with tempfile.TemporaryDirectory() as folder, Database(Path(folder, "bot.db")) as database:
        yield database


def judge_events(data: Path, half: Half, corpus: Corpus, *, fills: bool = True) -> EventFigures:
    """Post BASIL's articles in one community within one hour, and check each post's links.

    Every other event is for tuning. The posts of those are there in the reporting run too, as
    threads to be misled by. With `fills`, the corpus counts each article, as the bot's does.
    """
    posts = read(data, "stories")
    events = list(dict.fromkeys(post["event"] for post in posts))
    counted = set(events[::2] if half == "tuning" else events[1::2])
    posts = [post for post in posts if half == "reporting" or post["event"] in counted]
    later_posts = linked_posts = 0
    verdicts = []
    with scratch_database() as database, database.transaction():
        stories = StoryRecords(database, "forum")
        for number, post in enumerate(posts):
            article = article_of(post)
            signature = signature_of(article, corpus, keys=[post["url"]])
            stories.remember(str(number), community="news", created=number, signature=signature)
            if fills:
                corpus.add(article)
            if post["event"] in counted:
                links = stories.same_story(str(number))[:LINKS_IN_A_LINE]
                are_right = [posts[int(link)]["event"] == post["event"] for link in links]
                later_posts += any(other["event"] == post["event"] for other in posts[:number])
                linked_posts += any(are_right)
                verdicts += are_right
    return EventFigures(
        later_posts=later_posts,
        linked_posts=linked_posts,
        links=len(verdicts),
        right_links=sum(verdicts),
    )


def judge_pairs(data: Path, half: Half, name: str, *, documents: int) -> Counter[tuple[str, str]]:
    """How many pairs of each label were taken for one "article", one "story", or kept "apart"."""
    with Path(__file__).with_name("stories_pairs.tsv").open() as lines:
        rows = csv.DictReader(lines, delimiter="\t")
        pairs = [row for row in rows if row["half"] == half and row["first"].startswith(name)]
    records = {record["id"]: record for record in read(data, PAIR_SETS[name])}
    paired = {pair[side] for pair in pairs for side in ("first", "second")}
    corpus = corpus_of([records[key] for key in records if key not in paired], documents)
    outcomes: Counter[tuple[str, str]] = Counter()
    for pair in pairs:
        articles = [article_of(records[pair[side]]) for side in ("first", "second")]
        first = signature_of(articles[0], corpus, keys=[])
        corpus.add(articles[0])
        second = signature_of(articles[1], corpus, keys=[])
        if is_same_article(first, second):
            outcomes[pair["story"], "article"] += 1
        else:
            outcomes[pair["story"], "story" if story_likeness(first, second) else "apart"] += 1
    return outcomes


def wire_copy(article: Article, chance: random.Random) -> Article:
    """With another headline, a dateline, a credit, a third cut off and one word in 50 changed."""
    kept = article.paragraphs[: len(article.paragraphs) - len(article.paragraphs) // 3]
    edited = [
        " ".join("reportedly" if chance.random() < 0.02 else word for word in paragraph.split())
        for paragraph in kept
    ]
    edited[0] = f"WASHINGTON (Wire) - {edited[0]}"
    credit = "Reporting by Jo Marlow in Boston; editing by Kit Sandoval."
    return replace(article, title="What happened in the capital", paragraphs=[*edited, credit])


def share_of_copies_found(data: Path) -> float:
    """Of one wire copy of each BASIL article, how many lead back to it. The corpus is empty."""
    articles = [article_of(post) for post in read(data, "stories")]
    chance = random.Random(0)
    copies = [wire_copy(article, chance) for article in articles]
    with scratch_database() as database, database.transaction():
        stories = StoryRecords(database, "forum")
        for number, article in enumerate(articles + copies):
            signature = signature_of(article, Corpus(), keys=[])
            stories.remember(str(number), community="news", created=number, signature=signature)
        count = len(articles)
        return sum(str(n) in stories.same_article(str(count + n)) for n in range(count)) / count
