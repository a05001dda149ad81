"""Lists of domains, names and words, normalised so that matching is a plain comparison."""

import ipaddress
import re
from collections.abc import Callable, Mapping
from functools import cache
from importlib.resources import files
from types import MappingProxyType
from typing import Annotated

from pydantic import BeforeValidator, ValidationError, WithJsonSchema
from pydantic_core import InitErrorDetails

from tldrbot.domains import host_of
from tldrbot.settings.problems import MAX_PROBLEMS, closest, shown
from tldrbot.settings.scalars import folded, text

MAX_ENTRY_CHARACTERS = 300

_LABELS = re.compile(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*")
_AUTHOR = re.compile(r"(?:/?u(?:ser)?/)?@?([\w.-]+(?:@[\w.:-]+)?)/?")
_PROFILE_LINK = re.compile(r"https?://([^/]+)/u(?:ser)?/([^/?#]+).*")
LIST_SCHEMA = WithJsonSchema(
    {"type": ["array", "string", "null"], "items": {"type": ["string", "number", "boolean"]}}
)


def list_of(read: Callable[[str], object], *, phrases: bool = False) -> BeforeValidator:
    """A list, or one text with commas. Spaces also separate entries, unless they are `phrases`."""

    def entries(item: object) -> list[object]:
        typed = "" if item is None else text(item).strip()
        parts = [typed] if phrases else re.split(r"[\s,;]+", typed)
        # Folding can lengthen an entry, and the folded one is read again from the database.
        if any(max(len(part), len(folded(part))) > MAX_ENTRY_CHARACTERS for part in parts):
            raise ValueError(f"has too long an entry; keep to {MAX_ENTRY_CHARACTERS} characters")
        return [read(part) for part in parts if folded(part)]

    def read_all(value: object) -> tuple[object, ...]:
        items = re.split(r"[,\n]", value) if isinstance(value, str) else value
        found: list[object] = []
        faults: list[InitErrorDetails] = []
        for index, item in enumerate(items if isinstance(items, list | tuple) else [items]):
            try:
                found += entries(item)
            except ValueError as error:
                # The index lets each bad entry be reported with its own line.
                faults.append(
                    {"type": "value_error", "loc": (index,), "input": item, "ctx": {"error": error}}
                )
            if len(faults) > MAX_PROBLEMS:
                break
        if faults:
            raise ValidationError.from_exception_data("list", faults)
        return tuple(dict.fromkeys(found))

    return BeforeValidator(read_all)


def host_name(typed: str) -> str:
    """The host of a link or bare name as `host_of` gives it, or "" if there is none."""
    try:
        address = ipaddress.ip_address(typed)
    except ValueError:
        host = host_of(typed if "://" in typed else f"http://{typed.removeprefix('//')}")
        return host if host.startswith("[") or _LABELS.fullmatch(host) else ""
    return f"[{address}]" if address.version == 6 else str(address)


def _domain(typed: str) -> str:
    host = host_name(re.sub(r"(^|(?<=://))\*?\.", "", typed))
    while host.startswith("www.") and host.count(".") > 1:
        host = host.removeprefix("www.")
    if not host or not (re.search(r"[.:]", host) or host == "localhost"):
        raise ValueError(f"{shown(typed)} is not a domain; write it like example.com, or []")
    return host


def _url_pattern(typed: str) -> str:
    pattern = re.sub(r"^(?:(?:https?|\*):)?//|#.*", "", folded(typed))
    host, slash, path = pattern.partition("/")
    if not host:
        raise ValueError(
            f"{shown(typed)} names no site; write it like example.com{pattern} or *{pattern}"
        )
    if "*" not in host:
        host = _domain(host)
    return f"{host}{slash}{path}"


def _host(typed: str) -> str:
    if host := host_name(typed):
        return host
    raise ValueError(f"{shown(typed)} is not a host name; write it like bot.example.com")


def _author(typed: str) -> str:
    name = folded(typed)
    if link := _PROFILE_LINK.fullmatch(name):
        is_whole = "@" in link[2] or f".{link[1]}".endswith(".reddit.com")
        name = link[2] if is_whole else f"{link[2]}@{link[1]}"
    if match := _AUTHOR.fullmatch(name):
        return match[1]
    raise ValueError(f"{shown(typed)} is not a user; write it like u/name or name@example.com")


@cache
def _language_codes() -> Mapping[str, str]:
    table = files("tldrbot.settings").joinpath("languages.txt").read_text(encoding="utf-8")
    return MappingProxyType({line[3:]: line[:2] for line in table.casefold().splitlines()})


def language_name(code: str) -> str:
    """In English, or the code itself if it is not listed."""
    return next((name.title() for name, each in _language_codes().items() if each == code), code)


def _language(typed: str) -> str:
    codes = _language_codes()
    word = folded(typed)
    code = codes.get(word, re.split("[-_]", word)[0])
    if code in codes.values():
        return "no" if code == "nb" else code  # The detector reports Bokmål as Norwegian.
    guess = closest(word, codes)
    advice = f"did you mean {codes[guess]} ({guess.title()})?" if guess and len(word) > 3 else ""
    raise ValueError(
        f"{shown(typed)} is not a language; "
        + (advice or "write a two-letter code such as en, a name such as Japanese, or [] for all")
    )


Domains = Annotated[tuple[str, ...], list_of(_domain), LIST_SCHEMA]
UrlPatterns = Annotated[tuple[str, ...], list_of(_url_pattern), LIST_SCHEMA]
Hosts = Annotated[tuple[str, ...], list_of(_host), LIST_SCHEMA]
Authors = Annotated[tuple[str, ...], list_of(_author), LIST_SCHEMA]
Languages = Annotated[tuple[str, ...], list_of(_language), LIST_SCHEMA]
Phrases = Annotated[tuple[str, ...], list_of(folded, phrases=True), LIST_SCHEMA]
