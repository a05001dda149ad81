"""Scenarios in real time, with the daemon in its own process."""

import gzip
import os
import random
import signal
import sqlite3
import subprocess
import time
from bisect import bisect_left
from collections import Counter
from contextlib import closing
from pathlib import Path

import numpy as np

from tests.daemon.stage import PATIENCE, trap
from tldrbot.sandbox.faults import Fault
from tldrbot.store.entries import OPEN_STATES

UNLIMITED = "max_comments_per_hour: 1000000\nmax_post_age_minutes: 1 day"
UNCLEAR = ("server-error", "drop", "truncate", "html", "empty")


def data_folder():
    return Path(os.environ["TLDRBOT_DATA"])


def real_pages(sets=("aeb", "fundus")):
    paths = [path for name in sets for path in (data_folder() / "pages" / name).glob("*.html.gz")]
    # A saved redirect would send the bot on to a real site.
    staying = [path for path in sorted(paths) if not path.name.startswith("redirect")]
    return [gzip.decompress(path.read_bytes()) for path in staying]


def post_page(stage, world, community, body):
    """Under an address of its own, so that it has to be fetched and extracted."""
    url = stage.site.add(f"/story/{len(world.posts)}", body, "text/html")
    return world.add_post(community, url)


def outcomes(stage):
    with closing(sqlite3.connect(stage.database)) as connection:
        rows = connection.execute("SELECT post_id, state, reason FROM entries").fetchall()
    return {post_id: (state, reason) for post_id, state, reason in rows}


def tally(ledger):
    return dict(Counter(" ".join(outcome).strip() for outcome in ledger.values()).most_common())


def duplicates(world):
    return sum(len(world.bot_comments(post_id)) > 1 for post_id in world.posts)


def start_quietly(stage, *arguments):
    return stage.start("run", *arguments, output=subprocess.DEVNULL)


def pages(stage):
    """Every saved page once, in two runs. COMMENTS names a file to write the comments to."""
    world = stage.forum()
    stage.opt_in(world, "news", UNLIMITED)
    for body in real_pages(("aeb", "fundus", "not-articles")):
        post_page(stage, world, "news", body)
    comments = []
    for _ in range(2):
        start_quietly(stage, "--once").wait()
        comments.append(len(world.bot_comments()))
    if path := os.environ.get("COMMENTS"):
        Path(path).write_text("\n\n---\n\n".join(c.body for c in world.bot_comments()), "utf-8")
    return {"comments by run": comments, "duplicates": duplicates(world), **tally(outcomes(stage))}


