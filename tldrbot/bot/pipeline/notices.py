"""The words of the message that shows drafts to the moderators."""

from tldrbot.drafting.comment import shortened
from tldrbot.forums.protocol import Markdown
from tldrbot.store.entries import Entry

_MOST_DRAFTS = 10
_OCCASIONS = {
    "post": "for",
    "summons": "for a reader who called me under",
    "correction": "to replace my summary under",
}


def notice(markdown: Markdown, drafts: list[Entry], account: str) -> tuple[str, str, list[Entry]]:
    """The subject and markup for as many drafts as fit in one message, and those drafts."""
    shown = drafts[:_MOST_DRAFTS]
    while len(shown) > 1 and not markdown.fits(_markup(markdown, shown, account)):
        shown.pop()
    markup = _markup(markdown, shown, account)
    if not markdown.fits(markup):
        # A draft that fills a whole message leaves room for its id alone.
        markup = f"approve {shown[0].draft_id}?\n\n{shown[0].body}"
    # Only an answer to a single draft's notice can do without the id.
    named = f"draft {shown[0].draft_id}" if len(shown) == 1 else f"{len(shown)} drafts"
    return f"tldrbot: please review {named}", markup, shown


def _markup(markdown: Markdown, drafts: list[Entry], account: str) -> str:
    closing = (
        f"Answer here, or in a private message to {account}. I post nothing without approval, and"
        " a draft lapses after 24 hours. I am a bot."
    )
    blocks = [_block(markdown, draft) for draft in drafts]
    return "\n\n---\n\n".join([*blocks, markdown.escape(closing)])


def _block(markdown: Markdown, draft: Entry) -> str:
    assert draft.post is not None
    thread = markdown.link(shortened(draft.post.title) or "a post", draft.post.permalink)
    sure = "" if draft.confidence is None else f" Confidence: {int(draft.confidence * 100)}%."
    return (
        f"Draft {draft.draft_id} {_OCCASIONS[draft.kind]} {thread}.{sure}"
        f" Answer `approve {draft.draft_id}` or `reject {draft.draft_id}`.\n\n{draft.body}"
    )
