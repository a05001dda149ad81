"""The SQLite file: opening it, migrating it, copying it, and naming its failures."""

import fcntl
import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext
from functools import cache
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from typing import Self

from tldrbot.errors import StorageError
from tldrbot.store.file_watch import FileWatch
from tldrbot.store.lock import exclusive_use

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


@cache
def migrations() -> tuple[str, ...]:
    """The SQL in order. Running the first N items gives format version N.

    The files whose names start with the same number make one version.
    """
    paths = sorted((files(__package__) / "migrations").iterdir(), key=lambda path: path.name)
    scripts = [path for path in paths if path.name.endswith(".sql")]
    versions = groupby(scripts, key=lambda path: path.name.partition("_")[0])
    return tuple("".join(path.read_text("utf-8") for path in group) for _, group in versions)


class Database:
    """Threads share one connection for writing and one for reading, so no read waits for a write.

    With `create=False`, a missing or empty file is an error. `read_only` never creates, migrates
    or changes a file, and takes no write lock.
    """

    def __init__(self, path: Path, *, read_only: bool = False, create: bool = True) -> None:
        self.path = path
        self._read_only = read_only
        self._write_lock = threading.RLock()
        self._read_lock = self._write_lock if read_only else threading.RLock()
        self._thread_in_transaction: int | None = None
        self._watch: FileWatch | None = None
        with self._naming_failures(), ExitStack() as on_failure:
            self._require_file(may_be_missing=create and not read_only, may_be_empty=create)
            self._writer = self._reader = self._connect("ro" if read_only else "rw")
            on_failure.callback(self.close)
            self._version()
            if not read_only:
                self._prepare()
                self._reader = self._connect("ro")
                self._version()  # The first read opens the log.
                self._watch = FileWatch(path, is_whole=self._is_whole)
            on_failure.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """A thread that waits for another program's lock must not hold up a stop."""
        order = [(self._read_lock, self._reader), (self._write_lock, self._writer)]
        # A writer that closes last copies the log into the main file. If that file was replaced,
        # the copy would damage the new one, so then the writer closes first.
        if self._watch and self._watch.is_damaged:
            order.reverse()
        for lock, connection in order:
            if lock.acquire(timeout=_CLOSE_SECONDS):
                connection.close()
                lock.release()

    def query(self, sql: str, parameters: Parameters = ()) -> list[sqlite3.Row]:
        """Read what is committed, or inside a transaction what that has written too."""
        with self._naming_failures():
            if self._thread_in_transaction == threading.get_ident():
                return self._writer.execute(sql, parameters).fetchall()
            with self._read_lock:
                return self._reader.execute(sql, parameters).fetchall()

    def execute(self, sql: str, parameters: Parameters = ()) -> int:
        """Run one change and return how many rows it touched."""
        with self._writing():
            return self._writer.execute(sql, parameters).rowcount

    def put(self, table: str, columns: Mapping[str, object]) -> None:
        """Insert a row, or replace the one with the same key."""
        names, values = ", ".join(columns), ", ".join(f":{name}" for name in columns)
        self.execute(f"INSERT OR REPLACE INTO {table} ({names}) VALUES ({values})", columns)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing. An inner transaction is part of the outer one."""
        with self._writing():
            if self._writer.in_transaction:
                yield self._writer
                return
            self._writer.execute("BEGIN" if self._read_only else "BEGIN IMMEDIATE")
            self._thread_in_transaction = threading.get_ident()
            try:
                with self._writer:
                    yield self._writer
            finally:
                self._thread_in_transaction = None

    def check_file(self) -> None:
        """Raise `StorageError` if the file is no longer the one that was opened."""
        try:
            loss = self._watch and self._watch.loss()
        except (OSError, sqlite3.Error) as error:
            raise self._error(f"its files cannot be checked: {error}") from error
        if loss:
            raise self._error(
                f"{loss} while in use, so nothing more is posted or saved;"
                f" start again (to restore a backup, first remove {self.path.name}-wal)"
            )

    def verify(self) -> None:
        """Read the whole file, so that damage shows before anything is posted."""
        if self.query("PRAGMA quick_check(1)")[0][0] != "ok":
            raise self._error(_ADVICE[sqlite3.SQLITE_CORRUPT])

    def flush_log(self) -> bool:
        """Empty the write-ahead log, where erased text lingers. False if others are using it."""
        with self._writing():
            self._writer.execute("PRAGMA busy_timeout = 0")
            try:
                busy, *_ = self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            finally:
                self._writer.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")
            if self._watch and not busy:
                self._watch.log_was_emptied()
            return not busy

    def copy_to(self, target: Path) -> None:
        """Write a consistent copy, even while another process changes the original."""
        with self._read_lock, self._naming_failures(), closing(sqlite3.connect(target)) as copy:
            self._reader.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")

    def _require_file(self, *, may_be_missing: bool, may_be_empty: bool) -> None:
        if not self.path.exists():
            if not may_be_missing:
                raise StorageError(f"there is no database at {self.path.absolute()}")
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch(mode=0o600)
        elif not may_be_empty and not self.path.stat().st_size:
            raise self._error("it is empty; restore a backup, or start afresh with `tldrbot run`")

    def _connect(self, mode: str) -> sqlite3.Connection:
        connection = sqlite3.connect(
            f"{self.path.absolute().as_uri()}?mode={mode}",
            uri=True,
            timeout=_BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        connection.row_factory = sqlite3.Row
        return connection

    def _is_whole(self) -> bool:
        """On a new connection, since the others would answer from their caches."""
        try:
            with Database(self.path, read_only=True) as fresh:
                fresh.verify()
        except StorageError:
            return False
        return True

    def _version(self) -> int:
        version, owner, tables = self.query(
            "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master)"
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
        self._writer.execute("PRAGMA journal_mode = WAL").fetchall()
        # The intent to reply must survive a power cut, and erased text must not survive at all.
        self._writer.execute("PRAGMA synchronous = FULL")
        self._writer.execute("PRAGMA secure_delete = ON").fetchall()
        scripts = migrations()
        if (version := self._version()) == len(scripts):
            return
        refusal = (
            f"an older tldrbot is running on the database {self.path}, which this one must"
            " migrate; stop that one first"
        )
        no_daemon = exclusive_use(self.path, refusal=refusal) if version else nullcontext()
        with no_daemon, self.transaction() as connection:
            # Asked again under the lock, since another process may have migrated meanwhile.
            for script in scripts[self._version() :]:
                for statement in _statements(script):
                    connection.execute(statement)
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {len(scripts)}")
        # Puts the tables into the main file, so that its loss can be told from a new one.
        self.flush_log()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._write_lock, self._naming_failures():
            is_outermost = not self._writer.in_transaction
            if is_outermost:
                self.check_file()
            with self._one_writer() if is_outermost and not self._read_only else nullcontext():
                yield
            # Again, since the wait for another program's lock can be long.
            if is_outermost:
                self.check_file()

    @contextmanager
    def _one_writer(self) -> Iterator[None]:
        """Keep the writes and checkpoints of all tldrbot processes apart.

        Up to version 3.51.2, SQLite can lose a commit that resets the log just as another
        connection starts a checkpoint. The lock is on the log, since SQLite itself locks the other
        files, and closing one of them here would drop those locks.
        """
        with Path(f"{self.path.resolve()}-wal").open("rb") as log:
            fcntl.flock(log, fcntl.LOCK_EX)
            yield

    @contextmanager
    def _naming_failures(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            self.check_file()  # The likelier cause, and the clearer message.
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
