import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tldrbot.store import database as module
from tldrbot.store.communities import EVERYWHERE, Communities
from tldrbot.store.corpus import StoredCorpus
from tldrbot.store.database import Database, StorageError, migrations
from tldrbot.store.forum_status import load_forum_records
from tldrbot.store.inbox import InboxRecords
from tldrbot.store.ledger import Ledger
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
        assert ledger.withdrawal("eee") == "low-score"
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


def test_every_table_of_format_2_is_filled_and_keeps_its_rows(tmp_path):
    path = write(tmp_path / "old.db", (FORMATS / "2.sql").read_text("utf-8"))
    with closing(sqlite3.connect(path)) as old:
        names = [
            name for (name,) in old.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")
        ]
        before = {name: old.execute(f"SELECT * FROM {name}").fetchall() for name in names}
    with Database(path) as database:
        for name, rows in before.items():
            after = database.query(f"SELECT * FROM {name}")
            assert [tuple(row)[: len(rows[0])] for row in after] == rows


@pytest.mark.parametrize(("was_drafted", "stage"), [(1, "forum"), (0, "fetching")])
def test_a_stored_forbidden_says_who_refused(tmp_path, clock, was_drafted, stage):
    failed = "UPDATE entries SET state = 'failed', reason = 'forbidden', is_summary = {0},"
    failed += " final_url = iif({0}, 'https://news.example/bridge', '') WHERE post_id = 'aaa';"
    script = (FORMATS / "2.sql").read_text("utf-8") + failed.format(was_drafted)
    with Database(write(tmp_path / "old.db", script)) as database:
        assert Ledger(database, "reddit", clock).get("aaa").cause.stage == stage
