"""Notices when the files of an open database are deleted, replaced or cut short.

SQLite does not: it goes on with the files that it opened and the pages that it has cached. The bot
would then post from records that no other process can see.
"""

import os
import sqlite3
import threading
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

# The log, its index, and the lock that keeps a second daemon out.
_COMPANIONS = ("-wal", "-shm", ".lock")


class FileWatch:
    """`is_whole` reads the whole database, and is asked only after a file has shrunk.

    No file is opened here except through SQLite, because closing it would drop SQLite's locks.
    """

    def __init__(self, path: Path, *, is_whole: Callable[[], bool]) -> None:
        self._path = path.absolute()
        self._is_whole = is_whole
        companions = [Path(f"{path.resolve()}{ending}") for ending in _COMPANIONS]
        self._seen = {each: each.stat() for each in (self._path, *companions) if each.exists()}
        self._schema_version = self._read_schema_version()
        self._loss: str | None = None
        self._lock = threading.Lock()
        self.is_damaged = False  # A file is still in its place, with other content.

    def loss(self) -> str | None:
        """What has happened to the files, if anything. Once found, it is never forgotten."""
        with self._lock:
            for path in self._seen:
                self._loss = self._loss or self._check(path)
            return self._loss

    def log_was_emptied(self) -> None:
        """By this process, which need not read the whole database to believe it."""
        with self._lock:
            for path, before in self._seen.items():
                if path.name.endswith("-wal") and os.path.samestat(now := path.stat(), before):
                    self._seen[path] = now

    def _check(self, path: Path) -> str | None:
        before = self._seen[path]
        try:
            now = self._seen[path] = path.stat()
        except (FileNotFoundError, NotADirectoryError):
            return f"{path.name} was deleted or moved"
        if not os.path.samestat(now, before):
            return f"{path.name} was replaced"
        has_shrunk = now.st_size < before.st_size
        if path == self._path and (has_shrunk or now.st_mtime_ns != before.st_mtime_ns):
            # It only ever rises. An empty file has 0, and a backup starts again at 1.
            version = self._read_schema_version()
            if not now.st_size or version < self._schema_version:
                self.is_damaged = True
                return f"{path.name} was emptied or overwritten"
            self._schema_version = version
        # VACUUM and checkpoints shrink files too.
        if has_shrunk and not self._is_whole():
            self.is_damaged = True
            return f"{path.name} was cut short"
        return None

    def _read_schema_version(self) -> int:
        """From the main file alone, past the log and every cache. -1 if it is no database."""
        try:
            with closing(sqlite3.connect(f"{self._path.as_uri()}?immutable=1", uri=True)) as file:
                # Lets the header be read while a checkpoint is still extending the file.
                file.execute("PRAGMA writable_schema = ON")
                return int(file.execute("PRAGMA schema_version").fetchone()[0])
        except sqlite3.OperationalError:
            raise  # It could not be opened or read, which says nothing about its content.
        except sqlite3.DatabaseError:
            return -1
