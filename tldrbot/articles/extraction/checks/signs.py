"""The measurements from which the fitted model tells articles from shops, threads and lists."""

import re
from collections import Counter
from collections.abc import Iterable
from math import log1p

from tldrbot.articles.extraction.body.teasers import is_teaser
from tldrbot.articles.extraction.page import Page
from tldrbot.articles.extraction.parsing.layout import HEADINGS, Block
from tldrbot.articles.extraction.phrases import own_words
from tldrbot.articles.extraction.prose import size_of

_TYPES = {
    "article": "article|posting|^report",
    "news": "newsarticle|blogposting",
    "card article": "^og:article",
    "card site": "^og:website",
    "offer": "product|offer|jobposting|realestatelisting|course|softwareapplication",
    "list": "collectionpage|itemlist|searchresultspage|profilepage",
    "business": "service|business|contractor|agent|store",
    "thread": "discussionforumposting|qapage|question",
}
_SOFTWARE = {
    "forum": r"discourse|xenforo|\bxf\b|phpbb|vbulletin|invision|ipsapp|mybb|flarum|nodebb|bbpress"
    r"|vanilla|lithium|\blia-|simple machines|question-page|forum",
    "shop": "shopify|woocommerce|magento|bigcommerce|prestashop|demandware|shopware",
    "post": r"single-post|\bsingle\b|\bpostid-|article|blog-?post|\bstory",
    "page": r"\bpage-id-|\bpage-template|\bhome\b|landing",
    "goods": r"product|collection|\barchive\b|catalog|\bp[dl]p\b",
}
_PATHS = {
    "home": r"^/(?:[a-z]{2}(?:[-_][a-z]{2})?/?)?(?:(?:index|home|default)(?:\.\w+)?)?(?:\?.*)?$",
    "story": r"/(?:blogs?|news|articles?|posts?|stor(?:y|ies)|insights?|guides?|learn|resources?"
    r"|reviews?|opinion|advice|magazine|wiki|p)/.*\w[-_]\w",
    "dated": r"/(?:19|20)\d\d[/-]",
    "index": r"/(?:blogs?|news|articles|stories|reviews|latest|resources|events)/?$|/page/\d"
    r"|/(?:tags?|topics?|categor\w+|authors?|sections?|search|collections?|c)/",
    "goods": r"/(?:products?|shop|store|dp|item|buy|courses?)\b",
    "service": r"services?\b|solutions?\b|consulting|pricing|/(?:features?|platform|about)\b",
    "thread": r"/(?:t|threads?|forums?|questions?|discussions?|comments)/|topic|showthread",
}
_PRICE = re.compile(r"[$£€¥₹] ?\d|\d ?(?:[€£]|kr\b|zł|USD|EUR)")
_DATE = re.compile(r"\b(?:19|20)\d\d\b|\d:\d\d|\bago\b")
_LABEL_SIZE = 60
_NEAR_BLOCKS = 8
_SAMPLE_PARAGRAPHS = 12


def declared_signs(page: Page) -> dict[str, float]:
    """What the page's metadata and software say that it is."""
    claims = page.claims
    types = "\n".join(claims.types)
    return {
        **{f"type {n}": bool(re.search(p, types, re.MULTILINE)) for n, p in _TYPES.items()},
        **{f"software {n}": bool(re.search(p, claims.software)) for n, p in _SOFTWARE.items()},
        "published": "article:published_time" in claims.meta_names,
        "author": not claims.meta_names.isdisjoint(("author", "article:author")),
    }


def address_signs(page: Page) -> dict[str, float]:
    """What the page's address says that it is."""
    path = (page.claims.path or "")[:300]
    words = max(len(re.findall(r"[^\W\d_]+", part)) for part in path.partition("?")[0].split("/"))
    return {
        **{f"path {name}": bool(re.search(pattern, path)) for name, pattern in _PATHS.items()},
        "path long slug": min(max(words - 3, 0), 4) / 2,
        "path short slug": bool(path) and words <= 2,
    }


def shape_signs(page: Page) -> dict[str, float]:
    """How the page is laid out, and how its text speaks."""
    blocks, span, story = page.layout.blocks, page.span, page.paragraphs or page.body.blocks
    size = sum(block.size for block in story)
    top = page.headline.block.index if page.headline.block else story[0].index
    near = [b for b in blocks[max(top - 3, 0) : top + _NEAR_BLOCKS] if b.size < 2 * _LABEL_SIZE]
    below = blocks[top:]
    labels = [block for block in below if block.size < _LABEL_SIZE]
    holders: Counter[object] = Counter()
    for block in story:
        holders[block.holder] += block.size
    voices = [own_words(block.text[:400]) for block in story[:_SAMPLE_PARAGRAPHS]]
    return {
        "constant": 1,
        "size": log1p(size) - 8,
        "paragraph size": log1p(size / len(story)) - 5,
        "longest run": log1p(_longest_run(story)) - 7,
        "largest box": max(holders.values()) / size,
        "share of page": size / sum(block.size for block in blocks),
        "share of span": size / max(sum(block.size for block in span), size),
        "blocks a paragraph": log1p(len(span) / len(story)),
        "headings": _share(block.box.tag in HEADINGS for block in span),
        "links": _share(block.link_share > 0.9 for block in span),
        "pictures": _share(block.follows_picture for block in span),
        "buttons": log1p(sum(block.box.tag == "button" for block in span)),
        "teasers": _share(is_teaser(block, blocks) for block in story[:_SAMPLE_PARAGRAPHS]),
        "inline links": _share(block.link_share > 0 for block in story),
        "distance": log1p(abs(story[0].index - top)),
        "prices": log1p(sum(bool(_PRICE.search(block.text)) for block in labels)),
        "price on top": any(_PRICE.search(block.text) for block in near if not block.is_prose),
        "dates": log1p(sum(bool(_DATE.search(b.text)) for b in span if b.size < _LABEL_SIZE)),
        "date on top": any(_DATE.search(b.text) for b in near if b.box.tag not in HEADINGS),
        "repeated labels": log1p(len(labels) - len({block.text for block in labels})) / 2,
        "in comments": page.body.role == "comments",
        "in story box": any(box.role == "story" for box in story[-1].box.lineage()),
        "title words": min(size_of(page.headline.text) / 30, 2.5),
        "title agreement": page.title_agreement,
        **{
            f"voice {key}": _share(page.phrases.find(key, words) for words in voices)
            for key in ("reader", "site", "reporting")
        },
    }


def _share(outcomes: Iterable[object]) -> float:
    results = list(map(bool, outcomes))
    return sum(results) / len(results)


def _longest_run(story: list[Block]) -> int:
    """The most text in paragraphs that follow each other directly."""
    longest = run = 0
    previous = story[0]
    for block in story:
        run = block.size + (run if block.index == previous.index + 1 else 0)
        longest, previous = max(longest, run), block
    return longest
