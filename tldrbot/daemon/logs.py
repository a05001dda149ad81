"""One line on standard error for each event, as text or as JSON."""

import json
import logging
import traceback
from datetime import UTC, datetime

from tldrbot.text import one_line


class _LineFormatter(logging.Formatter):
    def __init__(self, *, as_json: bool, prefix: str) -> None:
        super().__init__()
        self._as_json = as_json
        self._prefix = prefix

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        message = one_line(self._prefix + record.getMessage() + _origin(record))
        level = record.levelname.lower()
        if self._as_json:
            fields = getattr(record, "fields", {})
            return json.dumps({"time": time, "level": level, "message": message, **fields})
        return f"{time} {level:<7} {message}"


def _origin(record: logging.LogRecord) -> str:
    """Where a bug was raised, without the exception's text, which could hold a secret."""
    if not record.exc_info or record.exc_info[1] is None:
        return ""
    error = record.exc_info[1]
    frames = traceback.extract_tb(error.__traceback__)
    places = " < ".join(f"{frame.name}:{frame.lineno}" for frame in reversed(frames))
    return f" [{type(error).__name__} in {places}]"


def start_logging(log_format: str, *, dry_run: bool = False) -> None:
    handler = logging.StreamHandler()
    prefix = "(dry run) " if dry_run else ""
    handler.setFormatter(_LineFormatter(as_json=log_format == "json", prefix=prefix))
    logging.basicConfig(level=logging.ERROR, handlers=[handler], force=True)
    logging.getLogger("tldrbot").setLevel(logging.INFO)
