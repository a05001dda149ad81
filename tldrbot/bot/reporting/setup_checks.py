"""What would keep the bot from working, found without changing anything."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from tldrbot.config.community_files import community_files
from tldrbot.config.operator import OperatorSettings
from tldrbot.errors import SettingsError
from tldrbot.forums.errors import CommunityClosed, ForumError, RateLimited, Refused
from tldrbot.forums.protocol import Forum
from tldrbot.forums.registry import LOGIN_KEYS
from tldrbot.forums.values import Finding
from tldrbot.settings.community import clamped_keys, effective_settings
from tldrbot.settings.files import read_settings_file
from tldrbot.settings.overrides import parse_overrides
from tldrbot.store.communities import Communities
from tldrbot.store.database import Database, StorageError

NO_LOGIN = Finding("warning", f"no forum login is set up yet; fill in {LOGIN_KEYS}")


def file_findings(settings: OperatorSettings, forum: str) -> Iterator[Finding]:
    found = community_files(settings.communities, forum)
    folder = settings.communities / forum
    yield from (Finding("error", problem) for problem in found.problems)
    if found.files and forum not in settings.logins:
        yield Finding("warning", f"{folder} is not used until there is a `{forum}` login")
    if forum in settings.logins and not found.files:
        yield Finding("warning", f"{folder} has no community's file; add one, which may be empty")
    for path in found.files.values():
        try:
            yield _within_ceilings(settings, str(path), _read_layer(path))
        except SettingsError as error:
            yield Finding("error", str(error))


def database_findings(settings: OperatorSettings) -> Iterator[Finding]:
    if not settings.database.exists():
        return
    try:
        with Database(settings.database, read_only=True) as database:
            database.verify()
    except StorageError as error:
        yield Finding("error", str(error))
    else:
        yield Finding("ok", str(settings.database))


def forum_findings(settings: OperatorSettings, forum: Forum, now: float) -> Iterator[Finding]:
    files = community_files(settings.communities, forum.name).files
    try:
        forum.log_in()
        yield from forum.check_account()
        forum.own_comments(since=now)  # The bot posts nothing until it has read them.
        for name in sorted({*files, *_invited(settings, forum.name)}):
            yield from _community_findings(settings, forum, name, files.get(name))
    except RateLimited as limit:
        yield Finding("error", f"{forum.name}: {limit}; check again after that")
    except ForumError as error:
        yield Finding("error", f"{forum.name}: {error}")


def _community_findings(
    settings: OperatorSettings, forum: Forum, name: str, file: Path | None
) -> Iterator[Finding]:
    layers: list[Mapping[str, object]] = []
    try:
        layers.append(_read_layer(file) if file else {})
    except SettingsError:
        layers.append({})  # Reported with the files.
    try:
        page = forum.settings_page(name)
    except (CommunityClosed, Refused):
        page = None  # Reported below, with the fix.
    if page and page.trusted:
        try:
            layers.append(parse_overrides(page.text))
            yield _within_ceilings(settings, f"{name}: {page.place}", layers[-1])
        except SettingsError as error:
            yield Finding("error", f"{name}: {page.place}: {error}")
    yield from forum.check_community(name, sticky=effective_settings(settings, *layers).sticky)


def _read_layer(path: Path) -> Mapping[str, object]:
    text = read_settings_file(path)
    try:
        return parse_overrides(text)
    except SettingsError as error:
        raise SettingsError(f"{path}: {error}") from None


def _within_ceilings(
    settings: OperatorSettings, place: str, layer: Mapping[str, object]
) -> Finding:
    if keys := clamped_keys(settings, layer):
        return Finding("warning", f"{place}: the operator's ceilings lower {', '.join(keys)}")
    return Finding("ok", place)


def _invited(settings: OperatorSettings, forum: str) -> list[str]:
    try:
        with Database(settings.database, read_only=True) as database:
            records = Communities(database).of(forum).values()
    except StorageError:
        return []  # There is none yet, or its fault is reported by itself.
    return [record.name for record in records if record.invited]
