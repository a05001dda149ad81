"""A fitted model of what kind of page this is. `training/pages.py` rebuilds its weights."""

import json
from functools import cache
from importlib.resources import files
from math import exp

from tldrbot.articles.extraction.checks.signs import address_signs, declared_signs, shape_signs
from tldrbot.articles.extraction.page import Page
from tldrbot.errors import Skip

REFUSALS = {
    "discussion": "the page is a thread of readers' posts",
    "listing": "the page offers a product or a job",
    "front-page": "the page lists stories or presents a site",
}
KINDS = ("article", *REFUSALS)
# Chosen by cross-validation over the training sites, to lose few articles.
_LEAST_CHANCE = 0.18
_LEAST_SITE_BLOCKS = 50


def refusal(kind: str) -> Skip:
    return Skip(kind, REFUSALS[kind])


def check_kind(page: Page) -> Skip | None:
    """Refuse a page that is probably a shop, a thread, a list or a company's own pitch."""
    # The model has seen only real pages, and 95% of those are at least this large.
    if len(page.layout.blocks) + page.layout.menu_links < _LEAST_SITE_BLOCKS:
        return None
    signs = declared_signs(page) | address_signs(page) | shape_signs(page)
    scores = {
        kind: sum(weights[name] * value for name, value in signs.items())
        for kind, weights in _weights().items()
    }
    odds = {kind: exp(score - max(scores.values())) for kind, score in scores.items()}
    if odds["article"] >= _LEAST_CHANCE * sum(odds.values()):
        return None
    return refusal(max(REFUSALS, key=odds.__getitem__))


@cache
def _weights() -> dict[str, dict[str, float]]:
    file = files("tldrbot.articles.extraction") / "data/kinds.json"
    weights: dict[str, dict[str, float]] = json.loads(file.read_text(encoding="utf-8"))
    return weights
