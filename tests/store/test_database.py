import fcntl
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tldrbot.errors import StorageError
from tldrbot.store import database as module
from tldrbot.store.communities import EVERYWHERE, Communities
from tldrbot.store.corpus import StoredCorpus
from tldrbot.store.database import Database, migrations
from tldrbot.store.forum_status import load_forum_records
from tldrbot.store.inbox import InboxRecords
from tldrbot.store.ledger import Ledger
from tldrbot.store.lock import exclusive_use
from tldrbot.summarizer.corpus import Window

FORMATS = Path(__file__).with_name("formats")


def write(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
    return path


@pytest.mark.parametrize("version", range(1, len(migrations()) + 1))
def test_a_database_of_each_format_version_opens_whole(version, tmp_path, clock):
    path = write(tmp_path / "old.db", (FORMATS / f"{version}.sql").read_text("utf-8"))
    with Database(path) as database:
        database.verify()
        assert database.query("PRAGMA user_version")[0][0] == len(migrations())
        ledger = Ledger(database, "reddit", clock)
        replied = ledger.get("aaa")
        assert (replied.state, replied.comment_id) == ("replied", "ccc")
        assert replied.post.title == "Bridge shuts"
        assert ledger.get("bbb", "ddd").state == "sending"
        assert ledger.withdrawals.reason("eee") == "low-score"
        assert InboxRecords(database, "reddit", clock).has_opted_out("Shy")
        assert InboxRecords(database, "reddit", clock).is_handled("t4_fff")
        assert Communities(database).of("reddit")["news"].page_settings == {"sentences": 2}
        assert Communities(database).pauses() == {EVERYWHERE}
        assert load_forum_records(database)["reddit"].writes_wait_until == 1_800_000_540
        counts = StoredCorpus(database, window=Window(30, 100), clock=clock).counts("en", ["bridg"])
        assert (counts.documents, *counts.df, *counts.f) == (
            (2, 2, 3) if version > 1 else (0, 0, 0)
        )


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("CREATE TABLE future (x); PRAGMA user_version = 999", "newer tldrbot"),
        ("CREATE TABLE recipes (x)", "another program"),
    ],
)
def test_a_file_that_is_not_ours_to_change_is_refused_untouched(tmp_path, script, message):
    path = write(tmp_path / "other.db", script)
    before = path.read_bytes()
    with pytest.raises(StorageError, match=message):
        Database(path)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_a_file_that_is_no_database_is_named_as_such(tmp_path):
    (tmp_path / "notes.db").write_text("Dear diary. " * 100)
    with pytest.raises(StorageError, match="not a database"):
        Database(tmp_path / "notes.db")


def test_a_migration_that_fails_changes_nothing(tmp_path, monkeypatch):
    path = tmp_path / "tldrbot.db"
    Database(path).close()
    scripts = [*migrations(), "DROP TABLE opt_outs;\nNOT SQL;\n"]
    with monkeypatch.context() as patch:
        patch.setattr(module, "migrations", lambda: scripts)
        with pytest.raises(StorageError):
            Database(path)
    with Database(path) as database:
        assert database.query("SELECT * FROM opt_outs") == []


def test_a_new_database_is_private(tmp_path):
    Database(tmp_path / "state" / "tldrbot.db").close()
    assert (tmp_path / "state" / "tldrbot.db").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("version", [2, 3])
def test_every_table_of_an_old_format_is_filled_and_keeps_its_rows(tmp_path, version):
    path = write(tmp_path / "old.db", (FORMATS / f"{version}.sql").read_text("utf-8"))
    with closing(sqlite3.connect(path)) as old:
        old.row_factory = sqlite3.Row
        names = [
            name for (name,) in old.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        ]
        before = {name: old.execute(f"SELECT * FROM {name}").fetchall() for name in names}
    with Database(path) as database:
        for name, rows in before.items():
            kept = ", ".join(column for column in dict(rows[0]) if column != "due_at")
            after = [dict(row) for row in database.query(f"SELECT {kept} FROM {name}")]
            assert after == [{column: row[column] for column in after[0]} for row in rows]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("summons_id = '(correction)'", {"kind": "correction", "summons_id": ""}),
        ("summons_id = 'x'", {"kind": "summons", "summons_id": "x"}),
        ("source_hash = 'outdated'", {"is_outdated": True, "source_hash": "", "is_blanked": False}),
        ("reason = 'link-changed'", {"is_blanked": True, "reason": ""}),
        (
            "reason = 'removed-by-moderator', updated_at = 2e9",
            {"is_removed": True, "updated_at": 18e8},
        ),
        ("state = 'waiting', due_at = 1", {"is_screened": True, "retry_at": 0}),
        ("state = 'waiting', due_at = 0", {"is_screened": False}),
        ("state = 'waiting', due_at = 50", {"retry_at": 50, "tell_at": 0}),
        ("state = 'sending', due_at = 2e9", {"unclear_since": 2e9, "retry_at": 0}),
        (
            "state = 'review', draft_id = 'ab1234', held_at = 7, due_at = 50",
            {"held_at": 7, "approved_at": None, "tell_at": 50, "retry_at": 0},
        ),
        ("state = 'ready', draft_id = 'ab1234', held_at = 7", {"approved_at": 7}),
    ],
)
def test_each_code_of_format_3_becomes_a_field_of_its_own(tmp_path, clock, old, new):
    script = (FORMATS / "3.sql").read_text(
        "utf-8"
    ) + f"UPDATE entries SET {old} WHERE post_id = 'aaa';"
    with Database(write(tmp_path / "old.db", script)) as database:
        (entry,) = Ledger(database, "reddit", clock).thread("aaa")
    assert {name: getattr(entry, name) for name in new} == new


def test_a_database_is_not_migrated_under_a_running_daemon(tmp_path):
    path = write(tmp_path / "old.db", (FORMATS / "3.sql").read_text("utf-8"))
    with exclusive_use(path), pytest.raises(StorageError, match="older tldrbot is running"):
        Database(path)
    with Database(path, read_only=True) as database:
        assert database.query("PRAGMA user_version")[0][0] == 3


def test_no_checkpoint_can_start_while_another_process_writes(tmp_path):
    with Database(tmp_path / "tldrbot.db") as database, (tmp_path / "tldrbot.db-wal").open() as log:
        with database.transaction(), pytest.raises(BlockingIOError):
            fcntl.flock(log, fcntl.LOCK_EX | fcntl.LOCK_NB)
        fcntl.flock(log, fcntl.LOCK_EX | fcntl.LOCK_NB)


@pytest.mark.parametrize(("was_drafted", "stage"), [(1, "forum"), (0, "fetching")])
def test_a_stored_forbidden_says_who_refused(tmp_path, clock, was_drafted, stage):
    failed = "UPDATE entries SET state = 'failed', reason = 'forbidden', is_summary = {0},"
    failed += " final_url = iif({0}, 'https://news.example/bridge', '') WHERE post_id = 'aaa';"
    script = (FORMATS / "2.sql").read_text("utf-8") + failed.format(was_drafted)
    with Database(write(tmp_path / "old.db", script)) as database:
        assert Ledger(database, "reddit", clock).get("aaa").cause.stage == stage
