"""The account's inbox: mentions, replies, private messages and invitations."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import Any

from tldrbot.forums.errors import Refused, Unavailable
from tldrbot.forums.reddit.api import Api
from tldrbot.forums.reddit.links import comment_url, post_id_in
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
from tldrbot.text import one_line

_MAX_UNREAD_PAGES = 10
_NO_SUBJECT = "[direct chat room]"
_INVITATION_SUBJECT = re.compile(r"invitation to moderate /?r/(\w+)", re.IGNORECASE)
# An invitation that arrives as a chat may have no subject.
_INVITATION_BODY = re.compile(r"invited to become a moderator\W+of\W+r/(\w+)", re.IGNORECASE)
# Reddit's API flags no account as a bot, and a name proves nothing. This one is Reddit's own.
_AUTOMODERATOR = "AutoModerator"


def read_inbox(
    api: Api, account: str, since: float, is_known: Callable[[str], bool]
) -> list[Message]:
    messages: dict[str, Message] = {}
    unread = pages(api, "message/unread/", scope="privatemessages", mark="False")
    for page in islice(unread, _MAX_UNREAD_PAGES):
        found = _messages_in(page, account, unread=True)
        messages = found | messages
        unread_ids = [message.id for message in found.values() if message.unread]
        if unread_ids and all(map(is_known, unread_ids)):
            break
    # Opening the inbox in a browser marks everything read. Replies can crowd its newest page, so
    # the mentions get one of their own.
    for path in ("message/mentions", "message/inbox/"):
        with suppress(Unavailable, Refused):
            latest = next(pages(api, path, scope="privatemessages"))
            for name, message in _messages_in(latest, account, unread=False).items():
                messages.setdefault(name, message)
    wanted = [each for each in messages.values() if each.unread or each.created > since]
    return sorted(wanted, key=lambda message: message.created)


def _messages_in(things: list[Any], account: str, *, unread: bool) -> dict[str, Message]:
    """What others wrote, by id. Reddit lists the newest first; reversing keeps ties in order."""
    messages = (_message_from(thing, unread) for thing in with_replies(things[::-1]))
    return {m.id: m for m in messages if m and (m.author or "").lower() != account.lower()}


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
        from_bot=author == _AUTOMODERATOR,
        **(_comment_fields(data) if kind == "t1" else _private_fields(data)),
    )


def _comment_fields(data: dict[str, Any]) -> dict[str, Any]:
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
        "permalink": comment_url(post_id, id_of(data)) if post_id else "",
    }


def _private_fields(data: dict[str, Any]) -> dict[str, Any]:
    """Classify a private message. Modmail is known by two fields that no sender can set."""
    community, badge = text_at(data, "subreddit").lower(), text_at(data, "distinguished")
    subject, body = _subject_of(data), text_at(data, "body")
    if invitation := _INVITATION_SUBJECT.match(subject) or _INVITATION_BODY.search(body):
        return {"kind": "invitation", "community": community or invitation[1].lower()}
    from_moderators = bool(community) and badge == "moderator"
    from_user = author_of(data) and not community and badge != "admin"
    return {
        "kind": "private" if from_moderators or from_user else "other",
        "community": community,
        "subject": subject,
        "from_moderators": from_moderators,
    }


def _subject_of(data: dict[str, Any]) -> str:
    """The subject, with "re: " added in later messages of a chat, which all repeat the first's."""
    subject = one_line(text_at(data, "subject")).strip()
    if subject.removeprefix("re: ") in ("", _NO_SUBJECT):
        return ""
    is_answer = data.get("parent_id") or data.get("first_message_name")
    return f"re: {subject}" if is_answer and not subject.lower().startswith("re:") else subject
