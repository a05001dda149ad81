"""What the scenarios share: pages to post, and ways to look at the daemon."""

import gzip
import json
import os
import sqlite3
import subprocess
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path

import psutil

from tests.daemon.stage import Stage
from tldrbot.sandbox.world import World

Figures = Mapping[str, object]
Outcomes = dict[str, tuple[str, str]]  # Each post's state and reason.

# There are fewer saved pages than posts, so most posts are repeats.
UNLIMITED = "max_comments_per_hour: 1000000\nmax_post_age_minutes: 1 day\nrepeats: yes"


def real_pages(sets: Sequence[str] = ("aeb", "fundus")) -> list[bytes]:
    paths = [path for name in sets for path in (_data() / "pages" / name).glob("*.html.gz")]
    # A saved redirect would send the bot on to a real site.
    staying = [path for path in sorted(paths) if not path.name.startswith("redirect")]
    return [gzip.decompress(path.read_bytes()) for path in staying]


def reuters_stories() -> list[str]:
    with gzip.open(_data() / "reuters-1987.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in lines]


def post_page(stage: Stage, world: World, community: str, body: bytes) -> None:
    """Under an address of its own, so that it has to be fetched and extracted."""
    world.add_post(community, stage.site.add(f"/story/{len(world.posts)}", body, "text/html"))


def start_quietly(stage: Stage, *arguments: str) -> subprocess.Popen[str]:
    return stage.start("run", *arguments, output=subprocess.DEVNULL)


def outcomes(stage: Stage) -> Outcomes:
    """Empty until a daemon has created the database."""
    try:
        with closing(sqlite3.connect(f"{stage.database.as_uri()}?mode=ro", uri=True)) as connection:
            rows = connection.execute("SELECT post_id, state, reason FROM entries").fetchall()
    except sqlite3.OperationalError:
        return {}
    return {post_id: (state, reason) for post_id, state, reason in rows}


def tally(ledger: Outcomes) -> dict[str, int]:
    return dict(Counter(" ".join(outcome).strip() for outcome in ledger.values()).most_common())


def duplicates(world: World) -> int:
    comments = Counter(comment.post_id for comment in world.bot_comments())
    return sum(count > 1 for count in comments.values())


def memory_mb(pid: int) -> list[int]:
    """The proportional set size (PSS) of a process, and of each descendant. Linux only."""
    sizes = []
    for process in (parent := psutil.Process(pid), *parent.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            # A child that has not yet started its program still shows its parent's memory.
            if process is parent or process.cmdline() != parent.cmdline():
                sizes.append(round(process.memory_full_info().pss / 1e6))
    return sizes


def _data() -> Path:
    return Path(os.environ["TLDRBOT_DATA"])
