"""Finding the settings on a wiki page, and undoing what its editor did to them.

Lines are blanked but never removed, so that errors carry the page's own line numbers.
"""

import re
from collections.abc import Callable

from tldrbot.errors import SettingsError

_FENCE = re.compile(r" *(?:`{3,}|~{3,}) *(?:[\w-]+ *)?")
_RULE = re.compile(r" *(?:-{3,}|\.{3}|[—–]-*|\*{3,}|_{3,}) *(?:#.*)?")
_ESCAPE = re.compile(r"\\([-_*#\[\]{}().!>~`+|&])")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]|&(?:amp;)?#x200[bB];")
_ODD_SPACE = re.compile(r"[^\S ]|&(?:amp;)?nbsp;|&#x20;")
_CODE_SPAN = re.compile(r"( *)(`+)([^`]+)\2")
_CODE_INDENT = "    "


def settings_lines(page: list[str], is_setting: Callable[[str], bool]) -> list[str]:
    """The page's lines with everything but the settings blanked."""
    lines = [_as_typed(line) for line in page]
    if any(_FENCE.fullmatch(line) for line in lines):
        lines = _fenced(lines, is_setting)
    elif _is_code_block_among_prose(lines, is_setting):
        lines = [line if line.startswith(_CODE_INDENT) else "" for line in lines]
    return ["" if _RULE.fullmatch(line) else line for line in lines]


def _as_typed(line: str) -> str:
    line = _ODD_SPACE.sub(" ", _INVISIBLE.sub("", line).expandtabs(4))
    line = _ESCAPE.sub(r"\1", line).rstrip().removesuffix("\\").rstrip()
    span = _CODE_SPAN.fullmatch(line)
    return span[1] + span[3] if span else line


def _fenced(lines: list[str], is_setting: Callable[[str], bool]) -> list[str]:
    kept = []
    inside = False
    for number, line in enumerate(lines, 1):
        is_fence = bool(_FENCE.fullmatch(line))
        inside ^= is_fence
        # With a capital, `Languages: ...` is taken for a sentence.
        if not inside and is_setting(line) and line.lstrip()[0].islower():
            raise SettingsError(
                f"line {number}: this setting is outside the code block; "
                "move it inside, or start the line with #"
            )
        kept.append(line if inside and not is_fence else "")
    return kept


def _is_code_block_among_prose(lines: list[str], is_setting: Callable[[str], bool]) -> bool:
    indented = [line for line in lines if line.startswith(_CODE_INDENT)]
    others = [line for line in lines if line and not line.startswith(_CODE_INDENT)]
    # A misspelt key or a stray list entry at the margin must be reported, not taken for prose.
    stray = re.compile(r" *(?:[\w-]+ *[:=] *[^ /]|\w+_\w+|- *\S+$)")
    return any(map(is_setting, indented)) and not any(
        is_setting(line) or stray.match(line) for line in others
    )
