"""From what someone types or pastes to the posts that it can mean. It asks no forum."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from tldrbot.articles.urls import MAX_URL_CHARACTERS, story_key
from tldrbot.forums.kind import ForumKind
from tldrbot.forums.registry import FORUMS
from tldrbot.settings.operator import OperatorSettings
from tldrbot.store.database import Database
from tldrbot.store.entries import Entry, link_hash
from tldrbot.store.reports import entries_where
from tldrbot.text import one_line


@dataclass(frozen=True, kw_only=True)
class FoundPost:
    forum: str
    post_id: str
    community: str = ""  # Empty if only the post's withdrawal is left.
    title: str = ""  # Empty once the text is erased.
    draft_id: str = ""  # Set if the text was this draft's id, so that no other draft is meant.


def find_posts(database: Database, settings: OperatorSettings, typed: str) -> list[FoundPost]:
    """The recorded posts that an id or a link can mean.

    It takes the id of a post or a draft, a link to a post (also on the server where it was made)
    or to the bot's comment, and failing those, an article's address.
    """
    text = one_line(typed).strip("<>")
    if not text or len(text) > MAX_URL_CHARACTERS:
        return []
    url = text if "://" in text else f"https://{text}"
    key = story_key(url)
    nearby = _mentioning(database, key) if "/" in text or "." in text else []
    copies = [e for e in nearby if e.post and e.post.origin and _is_same_page(e.post.origin, key)]
    return (
        _posts_of(copies)
        or [post for kind in FORUMS.values() for post in _named(database, settings, kind, text)]
        or _posts_of([*_linking_to(nearby, key), *_with_hash_of(database, url)])
    )


def _mentioning(database: Database, key: str) -> list[Entry]:
    """Entries that have the words of an address, since `story_key` is too slow for every row."""
    # A stored link may have its letters outside ASCII either encoded or not.
    words = re.findall(r"[a-z0-9]+", re.sub(r"%..|xn--[\w-]+|\?.*", " ", key.lower()))[-8:]
    tests = ["post IS NOT NULL", *["post || final_url LIKE ?"] * len(words)]
    patterns = [f"%{word}%" for word in reversed(words)]
    return entries_where(database, " AND ".join(tests), *patterns) if words else []


def _named(
    database: Database, settings: OperatorSettings, kind: ForumKind, text: str
) -> list[FoundPost]:
    forum, login = kind.name, settings.logins.get(kind.name) or _server_on_record(database, kind)
    found = {
        draft.post_id: _post_of(draft, draft_id=draft.draft_id)
        for draft in entries_where(
            database, "forum = ? AND draft_id != '' AND draft_id = ?", forum, text.lower()
        )
    }
    entries = []
    if post_id := kind.post_id_in(text, login):
        entries = entries_where(database, "forum = ? AND post_id = ?", forum, post_id)
        withdrawn = "SELECT 1 FROM withdrawals WHERE forum = ? AND post_id = ?"
        if not entries and database.query(withdrawn, (forum, post_id)):
            found[post_id] = FoundPost(forum=forum, post_id=post_id)
    elif comment_id := kind.comment_id_in(text, login):
        is_about_it = "forum = ? AND ? IN (comment_id, summons_id)"
        entries = entries_where(database, is_about_it, forum, comment_id)
    return list(({post.post_id: post for post in _posts_of(entries)} | found).values())


def _server_on_record(database: Database, kind: ForumKind) -> object:
    """Stands in for a missing login, and has only the address of the newest post's server.

    Without it, a link to post 7 on another server would be taken for post 7 on this one.
    """
    rows = database.query(
        "SELECT json_extract(post, '$.permalink') FROM entries INDEXED BY entries_with_text"
        " WHERE post IS NOT NULL AND forum = ? ORDER BY seen_at DESC LIMIT 1",
        (kind.name,),
    )
    return kind.login.model_construct(url=rows[0][0]) if rows else None


def _is_same_page(url: str, key: str) -> bool:
    return story_key(url) == key.partition("?")[0]


def _linking_to(entries: Iterable[Entry], key: str) -> Iterator[Entry]:
    for entry in entries:
        if entry.post and key in map(story_key, filter(None, (entry.post.url, entry.final_url))):
            yield entry


def _with_hash_of(database: Database, url: str) -> list[Entry]:
    """Once a link is erased only its hash is left, so its common spellings are tried."""
    place = url.partition("://")[2].removeprefix("www.").partition("#")[0]
    path, mark, query = place.partition("?")
    hashes = [
        link_hash(f"{scheme}://{www}{ending}{mark}{query}")
        for scheme, www, ending in product(
            ("https", "http"), ("", "www."), (path.removesuffix("/"), f"{path.removesuffix('/')}/")
        )
    ]
    is_listed = "site != '' AND source_hash IN (SELECT value FROM json_each(?))"
    return entries_where(database, is_listed, json.dumps(hashes))


def _posts_of(entries: Iterable[Entry]) -> list[FoundPost]:
    """Each post once, with its title if any of its entries still has it."""
    ordered = sorted(entries, key=lambda entry: entry.post is not None)
    return list({(entry.forum, entry.post_id): _post_of(entry) for entry in ordered}.values())


def _post_of(entry: Entry, draft_id: str = "") -> FoundPost:
    return FoundPost(
        forum=entry.forum,
        post_id=entry.post_id,
        community=entry.community,
        title=entry.post.title if entry.post else "",
        draft_id=draft_id,
    )
