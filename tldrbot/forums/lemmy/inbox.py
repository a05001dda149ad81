"""Mentions, replies and private messages as one inbox."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from tldrbot.clock import Clock
from tldrbot.forums.errors import Refused
from tldrbot.forums.lemmy.communities import Communities
from tldrbot.forums.lemmy.dialects import Mailbox
from tldrbot.forums.lemmy.history import find_comment
from tldrbot.forums.lemmy.session import PAGE_SIZE, Session
from tldrbot.forums.lemmy.shapes import (
    CommentView,
    Notice,
    NoticeSubject,
    Person,
    PersonAnswer,
    parse,
    parse_or_none,
)
from tldrbot.forums.lemmy.transport import Rejected
from tldrbot.forums.lemmy.views import author_of, permalink_of
from tldrbot.forums.values import Message

_COMMENT_KINDS: dict[str, Literal["mention", "reply"]] = {"mention": "mention", "reply": "reply"}


@dataclass(frozen=True, kw_only=True)
class _Entry:
    mailbox: Mailbox
    notice_id: int
    sender: Person | None
    message: Message


class Inbox:
    """A message's id is made from the id of the comment or private message, not of the notice.

    One comment can cause two notices, and notices are numbered anew when 0.19 becomes 1.0.
    """

    def __init__(self, session: Session, communities: Communities, clock: Clock) -> None:
        self._session = session
        self._communities = communities
        self._clock = clock
        # Each reading of the inbox replaces these three, so they do not grow.
        self._unread: dict[str, list[tuple[Mailbox, int]]] = {}
        self._person_ids: dict[str, int] = {}
        self._is_own_comment: dict[str, bool] = {}

    def read(self, since: float, is_known: Callable[[str], bool]) -> list[Message]:
        messages: dict[str, Message] = {}
        unread: dict[str, list[tuple[Mailbox, int]]] = defaultdict(list)
        person_ids = {}
        for entry in self._entries(is_known):
            message, notice = entry.message, (entry.mailbox, entry.notice_id)
            if message.unread and notice not in unread[message.id]:
                unread[message.id].append(notice)
            if message.unread or message.created > since:
                # Replies are listed after mentions, so a comment that is both is a reply.
                messages[message.id] = replace(message, unread=message.id in unread)
                if entry.sender:
                    person_ids[entry.sender.handle] = entry.sender.id
        self._unread, self._person_ids = dict(unread), person_ids
        return sorted(self._with_replies(list(messages.values())), key=_order)

    def mark_read(self, messages: Sequence[Message]) -> None:
        if self._session.read_only:
            return
        for message in messages:
            for mailbox, notice_id in self._unread.get(message.id, ()):
                try:
                    values = {f"{mailbox.notice_key}_id": notice_id, "read": True}
                    self._session.read(mailbox.mark_read, **values)
                except Rejected as rejected:
                    if not rejected.is_not_found:
                        raise
            self._unread.pop(message.id, None)

    def person_id(self, author: str | None) -> int:
        if author is None:
            raise Refused("deleted", "the sender's account is deleted")
        if author in self._person_ids:
            return self._person_ids[author]
        name, _, host = author.partition("@")
        route = self._session.identity.dialect.person
        try:
            answer = self._session.read(
                route, username=name if self._session.is_home(host) else author
            )
        except Rejected as rejected:
            if rejected.is_not_found:
                raise Refused("deleted", "the sender's account is gone") from None
            raise
        return parse(PersonAnswer, answer).id

    def _entries(self, is_known: Callable[[str], bool]) -> Iterator[_Entry]:
        for mailbox in self._session.identity.dialect.mailboxes:
            latest, _ = self._session.page(mailbox.listing, {"unread_only": "false"})
            yield from reversed(list(self._entries_in(mailbox, latest)))
            if len(latest) < PAGE_SIZE:
                continue
            for page in self._session.pages(mailbox.listing, unread_only="true"):
                entries = list(self._entries_in(mailbox, page))
                yield from entries
                if entries and all(is_known(entry.message.id) for entry in entries):
                    break

    def _entries_in(self, mailbox: Mailbox, items: list[object]) -> Iterator[_Entry]:
        me = self._session.identity.account.person.id
        for item in items:
            if not isinstance(item, dict):
                continue
            content = item.get("data", item)
            notice = parse_or_none(Notice, item.get(mailbox.notice_key))
            subject = parse_or_none(NoticeSubject, content)
            if notice and subject and not (subject.creator and subject.creator.id == me):
                message = self._message(mailbox.kind or notice.kind, notice, subject, content)
                yield _Entry(
                    mailbox=mailbox, notice_id=notice.id, sender=subject.creator, message=message
                )

    def _message(
        self, kind: str, notice: Notice, subject: NoticeSubject, content: object
    ) -> Message:
        other = Message(
            id=f"{kind}-notice-{notice.id}",
            kind="other",
            author=author_of(subject.creator),
            body="",
            # This kind has no time. Dating it 0 once it is read makes `read` leave it out.
            created=0 if notice.read else self._clock.now(),
            unread=not notice.read,
            from_bot=bool(subject.creator and subject.creator.bot_account),
        )
        if (private := subject.private_message) and not private.deleted:
            created = private.published.timestamp() if private.published else other.created
            return replace(
                other,
                id=f"message-{private.id}",
                kind="private",
                body=private.content,
                created=created,
            )
        view = parse_or_none(CommentView, content)
        if not view or kind not in _COMMENT_KINDS or view.comment.deleted or view.comment.removed:
            return other
        return replace(
            other,
            id=f"comment-{view.comment.id}",
            kind=_COMMENT_KINDS[kind],
            body=view.comment.content,
            created=view.comment.published.timestamp(),
            community=self._communities.name_of(view.community),
            post_id=str(view.post_id),
            comment_id=str(view.comment.id),
            parent_id=view.comment.parent_id,
            permalink=permalink_of(view.comment, self._session.transport.url),
        )

    def _with_replies(self, messages: list[Message]) -> list[Message]:
        """Lemmy may report a reply that also names the bot as a mention alone."""
        me = self._session.identity.account.person.id
        parents = {each.parent_id for each in messages if each.kind == "mention" and each.parent_id}
        own = self._is_own_comment = {
            parent: is_own for parent, is_own in self._is_own_comment.items() if parent in parents
        }
        for parent in parents - own.keys():
            view = find_comment(self._session, parent)
            own[parent] = view is not None and view.creator_id == me
        return [
            replace(each, kind="reply") if own.get(each.parent_id or "") else each
            for each in messages
        ]


def _order(message: Message) -> tuple[float, int]:
    return message.created, int(message.id.rpartition("-")[2])
