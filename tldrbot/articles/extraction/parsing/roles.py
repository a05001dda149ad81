"""What an element is for, and whether a visitor sees it, going by its tag and attributes."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Literal, get_args

from tldrbot.articles.extraction.parsing.markup import Element

Role = Literal[
    "hidden", "comments", "notice", "caption", "quote", "advert", "aside", "standfirst", "story"
]
_PRECEDENCE: tuple[Role, ...] = get_args(Role)

_TAG_ROLES: dict[str, Role] = {
    **dict.fromkeys(("aside", "nav", "footer", "address", "label", "button", "details"), "aside"),
    **dict.fromkeys(("figure", "figcaption", "caption"), "caption"),
    "blockquote": "quote",
    "dialog": "notice",
}
_ARIA_ROLES: dict[str, Role] = {
    **dict.fromkeys(("navigation", "complementary", "contentinfo", "note"), "aside"),
    "tooltip": "hidden",
    **dict.fromkeys(("dialog", "alertdialog", "alert"), "notice"),
    "comment": "comments",
}
_NAMING_ATTRIBUTES = ("class", "id", "itemprop", "data-testid", "data-component")
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# These describe the story or the layout (`tag-cookies`, `has-sidebar`), not the element.
_DESCRIPTIVE_NAME = re.compile(
    r"^(?:tag|category|topic|section|tone|format|type)-(?!comments|related)"
    r"|(?:^|[-_])(?:has|no|with|without|non)[-_]|[:\[]"
)
_HIDING_CLASSES = frozenset(
    ("hidden", "hide", "is-hidden", "u-hidden", "d-none", "invisible", "blurred", "obfuscated")
)
_FOR_SCREEN_READERS = re.compile(r"isually-?[Hh]idden|(?<![\w:-])sr-only|creen-?[Rr]eader")
_SHOWN_ON_WIDE_SCREENS = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline)")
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
        self._hidden_selectors = _hidden_selectors(root)
        self._name_roles: dict[str, Role | None] = {}

    def role_of(self, tag: str, attributes: Mapping[str, str]) -> Role | None:
        """None for an element that nothing marks out."""
        if not attributes or tag in ("html", "body"):
            return _TAG_ROLES.get(tag)
        if self._is_hidden(attributes):
            return "hidden"
        role: Role | None = None
        for attribute in _NAMING_ATTRIBUTES:
            if attribute in attributes and (role := self._role_of_names(attributes[attribute])):
                break
        if attributes.get("itemprop") == "articleBody":
            return "story"
        if role and role != "story":
            return role
        if attributes.get("aria-hidden") == "true":
            return "aside"
        return _TAG_ROLES.get(tag) or _ARIA_ROLES.get(attributes.get("role", ""), role)

    def _role_of_names(self, names: str) -> Role | None:
        if names not in self._name_roles:
            self._name_roles[names] = _role_of_names(names)
        return self._name_roles[names]

    def _is_hidden(self, attributes: Mapping[str, str]) -> bool:
        identifier = attributes.get("id", "")
        if "hidden" in attributes:
            # React streams a page's parts as hidden `S:1`, `S:2`, and shows them at once.
            return not identifier.startswith("S:")
        if "popover" in attributes:
            return True
        if "amp-access-hide" in attributes or attributes.get("subscriptions-section") == "content":
            return True
        if "style" in attributes and _hides(attributes["style"]):
            return True
        classes = attributes.get("class", "")
        names = classes.split()
        if not _HIDING_CLASSES.isdisjoint(names):
            return not _SHOWN_ON_WIDE_SCREENS.search(classes)
        hidden = self._hidden_selectors
        return bool(hidden) and (
            f"#{identifier}" in hidden or any(f".{name}" in hidden for name in names)
        )


def _hides(declarations: str) -> bool:
    return bool(_HIDING_STYLE.search(f";{''.join(declarations.lower().split())};"))


def _role_of_names(names: str) -> Role | None:
    if _FOR_SCREEN_READERS.search(names):
        return "hidden"
    known = _word_roles()
    roles: list[Role] = []
    for name in names.split():
        previous = ""
        for word in map(str.lower, _NAME_WORD.findall(name)):
            role = known.get(previous + word) or known.get(word)
            if role and not _DESCRIPTIVE_NAME.search(name):
                roles.append(role)
            previous = word
    return min(roles, key=_PRECEDENCE.index) if roles else None


@cache
def _word_roles() -> dict[str, Role]:
    table = tomllib.loads(
        (files("tldrbot.articles.extraction") / "data/roles.toml").read_text(encoding="utf-8")
    )
    return {word: role for role in _PRECEDENCE for word in table.get(role, "").split()}


def _hidden_selectors(root: Element) -> set[str]:
    """The classes and ids that the page's own small style sheets hide on every screen."""
    hidden: set[str] = set()
    shown: set[str] = set()
    for style in root.iter("style"):
        sheet = style.text or ""
        if len(sheet) > _MAX_STYLE_CHARACTERS or style.get("media") == "print":
            continue
        if next(style.iterancestors("noscript"), None) is not None:
            continue
        depth = 0
        for rule in _CSS_COMMENT.sub("", sheet).split("}"):
            head, _, declarations = rule.rpartition("{")
            depth += rule.count("{") - 1
            if _hides(declarations):
                if depth == 0:
                    matches = (_LONE_SELECTOR.fullmatch(part.strip()) for part in head.split(","))
                    hidden.update(match[1] for match in matches if match)
            elif "display" in declarations:
                shown.update(_LONE_SELECTOR.findall(head))
    return hidden - shown
