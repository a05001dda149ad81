"""One community's file, for a command that should stop at a mistake in it."""

from collections.abc import Mapping
from pathlib import Path

from tldrbot.errors import SettingsError
from tldrbot.forums.registry import FORUMS
from tldrbot.settings.community_files import community_files
from tldrbot.settings.files import read_settings_file
from tldrbot.settings.operator import OperatorSettings
from tldrbot.settings.overrides import parse_overrides

Layer = Mapping[str, object]


def file_layer(settings: OperatorSettings, forum: str, community: str) -> Layer | None:
    """The keys that the community's file sets, or None if it has no file."""
    found = community_files(settings.communities, FORUMS[forum])
    if clash := found.clashes.get(community):
        raise SettingsError(clash)
    path = found.files.get(community)
    return read_layer(path) if path else None


def read_layer(path: Path) -> Layer:
    return parse_layer(read_settings_file(path), str(path))


def parse_layer(text: str, place: str) -> Layer:
    """Errors start with `place`."""
    try:
        return parse_overrides(text)
    except SettingsError as error:
        raise SettingsError(f"{place}: {error}") from None
