"""Pages whose content is a video, a recording or pictures, with a few words beside it."""

import re
from dataclasses import dataclass
from itertools import islice

from tldrbot.articles.extraction.page import Page
from tldrbot.articles.extraction.parsing.layout import Block
from tldrbot.articles.extraction.phrases import own_words
from tldrbot.errors import Skip

# The more signs of a medium, the longer a text that is still taken for its blurb.
_BLURB_SIZES = {2: 1000, 3: 2000, 4: 4000}
_MAX_CAPTION_SIZE = 400
_SLIDE_COUNTER = re.compile(r"(?:\w+ )?\d{1,3} ?(?:/|of|von|de|sur|di|van|av|из) ?\d{1,3}(?![\d/])")


@dataclass(frozen=True)
class _Medium:
    name: str
    detail: str
    types: frozenset[str]
    path: re.Pattern[str]


_MEDIA = (
    _Medium(
        "gallery",
        "the page is pictures and their captions",
        frozenset(("imagegallery", "mediagallery")),
        re.compile(r"/(?:(?:ph|f)otos?|(?:(?:ph|f)oto-?)?gall?er\w+|slideshows?|in-?pictures)/"),
    ),
    _Medium(
        "video",
        "the page is a video and its description",
        frozenset(("og:video", "twitter:player", "videoobject", "tvepisode", "clip")),
        re.compile(r"/(?:videos?|watch|player|mediathek|clips?|av)[/?]"),
    ),
    _Medium(
        "audio",
        "the page is a recording and its description",
        frozenset(("og:music", "audioobject", "podcastepisode", "radioepisode")),
        re.compile(r"/(?:audios?|podcasts?|listen|episodes?|sounds)[/?]"),
    ),
)


def check_media(page: Page) -> Skip | None:
    """Refuse a blurb. A story with a player or pictures in it is still a story."""
    points, medium = max(((_points(page, m), m) for m in _MEDIA), key=lambda pair: pair[0])
    if page.size < _BLURB_SIZES.get(min(points, 4), 0):
        return Skip(medium.name, medium.detail)
    return None


def _points(page: Page, medium: _Medium) -> int:
    claims = page.claims
    is_brief = len(page.paragraphs) <= 2 and page.size < 600
    points = 2 * page.is_labelled(medium.name) + 2 * bool(medium.path.search(claims.path or ""))
    if medium.types & claims.types:
        is_only_a_part = claims.is_article or "og:article" in claims.types
        points += 2 if is_brief or not is_only_a_part else 0
        points += "og:video" in claims.types and medium.name == "video"
    if page.size >= _BLURB_SIZES[4]:
        return points
    if medium.name == "gallery":
        return points + _picture_points(page) + 2 * (page.body.role == "caption")
    has_player = medium.name in page.layout.players
    invites = len(page.paragraphs) <= 3 and any(
        page.phrases.find("play", own_words(block.text)) for block in page.body.blocks
    )
    if has_player:
        return points + 1 + (is_brief or invites)
    return points + (invites and points > 0)


def _picture_points(page: Page) -> int:
    start = page.headline.block.index if page.headline.block else page.span[0].index
    nearby = page.layout.blocks[start : page.span[-1].index + 40]
    story = set(page.paragraphs)
    captions = [block for block in nearby if _is_caption(block, page.layout.blocks)]
    if len(captions) < 3:
        return 0
    story_size = sum(block.size for block in story.difference(captions))
    is_mostly_captions = sum(block.size for block in captions) > 2 * story_size
    counters = sum(bool(_SLIDE_COUNTER.match(block.text)) for block in nearby)
    if not is_mostly_captions:
        return int(counters >= 3 and len(story) <= 2) * 2
    return 2 + (counters >= 3) + (not page.claims.is_article)


def _is_caption(block: Block, blocks: list[Block]) -> bool:
    if not block.is_prose or block.link_share > 0.5 or block.size > _MAX_CAPTION_SIZE:
        return False
    before = blocks[block.index - 1]
    if before.link_share > 0.5:
        return False
    is_named = any(box.role == "caption" for box in islice(block.box.lineage(), 3))
    return is_named or block.follows_picture or (before.follows_picture and before.size < 12)