def chaos(stage, posts=10_000, kills=50):
    """A tenth of all answers are faulty. Every other kill falls inside a reply's request."""
    chance, world, bodies = random.Random(1), stage.forum(), real_pages()
    stage.settings |= {"poll_seconds": 1, "resend_after_seconds": 2}
    world.history_lag = 1
    for number in range(20):
        stage.opt_in(world, f"sub{number}", UNLIMITED)
    counts, victims = Counter(), []

    def decide(operation):
        if operation == "reply" and victims:
            victims.pop().kill()
            counts["kills inside a reply"] += 1
            return Fault("drop", stored=chance.random() < 0.5)
        if chance.random() >= 0.1:
            return None
        counts[f"faulty answers to {'replies' if operation == 'reply' else 'the rest'}"] += 1
        if chance.random() < 0.05:
            return Fault("write-limit" if operation == "reply" else "rate-limit", seconds=1)
        return Fault(chance.choice(UNCLEAR), stored=chance.random() < 0.5)

    def post_half_a_batch():
        for _ in range(posts // kills // 2):
            body = bodies[len(world.posts) % len(bodies)]
            post_page(stage, world, f"sub{chance.randrange(20)}", body)

    world.faults.always = decide
    for kill in range(kills):
        post_half_a_batch()
        daemon = start_quietly(stage)
        # So that the kills are spread over the whole work, and not all in its first minutes.
        _await_outcomes(stage, len(world.posts) - chance.randrange(posts // kills // 2))
        victims.append(daemon) if kill % 2 else daemon.kill()
        # Only now, so that a daemon that has caught up still has a reply to die in.
        post_half_a_batch()
        counts["kills"] += daemon.wait(timeout=600) == -signal.SIGKILL
    start_quietly(stage)
    ledger = _await_outcomes(stage, len(world.posts))
    return {"posts": len(world.posts), **counts, **_losses(world, ledger, len(bodies))}


def _await_outcomes(stage, wanted, seconds=300):
    time.sleep(3)  # For the first daemon to create the database.
    for _ in range(seconds):
        time.sleep(1)
        ledger = outcomes(stage)
        if sum(state not in OPEN_STATES for state, _ in ledger.values()) >= wanted:
            break
    return ledger


def _losses(world, ledger, pages):
    """Lost: no outcome, or no comment although another post of the same page got one.

    A page at the edge of `min_reduction` falls on either side as the corpus grows. That is a
    decision, not a loss.
    """
    page_of = {post_id: number % pages for number, post_id in enumerate(world.posts)}
    answered = {comment.post_id for comment in world.bot_comments()}
    summarizable = {page_of[post_id] for post_id in answered}
    lost = {
        post_id: ledger.get(post_id, ("unseen", ""))
        for post_id in world.posts.keys() - answered
        if page_of[post_id] in summarizable or ledger.get(post_id, [""])[0] != "skipped"
    }
    lost = {post_id: outcome for post_id, outcome in lost.items() if outcome[1] != "little-saved"}
    return {"duplicates": duplicates(world), "lost": tally(lost), "outcomes": tally(ledger)}


def throughput(stage, posts=1000):
    world, bodies = stage.forum(), real_pages()
    stage.opt_in(world, "news", UNLIMITED)
    for number in range(posts):
        post_page(stage, world, "news", bodies[number % len(bodies)])
    started = time.monotonic()
    start_quietly(stage, "--once").wait()
    seconds = time.monotonic() - started
    return {"articles a second": round(posts / seconds, 1), "comments": len(world.bot_comments())}


def quota(stage, minutes=10, posts_a_minute=12):
    """500 subreddits, each with a wiki page and old posts, from a cold start with the defaults."""
    chance, world, bodies = random.Random(1), stage.forum(quota=1000), real_pages()
    for number in range(500):
        stage.opt_in(world, f"sub{number}")
        world.edit_settings(f"sub{number}", "sentences: 3")
        for _ in range(5):
            world.add_post(f"sub{number}", None, age=86400)
    start_quietly(stage)
    for _ in range(minutes * posts_a_minute):
        time.sleep(60 / posts_a_minute)
        post_page(stage, world, f"sub{chance.randrange(500)}", chance.choice(bodies))
    time.sleep(40)
    times = [when for when, _ in world.requests]
    delays = [each.created - world.posts[each.post_id].created for each in world.bot_comments()]
    return {
        "requests a minute": round(len(times) / (times[-1] - times[0]) * 60),
        "in the busiest minute": max(bisect_left(times, t + 60) - i for i, t in enumerate(times)),
        "replies": len(delays),
        "seconds to a reply, p50 p95 max": np.percentile(delays, [50, 95, 100]).round(1).tolist(),
    }


def stop(stage):
    """Seconds from SIGTERM to the exit."""
    world = stage.forum()
    stage.opt_in(world, "news")
    stage.settings |= {"web": {"listen": "127.0.0.1:0"}, "resend_after_seconds": 0}
    stage.post_sample(world, "news")
    seconds = {}
    for fault in (Fault("hang"), Fault("write-limit", seconds=540)):
        replying = trap(world, "reply", fault)
        daemon = start_quietly(stage)
        replying.wait(PATIENCE)
        time.sleep(1)
        started = time.monotonic()
        daemon.terminate()
        daemon.wait()
        seconds[fault.kind] = round(time.monotonic() - started, 2)
    return seconds
