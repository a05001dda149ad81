"""What is remembered about each community, and where the operator has paused the posting."""

import json
import sqlite3
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass

from tldrbot.store.database import Database

_JSON_COLUMNS = ("file_settings", "page_settings")
_FLAG_COLUMNS = ("invited", "paused_by_moderators")
EVERYWHERE = ("", "")


@dataclass(frozen=True, kw_only=True)
class CommunityRecord:
    """The two layers of settings are the last good ones, or None if there never were any."""

    forum: str
    name: str
    invited: bool = False
    file_settings: Mapping[str, object] | None = None
    file_problem: str = ""
    page_settings: Mapping[str, object] | None = None
    page_problem: str = ""
    told_revision: str = ""  # The last revision that the moderators were sent a message about.
    closed_reason: str = ""
    closed_detail: str = ""
    checked_at: float = 0
    paused_by_moderators: bool = False
    listing_problem: str = ""
    digest_at: float = 0  # When the week of the next digest began, or 0 if none is wanted.


class Communities:
    def __init__(self, database: Database) -> None:
        self._database = database

    def transaction(self) -> AbstractContextManager[object]:
        return self._database.transaction()

    def of(self, forum: str) -> dict[str, CommunityRecord]:
        """The communities that have opted in, by name."""
        rows = self._database.query("SELECT * FROM communities WHERE forum = ?", (forum,))
        return {row["name"]: _record(row) for row in rows if not dict(row).get("has_left")}

    def former(self, forum: str, name: str) -> CommunityRecord | None:
        """A community that has opted out, as it was then."""
        sql = "SELECT * FROM communities WHERE forum = ? AND name = ? AND has_left"
        return next(map(_record, self._database.query(sql, (forum, name))), None)

    def save(self, record: CommunityRecord) -> None:
        columns = {**vars(record), "has_left": False}
        for name in _JSON_COLUMNS:
            columns[name] = None if columns[name] is None else json.dumps(columns[name])
        self._database.put("communities", columns)

    def mark_left(self, record: CommunityRecord) -> None:
        """Its page counts as unread, so that it is read again before any comment."""
        self._database.execute(
            "UPDATE communities SET has_left = 1, checked_at = 0 WHERE forum = ? AND name = ?",
            (record.forum, record.name),
        )

    def pauses(self) -> set[tuple[str, str]]:
        """Pairs of forum and community, or `EVERYWHERE`."""
        return {(forum, name) for forum, name in self._database.query("SELECT * FROM pauses")}

    def pause(self, place: tuple[str, str]) -> None:
        self._database.execute("INSERT OR IGNORE INTO pauses VALUES (?, ?)", place)

    def resume(self, place: tuple[str, str]) -> None:
        self._database.execute("DELETE FROM pauses WHERE forum = ? AND community = ?", place)


def _record(row: sqlite3.Row) -> CommunityRecord:
    columns = dict(row)
    # A file that is opened read-only is not migrated, and may lack a column.
    columns.pop("has_left", None)
    columns.update((name, bool(columns.get(name))) for name in _FLAG_COLUMNS)
    columns.update((name, _layer(row[name])) for name in _JSON_COLUMNS)
    return CommunityRecord(**columns)


def _layer(stored: str | None) -> Mapping[str, object] | None:
    """A damaged one comes back as settings that are not valid, which hold their community."""
    try:
        layer = json.loads(stored or "null")
    except ValueError:
        layer = stored
    return layer if layer is None or isinstance(layer, dict) else {"damaged": True}
