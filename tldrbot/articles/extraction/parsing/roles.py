"""What an element is for, and whether a visitor sees it, going by its tag and attributes."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from operator import add
from typing import Any, Literal, get_args

from tldrbot.articles.extraction.parsing.formats import Element

# Where an element's names give several roles, the first of these wins.
Role = Literal[
    "hidden", "comments", "notice", "caption", "quote", "advert", "aside", "standfirst", "story"
]
_ROLE_ORDER = get_args(Role)
_NAMING_ATTRIBUTES = ("class", "id", "itemprop", "data-testid", "data-component")
_TELLING_ATTRIBUTES = frozenset(_NAMING_ATTRIBUTES) | {
    "amp-access-hide",
    "aria-hidden",
    "hidden",
    "popover",
    "role",
    "style",
    "subscriptions-section",
}
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# These describe the story or the layout (`tag-cookies`, `has-sidebar`), not the element.
_DESCRIPTIVE_NAME = re.compile(
    r"^(?:tag|category|topic|section|tone|format|type)-(?!comments|related)"
    r"|(?:^|[-_])(?:has|no|with|without|non)[-_]|[:\[]"
)
_SHOWN_ON_WIDE_SCREENS = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|not-sr)")
_HIDING_STYLE = re.compile(
    r";(?:display:none|visibility:hidden|filter:blur\((?!0)|font-size:0(?:px)?[;!]"
    r"|(?:left|text-indent):-\d{4}|clip:rect\((?:0|1px)|clip-path:inset\(50%)"
)
_LONE_SELECTOR = re.compile(r"(?:div|p|span|section)?([.#][\w-]+)")
_CSS_COMMENT = re.compile(r"/\*[^*]{0,200}\*/")
# Larger sheets are a site's whole design, where later rules and scripts undo earlier rules.
_MAX_STYLE_CHARACTERS = 10_000


class RoleReader:
    """Reads the roles of one page's elements."""

    def __init__(self, root: Element) -> None:
        self._hidden = {name.removeprefix(".") for name in _hidden_selectors(root)}
        self._hidden |= names("hiding_classes")
        # Some sites hide the whole page until their scripts have loaded.
        self._shown = set(next(root.iter("main"), root).iterancestors())
        self._tag_roles = _roles("tags")
        # Most of a page's elements have the same tag and attributes as an earlier one.
        self._readings: dict[tuple[object, ...], tuple[bool, Role | None]] = {}
        self._role_of_name = cache(_role_of_name)

    def role_of(self, element: Element) -> Role | None:
        """None for an element that nothing marks out."""
        tag = str(element.tag)
        telling = tuple([item for item in element.items() if item[0] in _TELLING_ATTRIBUTES])
        if not telling or tag in ("html", "body"):
            return self._tag_roles.get(tag)
        if (reading := self._readings.get((tag, telling))) is None:
            attributes = dict(telling)
            reading = self._is_hidden(attributes), self._role_if_shown(tag, attributes)
            self._readings[tag, telling] = reading
        is_hidden, role = reading
        return "hidden" if is_hidden and element not in self._shown else role

    def _role_if_shown(self, tag: str, attributes: Mapping[str, str]) -> Role | None:
        if attributes.get("itemprop") == "articleBody":
            return "story"
        role = None
        for name in _NAMING_ATTRIBUTES:
            if name in attributes and any(
                roles := set(map(self._role_of_name, attributes[name].split()))
            ):
                role = _first_role(roles)
                break
        if role and role != "story":
            return role
        if attributes.get("aria-hidden") == "true":
            return "aside"
        return self._tag_roles.get(tag) or _roles("aria").get(attributes.get("role", ""), role)

    def _is_hidden(self, attributes: Mapping[str, str]) -> bool:
        identifier, classes = attributes.get("id", ""), attributes.get("class", "")
        if "hidden" in attributes or "popover" in attributes:
            # React streams a page's parts as hidden `S:1`, `S:2`, and shows them at once.
            return not identifier.startswith("S:")
        if "amp-access-hide" in attributes or attributes.get("subscriptions-section") == "content":
            return True
        if "style" in attributes and _hides(attributes["style"]):
            return True
        is_named = not self._hidden.isdisjoint([f"#{identifier}", *classes.split()])
        return is_named and not _SHOWN_ON_WIDE_SCREENS.search(classes)


def names(key: str) -> frozenset[str]:
    """One of the lists of tags and names in `markup.toml`."""
    return frozenset(_markup()[key].split())


@cache
def _markup() -> dict[str, Any]:
    return tomllib.loads((files("tldrbot.articles.extraction") / "data/markup.toml").read_text())


@cache
def _roles(table: str) -> dict[str, Role]:
    return {name: role for role, listed in _markup()[table].items() for name in listed.split()}


def _role_of_name(name: str) -> Role | None:
    known = _roles("words")
    words = " ".join(_NAME_WORD.findall(name)).lower().split()
    if known.keys().isdisjoint(words) and known.keys().isdisjoint(map(add, words, words[1:])):
        return None
    pairs = zip(["", *words], words, strict=False)
    roles = {known.get(first + second) or known.get(second) for first, second in pairs}
    return None if _DESCRIPTIVE_NAME.search(name) else _first_role(roles)


def _first_role(roles: set[Role | None]) -> Role | None:
    return min(filter(None, roles), key=_ROLE_ORDER.index, default=None)


def _hides(declarations: str) -> bool:
    return bool(_HIDING_STYLE.search(f";{''.join(declarations.lower().split())};"))


def _hidden_selectors(root: Element) -> set[str]:
    """The classes and ids that the page's own small style sheets hide on every screen."""
    hidden: set[str] = set()
    shown: set[str] = set()
    for style in root.xpath("//style[not(@media='print' or ancestor::noscript)]"):
        sheet, depth = style.text or "", 0
        if len(sheet) > _MAX_STYLE_CHARACTERS:
            continue
        for rule in _CSS_COMMENT.sub("", sheet).split("}"):
            head, _, declarations = rule.rpartition("{")
            depth += rule.count("{") - 1
            if not _hides(declarations):
                shown.update(_LONE_SELECTOR.findall(head) if "display" in declarations else ())
            elif depth == 0:
                matches = (_LONE_SELECTOR.fullmatch(part.strip()) for part in head.split(","))
                hidden.update(match[1] for match in matches if match)
    return hidden - shown
