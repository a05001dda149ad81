"""Finding and reading settings files."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from tldrbot.errors import SettingsError
from tldrbot.settings.document import MAX_CHARACTERS
from tldrbot.text import one_line

# The pattern of a community's name on each forum, and how to describe it.
_NAMES = {
    "reddit": (re.compile(r"[a-z0-9][a-z0-9_]*|u_[a-z0-9_-]+"), "NAME.yaml, without r/"),
    "lemmy": (re.compile(r"\w[\w-]*@[a-z0-9][a-z0-9.-]*(:\d+)?"), "NAME@HOST.yaml, without !"),
}


@dataclass(frozen=True, kw_only=True)
class CommunityFiles:
    """`files` by lower-case community name, and a line for each file that cannot be used."""

    files: dict[str, Path] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)


def community_files(folder: Path, forum: str) -> CommunityFiles:
    """The communities that have a file in `folder/forum`.

    Raises SettingsError if that folder exists but cannot be listed, which is not an opt-out.
    """
    pattern, form = _NAMES[forum]
    found = CommunityFiles()
    for name, paths in _files_by_stem(folder / forum).items():
        if not pattern.fullmatch(name):
            found.problems.append(one_line(f"{paths[0]}: not a community's name; use {form}"))
        elif len(paths) > 1:
            clash = f"{paths[0]}: {paths[1].name} is for the same community; keep only one"
            found.problems.append(one_line(clash))
        else:
            found.files[name] = paths[0]
    return found


def _files_by_stem(folder: Path) -> dict[str, list[Path]]:
    try:
        with os.scandir(folder) as entries:
            names = sorted(entry.name for entry in entries if not entry.is_dir())
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise _unreadable(folder, error) from None
    files: dict[str, list[Path]] = {}
    for name in names:
        stem, _, suffix = name.lower().rpartition(".")
        if suffix in ("yaml", "yml") and not name.startswith((".", "#", "~")):
            files.setdefault(stem, []).append(folder / name)
    return files


def read_settings_file(path: Path) -> str:
    """The file's text. Errors start with its path."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_CHARACTERS + 1)
    except OSError as error:
        raise _unreadable(path, error) from None
    except UnicodeDecodeError:
        raise SettingsError(one_line(f"{path}: not UTF-8 text; save it as UTF-8")) from None
    if len(text) > MAX_CHARACTERS:
        message = f"{path}: longer than {MAX_CHARACTERS:,} characters; shorten it"
        raise SettingsError(one_line(message))
    return text


def _unreadable(path: Path, error: OSError) -> SettingsError:
    message = f"{path}: cannot be read ({error.strerror}); check the path and its permissions"
    return SettingsError(one_line(message))
