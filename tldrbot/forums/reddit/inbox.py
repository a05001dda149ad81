"""The account's inbox: mentions, replies, private messages and invitations."""

import re
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from tldrbot.forums.errors import Refused, Unavailable
from tldrbot.forums.reddit.api import Api
from tldrbot.forums.reddit.links import post_id_in
from tldrbot.forums.reddit.listings import pages
from tldrbot.forums.reddit.things import (
    author_of,
    id_in,
    id_of,
    number_at,
    text_at,
    value_at,
    with_replies,
)
from tldrbot.forums.values import Message

_MAX_UNREAD_PAGES = 10
_INVITATION_SUBJECT = re.compile(r"invitation to moderate /?r/(\w+)", re.IGNORECASE)
# Messages that arrive as chat all have the same subject.
_INVITATION_BODY = re.compile(r"invited to become a moderator\W+of\W+r/(\w+)", re.IGNORECASE)
# "news_bot", "Bot2", "RemindMeBot" and "newsBOT", but neither "Talbot" nor "ABBOT".
_BOT_NAME = re.compile(r"(?:(?:^|[\d_-])(?i:bot)|Bot|[a-z]BOT)[\d_-]*$|^(?i:automoderator)$")


def read_inbox(api: Api, account: str, since: float) -> list[Message]:
    unread = pages(api, "message/unread/", scope="privatemessages", mark="False")
    things = list(chain.from_iterable(islice(unread, _MAX_UNREAD_PAGES)))
    messages = _messages_in(things, unread=True)
    # Opening the inbox in a browser marks everything read. Replies can crowd its newest page, so
    # the mentions get one of their own.
    for path in ("message/mentions", "message/inbox/"):
        with suppress(Unavailable, Refused):
            latest = next(pages(api, path, scope="privatemessages"))
            for name, message in _messages_in(latest, unread=False).items():
                messages.setdefault(name, message)
    wanted = [
        message
        for message in messages.values()
        if (message.unread or message.created > since)
        and (message.author or "").lower() != account.lower()
    ]
    return sorted(wanted, key=lambda message: message.created)


def _messages_in(things: list[Any], *, unread: bool) -> dict[str, Message]:
    """By id. Reddit lists the newest first, so ties in time are put right by reversing."""
    messages = (_message_from(thing, unread) for thing in with_replies(things[::-1]))
    return {message.id: message for message in messages if message}


def _message_from(thing: Any, unread: bool) -> Message | None:
    kind, data = value_at(thing, "kind"), value_at(thing, "data")
    if kind not in ("t1", "t4") or not id_of(data):
        return None
    author = author_of(data)
    return Message(
        id=f"{kind}_{id_of(data)}",
        author=author,
        body=text_at(data, "body"),
        created=number_at(data, "created_utc"),
        unread=bool(data.get("new", unread)),
        from_bot=bool(author and _BOT_NAME.search(author)),
        **(_place_of_comment(data) if kind == "t1" else _place_of_letter(data)),
    )


def _place_of_comment(data: dict[str, Any]) -> dict[str, Any]:
    post_id = (
        post_id_in(text_at(data, "context"))
        or id_in(data, "link_id", "t3")
        or id_in(data, "parent_id", "t3")
    )
    kinds = {"username_mention": "mention", "comment_reply": "reply"}
    stated = text_at(data, "type") or text_at(data, "subject").replace(" ", "_")
    return {
        "kind": kinds.get(stated, "other") if post_id else "other",
        "community": text_at(data, "subreddit").lower(),
        "post_id": post_id,
        "comment_id": id_of(data),
        "parent_id": id_in(data, "parent_id", "t1") or None,
    }


def _place_of_letter(data: dict[str, Any]) -> dict[str, Any]:
    """A subreddit's or Reddit's own notice is `other`, so that the bot never answers one."""
    community = text_at(data, "subreddit").lower()
    subject, body = text_at(data, "subject"), text_at(data, "body")
    if invitation := _INVITATION_SUBJECT.match(subject) or _INVITATION_BODY.search(body):
        return {"kind": "invitation", "community": community or invitation[1].lower()}
    from_user = author_of(data) and not community and data.get("distinguished") != "admin"
    return {"kind": "private" if from_user else "other", "community": community}
