"""The SQLite file: opening it, migrating it, copying it, and naming its failures."""

import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Self

from tldrbot.errors import TldrbotError

APPLICATION_ID = 0x544C4452  # "TLDR"
_BUSY_SECONDS = 30
_CLOSE_SECONDS = 0.3

_ADVICE = {
    sqlite3.SQLITE_FULL: "the disk is full; free some space and start again",
    sqlite3.SQLITE_IOERR: "the disk is full or failing; check it and start again",
    sqlite3.SQLITE_CORRUPT: "it is damaged; restore a backup, or move it away to start afresh",
    sqlite3.SQLITE_NOTADB: "it is damaged or not a database; restore a backup, or move it away",
    sqlite3.SQLITE_CANTOPEN: "check that its folder exists and may be written to",
    sqlite3.SQLITE_READONLY: "check that this user may write to it and to its folder",
    sqlite3.SQLITE_BUSY: "another program keeps it locked; close that program",
}

Parameters = Sequence[object] | Mapping[str, object]


class StorageError(TldrbotError):
    """The database cannot be trusted or written, so nothing may be posted."""


def migrations() -> list[str]:
    """The scripts in order. Running the first N of them gives format version N."""
    scripts = sorted((files(__package__) / "migrations").iterdir(), key=lambda path: path.name)
    return [script.read_text("utf-8") for script in scripts if script.name.endswith(".sql")]


class Database:
    """One connection that threads share.

    With `create=False`, a missing or empty file is an error. `read_only` never creates, migrates
    or changes a file, and waits for no writer.
    """

    def __init__(self, path: Path, *, read_only: bool = False, create: bool = True) -> None:
        self.path = path
        self._lock = threading.RLock()
        with self._naming_failures():
            if not path.exists():
                if read_only or not create:
                    raise StorageError(f"there is no database at {path.absolute()}")
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch(mode=0o600)
            self._connection = sqlite3.connect(
                f"{path.absolute().as_uri()}?mode={'ro' if read_only else 'rw'}",
                uri=True,
                timeout=_BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
            self._connection.row_factory = sqlite3.Row
        try:
            if not self._version() and not create:
                raise self._error("it is empty; restore a backup, or start afresh with `run`")
            if not read_only:
                self._prepare()
        except StorageError:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """A thread that waits for another program's lock must not hold up a stop."""
        if self._lock.acquire(timeout=_CLOSE_SECONDS):
            self._connection.close()
            self._lock.release()

    def query(self, sql: str, parameters: Parameters = ()) -> list[sqlite3.Row]:
        with self._lock, self._naming_failures():
            return self._connection.execute(sql, parameters).fetchall()

    def execute(self, sql: str, parameters: Parameters = ()) -> int:
        """Run one change and return how many rows it touched."""
        with self._lock, self._naming_failures():
            return self._connection.execute(sql, parameters).rowcount

    def put(self, table: str, columns: Mapping[str, object]) -> None:
        """Insert a row, or replace the one with the same key."""
        names, values = ", ".join(columns), ", ".join(f":{name}" for name in columns)
        self.execute(f"INSERT OR REPLACE INTO {table} ({names}) VALUES ({values})", columns)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing. An inner transaction is part of the outer one."""
        with self._lock, self._naming_failures():
            if self._connection.in_transaction:
                yield self._connection
                return
            self._connection.execute("BEGIN IMMEDIATE")
            with self._connection:
                yield self._connection

    def verify(self) -> None:
        """Read the whole file, so that damage shows before anything is posted."""
        if self.query("PRAGMA quick_check(1)")[0][0] != "ok":
            raise self._error(_ADVICE[sqlite3.SQLITE_CORRUPT])

    def flush_log(self) -> bool:
        """Empty the write-ahead log, where erased text lingers. False if others are using it."""
        with self._lock:
            self.query("PRAGMA busy_timeout = 0")
            try:
                return not self.query("PRAGMA wal_checkpoint(TRUNCATE)")[0]["busy"]
            finally:
                self.query(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")

    def copy_to(self, target: Path) -> None:
        """Write a consistent copy, even while another process changes the original."""
        with self._lock, self._naming_failures(), closing(sqlite3.connect(target)) as copy:
            self._connection.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")

    def _version(self) -> int:
        version, owner, tables = self.query(
            "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)"
            " FROM pragma_user_version, pragma_application_id"
        )[0]
        if version > len(migrations()):
            raise self._error(
                f"it has format version {version}, from a newer tldrbot, and this one reads up to"
                f" {len(migrations())}; upgrade tldrbot, or restore an older backup"
            )
        if tables and owner != APPLICATION_ID:
            raise self._error("it belongs to another program; name another file as `database`")
        return int(version)

    def _prepare(self) -> None:
        self.query("PRAGMA journal_mode = WAL")
        # The intent to reply must survive a power cut, and erased text must not survive at all.
        self.query("PRAGMA synchronous = FULL")
        self.query("PRAGMA secure_delete = ON")
        scripts = migrations()
        if self._version() == len(scripts):
            return
        with self.transaction() as connection:
            # Asked again under the lock, since another process may have migrated meanwhile.
            for script in scripts[self._version() :]:
                for statement in _statements(script):
                    connection.execute(statement)
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {len(scripts)}")

    @contextmanager
    def _naming_failures(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            advice = _ADVICE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            raise self._error(f"{error}: {advice}" if advice else str(error)) from error
        except OSError as error:
            raise self._error(f"{error.strerror}: {_ADVICE[sqlite3.SQLITE_CANTOPEN]}") from error

    def _error(self, cause: str) -> StorageError:
        return StorageError(f"cannot use the database {self.path}: {cause}")


def _statements(script: str) -> Iterator[str]:
    """One by one, because `executescript` would commit the open transaction."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
