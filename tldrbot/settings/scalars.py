"""Single values, read from the ways in which people type them."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated

from pydantic import BeforeValidator, WithJsonSchema

from tldrbot.settings.problems import closest, shown
from tldrbot.text import one_line

TEMPLATE_FIELDS = ("title", "url", "reduction", "keywords")
MAX_TEMPLATE_CHARACTERS = 300

YES = ("true", "yes", "on", "y", "1", "enabled")
NO = ("false", "no", "off", "n", "0", "disabled")
OFF = ("off", "never", "none", "no", "false", "disabled")

_WHOLE_NUMBER = re.compile(r"([-+]?) ?(\d{1,3}(?:[, _]\d{3}){1,4}|\d{1,15})(?:\.0)? ?([a-z%]*)")
_MINUS_SIGNS = str.maketrans("−–—", "---")


def text(value: object) -> str:
    if isinstance(value, Mapping | list | tuple):
        raise ValueError("takes one value, not a list or more keys; put it in quotes if it is text")
    return str(value)


def folded(value: object) -> str:
    return " ".join(one_line(text(value)).casefold().split())


def _flag(value: object) -> bool:
    if folded(value) not in YES + NO:
        raise ValueError(f"{shown(value)} is neither yes nor no; write one of those")
    return folded(value) in YES


Flag = Annotated[
    bool,
    BeforeValidator(_flag),
    WithJsonSchema({"anyOf": [{"type": "boolean"}, {"enum": ["yes", "no", "on", "off"]}]}),
]


def choice(value: object, *, choices: Sequence[str], aliases: Mapping[str, str]) -> str:
    word = aliases.get(folded(value), folded(value))
    if word in choices:
        return word
    guess = closest(word, choices)
    advice = f"did you mean {guess}?" if guess else f"write {' or '.join(choices)}"
    raise ValueError(f"{shown(value)} is not a choice; {advice}")


def one_of(*choices: str, aliases: Mapping[str, str] | None = None) -> BeforeValidator:
    return BeforeValidator(lambda value: choice(value, choices=choices, aliases=aliases or {}))


def whole_number(
    low: int,
    high: int,
    *,
    units: Mapping[str, int] | None = None,
    may_be_off: bool = False,
    may_be_default: bool = False,
) -> BeforeValidator:
    """`units` maps the words that may follow the number to what they multiply it by."""
    factors = {"": 1, **(units or {})}

    def read(value: object) -> int | None:
        typed = folded(value).translate(_MINUS_SIGNS)
        if may_be_off and (value is None or typed in OFF):
            return None
        if may_be_default and (value is None or typed == "default"):
            return None
        match = _WHOLE_NUMBER.fullmatch(typed)
        if match and match[3] in factors:
            number = int(match[1] + re.sub(r"\D", "", match[2])) * factors[match[3]]
            if low <= number <= high:
                return number
        raise ValueError(
            f"{shown(value)} will not do; write a whole number from {low} to {high}"
            + (", or off" if may_be_off else "")
            + (", or default" if may_be_default else "")
        )

    typed_as = Annotated[int, WithJsonSchema({"type": "integer", "minimum": low, "maximum": high})]
    words = _schema_of_words(factors, may_be_off=may_be_off, may_be_default=may_be_default)
    in_words = Annotated[str, WithJsonSchema(words)]
    return BeforeValidator(
        read, json_schema_input_type=typed_as | in_words if units or may_be_off else typed_as
    )


def _schema_of_words(
    factors: Mapping[str, int], *, may_be_off: bool, may_be_default: bool
) -> dict[str, object]:
    if may_be_off:
        return {"enum": [*OFF, False, None]}
    with_unit = f"[0-9]+ ?({'|'.join(filter(None, factors))})"
    if may_be_default:
        return {"type": ["string", "null"], "pattern": f"^(default|{with_unit})$"}
    return {"type": "string", "pattern": f"^{with_unit}$"}


def _template(value: object) -> str | None:
    if value is None or folded(value) == "default":
        return None
    if folded(value) in OFF:
        return ""
    if len(text(value).strip().splitlines()) > 1:
        raise ValueError("has several lines; write it on one")
    template = " ".join(one_line(text(value)).split())
    if len(template) > MAX_TEMPLATE_CHARACTERS:
        raise ValueError(f"is too long; keep it to {MAX_TEMPLATE_CHARACTERS} characters")
    return re.sub(r"\{([^{}]*)\}|[{}]", _template_field, template)


def _template_field(match: re.Match[str]) -> str:
    name = (match[1] or "").strip().lower()
    if name in TEMPLATE_FIELDS:
        return f"{{{name}}}"
    guess = closest(name, TEMPLATE_FIELDS)
    fields = ", ".join(f"{{{field}}}" for field in TEMPLATE_FIELDS)
    advice = f"did you mean {{{guess}}}?" if guess else f"use braces only in {fields}"
    raise ValueError(f"{shown(match[0])} is not a field; {advice}")


Template = Annotated[str | None, BeforeValidator(_template)]
