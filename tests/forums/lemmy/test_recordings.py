"""The stand-ins answer as real servers did.

The recordings are what Lemmy answered to `converse`, without tokens and keys, and with each list
cut to one item. To make them again, run `test_record` on a real server with LEMMY_LIVE_RECORD=1.
"""

import json
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.forums.backends import open_backend
from tests.live.backend import open_live, variable
from tests.live.world import SkippingClock, route_of
from tldrbot.forums.errors import ForumError, RateLimited
from tldrbot.sandbox.server import LoopbackServer
from tldrbot.sandbox.world import BOT

RECORDINGS = Path(__file__).parent / "recordings"
SECRETS = {"jwt", "public_key", "private_key"}


def converse(backend):
    """Use each route of the client, and meet its usual refusals."""
    world, forum = backend.world, backend.new_forum()
    news, sport = (world.add_community(backend.community(name)) for name in ("news", "sport"))
    for each in (news, sport):
        world.edit_settings(each.name, "sentences: 2")
    world.add_post(news.name, backend.link)

    def refused(call, *arguments, **options):
        with pytest.raises(ForumError) as raised:
            call(*arguments, **options)
        return raised.value

    def reply():
        return forum.reply(post, "Summary", parent_id=None, language="en")

    forum.log_in()
    forum.settings_pages([news.name, sport.name])
    forum.settings_pages([])
    [post] = forum.new_posts([news.name, sport.name], since=0, is_known=lambda _: False)
    refused(forum.confirm_open, backend.community("nowhere"))
    refused(forum.confirm_open, f"nowhere@{urlsplit(backend.link).netloc}")
    forum.posts([post.id, "99999999"])
    comment = reply()
    forum.edit(comment.id, "Corrected", language="en")
    forum.comments([comment.id, "99999999"])
    forum.own_comments(since=0)
    forum.own_comments_under(post.id)
    refused(forum.pin, comment)
    news.moderators.append(BOT)
    forum.pin(comment)
    world.add_comment(post.id, "ada", backend.mention)
    world.add_comment(post.id, "bob", "Thanks", parent_id=comment.id)
    world.notify("private", "cy", body="Hello")
    messages = forum.inbox(since=0)
    forum.mark_read(messages)
    backend.new_forum().answer([each for each in messages if each.body == "Hello"][-1], "Done")
    forum.delete(comment.id)
    forum.delete(comment.id)
    refused(forum.reply, post, "x" * 10_001, parent_id=None, language=None)
    for state in ("locked", "deleted"):
        other = world.add_post(sport.name, backend.link)
        post = forum.posts([other.id])[other.id]
        setattr(other, state, True)
        refused(reply)
    forum.posts([post.id])
    sport.bot_banned = True
    refused(reply)
    refused(forum.confirm_open, sport.name)
    refused(reply)
    assert isinstance(refused(reply), RateLimited)


def kept(exchanges):
    return [
        {
            "request": route_of(request),
            "status": response.status,
            "headers": sorted(name.lower() for name in response.headers),
            "body": shortened(json.loads(response.body)),
        }
        for request, response in exchanges
    ]


def shortened(value):
    if isinstance(value, dict):
        return {key: "" if key in SECRETS else shortened(each) for key, each in value.items()}
    return [shortened(each) for each in value[:1]] if isinstance(value, list) else value


def fields(value, path=""):
    """Each field with its type, or with its value if that is an error's code."""
    if isinstance(value, dict):
        return {field for key, each in value.items() for field in fields(each, f"{path}.{key}")}
    if isinstance(value, list):
        return {(path, "list")} | {field for each in value for field in fields(each, f"{path}[]")}
    return {(path, value if path == ".error" else type(value).__name__)}


def by_outcome(exchanges):
    """The fullest answer of each kind, which keeps the recordings small."""
    fullest = {}
    for each in exchanges:
        outcome = f"{each['request']} {each['status']} {each['body'].get('error', '')}".strip()
        if len(fields(each["body"])) > len(fields(fullest.get(outcome, {}).get("body", {}))):
            fullest[outcome] = {"headers": each["headers"], "body": each["body"]}
    return fullest


def test_the_stand_in_gives_the_same_outcomes_and_invents_no_field(version, clock, tmp_path):
    real = json.loads((RECORDINGS / f"{version}.json").read_text("utf-8"))["answers"]
    with open_backend(f"lemmy-{version}", clock, tmp_path, comment_limit=6) as backend:
        backend.sandbox.instance.bot_account = backend.sandbox.instance.show_nsfw = True
        exchanges = []

        def respond(request):
            exchanges.append((request, backend.sandbox.respond(request)))
            return exchanges[-1][1]

        with LoopbackServer(respond) as front:
            converse(replace(backend, new_forum=partial(backend.new_forum, url=front.url)))
    made = by_outcome(kept(exchanges))
    assert made.keys() == real.keys()
    invented = {
        (outcome, field)
        for outcome, answer in made.items()
        for field in fields(answer["body"]) - fields(real[outcome]["body"])
    }
    assert invented == set()
    assert [made[each]["headers"] for each in real] == [each["headers"] for each in real.values()]


def test_record(tmp_path):
    variable("LEMMY_LIVE_RECORD")
    with open_live(SkippingClock(), tmp_path) as backend:
        home = backend.world.home
        home.call(
            home.person(BOT), "PUT /user/save_user_settings", bot_account=True, show_nsfw=True
        )
        converse(backend)
    recording = {"version": home.version, "answers": by_outcome(kept(backend.world.exchanges))}
    path = RECORDINGS / f"{home.pick('0.19', '1.0')}.json"
    path.write_text(json.dumps(recording, indent=1, ensure_ascii=False) + "\n", "utf-8")
    assert home.person(BOT).token not in path.read_text("utf-8")
