"""One daemon to a database. The system frees the lock when its process dies, however it dies."""

import fcntl
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from tldrbot.errors import StorageError

# `is_in_use` holds the lock for an instant, which must not turn a starting daemon away.
_SECOND_TRY_SECONDS = 0.05


@contextmanager
def exclusive_use(database: Path, *, refusal: str = "") -> Iterator[None]:
    try:
        database.parent.mkdir(parents=True, exist_ok=True)
        lock = _lock_path(database).open("a")
    except OSError as error:
        raise StorageError(
            f"cannot use the database {database}: {error.strerror};"
            " check that its folder may be written to"
        ) from error
    with lock:
        if not _take(lock, fcntl.LOCK_EX):
            time.sleep(_SECOND_TRY_SECONDS)
            if not _take(lock, fcntl.LOCK_EX):
                raise StorageError(
                    refusal
                    or f"another tldrbot is already running on the database {database};"
                    " stop it first"
                )
        yield


def is_in_use(database: Path) -> bool:
    if not _lock_path(database).exists():
        return False
    with _lock_path(database).open() as lock:
        return not _take(lock, fcntl.LOCK_SH)


def _lock_path(database: Path) -> Path:
    return Path(f"{database.resolve()}.lock")


def _take(lock: IO[str], kind: int) -> bool:
    try:
        fcntl.flock(lock, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
