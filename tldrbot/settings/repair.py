"""Rewriting what moderators type as the YAML that they meant, line for line.

Their settings are flat, and each key's kind is known. That settles what YAML would reject or
misread: `header: TL;DR: {title}`, `[*.example.com, @name]`, `sentences:2`, ragged indentation.
"""

import json
import re

from tldrbot.errors import SettingsError
from tldrbot.settings.community import CommunitySettings
from tldrbot.settings.document import TEMPLATE_KEYS, UNCLEAR_HASH, key_name, takes_a_note
from tldrbot.settings.problems import closest, shown

_PHRASE_KEYS = ("allow_flairs", "deny_flairs", "deny_title_words")
_KEY = re.compile(r"""["'`*]{0,2}([A-Za-z][\w -]{0,40}?)["'`*]{0,2} {0,40}[:=：](?!//) *(.*)""")
_BULLET = re.compile(r"(?:[-•–]|[*+](?= )|\d{1,4}\.(?= )) *(.*)")
_BLOCK_TEXT = re.compile(r"[|>][-+]?(?: +#.*)?")
_NOTE_FOR_VALUE = re.compile(r"^([^:]*:) +# .*")
_NOT_WRAPPED = re.compile(r" *(?:#|[a-z_]+: )")  # A comment, or a misspelt key.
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
_UNCLOSED_QUOTE = re.compile(r""""[^"]*|'[^']*""")


def is_setting(line: str) -> bool:
    match = _KEY.fullmatch(line.strip())
    return match is not None and key_name(match[1]) in CommunitySettings.model_fields


def as_yaml(lines: list[str]) -> str:
    first = next((line for line in map(str.strip, lines) if line and line[0] != "#"), "")
    if first.startswith("{"):
        return "\n".join(lines)  # Written as JSON, by a program.
    repairer = _Repairer()
    repaired = []
    for number, line in enumerate(_unwrapped(lines), 1):
        try:
            repaired.append(repairer.repair(line))
        except ValueError as error:
            raise SettingsError(f"line {number}: {error}") from None
    return "\n".join(repaired)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _unwrapped(lines: list[str]) -> list[str]:
    """Moves the rest of a single value up to its key's line, to be quoted as one text."""
    pieces = [[line] for line in lines]
    start, start_indent = None, 0
    for number, line in enumerate(lines):
        if is_setting(line):
            start, start_indent = number if _may_wrap(line) else None, _indent(line)
        elif start is None or _indent(line) <= start_indent or _NOT_WRAPPED.match(line):
            start = None
        else:
            if len(pieces[start]) == 1:
                pieces[start][0] = _NOTE_FOR_VALUE.sub(r"\1", lines[start])
            pieces[start].append(pieces[number].pop().strip())
    return [" ".join(piece) for piece in pieces]


def _may_wrap(line: str) -> bool:
    key = _KEY.fullmatch(line.strip())
    if key is None or CommunitySettings.is_list(key_name(key[1])):
        return False
    return not _BLOCK_TEXT.fullmatch(key[2])


class _Repairer:
    """Remembers the latest key, since the lines below it belong to it."""

    def __init__(self) -> None:
        self._key_indent = 0
        self._key = ""
        self._in_list = False
        self._in_brackets = False
        self._in_block_text = False

    def repair(self, line: str) -> str:
        text = line.lstrip()
        is_deeper = _indent(line) > self._key_indent
        if self._in_block_text and is_deeper:
            return line
        if not text or text.startswith("#"):
            return ""
        self._check_phrases(text)
        if self._in_brackets and not is_setting(text):
            return f"  {self._bracketed(text)}"
        # Under a list's key, `localhost:8080` is an entry and not a key that lacks its space.
        is_entry = self._in_list and is_deeper
        key = _KEY.fullmatch(text)
        if key and (is_setting(text) or not is_entry or ": " in f"{text} "):
            self._key_indent = _indent(line)
            return self._setting(key_name(key[1]), key[2])
        bullet = _BULLET.fullmatch(text)
        if is_entry or (self._in_list and bullet):
            return f"  {self._list_line(bullet[1] if bullet else text, is_bullet=bool(bullet))}"
        guess = closest(key_name(text.split()[0]), CommunitySettings.model_fields)
        advice = f"write it as `{guess or 'key'}: value`, or start the line with # if it is a note"
        raise ValueError(f"{shown(text)} is not a setting; {advice}")

    def _check_phrases(self, text: str) -> None:
        """A flair or a title can hold `#4`, which YAML would drop as a note."""
        if (key := _KEY.fullmatch(text)) and is_setting(text):
            self._key = key_name(key[1])
        unquoted = re.sub(f"{_QUOTED}|{_CURLY}", "", text).partition(" # ")[0]
        if self._key in _PHRASE_KEYS and re.search(r"[ \[]#\w", unquoted):
            raise ValueError(f"{self._key}: {UNCLEAR_HASH}")

    def _setting(self, key: str, value: str) -> str:
        bare = _COMMENT.sub("", value).strip()
        self._in_list = not bare
        self._in_block_text = bool(_BLOCK_TEXT.fullmatch(value))
        self._in_brackets = False
        if key in TEMPLATE_KEYS and not (self._in_block_text or _WHOLLY_QUOTED.fullmatch(value)):
            self._in_list = False
            return f"{key}: {_template(key, value)}"
        if key in TEMPLATE_KEYS or _YAML_SYNTAX.fullmatch(bare):
            return f"{key}: {_scalar(value)}"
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
        text = _COMMENT.sub("", text) if text[:1].isalnum() else text
        if not is_bullet and text[:1].isalnum() and "," in text.rstrip(", "):
            raise ValueError("this could be one entry or several; give each its own line and a -")
        return f"- {_scalar(text.rstrip(', '))}"

    def _bracketed(self, text: str) -> str:
        entries = _entries(_AUTOLINK.sub(r"\1", text)).rstrip()
        self._in_brackets = not entries.endswith("]")
        # The end of a line also ends an entry.
        return f"{entries}," if entries.endswith(('"', "'")) else entries


def _template(key: str, value: str) -> str:
    """In a header or a footer, `#4` and `#news` are text. A # with spaces around it is unclear."""
    bare = _COMMENT.sub("", value).strip()
    if bare == value or takes_a_note(bare):
        return _scalar(value)
    if " # " in f" {value} ":
        raise ValueError(f"{key}: {UNCLEAR_HASH}")
    return _quote_bare(value)


def _scalar(value: str) -> str:
    if quoted := _WHOLLY_QUOTED.fullmatch(value):
        return quoted[1] or _quote(quoted[2][1:-1])
    bare = _COMMENT.sub("", value).strip()
    return bare if _YAML_SYNTAX.fullmatch(bare) else _quote_bare(bare)


def _entries(text: str) -> str:
    def repaired(match: re.Match[str]) -> str:
        quoted, curly, comment, bare = match.groups()
        if quoted or comment:
            return quoted or ""
        if curly:
            return _quote(curly[1:-1])
        return bare if re.fullmatch(r"\*\w+ *", bare) else _quote_bare(bare.strip())

    return _ENTRY.sub(repaired, text)


def _quote_bare(text: str) -> str:
    if _UNCLOSED_QUOTE.fullmatch(text):
        raise ValueError("a quote is opened but not closed; close it, or remove it")
    return _quote(text)


def _quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
