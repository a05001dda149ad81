"""Scenarios about growth: months on a fake clock, and a full corpus."""

import gzip
import json
import statistics
import time

import psutil

import tldrbot
from benchmarks.daemon_load import UNLIMITED, data_folder, real_pages, start_quietly
from tests.daemon.stage import PATIENCE, trap
from tldrbot.articles.reader import Reader
from tldrbot.bot.bot import Bot
from tldrbot.bot.housekeeping import tidy
from tldrbot.bot.services import Services
from tldrbot.clock import SystemClock
from tldrbot.config.operator import load_operator_settings
from tldrbot.daemon.wiring import make_forums
from tldrbot.sandbox.clock import FakeClock
from tldrbot.sandbox.news import sample_pages
from tldrbot.store.corpus import StoredCorpus
from tldrbot.store.database import Database
from tldrbot.summarizer.corpus import Window

ROUNDS_A_DAY = 6


def soak(stage, days=90, posts_a_round=20):
    """The bot, its reader and its workers are real. The memory includes the stand-ins'."""
    clock, bodies = FakeClock(), real_pages()
    world = stage.forum(clock=clock)
    stage.opt_in(world, "news", UNLIMITED)
    settings = load_operator_settings(stage.write_settings(), {})
    samples, replies = {}, 0
    with (
        Database(stage.database) as database,
        Reader(clock=clock, **dict(settings.fetch)) as reader,
    ):
        corpus = StoredCorpus(database, window=Window(30, 50_000), clock=clock)
        services = Services(
            settings=settings, clock=clock, database=database, corpus=corpus, reader=reader
        )
        bot = Bot(services, make_forums(settings, clock, read_only=False)[0])
        for turn in range(1, days * ROUNDS_A_DAY + 1):
            for slot in range(posts_a_round):
                number = turn * posts_a_round + slot
                # A word of its own makes it a new story, and keeps the vocabulary changing.
                body = bodies[number % len(bodies)].replace(b"</p>", b" Ref%dx.</p>" % number)
                url = stage.site.add(f"/story/{slot}", body, "text/html")
                world.add_post("news", f"{url}?id={number}")
            bot.run_pass()
            tidy(services)
            replies += len(world.comments)
            _empty(world, stage.site)
            clock.sleep(86400 / ROUNDS_A_DAY)
            if turn % (10 * ROUNDS_A_DAY) == 0:
                samples[f"day {turn // ROUNDS_A_DAY}"] = (
                    f"{_memory_mb(psutil.Process())} MB of memory, {_file_mb(stage)} MB on disk"
                )
        documents = sum(size.documents for size in corpus.sizes().values())
    return {"replies": replies, "documents": documents, **samples}


def _empty(world, site):
    for kept in (world.posts, world.comments, world.requests, site.requests):
        kept.clear()
    world.communities["news"].post_ids.clear()


def _memory_mb(process):
    family = [process, *process.children(recursive=True)]
    return round(sum(each.memory_info().rss for each in family) / 1e6)


def _file_mb(stage):
    return round(sum(path.stat().st_size for path in stage.folder.glob("tldrbot.db*")) / 1e6, 1)


def full_corpus(stage):
    """The Reuters stories, repeated with a word of their own until there are 50,000."""
    with gzip.open(data_folder() / "reuters-1987.jsonl.gz", "rt", encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    articles = [tldrbot.extract(page.body) for page in sample_pages()[:4]]
    figures = {}
    with Database(stage.database) as database:
        corpus = StoredCorpus(database, window=Window(30, 50_000), clock=SystemClock())
        for start, size in ((0, 300), (300, 50_000)):
            for first in range(start, size, 100):
                with database.transaction():
                    for number in range(first, first + 100):
                        paragraphs = [texts[number % len(texts)], f"ref{number}x"]
                        corpus.add(tldrbot.Article(title="", language="en", paragraphs=paragraphs))
            figures[f"ms a summary with {size:,} documents"] = _summary_ms(articles, corpus)
    world = stage.forum()
    stage.opt_in(world, "news")
    stage.settings["web"] = {"listen": "127.0.0.1:0"}
    for index in range(4):
        stage.post_sample(world, "news", index)
    listing, started = trap(world, "list"), time.monotonic()
    daemon = start_quietly(stage)
    listing.wait(PATIENCE)
    figures["seconds to the first poll"] = round(time.monotonic() - started, 2)
    time.sleep(10)
    return {
        **figures,
        "MB of memory": _memory_mb(psutil.Process(daemon.pid)),
        "MB": _file_mb(stage),
    }


def _summary_ms(articles, corpus):
    times = []
    for article in articles * 100:
        started = time.process_time()
        tldrbot.summarize(article, corpus=corpus)
        times.append(time.process_time() - started)
    return round(statistics.median(times) * 1000, 2)
