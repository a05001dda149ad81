"""The real `tldrbot` command in a process of its own, with stand-ins for all that it calls."""

import json
import os
import subprocess
import sys
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from tldrbot.clock import Clock, SystemClock
from tldrbot.sandbox.faults import Fault, Operation
from tldrbot.sandbox.lemmy.server import LemmySandbox
from tldrbot.sandbox.news import NewsSite, sample_pages
from tldrbot.sandbox.reddit.server import RedditSandbox
from tldrbot.sandbox.world import Post, World

PATIENCE = 90  # Seconds until a wait counts as a hang. No passing test waits this long.


class Stage(ExitStack):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder
        self.database = folder / "tldrbot.db"
        self.site = self.enter_context(NewsSite())
        self.settings: dict[str, Any] = {
            "fetch": {"allow_networks": ["127.0.0.1/32"], "per_host_delay_seconds": 0},
            "web": {"listen": "off"},
        }

    def forum(
        self, name: str = "reddit", *, quota: int | None = None, clock: Clock | None = None
    ) -> World:
        world = World(clock or SystemClock())
        sandbox = (
            RedditSandbox(world, quota=quota)
            if name == "reddit"
            else LemmySandbox(world, version="0.19", comment_limit=None)
        )
        self.settings[name] = dict(self.enter_context(sandbox).settings)
        return world

    def opt_in(self, world: World, community: str, text: str = "") -> None:
        if community not in world.communities:
            world.add_community(community)
        folder = self.folder / "communities" / ("lemmy" if "@" in community else "reddit")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{community}.yaml").write_text(text, "utf-8")

    def post_sample(self, world: World, community: str, index: int = 0, **details: Any) -> Post:
        page = sample_pages()[index]
        url = self.site.add(page.path, page.body)
        details.setdefault("title", page.title)
        return world.add_post(community, url, **details)

    def write_settings(self) -> Path:
        path = self.folder / "tldrbot.yaml"
        path.write_text(json.dumps(self.settings), "utf-8")
        return path

    def start(self, *arguments: str, output: int = subprocess.PIPE) -> subprocess.Popen[str]:
        environ = {key: value for key, value in os.environ.items() if "TLDRBOT" not in key}
        settings = str(self.write_settings())
        command = [sys.executable, "-m", "tldrbot", *arguments, "--config", settings]
        process = subprocess.Popen(
            command, cwd=self.folder, env=environ, stdout=output, stderr=output, text=True
        )
        self.enter_context(process)
        self.callback(process.kill)
        return process

    def run(self, *arguments: str, timeout: float = PATIENCE) -> subprocess.CompletedProcess[str]:
        return ended(self.start(*arguments), timeout)


def ended(
    process: subprocess.Popen[str], timeout: float = PATIENCE
) -> subprocess.CompletedProcess[str]:
    stdout, stderr = process.communicate(timeout=timeout)
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


def trap(world: World, operation: Operation, fault: Fault | None = None) -> threading.Event:
    """An event that is set when the forum is next asked for `operation`, which meets `fault`."""
    sprung = threading.Event()

    def decide(asked: Operation) -> Fault | None:
        if asked != operation or sprung.is_set():
            return None
        sprung.set()
        return fault

    world.faults.always = decide
    return sprung
