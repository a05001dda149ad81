"""The line that links a summary to the community's other threads on the same story."""

from dataclasses import dataclass

from tldrbot.bot.communities.registry import CommunityRegistry
from tldrbot.drafting.comment import related_line, with_line
from tldrbot.forums.errors import CommunityClosed, Refused, Unavailable
from tldrbot.forums.protocol import Forum
from tldrbot.forums.values import Post
from tldrbot.reasons import Stage, reason_of
from tldrbot.settings.community import CommunitySettings
from tldrbot.store.entries import Entry, source_hash
from tldrbot.store.inbox import InboxRecords
from tldrbot.store.ledger import Ledger
from tldrbot.store.stories import StoryRecords

MOST_LINKS = 3
_MOST_LOOKED_UP = 6
# The other rules keep out what the moderators or the poster do not want the bot to touch.
_HARMLESS_RULES = {"too-old", "already-quoted", "already-summarized"}


def is_barred(reason: str) -> bool:
    """Whether a post that was skipped for this reason must not be linked to."""
    return reason_of(reason).stage is Stage.RULES and reason not in _HARMLESS_RULES


def may_link(post: Post, community: str, settings: CommunitySettings) -> bool:
    is_shown = not (post.removed or post.deleted) and (settings.nsfw or not post.nsfw)
    return is_shown and post.community == community and post.kind == "link"


@dataclass(frozen=True, kw_only=True)
class Related:
    forum: Forum
    ledger: Ledger
    stories: StoryRecords
    communities: CommunityRegistry
    opt_outs: InboxRecords

    def refreshed(self, entry: Entry) -> Entry | None:
        """The entry with the line as it should be now, or None if another writer changed it.

        A draft that the moderators have seen never gains a link. It only loses one that has gone.
        """
        is_shown = bool(entry.draft_id)
        try:
            threads = self._threads(
                entry, entry.related.split() if is_shown else self._found(entry)
            )
        except (Unavailable, Refused, CommunityClosed):
            if is_shown:
                raise
            threads = []  # The summary is worth more than its links.
        if (related := " ".join(post.id for post in threads)) == entry.related:
            return entry
        line = related_line(self.forum.markdown, threads, entry.language or "")
        body = with_line(entry.body, line, in_place_of=entry.related_line)
        if not self.forum.markdown.fits(body):
            return entry
        return self.ledger.note(entry, body=body, related=related, related_line=line)

    def _found(self, entry: Entry) -> list[str]:
        if not self.communities.settings(entry.community).related:
            return []
        post_ids = self.stories.same_story(entry.post_id)
        known = self.ledger.of_posts(post_ids)
        wanted = [
            each for each in post_ids if each not in known or not is_barred(known[each].reason)
        ]
        return wanted[:_MOST_LOOKED_UP]

    def _threads(self, entry: Entry, post_ids: list[str]) -> list[Post]:
        """Those that may be linked, by the forum's word at this moment."""
        if not post_ids:
            return []
        settings = self.communities.settings(entry.community)
        posts = self.forum.posts(post_ids)
        return [
            post
            for post in filter(None, map(posts.get, post_ids))
            if may_link(post, entry.community, settings)
            and not self.opt_outs.has_opted_out(post.author)
            and any(each.source_hash == source_hash(post) for each in self.ledger.thread(post.id))
        ][:MOST_LINKS]
