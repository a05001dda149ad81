"""Pages whose content is a video, a recording or pictures, with a few words beside it."""

import re
from itertools import islice

from tldrbot.articles.extraction.page import Page
from tldrbot.articles.extraction.parsing.layout import Block, total_size
from tldrbot.articles.extraction.phrases import own_words
from tldrbot.errors import Skip

# The more signs of a medium, the longer a text that is still taken for its blurb.
_BLURB_SIZES = {2: 1000, 3: 2000, 4: 4000}
_MAX_CAPTION_SIZE = 400
_SLIDE_COUNTER = re.compile(r"(?:\w+ )?\d{1,3} ?(?:/|of|von|de|sur|di|van|av|из) ?\d{1,3}(?![\d/])")
# For each medium: what the page then is, the types that declare it, and its usual folders.
_MEDIA = {
    "gallery": (
        "pictures and their captions",
        {"imagegallery", "mediagallery"},
        r"/(?:(?:ph|f)otos?|(?:(?:ph|f)oto-?)?gall?er\w+|slideshows?|in-?pictures)/",
    ),
    "video": (
        "a video and its description",
        {"og:video", "twitter:player", "videoobject", "tvepisode", "clip"},
        r"/(?:videos?|watch|player|mediathek|clips?|av)[/?]",
    ),
    "audio": (
        "a recording and its description",
        {"og:music", "audioobject", "podcastepisode", "radioepisode"},
        r"/(?:audios?|podcasts?|listen|episodes?|sounds)[/?]",
    ),
}


def check_media(page: Page) -> Skip | None:
    """Refuse a blurb. A story with a player or pictures in it is still a story."""
    if page.size >= _BLURB_SIZES[4]:
        return None
    points = {medium: _points(page, medium) for medium in _MEDIA}
    medium = max(points, key=points.__getitem__)
    is_blurb = page.size < _BLURB_SIZES.get(min(points[medium], 4), 0)
    return Skip(medium, f"the page is {_MEDIA[medium][0]}") if is_blurb else None


def _points(page: Page, medium: str) -> int:
    claims, (_, types, folders) = page.claims, _MEDIA[medium]
    is_brief = len(page.paragraphs) <= 2 and page.size < 600
    points = 2 * page.is_labelled(medium) + 2 * bool(re.search(folders, claims.path or ""))
    if types & claims.types:
        is_only_a_part = claims.is_article or "og:article" in claims.types
        points += 2 * (is_brief or not is_only_a_part) + ("og:video" in types & claims.types)
    if medium == "gallery":
        return points + _picture_points(page) + 2 * (page.role == "caption")
    invites = len(page.paragraphs) <= 3 and any(
        page.phrases.find("play", own_words(block.text)) for block in page.body
    )
    if medium in page.layout.players:
        return points + 1 + (is_brief or invites)
    return points + (invites and points > 0)


def _picture_points(page: Page) -> int:
    start = page.headline.index if page.headline else page.span[0].index
    nearby = page.blocks[start : page.span[-1].index + 40]
    story = set(page.paragraphs)
    captions = [block for block in nearby if _is_caption(block, page.blocks)]
    if len(captions) < 3:
        return 0
    counters = sum(bool(_SLIDE_COUNTER.match(block.text)) for block in nearby)
    if total_size(captions) <= 2 * total_size(story.difference(captions)):
        return int(counters >= 3 and len(story) <= 2) * 2
    return 2 + (counters >= 3) + (not page.claims.is_article)


def _is_caption(block: Block, blocks: list[Block]) -> bool:
    before = blocks[block.index - 1]
    if not block.is_prose or block.is_link or before.is_link or block.size > _MAX_CAPTION_SIZE:
        return False
    is_named = any(box.role == "caption" for box in islice(block.box.lineage(), 3))
    return (
        is_named or "picture" in block.follows or ("picture" in before.follows and before.size < 12)
    )
