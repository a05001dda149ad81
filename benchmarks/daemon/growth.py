"""Scenarios about memory and disk: a long queue, months on a fake clock, and a full corpus."""

import html
import os
import statistics
import time
from collections.abc import Sequence

import tldrbot
from benchmarks.daemon.harness import (
    UNLIMITED,
    Figures,
    duplicates,
    memory_mb,
    outcomes,
    post_page,
    real_pages,
    reuters_stories,
    start_quietly,
    tally,
)
from tests.daemon.stage import PATIENCE, Stage, trap
from tldrbot.bot.bot import Bot
from tldrbot.clock import SystemClock
from tldrbot.daemon.wiring import make_forums, open_services
from tldrbot.forums.registry import LOGINS
from tldrbot.sandbox.clock import FakeClock
from tldrbot.sandbox.faults import Fault
from tldrbot.sandbox.news import NewsSite, sample_pages
from tldrbot.sandbox.world import World
from tldrbot.settings.operator import load_operator_settings
from tldrbot.store.corpus import StoredCorpus
from tldrbot.store.database import Database
from tldrbot.summarizer.corpus import Window

ROUNDS_A_DAY = 6
POSTS_A_POLL = 500  # Well within what Reddit lists.


def backlog(stage: Stage, posts: int = 5000, seconds: int = 60, kilobytes: int = 0) -> Figures:
    """Peak memory while posts queue behind a rate limit, and after it ends, for `seconds` each.

    With `kilobytes`, every article has that much text. Otherwise they are the real pages.
    """
    world, bodies = stage.forum(), [_long_page(kilobytes)] if kilobytes else real_pages()
    stage.settings |= {"poll_seconds": 1, "web": {"listen": "127.0.0.1:0"}}
    for number in range(20):
        stage.opt_in(world, f"sub{number}", UNLIMITED)
    limit = Fault("write-limit", seconds=5)
    world.faults.always = lambda operation: limit if operation == "reply" else None
    daemon = start_quietly(stage)
    samples: list[list[int]] = []

    def watch(duration: float) -> None:
        end = time.monotonic() + duration
        while time.monotonic() < end:
            if daemon.poll() is not None:
                raise RuntimeError(f"the daemon ended with status {daemon.returncode}")
            samples.append(memory_mb(daemon.pid))
            time.sleep(0.2)

    def report() -> Figures:
        peak = max(samples, key=sum)
        samples.clear()
        return {"peak MB": sum(peak), "by process": peak, "posts": tally(outcomes(stage))}

    for number in range(posts):
        while number % POSTS_A_POLL == 0 and len(outcomes(stage)) < number:
            watch(1)
        post_page(stage, world, f"sub{number % 20}", bodies[number % len(bodies)])
    watch(seconds)
    held = report()
    world.faults.clear()
    watch(seconds)
    return {"rate limited": held, "posting": report(), "duplicates": duplicates(world)}


def _long_page(kilobytes: int) -> bytes:
    text = "".join(f"<p>{html.escape(story)}</p>" for story in reuters_stories())
    body = text[: kilobytes * 1000].rpartition("<p>")[0]
    return f"<html><article><h1>The year in trade</h1>{body}</article></html>".encode()


def soak(stage: Stage, days: int = 90, posts_a_round: int = 20) -> Figures:
    """The bot, its reader and its workers are real. The memory includes the stand-ins'."""
    clock, bodies = FakeClock(), real_pages()
    world = stage.forum(clock=clock)
    stage.opt_in(world, "news", UNLIMITED)
    settings = load_operator_settings(stage.write_settings(), {}, forums=LOGINS)
    samples, replies = {}, 0
    with open_services(settings, clock=clock) as services:
        bot = Bot(services, make_forums(settings, clock, read_only=False)[0])
        for turn in range(1, days * ROUNDS_A_DAY + 1):
            for slot in range(posts_a_round):
                number = turn * posts_a_round + slot
                # A word of its own makes it a new story, and keeps the vocabulary changing.
                body = bodies[number % len(bodies)].replace(b"</p>", b" Ref%dx.</p>" % number)
                url = stage.site.add(f"/story/{slot}", body, "text/html")
                world.add_post("news", f"{url}?id={number}")
            bot.run_pass()
            services.forget_old()
            replies += len(world.comments)
            _empty(world, stage.site)
            clock.sleep(86400 / ROUNDS_A_DAY)
            if turn % (max(days // 9, 1) * ROUNDS_A_DAY) == 0:
                samples[f"day {turn // ROUNDS_A_DAY}"] = (
                    f"{sum(memory_mb(os.getpid()))} MB of memory, {_file_mb(stage)} MB on disk"
                )
        documents = sum(size.documents for size in services.corpus.sizes().values())
    return {"replies": replies, "documents": documents, **samples}


def _empty(world: World, site: NewsSite) -> None:
    for kept in (world.posts, world.comments, world.requests, site.requests):
        kept.clear()
    world.communities["news"].post_ids.clear()


def _file_mb(stage: Stage) -> float:
    return round(sum(path.stat().st_size for path in stage.folder.glob("tldrbot.db*")) / 1e6, 1)


def corpus(stage: Stage) -> Figures:
    """The Reuters stories, repeated with a word of their own until there are 50,000."""
    texts = reuters_stories()
    articles = [tldrbot.extract(page.body) for page in sample_pages()[:4]]
    figures = {}
    with Database(stage.database) as database:
        stored = StoredCorpus(database, window=Window(30, 50_000), clock=SystemClock())
        for start, size in ((0, 300), (300, 50_000)):
            for first in range(start, size, 100):
                with database.transaction():
                    for number in range(first, first + 100):
                        paragraphs = [texts[number % len(texts)], f"ref{number}x"]
                        stored.add(tldrbot.Article(title="", language="en", paragraphs=paragraphs))
            figures[f"ms a summary with {size:,} documents"] = _summary_ms(articles, stored)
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
        "MB of memory": sum(memory_mb(daemon.pid)),
        "MB": _file_mb(stage),
    }


def _summary_ms(articles: Sequence[tldrbot.Article], stored: StoredCorpus) -> float:
    times = []
    for article in [*articles] * 100:
        started = time.process_time()
        tldrbot.summarize(article, corpus=stored)
        times.append(time.process_time() - started)
    return round(statistics.median(times) * 1000, 2)
