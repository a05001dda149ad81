"""A served page with a database behind it, and ways to fill and read both."""

from concurrent.futures import Future
from dataclasses import dataclass, field
from itertools import count
from queue import SimpleQueue

import lxml.html
import requests
from prometheus_client.parser import text_string_to_metric_families

from tldrbot.articles.extraction.extract import extract
from tldrbot.bot.context import Services
from tldrbot.forums.values import Post
from tldrbot.sandbox.news import sample_pages
from tldrbot.store.communities import Communities, CommunityRecord
from tldrbot.store.entries import Entry, State, about, as_columns
from tldrbot.store.forum_status import ForumRecord, save_forum_record

SAMPLE = sample_pages()[0]
ARTICLE = extract(SAMPLE.body)
TEXT = "\n\n".join(ARTICLE.paragraphs)
_IDS = count(1)
HOSTILE = '<script>alert(1)</script><img src=x onerror="alert(1)">'


@dataclass
class StuckReader:
    """A reader or workers that finish nothing; a test does that."""

    submitted: SimpleQueue = field(default_factory=SimpleQueue)
    cancelled: list = field(default_factory=list)

    def submit(self, *_, **__):
        future = Future()
        self.submitted.put(future)
        return future

    def cancel(self, url):
        self.cancelled.append(url)


@dataclass
class Site:
    url: str
    services: Services

    def get(self, path="", **options):
        return requests.get(self.url + path.lstrip("/"), timeout=20, **options)

    def page(self, path=""):
        answer = self.get(path)
        assert answer.status_code == 200, answer.text
        return parsed(answer)

    def form_token(self):
        return self.page("preview").forms[0].fields["form_token"]

    def preview(self, *, headers=None, **fields):
        data = {"form_token": self.form_token(), **fields}
        return requests.post(self.url + "preview", data, headers=headers, timeout=20)

    def metrics(self):
        """Values by name followed by the labels' values, in the order of the labels' names."""
        return {
            (sample.name, *(value for _, value in sorted(sample.labels.items()))): sample.value
            for family in text_string_to_metric_families(self.get("metrics").text)
            for sample in family.samples
        }

    def add_forum(self, forum="reddit", **fields):
        fields = {"polled_at": self.services.clock.now(), **fields}
        save_forum_record(self.services.database, ForumRecord(forum=forum, **fields))

    def add_community(self, name="harwick", forum="reddit", *, settings=None, **fields):
        record = CommunityRecord(
            forum=forum, name=name, file_settings=settings or {}, page_settings={}, **fields
        )
        Communities(self.services.database).save(record)

    def add_entry(self, post_id, *, title="A title", url="https://news.example/a", age=0, **fields):
        clock = self.services.clock
        then = clock.now() - age
        post = Post(
            id=post_id,
            community="harwick",
            kind="link",
            title=title,
            url=url,
            author="reader",
            created=then,
            permalink=f"https://forum.example/{post_id}",
        )
        usual = {
            "forum": "reddit",
            "community": "harwick",
            "state": State.REPLIED,
            "is_summary": True,
        }
        if "summons_id" in fields:
            usual["kind"] = "summons"
        entry = Entry(
            id=next(_IDS),
            post_id=post_id,
            created=then,
            seen_at=then,
            **usual | {"updated_at": then} | about(post) | fields,
        )
        self.services.database.put("entries", as_columns(vars(entry)))
        return entry


def parsed(answer):
    return lxml.html.fromstring(answer.text)


def words(element):
    return " ".join(" ".join(element.itertext()).split())


def texts(page, class_name):
    return [words(element) for element in page.find_class(class_name)]
