"""A hundred messages that a model wrote without seeing the parser, each sent to a whole bot.

`means` is that model's label for what the writer wants and may have done.
"""

import json
import re
from pathlib import Path

import pytest

from tests.bot.rig import open_rig
from tests.forums.backends import HOST
from tldrbot.bot.pipeline import review
from tldrbot.store.communities import Communities
from tldrbot.store.inbox import InboxRecords

MESSAGES = json.loads(Path(__file__).with_name("messages.json").read_text("utf-8"))
DRAFTS = ("kx4821", "pm0937", "ta5512")
INFORMATION = {
    "help": "Anyone can send",
    "status news": "The settings in force",
    "drafts": "That is ",
}
# These mean something, but are questions, misspelt or taken back. They must get an answer.
REFUSED = ("Could you approve", "can you redo", "aprove", "rejct", "delte", "edit: actually no")


class Scene:
    """One summary stands, and three drafts wait if the message is private."""

    def __init__(self, rig, message, monkeypatch):
        self.rig, self.message = rig, message
        self.records = InboxRecords(rig.database, rig.forum_name, rig.clock)
        self.sender = rig.backend.user(message["who"])
        self.post = rig.post()
        rig.run()
        self.summary = rig.ledger.summary(self.post.id)
        self.drafts = []
        if message["where"] == "private":
            monkeypatch.setattr(review, "_new_id", iter([*DRAFTS, "zz0001", "zz0002"]).__next__)
            rig.opt_in("news", "review: all")
            posts = [rig.post() for _ in DRAFTS]
            rig.run()
            self.drafts = [rig.ledger.get(post.id) for post in posts]
        # Each switch starts where a wrong reading of the message would show.
        text = f"{message['subject']} {message['body']}".lower()
        self.was_paused = bool(re.search("resum|unpause", text)) and not self.means("pause news")
        self.was_out = bool(re.search(r"opt.{0,12}\bin", text)) and not self.means("opt out")
        self.records.set_opted_out(self.sender, self.was_out)
        if self.was_paused:
            rig.write("moderator", "pause news")
            rig.run()
        rig.world.letters.clear()

    def means(self, effect):
        return effect in self.message["means"]

    def send(self):
        rig, (where, who, subject, body, _) = self.rig, self.message.values()
        body = body.replace("lemmy.example.org", HOST)
        if where == "private":
            rig.write(who, body, subject=subject)
        elif where == "reply":
            rig.answer(rig.comments(self.post)[0], who, body)
        else:
            count = len(rig.world.inbox)
            comment = rig.world.add_comment(self.post.id, who, body)
            if len(rig.world.inbox) == count:
                rig.world.notify("mention", who, body=body, comment_id=comment.id)
        rig.run()

    def effects(self):
        ledger = self.rig.ledger
        for draft in self.drafts:
            now = ledger.current(draft)
            if now.approved_at or now.left_out:
                yield f"approve {draft.draft_id}{struck(draft, now)}"
            elif now.reason == "rejected":
                yield f"reject {draft.draft_id}"
        for entry in ledger.thread(self.post.id):
            if entry.kind != "post":
                yield "summons" if entry.kind == "summons" else f"redo{struck(self.summary, entry)}"
            yield from ["good bot"] * entry.good_bot + ["bad bot"] * entry.bad_bot
        if (ledger.withdrawals.reason(self.post.id) or "").startswith("asked-by"):
            yield "delete"
        record = Communities(self.rig.database).of(self.rig.forum_name)[self.rig.news]
        if record.paused_by_moderators != self.was_paused:
            yield "resume news" if self.was_paused else "pause news"
        if self.records.has_opted_out(self.sender) != self.was_out:
            yield "opt in" if self.was_out else "opt out"
        told = " ".join(letter.body for letter in self.rig.world.letters)
        yield from (effect for effect, sign in INFORMATION.items() if sign in told)


def struck(before, after):
    numbers = [
        str(at) for at, each in enumerate(before.quoted.split(), 1) if each in after.left_out
    ]
    return f" without {' '.join(numbers)}" if numbers else ""


@pytest.mark.parametrize("message", MESSAGES, ids=[each["body"][:30] for each in MESSAGES])
def test_each_is_obeyed_or_refused_or_left_for_a_person(message, clock, tmp_path, monkeypatch):
    is_lemmy = "@" in message["body"] and not message["subject"]
    with open_rig("lemmy-0.19" if is_lemmy else "reddit", clock, tmp_path) as rig:
        scene = Scene(rig, message, monkeypatch)
        scene.send()
        effects = set(scene.effects())
        meant = set(message["means"])
        if "approve all" in meant:
            meant = {f"approve {each}" for each in DRAFTS}
        is_refused = any(words in message["body"] for words in REFUSED)
        assert effects == (set() if is_refused else meant)
        if is_refused or (message["who"] == "moderator" and not effects):
            assert rig.world.letters
        elif not effects:
            assert rig.world.letters or not rig.world.inbox[-1].read
