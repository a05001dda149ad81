"""Scenarios in real time, with the daemon in its own process."""

import os
import random
import resource
import signal
import subprocess
import time
from bisect import bisect_left
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.daemon.harness import (
    UNLIMITED,
    Figures,
    Outcomes,
    duplicates,
    outcomes,
    post_page,
    real_pages,
    start_quietly,
    tally,
)
from tests.daemon.stage import PATIENCE, Stage, trap
from tldrbot.sandbox.faults import Fault, FaultKind, Operation
from tldrbot.sandbox.world import World
from tldrbot.store.entries import OPEN_STATES

UNCLEAR: tuple[FaultKind, ...] = ("server-error", "drop", "truncate", "html", "empty")
# A page at the edge of one of these limits falls on either side as the corpus grows.
BORDERLINE = ("little-saved", "unsure")


def pages(stage: Stage) -> Figures:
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


def chaos(stage: Stage, posts: int = 10_000, kills: int = 50) -> Figures:
    """A tenth of all answers are faulty. Every other kill falls inside a reply's request."""
    chance, world, bodies = random.Random(1), stage.forum(), real_pages()
    stage.settings |= {"poll_seconds": 1, "resend_after_seconds": 2}
    world.history_lag = 1
    for number in range(20):
        stage.opt_in(world, f"sub{number}", UNLIMITED)
    counts = Counter[str]()
    victims: list[subprocess.Popen[str]] = []

    def decide(operation: Operation) -> Fault | None:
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

    def post_half_a_batch() -> None:
        for _ in range(posts // kills // 2):
            body = bodies[len(world.posts) % len(bodies)]
            post_page(stage, world, f"sub{chance.randrange(20)}", body)

    world.faults.always = decide
    for kill in range(kills):
        post_half_a_batch()
        daemon = start_quietly(stage)
        # So that the kills are spread over the whole work, and not all in its first minutes.
        _await_outcomes(stage, len(world.posts) - chance.randrange(posts // kills // 2))
        if kill % 2:
            victims.append(daemon)
        else:
            daemon.kill()
        # Only now, so that a daemon that has caught up still has a reply to die in.
        post_half_a_batch()
        counts["kills"] += daemon.wait(timeout=600) == -signal.SIGKILL
    start_quietly(stage)
    ledger = _await_outcomes(stage, len(world.posts))
    return {"posts": len(world.posts), **counts, **_losses(world, ledger, len(bodies))}


def _await_outcomes(stage: Stage, wanted: int, seconds: int = 300) -> Outcomes:
    for _ in range(seconds):
        time.sleep(1)
        ledger = outcomes(stage)
        if sum(state not in OPEN_STATES for state, _ in ledger.values()) >= wanted:
            break
    return ledger


def _losses(world: World, ledger: Outcomes, pages: int) -> Figures:
    """Lost: no outcome, or no comment although another post of the same page got one."""
    page_of = {post_id: number % pages for number, post_id in enumerate(world.posts)}
    answered = {comment.post_id for comment in world.bot_comments()}
    summarizable = {page_of[post_id] for post_id in answered}
    lost = {
        post_id: ledger.get(post_id, ("unseen", ""))
        for post_id in world.posts.keys() - answered
        if page_of[post_id] in summarizable or ledger.get(post_id, ("", ""))[0] != "skipped"
    }
    lost = {post_id: outcome for post_id, outcome in lost.items() if outcome[1] not in BORDERLINE}
    return {"duplicates": duplicates(world), "lost": tally(lost), "outcomes": tally(ledger)}


def throughput(stage: Stage, posts: int = 1000) -> Figures:
    """One pass over waiting posts, start-up included. Reddit lists at most 1,000."""
    world, bodies = stage.forum(), real_pages()
    stage.opt_in(world, "news", UNLIMITED)
    for number in range(posts):
        post_page(stage, world, "news", bodies[number % len(bodies)])
    started, used = time.monotonic(), _childrens_cpu_seconds()
    start_quietly(stage, "--once").wait()
    seconds, used = time.monotonic() - started, _childrens_cpu_seconds() - used
    ledger = outcomes(stage)
    finished = sum(state not in OPEN_STATES for state, _ in ledger.values())
    return {
        "articles a second": round(finished / seconds, 1),
        "ms of CPU an article, workers included": round(1000 * used / finished),
        "outcomes": tally(ledger),
    }


def _childrens_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def quota(stage: Stage, minutes: int = 10, posts_a_minute: int = 12) -> Figures:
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


def stop(stage: Stage) -> Figures:
    """Seconds from SIGTERM to the exit."""
    world = stage.forum()
    stage.opt_in(world, "news")
    stage.settings |= {"web": {"listen": "127.0.0.1:0"}, "resend_after_seconds": 0}
    stage.post_sample(world, "news")
    seconds: dict[str, float] = {}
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
