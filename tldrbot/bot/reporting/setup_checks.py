"""What would keep the bot from working, found without changing anything."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from tldrbot.bot.communities.files import Layer, parse_layer, read_layer
from tldrbot.bot.retries import Retries
from tldrbot.clock import Clock
from tldrbot.errors import SettingsError, StorageError
from tldrbot.forums.errors import CommunityClosed, ForumError, RateLimited, Refused, Unavailable
from tldrbot.forums.protocol import Forum
from tldrbot.forums.registry import FORUMS, LOGIN_KEYS
from tldrbot.forums.values import Finding
from tldrbot.settings.community import clamped_keys, effective_settings
from tldrbot.settings.community_files import community_files
from tldrbot.settings.files import read_settings_file
from tldrbot.settings.model import NO_SERVER
from tldrbot.settings.operator import OperatorSettings
from tldrbot.settings.overrides import advice_on
from tldrbot.store.communities import Communities
from tldrbot.store.database import Database

_LONGEST_WAIT_SECONDS = 60
NO_LOGIN = Finding("warning", f"no forum login is set up yet; fill in {LOGIN_KEYS}")


def file_findings(settings: OperatorSettings, forum: str) -> Iterator[Finding]:
    found = community_files(settings.communities, FORUMS[forum])
    folder, has_files = settings.communities / forum, bool(found.files or found.clashes)
    yield from (Finding("error", problem) for problem in found.problems)
    if has_files and forum not in settings.logins:
        yield Finding("warning", f"{folder} is not used until there is a `{forum}` login")
    if forum in settings.logins and not has_files:
        yield Finding("warning", f"{folder} has no community's file; add one, which may be empty")
    for path in found.files.values():
        try:
            text = read_settings_file(path)
            yield from _layer_findings(settings, str(path), text, parse_layer(text, str(path)))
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


def forum_findings(
    settings: OperatorSettings, forum: Forum, clock: Clock, tell: Callable[[str], None]
) -> Iterator[Finding]:
    """`tell` is told of each wait for a rate limit, which many communities can use up."""
    ask = Retries(clock, tell, longest=_LONGEST_WAIT_SECONDS).ask
    found = community_files(settings.communities, FORUMS[forum.name])
    names = sorted({*found.files, *found.clashes, *_invited(settings, forum.name)})
    try:
        ask(forum.log_in)
        yield from ask(forum.check_account)
        yield from ask(lambda: forum.check_capacity(len(names), poll_seconds=settings.poll_seconds))
        # The bot posts nothing until it has read its own comments, so that must work.
        ask(lambda: forum.own_comments(since=clock.now()))
        for name in names:
            yield from ask(
                partial(_community_findings, settings, forum, name, found.files.get(name))
            )
    except RateLimited as limit:
        yield Finding("error", f"{forum.name}: {limit}; check again after that")
    except ForumError as error:
        yield Finding("error", f"{forum.name}: {error}")


def _community_findings(
    settings: OperatorSettings, forum: Forum, name: str, file: Path | None
) -> list[Finding]:
    layers, findings = list[Layer](), list[Finding]()
    with suppress(SettingsError):  # Reported with the files.
        layers.append(read_layer(file) if file else {})
    try:
        page = forum.settings_page(name)
        if page and page.trusted:
            place = f"{name}: {page.place}"
            layers.append(parse_layer(page.text, place))
            findings += _layer_findings(settings, place, page.text, layers[-1])
            if layers[-1].get("method") == "model" and not settings.model.url:
                findings.append(Finding("warning", f"{place}: {NO_SERVER}"))
    except (SettingsError, Unavailable) as error:
        findings.append(Finding("error", str(error)))
    except (CommunityClosed, Refused):
        pass  # The forum's own check reports it, with the fix.
    sticky = effective_settings(settings, *layers).sticky
    return findings + forum.check_community(name, sticky=sticky)


def _layer_findings(
    settings: OperatorSettings, place: str, text: str, layer: Layer
) -> list[Finding]:
    lowered = ", ".join(clamped_keys(settings, layer))
    warnings = (lowered and f"the operator's ceilings lower {lowered}", advice_on(text))
    findings = [Finding("warning", f"{place}: {warning}") for warning in warnings if warning]
    return findings or [Finding("ok", place)]


def _invited(settings: OperatorSettings, forum: str) -> list[str]:
    try:
        with Database(settings.database, read_only=True) as database:
            records = Communities(database).of(forum).values()
    except StorageError:
        return []  # There is none yet, or its fault is reported by itself.
    return [record.name for record in records if record.invited]
