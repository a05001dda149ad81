"""The login token, kept across restarts because Lemmy allows only ten logins an hour."""

import json
import logging
import os
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tldrbot.forums.lemmy.shapes import Login, parse_or_none

_log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class TokenFile:
    path: Path
    url: str
    username: str

    def load(self) -> str | None:
        """None unless the file holds a token of this account on this instance."""
        with suppress(OSError, ValueError):
            stored = json.loads(self.path.read_bytes())
            login = parse_or_none(Login, stored)
            if login and stored.get("owner") == self._owner():
                if self.path.stat().st_mode & 0o077:
                    self.save(login.jwt)
                return login.jwt or None
        return None

    def save(self, token: str) -> None:
        try:
            self._replace(json.dumps({"owner": self._owner(), "jwt": token}))
        except OSError as error:
            _log.warning(
                "cannot keep the Lemmy token in %s (%s), so the next start must log in again",
                self.path,
                error.strerror,
            )

    def _owner(self) -> list[str]:
        return [self.url, self.username.lower()]

    def _replace(self, text: str) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        # mkstemp makes a file that only its owner can read.
        descriptor, name = tempfile.mkstemp(dir=self.path.parent, prefix=f".{self.path.name}.")
        try:
            with os.fdopen(descriptor, "w", encoding="utf-8") as file:
                file.write(text)
            Path(name).replace(self.path)
        finally:
            Path(name).unlink(missing_ok=True)
