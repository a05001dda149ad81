"""Rewriting what moderators type as the YAML that they meant, line for line.

Their settings are flat, and each key's kind is known. That settles what YAML would reject or
misread: `header: TL;DR: {title}`, `[*.example.com, @name]`, `sentences:2`, ragged indentation.
"""

import json
import re

from tldrbot.settings.community import CommunitySettings
from tldrbot.settings.document import key_name

_KEY = re.compile(r"""["'`*]{0,2}([A-Za-z][\w -]{0,40}?)["'`*]{0,2} {0,40}[:=：](?!//) *(.*)""")
_BULLET = re.compile(r"(?:[-•–]|[*+](?= )) *(.*)")
_COMMENT = re.compile(r"(?:^| )#.*")
_AUTOLINK = re.compile(r"\[([^\[\] ]{1,300})\]\(https?://[^() ]{1,300}\)")
_QUOTED = r""""(?:[^"\\]|\\.)*"|'(?:[^']|'')*'"""
_CURLY = r"""[“„"][^“”„"]*[”“"]|[‘'][^‘]{0,300}?[’']"""
_WHOLLY_QUOTED = re.compile(rf"(?:({_QUOTED})|({_CURLY}))(?: +#.*)?")
_ENTRY = re.compile(
    rf"(?:({_QUOTED})|({_CURLY}))(?= *(?:[,\]#]|$))|(#.*)|([^ ,\[\]](?:[^ ,\[\]]| (?!#))*)"
)
# Left for the YAML reader, which gives them their meaning or refuses them by name.
_YAML_SYNTAX = re.compile(r"|~|null|Null|NULL|[|>][-+]?|&\w+(?: .*)?|\*\w+|!!.*")


def is_setting(line: str) -> bool:
    match = _KEY.fullmatch(line.strip())
    return match is not None and key_name(match[1]) in CommunitySettings.model_fields


def as_yaml(lines: list[str]) -> str:
    first = next((line for line in map(str.strip, lines) if line and line[0] != "#"), "")
    if first.startswith("{"):
        return "\n".join(lines)
    return "\n".join(map(_Repairer().repair, lines))


class _Repairer:
    """Remembers the latest key, since the lines below it belong to it."""

    def __init__(self) -> None:
        self._indent: int | None = None
        self._in_list = False
        self._in_brackets = False
        self._in_block_text = False

    def repair(self, line: str) -> str:
        text = line.lstrip()
        indent = len(line) - len(text)
        is_deeper = self._indent is not None and indent > self._indent
        if self._in_block_text and is_deeper:
            return line
        if not text or text.startswith("#"):
            return ""
        key = _KEY.fullmatch(text)
        if key and (is_setting(text) or not (is_deeper or self._in_brackets)):
            self._indent = indent
            return self._setting(key_name(key[1]), key[2])
        if self._in_brackets:
            return f"  {self._bracketed(text)}"
        bullet = _BULLET.fullmatch(text)
        if self._in_list and (bullet or is_deeper):
            return f"  {self._list_line(bullet[1] if bullet else text, is_bullet=bool(bullet))}"
        return line if is_deeper else text

    def _setting(self, key: str, value: str) -> str:
        bare = _COMMENT.sub("", value).strip()
        is_template = key in ("header", "footer")
        self._in_list = not bare and not is_template
        self._in_block_text = bare.rstrip("+-") in ("|", ">")
        self._in_brackets = False
        if is_template or _YAML_SYNTAX.fullmatch(bare):
            return f"{key}: {_scalar(value)}"
        if not CommunitySettings.is_list(key):
            self._in_list = False
        value = _AUTOLINK.sub(r"\1", value)
        if value.startswith("["):
            return f"{key}: {self._bracketed(value)}"
        if CommunitySettings.is_list(key):
            return f"{key}: [{_entries(value.removeprefix('- '))}]"
        return f"{key}: {_scalar(value)}"

    def _list_line(self, text: str, *, is_bullet: bool) -> str:
        text = _AUTOLINK.sub(r"\1", text)
        if not is_bullet and text.startswith("["):
            return self._bracketed(text)
        return f"- {_scalar(text.removesuffix(','))}"

    def _bracketed(self, text: str) -> str:
        entries = _entries(_AUTOLINK.sub(r"\1", text)).rstrip()
        self._in_brackets = not entries.endswith("]")
        # The end of a line also ends an entry.
        return f"{entries}," if entries.endswith(('"', "'")) else entries


def _scalar(value: str) -> str:
    if quoted := _WHOLLY_QUOTED.fullmatch(value):
        return quoted[1] or _quote(quoted[2][1:-1])
    bare = _COMMENT.sub("", value).strip()
    return bare if _YAML_SYNTAX.fullmatch(bare) else _quote(bare)


def _entries(text: str) -> str:
    def repaired(match: re.Match[str]) -> str:
        quoted, curly, comment, bare = match.groups()
        if quoted or comment:
            return quoted or ""
        if curly:
            return _quote(curly[1:-1])
        return bare if re.fullmatch(r"\*\w+ *", bare) else _quote(bare.strip())

    return _ENTRY.sub(repaired, text)


def _quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
