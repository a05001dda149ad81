import os
import re
import time
from itertools import count

import pytest

from tests.daemon.stage import Stage
from tests.live.backend import LOOPBACK, open_live
from tldrbot.clock import SystemClock
from tldrbot.sandbox.news import sample_pages
from tldrbot.sandbox.world import BOT, MODERATOR

_PATIENCE = 180


class LiveStage(Stage):
    """The real daemon and a real Lemmy, with one community that has opted in."""

    def __init__(self, folder, backend):
        super().__init__(folder)
        self.world, self.mention = backend.world, backend.mention
        login = {key: backend.new_forum.keywords[key] for key in ("url", "username", "password")}
        self.settings |= {"lemmy": login, "poll_seconds": 3}
        self.settings["fetch"]["allow_networks"] = [str(LOOPBACK)]
        self.news = self.world.add_community(backend.community("news"))
        self.opt_in(self.world, self.news.name)
        self.log = folder / "daemon.log"
        self.log.touch()
        self._numbers = count(1)

    def opt_in(self, world, community, text="", *, gap=0):
        """Most tests would only be slower with Lemmy's usual gap between comments."""
        super().opt_in(world, community, f"comment_gap_seconds: {gap}\n{text}")

    def move_to(self, short):
        """Serve a community that no other test uses, in place of the usual one."""
        (self.folder / "communities" / "lemmy" / f"{self.news.name}.yaml").unlink()
        self.news = self.world.add_community(self.world.community(short))
        self.opt_in(self.world, self.news.name)

    def run_daemon(self):
        """Returns once it follows the community, and the community's server has agreed."""
        output = os.open(self.log, os.O_WRONLY | os.O_APPEND)
        self.callback(os.close, output)
        self.daemon = self.start("run", output=output)
        self.polls(1)
        self.until(self._is_following)

    def link(self, index=0):
        return self.site.add(f"/story-{next(self._numbers)}", sample_pages()[index].body)

    def post(self, index=0, **details):
        title = sample_pages()[index].title
        return self.world.add_post(self.news.name, self.link(index), title=title, **details)

    def summary(self, post):
        [comment] = self.until(lambda: self.world.bot_comments(post.id))
        return comment

    def ask(self, author, text):
        """Send a private message, and return the bot's answer."""
        before = len(self.letters(author))
        self.world.notify("private", author, body=text)
        return self.until(lambda: self.letters(author)[before:])[0]

    def letters(self, recipient):
        return self.world.letters_to(recipient)

    def drafts_sent(self):
        ids = re.findall(r"`approve (?!all)(\w+)`", "".join(self.letters(MODERATOR)))
        return list(dict.fromkeys(ids))

    def polls(self, number):
        def polled():
            return [operation for _, operation in self.world.requests].count("list")

        before = polled()
        self.until(lambda: polled() >= before + number)

    def logs(self, text):
        self.until(lambda: text in self.log.read_text())

    def until(self, condition, seconds=_PATIENCE):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            assert time.monotonic() < deadline, self.log.read_text()
            time.sleep(1)
        return result

    def _is_following(self):
        home = self.world.home
        view = home.community_view(home.person(BOT), self.news.name)
        state = view.get("subscribed") or view.get("community_actions", {}).get("follow_state")
        return state in ("Subscribed", "accepted")


def _stage(folder, *, federated):
    opening = open_live(SystemClock(), folder, federated=federated)
    with opening as backend, LiveStage(folder, backend) as stage:
        yield stage


@pytest.fixture(params=["local", "federated"])
def stage(request, tmp_path):
    yield from _stage(tmp_path, federated=request.param == "federated")


@pytest.fixture
def local(tmp_path):
    yield from _stage(tmp_path, federated=False)


@pytest.fixture
def federated(tmp_path):
    yield from _stage(tmp_path, federated=True)
