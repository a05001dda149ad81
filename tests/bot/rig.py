"""A bot on a stand-in forum, driven by hand on a fake clock.

The forum's client and its HTTP are real. Links are answered from memory: the reader has its own
tests, and tests/daemon runs everything together.
"""

import json
import re
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache
from itertools import count

import tldrbot
from tests.forums.backends import open_backend
from tldrbot.articles.reader import Story
from tldrbot.articles.urls import story_key
from tldrbot.bot.bot import Bot
from tldrbot.bot.context import Services
from tldrbot.errors import ReadFailed, TldrbotError
from tldrbot.forums.registry import LOGINS
from tldrbot.sandbox.news import sample_pages
from tldrbot.settings.operator import load_operator_settings
from tldrbot.store.corpus import StoredCorpus
from tldrbot.store.database import Database
from tldrbot.store.ledger import Ledger
from tldrbot.summarizer.corpus import Window

# Most tests post one article many times, and expect each comment at once.
PLAIN_MANNERS = {"repeats": True, "comment_gap_seconds": 0}


@cache
def sample_article(index=0):
    return tldrbot.extract(sample_pages()[index].body)


class Links:
    """Every link leads to the first sample article, unless `answers` lists others in turn."""

    def __init__(self):
        self.answers = {}
        self.asked = []
        self.asked_afresh = []
        self.cancelled = []
        self.cancel = self.cancelled.append
        self.on_read = lambda url: None
        self.story_at = lambda url: Story(sample_article(), url, (story_key(url),))

    def submit(self, url, *, fresh=False):
        self.asked.append(url)
        self.asked_afresh += [url] * fresh
        self.on_read(url)
        queued = self.answers.get(url)
        answer = queued.pop(0) if queued else self.story_at(url)
        if isinstance(answer, Future):
            return answer
        future = Future()
        (future.set_exception if isinstance(answer, Exception) else future.set_result)(answer)
        return future


class InlineWorkers:
    """Runs each job at once, and fails as the real workers do."""

    size = 1

    def submit(self, function, /, *args, **kwargs):
        future = Future()
        try:
            future.set_result(function(*args, **kwargs))
        except TldrbotError as error:
            future.set_exception(error)
        except Exception as error:  # noqa: BLE001
            future.set_exception(ReadFailed("internal-error", repr(error)))
        return future


class BotClock:
    """The bot's own clock, which can be set apart from the forum's."""

    def __init__(self, clock):
        self.error = 0
        self.now = lambda: clock.now() + self.error
        self.monotonic, self.sleep = clock.monotonic, clock.sleep


class Rig:
    def __init__(self, backend, clock, folder):
        self.backend = backend
        self.world = backend.world
        self.clock = clock
        self.bot_clock = BotClock(clock)
        self.workers = InlineWorkers()
        self.folder = folder
        self.forum_name = backend.name.partition("-")[0]
        self.links = Links()
        self.operator = {}
        self.defaults = dict(PLAIN_MANNERS)
        self.accept_invitations = False
        self.wrap_forum = lambda forum: forum
        self.database = Database(folder / "tldrbot.db")
        self.bot = None
        self._numbers = count(1)
        self.news = self.opt_in("news")

    def file(self, community):
        return self.folder / "communities" / self.forum_name / f"{community}.yaml"

    def opt_in(self, short, text="", **details):
        name = self.backend.community(short)
        if name not in self.world.communities:
            self.world.add_community(name, **details)
        self.file(name).parent.mkdir(parents=True, exist_ok=True)
        self.file(name).write_text(text, "utf-8")
        return name

    def post(self, community=None, **details):
        url = details.pop("url", f"https://news.example/story-{next(self._numbers)}")
        return self.world.add_post(community or self.news, url, **details)

    def summon(self, post, author="reader"):
        return self.world.add_comment(post.id, author, f"{self.backend.mention} please")

    def write(self, author, body, **details):
        """Send the bot a private message."""
        return self.world.notify("private", author, body=body, **details)

    def answer(self, comment, author, body):
        return self.world.add_comment(comment.post_id, author, body, parent_id=comment.id)

    def drafts(self):
        """The ids that the moderators were asked to approve, in order."""
        text = " ".join(letter.body for letter in self.world.letters)
        return list(dict.fromkeys(re.findall(r"`approve ([a-z]{2}\d{4})`", text)))

    def start(self, *, once=False):
        """A new run: only the database remembers the last one."""
        path = self.folder / "tldrbot.yaml"
        defaults = self.defaults | self.operator.get("defaults", {})
        path.write_text(json.dumps({**self.operator, "defaults": defaults}), "utf-8")
        self.services = Services(
            settings=load_operator_settings(path, {}, forums=LOGINS),
            clock=self.bot_clock,
            database=self.database,
            corpus=StoredCorpus(self.database, window=Window(30, 1000), clock=self.bot_clock),
            reader=self.links,
            workers=self.workers,
        )
        options = {"accept_invitations": True} if self.accept_invitations else {}
        forum = self.wrap_forum(self.backend.new_forum(clock=self.bot_clock, **options))
        self.bot = Bot(self.services, forum, once=once)

    def run(self, after=30):
        """Let time pass, then run each job of the running bot."""
        self.clock.sleep(after)
        if self.bot is None:
            self.start()
        self.bot.run_pass()

    def restart(self, after=30):
        self.bot = None
        self.run(after)

    def lose_database(self):
        self.database.close()
        for path in self.folder.glob("tldrbot.db*"):
            path.unlink()
        self.database = Database(self.folder / "tldrbot.db")
        self.bot = None

    @property
    def ledger(self):
        return Ledger(self.database, self.forum_name, self.bot_clock)

    def outcome(self, post, summons=None):
        entry = self.ledger.get(post.id, summons.id if summons else "")
        return entry and (entry.state, entry.reason)

    def comments(self, post=None):
        return self.world.bot_comments(post and post.id)

    def standing(self, post=None):
        return [comment for comment in self.comments(post) if not comment.deleted]

    def requests(self, operation):
        return sum(asked == operation for _, asked in self.world.requests)


@contextmanager
def open_rig(name, clock, folder):
    with open_backend(name, clock, folder) as backend:
        rig = Rig(backend, clock, folder)
        try:
            yield rig
        finally:
            rig.database.close()


def other_story(url):
    return Story(article=sample_article(1), url=url, keys=(url,))


def quotes(comment):
    return [line for line in comment.body.splitlines() if line.startswith(">")]
