"""Finding the moderators' files."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from tldrbot.settings.files import unreadable
from tldrbot.text import one_line


class Naming(Protocol):
    """How a forum names its communities."""

    @property
    def name(self) -> str: ...

    @property
    def community_name(self) -> re.Pattern[str]: ...

    @property
    def file_name(self) -> str: ...


@dataclass(frozen=True, kw_only=True)
class CommunityFiles:
    """`files` by lower-case community name, and a line for each file that cannot be used."""

    files: dict[str, Path] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    clashes: dict[str, str] = field(default_factory=dict)  # Those problems that name a community.


def community_files(folder: Path, forum: Naming) -> CommunityFiles:
    """The communities that have a file in `folder/forum`.

    Raises SettingsError if that folder exists but cannot be listed, which is not an opt-out.
    """
    pattern, form = forum.community_name, forum.file_name
    found = CommunityFiles()
    for name, paths in _files_by_stem(folder / forum.name).items():
        if not pattern.fullmatch(name):
            found.problems.append(one_line(f"{paths[0]}: not a community's name; use {form}"))
        elif len(paths) > 1:
            clash = f"{paths[0]}: {paths[1].name} is for the same community; keep only one"
            found.clashes[name] = one_line(clash)
            found.problems.append(found.clashes[name])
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
        raise unreadable(folder, error) from None
    files: dict[str, list[Path]] = {}
    for name in names:
        stem, _, suffix = name.lower().rpartition(".")
        if suffix in ("yaml", "yml") and not name.startswith((".", "#", "~")):
            files.setdefault(stem, []).append(folder / name)
    return files
