"""YAML read as plain text values, each with the line that it came from.

YAML's own typing is not used: it would turn the password `007` into 7 and the language `no`
into false. The models decide what each value means.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError

from tldrbot.errors import SettingsError

MAX_CHARACTERS = 100_000
MAX_VALUES = 10_000
MAX_DEPTH = 4

TEMPLATE_KEYS = ("header", "footer")
UNCLEAR_HASH = (
    "the # could be part of the text or start a note; put the text in quotes, with any note after"
    " them"
)

Location = tuple[str | int, ...]

_NULLS = ("", "~", "null", "Null", "NULL")
_NOTE = re.compile(r":?[ \t]+#")
_QUOTE_IT = "put text that has special characters in quotes"


@dataclass(frozen=True)
class ParsedYaml:
    """`origins` says where each value was given; `repeats` has the later uses of a key."""

    values: dict[str, object] = field(default_factory=dict)
    origins: dict[Location, str] = field(default_factory=dict)
    repeats: list[tuple[Location, str]] = field(default_factory=list)

    def origin(self, location: Location) -> str:
        """Where this value was given, or else the list or section that holds it."""
        while location and location not in self.origins:
            location = location[:-1]
        return self.origins.get(location, "")


def key_name(typed: str) -> str:
    """`Deny-Domains` and `deny domains` are both `deny_domains`."""
    return re.sub(r"[\s-]+", "_", typed.strip().lower())


def takes_a_note(template: str) -> bool:
    """Whether a header or footer is one of the words after which a # can only start a note."""
    return template.lower() in ("default", "off", "none", "no", "false", "null", "~")


def split_lines(text: str) -> list[str]:
    """The lines as an editor numbers them. Refuses text past the size limit."""
    if len(text) > MAX_CHARACTERS:
        raise SettingsError(f"longer than {MAX_CHARACTERS:,} characters; shorten the settings")
    return re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))


def read_document(text: str) -> ParsedYaml:
    """Errors start with their line and never quote the text, which may hold a password."""
    reader = _Reader(text)
    try:
        reader.read()
    except YAMLError as error:
        raise SettingsError(
            f"line {_line_of(error, text)}: not valid YAML; write `key: value`, check the "
            f"indentation, close each quote and bracket, and {_QUOTE_IT}"
        ) from None
    except (ValueError, OverflowError, AssertionError):
        # ruamel.yaml lets these out for an impossible \U escape or %YAML version.
        raise SettingsError(f"line {reader.line}: not valid YAML; {_QUOTE_IT}") from None
    return reader.document


def _line_of(error: YAMLError, text: str) -> int:
    # An unclosed quote or bracket is noticed later, often at the end; blame where it opened.
    noticed_late = re.search(
        "flow (seq|map)|quoted|simple key", getattr(error, "context", "") or ""
    )
    mark = getattr(error, "context_mark" if noticed_late else "problem_mark", None)
    return int(mark.line if mark else text.count("\n", 0, getattr(error, "position", 0))) + 1


class _Reader:
    """Builds values from the parser's events, so that a limit stops the parsing at once."""

    def __init__(self, text: str) -> None:
        self.document = ParsedYaml()
        self.line = 1
        self._text = text
        self._events = self._checked(YAML(typ="base", pure=True).parse(text))

    def read(self) -> None:
        for event in self._events:
            if isinstance(event, events.MappingStartEvent):
                self._fill(self.document.values, ())
            elif isinstance(event, events.NodeEvent) and self._value(event, ()) is not None:
                line = event.start_mark.line + 1
                raise SettingsError(f"line {line}: not a setting; write each as `key: value`")

    def _checked(self, stream: Iterator[events.Event]) -> Iterator[events.Event]:
        for count, event in enumerate(stream):
            self.line = event.start_mark.line + 1
            if count > MAX_VALUES:
                raise self._refusal(f"more than {MAX_VALUES:,} values; shorten the lists")
            if getattr(event, "anchor", None) or getattr(event, "tag", None):
                raise self._refusal(
                    f"YAML anchors, aliases and tags (&, *, !) are not supported; {_QUOTE_IT}"
                )
            yield event

    def _value(self, event: events.Event, location: Location) -> object:
        if isinstance(event, events.ScalarEvent):
            return None if not event.style and event.value in _NULLS else str(event.value)
        if len(location) >= MAX_DEPTH:
            raise self._refusal(f"nested more than {MAX_DEPTH} deep; use plain values and lists")
        if isinstance(event, events.MappingStartEvent):
            return self._fill({}, location)
        items: list[object] = []
        while not isinstance(event := next(self._events), events.SequenceEndEvent):
            self.document.origins.setdefault((*location, len(items)), f"line {self.line}")
            items.append(self._value(event, (*location, len(items))))
        return items

    def _check_whole(self, key: events.ScalarEvent, value: events.Event) -> None:
        """YAML would cut `footer: See rule #4` short, and say nothing."""
        if isinstance(value, events.ScalarEvent) and not value.style:
            end = (value if value.value else key).end_mark.index
            if _NOTE.match(self._text, end) and not takes_a_note(value.value):
                line = key.start_mark.line + 1
                raise SettingsError(f"line {line}: {key_name(key.value)}: {UNCLEAR_HASH}")

    def _fill(self, values: dict[str, object], location: Location) -> dict[str, object]:
        while not isinstance(event := next(self._events), events.MappingEndEvent):
            if not isinstance(event, events.ScalarEvent):
                raise self._refusal(f"a key must be a plain word; {_QUOTE_IT}")
            key = key_name(event.value)
            if key in values:
                self.document.repeats.append(((*location, key), f"line {self.line}"))
            self.document.origins.setdefault((*location, key), f"line {self.line}")
            first = next(self._events)
            if key in TEMPLATE_KEYS:
                self._check_whole(event, first)
            values.setdefault(key, self._value(first, (*location, key)))
        return values

    def _refusal(self, message: str) -> SettingsError:
        return SettingsError(f"line {self.line}: {message}")
