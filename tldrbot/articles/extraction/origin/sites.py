"""The few sites that are known by their domain, because their pages do not say what they are."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Literal

from tldrbot.domains import matching_domain


def is_known_as(kind: Literal["archives", "satire"], url: str) -> bool:
    return matching_domain(url, _domains()[kind]) is not None


@cache
def _domains() -> dict[str, list[str]]:
    text = (files("tldrbot.articles.extraction") / "data/sites.toml").read_text(encoding="utf-8")
    return {kind: listed.split() for kind, listed in tomllib.loads(text).items()}
