"""The communities of one forum that have opted in, and the settings in force in each."""

import logging
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tldrbot.clock import Clock
from tldrbot.errors import SettingsError
from tldrbot.forums.errors import CommunityClosed
from tldrbot.forums.registry import FORUMS
from tldrbot.settings.community import CommunitySettings, effective_settings
from tldrbot.settings.community_files import community_files
from tldrbot.settings.document import ParsedYaml
from tldrbot.settings.files import read_settings_file
from tldrbot.settings.operator import OperatorSettings
from tldrbot.settings.overrides import advice_on, parse_overrides
from tldrbot.settings.problems import validate
from tldrbot.store.communities import EVERYWHERE, Communities, CommunityRecord

log = logging.getLogger(__name__)

_FILE_IS_GONE = (
    "its file is gone, but it stays opted in by invitation, and the file's last settings stay in"
    " force; an empty file clears them"
)


@dataclass(frozen=True)
class Hold:
    """Why a community's posts wait. They are answered if it lifts while they are fresh."""

    reason: str
    detail: str


def settings_of(operator: OperatorSettings, record: CommunityRecord) -> CommunitySettings:
    """Stored settings that are not valid switch their community off, and no other."""
    try:
        return effective_settings(operator, record.file_settings or {}, record.page_settings or {})
    except SettingsError:
        return effective_settings(operator, {"enabled": False})


def hold_on(
    record: CommunityRecord | None,
    settings: CommunitySettings,
    pauses: Collection[tuple[str, str]],
) -> Hold | None:
    if record is None:
        return Hold("not-opted-in", "the community has no settings file and no invitation")
    if record.closed_reason:
        return Hold(record.closed_reason, record.closed_detail)
    if EVERYWHERE in pauses or (record.forum, record.name) in pauses:
        return Hold("paused", "the operator paused the posting; `tldrbot resume` restarts it")
    if record.paused_by_moderators:
        return Hold("paused", f'a moderator paused the posting; "resume {record.name}" restarts it')
    if record.file_settings is None:
        return Hold("no-settings", record.file_problem)
    if record.page_settings is None:
        return Hold("no-settings", record.page_problem or "the settings are still to be read")
    if settings.enabled:
        return None
    try:
        for layer in (record.file_settings, record.page_settings):
            validate(CommunitySettings, ParsedYaml(dict(layer)))
    except SettingsError as error:
        return Hold("no-settings", f"the stored settings are not valid: {error}")
    return Hold("disabled", "the settings say `enabled: false`")


class CommunityRegistry:
    def __init__(
        self, operator: OperatorSettings, store: Communities, forum: str, clock: Clock
    ) -> None:
        self._operator = operator
        self._clock = clock
        self._forum = forum
        self._store = store
        self.records = self._store.of(forum)
        self._settings: dict[str, CommunitySettings] = {}
        self._file_texts: dict[str, str] = {}
        self._folder_problems: list[str] = []

    def settings(self, name: str) -> CommunitySettings:
        if name not in self.records:
            return effective_settings(self._operator)
        if name not in self._settings:
            self._settings[name] = settings_of(self._operator, self.records[name])
        return self._settings[name]

    def hold(self, name: str) -> Hold | None:
        return hold_on(self.records.get(name), self.settings(name), self._store.pauses())

    @property
    def has_model(self) -> bool:
        return bool(self._operator.model.url)

    def open_names(self) -> list[str]:
        return sorted(name for name, record in self.records.items() if not record.closed_reason)

    def named(self, typed: str) -> str:
        """The community that someone means, or "". Its server may be left out if only one fits."""
        short = typed.rstrip("/").rpartition("/")[2].removeprefix("!")
        if short in self.records or "@" in short:
            return short if short in self.records else ""
        names = [name for name in self.records if name.startswith(f"{short}@")]
        # In an address, the server comes first.
        names = [name for name in names if f"//{name.partition('@')[2]}/" in typed] or names
        return names[0] if len(names) == 1 else ""

    def change(self, name: str, **changes: Any) -> None:
        """A community that has no record gets back its former one, or else a new one."""
        before = self.records.get(name)
        known = before or self._store.former(self._forum, name)
        record = replace(known or CommunityRecord(forum=self._forum, name=name), **changes)
        if record == before:
            return
        if before is None:
            log.info("%s/%s opted in", self._forum, name)
        for key in ("file_problem", "page_problem"):
            if changes.get(key) and changes[key] != getattr(before, key, ""):
                log.warning("%s/%s: %s", self._forum, name, changes[key])
        self._store.save(record)
        self.records[name] = record
        self._settings.pop(name, None)

    def close(self, name: str, closed: CommunityClosed) -> None:
        if self.records[name].closed_reason != closed.reason:
            log.warning(
                "%s/%s is paused and will be checked again later (%s): %s",
                self._forum,
                name,
                closed.reason,
                closed,
            )
        now = self._clock.now()
        self.change(name, closed_reason=closed.reason, closed_detail=str(closed), checked_at=now)

    def set_invited(self, names: Collection[str]) -> None:
        for name in {*names, *self.records}:
            self.change(name, invited=name in names)
        self.read_files()

    def read_files(self) -> None:
        """Take in the moderators' files that were added, changed or removed."""
        try:
            found = community_files(self._operator.communities, FORUMS[self._forum])
        except SettingsError as error:
            self._report([str(error)])
            return
        self._report([each for each in found.problems if each not in found.clashes.values()])
        with self._store.transaction():
            for name, path in found.files.items():
                self._read_file(name, path)
            for name, clash in found.clashes.items():
                self._keep_last_good(name, clash)
            for name in self.records.keys() - found.files.keys() - found.clashes.keys():
                self._drop_file(name)

    def _read_file(self, name: str, path: Path) -> None:
        try:
            text = read_settings_file(path)
        except SettingsError as error:
            self._keep_last_good(name, str(error))
            return
        if text == self._file_texts.get(name):
            return
        self._file_texts[name] = text
        try:
            self.change(name, file_settings=parse_overrides(text), file_problem=advice_on(text))
        except SettingsError as error:
            self.change(name, file_problem=f"{path}: {error}")

    def _keep_last_good(self, name: str, problem: str) -> None:
        self._file_texts.pop(name, None)
        self.change(name, file_problem=problem)

    def _drop_file(self, name: str) -> None:
        """A file can be absent for a moment, as while it is replaced, so nothing is forgotten."""
        self._file_texts.pop(name, None)
        record = self.records[name]
        if not record.invited:
            self._store.mark_left(self.records.pop(name))
            self._settings.pop(name, None)
            log.info("%s/%s opted out", self._forum, name)
        elif record.file_settings:
            self.change(name, file_problem=_FILE_IS_GONE)
        else:
            self.change(name, file_settings={}, file_problem="")

    def _report(self, problems: list[str]) -> None:
        for problem in problems:
            if problem not in self._folder_problems:
                log.warning("%s", problem)
        self._folder_problems = problems
