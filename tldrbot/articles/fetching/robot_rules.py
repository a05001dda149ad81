"""What a robots.txt file allows the bot. These functions run in the workers."""

import re

from protego import Protego

from tldrbot.articles.fetching.client import PRODUCT

# With the misspellings and the missing colon that search engines accept.
_DIRECTIVE = re.compile(
    r"(?:(?P<agent>user[- ]?agent)|(?P<allow>allow)|dis+al+[oa]w|diasllow)(?:\s*:|\s)(?P<value>.*)",
    re.IGNORECASE,
)


def allows(rules: str, url: str) -> bool:
    return Protego.parse(f"User-agent: *\n{rules}").can_fetch(url, PRODUCT)


def rules_for_the_bot(body: bytes) -> str:
    """The rules, one to a line, of the groups that name the bot, or else of those for `*`.

    Protego only matches the paths. It would miss a name with a version, and end a group's list of
    names at a line such as `Crawl-delay`, which only a rule may do.
    """
    rules: dict[str, list[str]] = {}
    names: set[str] = set()
    group_has_rules = False
    for line in body.splitlines():
        text = line.decode("utf-8-sig", "replace").partition("#")[0].strip()
        if not (directive := _DIRECTIVE.match(text)):
            continue
        value = directive["value"].strip()
        if directive["agent"]:
            if group_has_rules:
                names, group_has_rules = set(), False
            if PRODUCT in re.findall(r"[\w-]+", value.lower()):
                names.add(PRODUCT)
                rules.setdefault(PRODUCT, [])
            elif value.split()[:1] == ["*"]:
                names.add("*")
        else:
            group_has_rules = True
            for name in names:
                rule = "Allow" if directive["allow"] else "Disallow"
                rules.setdefault(name, []).append(f"{rule}: {value}")
    return "\n".join(rules.get(PRODUCT, rules.get("*", [])))
