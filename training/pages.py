"""Fit the model that tells articles from shops, threads and lists: a logistic regression."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tldrbot.articles.extraction.checks.kinds import KINDS
from tldrbot.articles.extraction.checks.signs import address_signs, declared_signs, shape_signs
from tldrbot.articles.extraction.page import Page
from tldrbot.articles.extraction.parsing.formats import load_document
from tldrbot.errors import Skip
from training.saved_pages import SavedPage, read_pages

PACKAGED = Path(__file__).parent.parent / "tldrbot/articles/extraction/data/kinds.json"

_KIND_OF_LABEL = {
    "article": "article",
    "forum": "discussion",
    "product": "listing",
    "collection": "listing",
    "listing": "front-page",
    "service": "front-page",
}
# Each page also counts this much without its declarations, its address or both, since many
# pages declare nothing and callers may give no address.
_PARTIAL_WEIGHT = 0.2
_PENALTY = 1.6
_STEPS = 2000
_STEP_SIZE = 0.1
_MOMENTUM = 0.95

Example = tuple[dict[str, float], str, float]


def train_page_kinds(data: Path, output: Path = PACKAGED) -> None:
    """Write the weights, fitted on the sites that are not held out. Nothing in it is random."""
    pages = read_pages(data, "wcxb", "aeb", "fundus")
    examples = [
        example
        for page in pages
        if page.kind in _KIND_OF_LABEL and not page.is_held_out
        for example in examples_of(page)
    ]
    output.write_text(json.dumps(fit(examples), indent=1) + "\n", encoding="utf-8")


def examples_of(saved: SavedPage) -> Iterator[Example]:
    """The page's signs, kind and weight: whole, and with parts of the evidence withheld."""
    try:
        page = Page(load_document(saved.content, saved.content_type, saved.url), saved.url)
    except Skip:
        return
    if page.body:
        kind, shape = _KIND_OF_LABEL[saved.kind], shape_signs(page)
        declared, address = declared_signs(page), address_signs(page)
        yield declared | address | shape, kind, 1
        for signs in (declared | shape, address | shape, shape):
            yield signs, kind, _PARTIAL_WEIGHT


def fit(examples: list[Example]) -> dict[str, dict[str, float]]:
    """The weight of each sign for each kind, by gradient descent."""
    names = list(examples[0][0])
    signs = np.array([[row.get(name, 0) for name in names] for row, _, _ in examples], dtype=float)
    truth = np.array([[kind == other for other in KINDS] for _, kind, _ in examples])
    shares = np.array([[weight] for _, _, weight in examples])
    weights = velocity = np.zeros((len(names), len(KINDS)))
    for _ in range(_STEPS):
        errors = _chances(signs @ (weights + _MOMENTUM * velocity)) - truth
        gradient = (signs.T @ (errors * shares) + _PENALTY * weights) / shares.sum()
        velocity = _MOMENTUM * velocity - _STEP_SIZE * gradient
        weights = weights + velocity
    columns = zip(KINDS, np.round(weights.T, 3).tolist(), strict=True)
    return {kind: dict(zip(names, column, strict=True)) for kind, column in columns}


def _chances(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    odds: NDArray[np.float64] = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / np.sum(odds, axis=1, keepdims=True)
