"""The measurements from which the fitted model tells articles from shops, threads and lists."""

import re
import tomllib
from collections import Counter
from functools import cache
from importlib.resources import files
from math import log1p
from statistics import fmean

from tldrbot.articles.extraction.page import Page
from tldrbot.articles.extraction.parsing.layout import total_size
from tldrbot.articles.extraction.phrases import own_words
from tldrbot.articles.extraction.prose import size_of

_PRICE = re.compile(r"[$£€¥₹] ?\d|\d ?(?:[€£]|kr\b|zł|USD|EUR)")
_DATE = re.compile(r"\b(?:19|20)\d\d\b|\d:\d\d|\bago\b")
_LABEL_SIZE = 60


def declared_signs(page: Page) -> dict[str, float]:
    """What the page's metadata and software say that it is."""
    types = "\n".join(["", *page.claims.types])
    return _matches("type", types) | _matches("software", page.claims.software)


def address_signs(page: Page) -> dict[str, float]:
    """What the page's address says that it is."""
    path = (page.claims.path or "")[:300]
    words = max(len(re.findall(r"[^\W\d_]+", part)) for part in path.partition("?")[0].split("/"))
    slug = {"long slug": min(max(words - 3, 0), 4) / 2, "short slug": bool(path) and words <= 2}
    return _matches("path", path) | slug


def shape_signs(page: Page) -> dict[str, float]:
    """How the page is laid out, and how its text speaks. Each is scaled to be near 1."""
    blocks, span, story = page.blocks, page.span, page.paragraphs or page.body
    size, top = total_size(story), (page.headline or story[0]).index
    near = [b for b in blocks[max(top - 3, 0) : top + 8] if b.size < 2 * _LABEL_SIZE]
    labels = [block.text for block in blocks[top:] if block.size < _LABEL_SIZE]
    holders = Counter(block.holder for block in story)
    voices = [own_words(block.text[:400]) for block in story[:12]]
    return {
        "constant": 1,
        "size": log1p(size) - 8,
        "paragraph size": log1p(size / len(story)) - 5,
        "largest box": max(holders.values()) / len(story),
        "share of page": size / total_size(blocks),
        "share of span": size / max(total_size(span), size),
        "links": fmean(block.is_link for block in span),
        "prices": log1p(sum(bool(_PRICE.search(label)) for label in labels)),
        "dates": log1p(sum(bool(_DATE.search(b.text)) for b in span if b.size < _LABEL_SIZE)),
        "date on top": any(_DATE.search(block.text) for block in near if not block.is_heading),
        "repeated labels": log1p(len(labels) - len(set(labels))) / 2,
        "in story box": any(box.role == "story" for box in story[-1].box.lineage()),
        "title size": min(size_of(page.title) / 30, 2.5),
        "speaks for site": fmean(bool(page.phrases.find("site", text)) for text in voices),
        "cites sources": fmean(bool(page.phrases.find("reporting", text)) for text in voices),
    }


def _matches(table: str, text: str) -> dict[str, float]:
    return {f"{table} {name}": bool(re.search(p, text)) for name, p in _patterns()[table].items()}


@cache
def _patterns() -> dict[str, dict[str, str]]:
    return tomllib.loads((files("tldrbot.articles.extraction") / "data/signs.toml").read_text())
