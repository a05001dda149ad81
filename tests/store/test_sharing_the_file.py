"""What other programs and people do to the file while the bot has it open."""

import os
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest

from tldrbot.errors import StorageError
from tldrbot.store.database import Database
from tldrbot.store.lock import exclusive_use

SECRET = "text to be erased"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "state" / "tldrbot.db"


@pytest.fixture
def database(path):
    with exclusive_use(path), Database(path) as database:
        database.execute("CREATE TABLE notes (name PRIMARY KEY, text)")
        database.put("notes", {"name": "first", "text": SECRET * 5000})
        yield database


@pytest.fixture
def outsider(database):
    with closing(sqlite3.connect(database.path, isolation_level=None)) as connection:
        yield connection


def names(database):
    return [row["name"] for row in database.query("SELECT name FROM notes ORDER BY name")]


def write(database):
    database.put("notes", {"name": "second", "text": ""})


def backup_of(path):
    with Database(path, read_only=True) as original:
        original.copy_to(copy := path.with_name("backup"))
    return copy


LOSSES = {
    "deleted": Path.unlink,
    "folder deleted": lambda path: shutil.rmtree(path.parent),
    "log deleted": lambda path: Path(f"{path}-wal").unlink(),
    "index deleted": lambda path: Path(f"{path}-shm").unlink(),
    "lock deleted": lambda path: Path(f"{path}.lock").unlink(),
    "moved": lambda path: path.rename(path.with_name("elsewhere")),
    "replaced": lambda path: backup_of(path).replace(path),
    "overwritten": lambda path: shutil.copy(backup_of(path), path),
    "overwritten with text": lambda path: path.write_text("Dear diary. " * 99_999),
    "emptied": lambda path: os.truncate(path, 0),
    "halved": lambda path: os.truncate(path, path.stat().st_size // 2),
}


@pytest.mark.parametrize("is_flushed", [False, True])
@pytest.mark.parametrize("loss", LOSSES)
def test_no_write_succeeds_once_the_file_is_lost(database, path, loss, is_flushed):
    if is_flushed:
        database.flush_log()
    LOSSES[loss](path)
    with pytest.raises(StorageError, match="while in use"):
        write(database)
    with pytest.raises(StorageError, match="while in use"), database.transaction():
        pytest.fail("the transaction began")


def test_an_emptied_log_is_a_loss(database, path):
    os.truncate(f"{path}-wal", 0)
    with pytest.raises(StorageError, match="while in use"):
        write(database)


def test_a_loss_during_a_transaction_fails_it(database, path):
    with pytest.raises(StorageError, match="was deleted"), database.transaction():
        path.unlink()


def test_closing_a_lost_database_does_not_harm_its_successor(database, path):
    shutil.rmtree(path.parent)
    with Database(path) as successor:
        database.close()
        successor.execute("CREATE TABLE notes (name)")


@pytest.mark.parametrize("loss", ["emptied", "overwritten"])
def test_closing_writes_nothing_into_a_file_that_was_changed(database, path, loss):
    LOSSES[loss](path)
    before = path.read_bytes()
    with pytest.raises(StorageError):
        database.check_file()
    database.close()
    assert path.read_bytes() == before


def test_upkeep_by_another_program_is_no_loss(database, outsider, path):
    for sql in (
        "PRAGMA wal_checkpoint(PASSIVE)",
        "DELETE FROM notes",
        "VACUUM",
        "PRAGMA wal_checkpoint(TRUNCATE)",
    ):
        outsider.execute(sql).fetchall()
        path.touch()
        write(database)
    assert names(database) == ["second"]


def test_checking_the_file_keeps_the_locks_that_tell_others_it_is_open(database, path):
    database.flush_log()
    write(database)
    # The last process to close a database deletes its log.
    code = "import sqlite3, sys; c = sqlite3.connect(sys.argv[1]); c.execute('VACUUM'); c.close()"
    subprocess.run([sys.executable, "-c", code, path], check=True)
    write(database)
    assert names(database) == ["first", "second"]


@pytest.mark.parametrize("options", [{"create": False}, {"read_only": True}])
def test_a_missing_database_is_not_created_unless_wanted(path, options):
    with pytest.raises(StorageError, match=f"no database at {path}"):
        Database(path, **options)
    assert not path.parent.exists()


def test_an_emptied_database_is_not_taken_for_a_new_one(database, path):
    os.truncate(path, 0)
    with pytest.raises(StorageError, match="it is empty"):
        Database(path, create=False)
    assert path.stat().st_size == 0


def test_flushing_says_whether_erased_text_is_gone(database, outsider, path):
    outsider.execute("BEGIN")
    outsider.execute("SELECT * FROM notes").fetchall()
    database.execute("DELETE FROM notes")
    assert not database.flush_log()
    outsider.execute("COMMIT")
    assert database.flush_log()
    for file in (path, Path(f"{path}-wal")):
        assert SECRET.encode() not in file.read_bytes()


def test_reads_go_on_while_a_write_waits_for_another_program(database, outsider, path):
    outsider.execute("BEGIN IMMEDIATE")
    writer = threading.Thread(target=write, args=(database,))
    writer.start()
    writer.join(0.05)
    database.check_file()
    with Database(path, read_only=True) as other, other.transaction():
        assert names(database) == names(other) == ["first"]
    assert writer.is_alive()
    outsider.execute("COMMIT")
    writer.join()
    assert names(database) == ["first", "second"]


def test_only_its_own_thread_sees_into_a_transaction(database):
    seen = []
    with database.transaction():
        write(database)
        other = threading.Thread(target=lambda: seen.extend(names(database)))
        other.start()
        other.join()
        assert (names(database), seen) == (["first", "second"], ["first"])
