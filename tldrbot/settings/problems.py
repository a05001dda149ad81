"""Checking values against a model, and telling a person what to change."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from tldrbot.errors import SettingsError
from tldrbot.settings.document import Location, ParsedYaml
from tldrbot.text import one_line

MAX_PROBLEMS = 8
SHOWN_CHARACTERS = 40


class Section(BaseModel):
    """A group of settings. A key left blank has its default, or is empty if it can be."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, values: object) -> object:
        if not isinstance(values, Mapping):
            return values
        return {k: v for k, v in values.items() if v is not None or cls._keeps_blank(k)}

    @classmethod
    def _keeps_blank(cls, key: str) -> bool:
        field = cls.model_fields.get(key)
        return field is None or cls.is_list(key) or type(None) in get_args(field.annotation)

    @classmethod
    def is_list(cls, key: str) -> bool:
        return key in cls.model_fields and get_origin(cls.model_fields[key].annotation) is tuple

    @classmethod
    def sections(cls) -> "dict[str, type[Section]]":
        return {
            key: kind
            for key, field in cls.model_fields.items()
            for kind in get_args(field.annotation) or [field.annotation]
            if isinstance(kind, type) and issubclass(kind, Section)
        }

    @classmethod
    def dotted_keys(cls) -> list[str]:
        """Every key that takes a value, such as `poll_seconds` and `fetch.workers`."""
        sections = cls.sections()
        inner = [f"{name}.{key}" for name, kind in sections.items() for key in kind.model_fields]
        return [key for key in cls.model_fields if key not in sections] + inner


S = TypeVar("S", bound=Section)


def shown(value: object) -> str:
    """Someone's text, short and safe enough to quote in a message."""
    text = one_line(str(value))
    return f'"{text[:SHOWN_CHARACTERS]}{"…" if len(text) > SHOWN_CHARACTERS else ""}"'


def closest(word: str, choices: Iterable[str]) -> str | None:
    return next(iter(get_close_matches(word[:SHOWN_CHARACTERS], list(choices), n=1)), None)


def validate(model: type[S], document: ParsedYaml, *, context: object = None) -> S:
    """The document as a `model`, or a SettingsError that lists its problems in line order."""
    known = {*model.dotted_keys(), *model.sections()}
    problems = [
        (origin, f"{_dotted(key)} is repeated (first on {document.origin(key)}); keep only one")
        for key, origin in document.repeats
        if _dotted(key) in known
    ]
    try:
        settings = model.model_validate(document.values, context=context)
    except ValidationError as error:
        # Suggestions are slow, so only those that could be shown are worked out.
        for fault in error.errors(include_url=False)[: MAX_PROBLEMS + 1]:
            problems.append((document.origin(fault["loc"]), _explained(fault, model)))
    if problems:
        raise SettingsError(_message(problems))
    return settings


def _explained(fault: Mapping[str, Any], model: type[Section]) -> str:
    location = fault["loc"]
    if fault["type"] == "extra_forbidden":
        return _unknown_key(model, location, has_value=fault["input"] is not None)
    if fault["type"] == "model_type":
        key = next(iter(model.sections()[location[0]].model_fields))
        return f"{location[0]} is a section; put its keys, such as {key}, indented below it"
    return f"{_dotted(location)}: {fault['msg'].removeprefix('Value error, ')}"


def _unknown_key(model: type[Section], location: Location, *, has_value: bool) -> str:
    key = str(location[-1])
    section = model.sections()[str(location[0])] if len(location) > 1 else model
    misplaced = next((k for k in model.dotted_keys() if k.split(".")[-1] == key), None)
    near = closest(key, section.model_fields)
    guess = misplaced if misplaced and section is model else near or misplaced
    advice = f"did you mean {guess}?" if guess else "remove it, or start the line with #"
    # In `{password: one,two}` and `{password:one}`, YAML takes part of the secret for a key.
    may_be_secret = bool(model.sections()) and not (has_value and re.fullmatch(r"[\w.]+", key))
    name = "" if may_be_secret else f" {shown(key)}"
    return f"unknown key{name}{f' in {location[0]}' if len(location) > 1 else ''}; {advice}"


def _dotted(location: Location) -> str:
    return ".".join(part for part in location if isinstance(part, str))


def _message(problems: list[tuple[str, str]]) -> str:
    # Shorter origins first, so that line 9 comes before line 10.
    ordered = sorted(problems, key=lambda problem: (len(problem[0]), problem[0]))
    parts = [f"{origin}: {text}" if origin else text for origin, text in ordered[:MAX_PROBLEMS]]
    if len(problems) > MAX_PROBLEMS:
        parts.append("and more")
    return one_line(" | ".join(parts))
