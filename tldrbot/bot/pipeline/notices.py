"""The words of the messages that show drafts to the moderators."""

from collections.abc import Callable

from tldrbot.drafting.comment import shortened
from tldrbot.forums.protocol import Markdown
from tldrbot.store.entries import Entry

_MOST_DRAFTS = 10
_LONGEST_SUBJECT = "tldrbot: please review draft ab1234"
_OCCASIONS = {
    "post": "for",
    "summons": "for a reader's summons under",
    "correction": "to replace my summary under",
}


def notice(markdown: Markdown, drafts: list[Entry], account: str) -> tuple[str, str, list[Entry]]:
    """The subject and markup for as many drafts as fit in one message, and those drafts."""
    closing = markdown.escape(
        f'Answer here, or in a private message to {account}. Add "without 2" to approve a draft'
        ' less its second sentence, or send "approve all". I post nothing without approval, and a'
        " draft lapses after 24 hours. I am a bot."
    )
    markup, shown = listing(markdown, drafts, closing=lambda _: closing)
    # Only an answer to a single draft's notice can do without the id.
    named = f"draft {shown[0].draft_id}" if len(shown) == 1 else f"{len(shown)} drafts"
    return f"tldrbot: please review {named}", markup, shown


def listing(
    markdown: Markdown, drafts: list[Entry], *, closing: Callable[[int], str]
) -> tuple[str, list[Entry]]:
    """The markup for the first drafts that fit, and those drafts. `closing` takes their number."""
    blocks = [_block(markdown, draft) for draft in drafts[:_MOST_DRAFTS]]
    for count in range(len(blocks), 0, -1):
        markup = "\n\n---\n\n".join([*blocks[:count], closing(count)])
        # Lemmy has no subjects, so there it is the message's first line.
        if markdown.fits(f"**{_LONGEST_SUBJECT}**\n\n{markup}"):
            return markup, drafts[:count]
    return _bare(drafts[0].draft_id, drafts[0].body), drafts[:1]


def can_be_shown(markdown: Markdown, body: str) -> bool:
    return markdown.fits(_bare("ab1234", body))


def _bare(draft_id: str, body: str) -> str:
    """For a draft that fills a whole message."""
    return f"Answer `approve {draft_id}` or `reject {draft_id}`.\n\n{body}"


def _block(markdown: Markdown, draft: Entry) -> str:
    assert draft.post is not None
    thread = markdown.link(shortened(draft.post.title) or "a post", draft.post.link_for_readers)
    sure = "" if draft.confidence is None else f" Confidence: {int(draft.confidence * 100)}%."
    opening = f"Draft {draft.draft_id} {_OCCASIONS[draft.kind]} {thread}.{sure}"
    return f"{opening} {_bare(draft.draft_id, draft.body)}"
