"""Whether an entry may get its comment. Asked before the reading, and again before the reply."""

from tldrbot.bot.context import Desk
from tldrbot.bot.pipeline import rules
from tldrbot.bot.pipeline.comment import refusal
from tldrbot.errors import Skip
from tldrbot.forums.values import Post
from tldrbot.store.entries import Entry, State

SUMMONS_LIFETIME_SECONDS = 24 * 3600

# A summons that fails for one of these gets no answer at all.
_UNANSWERED = {"deleted", "removed", "locked", "archived", "too-old", "asker-opted-out"}


def check_answerable(desk: Desk, entry: Entry, post: Post) -> None:
    """The conditions for any comment at all."""
    rules.check_open(post)
    minutes = desk.roster.settings(entry.community).max_post_age_minutes
    if desk.now() - entry.created > (
        SUMMONS_LIFETIME_SECONDS if entry.summons_id else minutes * 60
    ):
        raise Skip("too-old", _age_limit(entry, minutes))
    if entry.asker and desk.correspondence.has_opted_out(entry.asker):
        raise Skip("asker-opted-out")


def check_wanted(desk: Desk, entry: Entry, post: Post) -> None:
    """The further conditions for a summary."""
    settings = desk.roster.settings(entry.community)
    if desk.ledger.withdrawal(post.id):
        raise Skip("withdrawn")
    if settings.trigger == "mention" and not entry.summons_id:
        raise Skip("mention-only")
    rules.check_post(post, settings)
    if entry.final_url:
        rules.check_link(entry.final_url, settings)
    if desk.correspondence.has_opted_out(post.author):
        raise Skip("opted-out")


def standing_summary(desk: Desk, post_id: str) -> Entry | None:
    thread = desk.ledger.thread(post_id)
    return next((each for each in thread if each.is_summary and each.state is State.REPLIED), None)


def must_wait(desk: Desk, entry: Entry) -> bool:
    """While the post's summary may already exist, or a summons can soon point to it."""
    return any(
        (other.state is State.SENDING and other.is_summary)
        or (not other.summons_id and other.state in (State.WAITING, State.READING, State.READY))
        for other in desk.ledger.thread(entry.post_id)
        if other.summons_id != entry.summons_id
    )


def decline(desk: Desk, entry: Entry, state: State, reason: str, detail: str) -> None:
    """End an entry without a summary. Whoever asked for one is told why."""
    if entry.summons_id and reason not in _UNANSWERED:
        body = refusal(desk.forum.markdown, reason)
        desk.ledger.update(
            entry,
            state=State.READY,
            reason=reason,
            detail=detail,
            body=body,
            is_summary=False,
            language=None,
            due_at=0,
        )
    else:
        desk.finish(entry, state, reason, detail)


def expire_stale(desk: Desk) -> None:
    """Give an outcome to whatever grew too old while it waited."""
    for state in (State.WAITING, State.READY):
        for community in desk.ledger.communities_with(state):
            record = desk.roster.records.get(community)
            if record and not record.checked_at and record.page_settings is None:
                continue  # Its unread settings may allow older posts.
            minutes = desk.roster.settings(community).max_post_age_minutes
            hold = desk.roster.hold(community)
            waited = f", and it waited ({hold.reason}): {hold.detail}" if hold else ""
            with desk.services.database.transaction():
                for entry in desk.ledger.stale(
                    state,
                    community,
                    posts=desk.now() - minutes * 60,
                    summonses=desk.now() - SUMMONS_LIFETIME_SECONDS,
                ):
                    desk.finish(
                        entry, State.SKIPPED, "too-old", _age_limit(entry, minutes) + waited
                    )


def _age_limit(entry: Entry, minutes: int) -> str:
    return "a summons lasts a day" if entry.summons_id else f"max_post_age_minutes is {minutes}"
