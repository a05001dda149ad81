"""Pages of prose that is not one story: fronts, live blogs, transcripts, shops and forums."""

import re
from collections import Counter
from itertools import pairwise

from tldrbot.articles.pages.body import is_teaser
from tldrbot.articles.pages.layout import HEADINGS, Block
from tldrbot.articles.pages.page import Page
from tldrbot.articles.pages.phrases import fold, own_words
from tldrbot.articles.pages.prose import size_of, stems_of
from tldrbot.errors import Skip

_CLOCK = r"(?:[01]?\d|2[0-3])(?:[:h][0-5]\d|\.[0-5]\d(?![\d.%]))"
_OPENING_TIME = re.compile(
    rf"\W?{_CLOCK}|(?:vor |il y a |hace |há )\d+ ?(?:min|h|st)|\d+ ?(?:m|h)\w* (?:ago|fa)\b",
    re.IGNORECASE,
)
_ANY_TIME = re.compile(rf"(?<![\d.]){_CLOCK}")
_LIVE_PATH = re.compile(r"/live/|live-?(?:blog|ticker|updates|news)|/en-direct|/directo?/")
_SPEAKER = re.compile(
    r"(?:\W?[\d:]{4,8}\W{1,2})?([^\W\d][^:：!?,(\"“]{0,35})(?:[,(][^:：]{1,40})?[:：](?!\d|/)"
)
_HOME_PATH = re.compile(
    r"/(?:[a-z]{2}(?:[-_][a-z]{2})?/?)?(?:(?:index|home|default)(?:\.\w+)?)?(?:\?utm_.*)?"
)
_LISTING_PATH = re.compile(
    r"/(?:tags?|topics?|category|categories|authors?|section)/[^/]+/?$|/search\b|/page/\d+"
)
_LISTING_TYPES = frozenset(("collectionpage", "searchresultspage", "profilepage"))
_OFFER_TYPES = frozenset(("product", "og:product", "jobposting", "realestatelisting"))
_FORUM_TYPES = frozenset(("discussionforumposting", "qapage"))
_MAX_TEASER_SIZE = 400


def check_live_blog(page: Page) -> Skip | None:
    """Refuse rolling coverage, whose early entries the later ones correct."""
    is_labelled = page.is_labelled("live") or bool(_LIVE_PATH.search(page.claims.path or ""))
    entries = _timed_entries(page)
    rolling_size = sum(
        block.size for block in page.body.blocks if entries and block.index >= entries[0].index
    )
    is_rolling = (
        len(entries) >= 3
        and 6 * len(entries) >= len(page.body.blocks)
        and rolling_size > 0.6 * page.size
    )
    if "liveblogposting" in page.claims.types or is_rolling or (is_labelled and len(entries) >= 2):
        return Skip("live-blog", "the page is a series of timed updates")
    return None


def _timed_entries(page: Page) -> list[Block]:
    """The body's blocks that open with a time of day, or stand under one."""
    members = set(page.body.blocks)
    entries = []
    stamp: Block | None = None
    for block in page.span:
        is_label = not block.is_prose and block.size < 50
        if _OPENING_TIME.match(block.text) or (
            (is_label or block.opens_with_time) and _ANY_TIME.search(block.text[:50])
        ):
            stamp = block
        if block in members:
            if stamp and block.index - stamp.index <= 4:
                entries.append(block)
            stamp = None
    return entries


def check_transcript(page: Page) -> Skip | None:
    """Refuse speech set down turn by turn: a sentence taken from it loses its speaker."""
    members = set(page.body.blocks)
    spoken = [block for block in page.span if block in members or block.text.endswith("?")]
    turns = [(name, block) for block in spoken if (name := _speaker(block, page))]
    is_labelled = page.is_labelled("transcript") and (len(turns) >= 2 or page.size > 1500)
    if is_labelled or any(
        _is_dialogue(found, len(members))
        for found in (turns, _turns_under_names(page.span, members))
    ):
        return Skip("transcript", "the page is speech, set down turn by turn")
    return None


def _is_dialogue(turns: list[tuple[str, Block]], paragraphs: int) -> bool:
    counts = Counter(name for name, _ in turns)
    if len(counts) < 2:
        return False
    shouted = sum(name.isupper() for name, _ in turns)
    returning = sum(count for count in counts.values() if count > 1)
    asks = any(block.text.endswith(("?", "？")) for _, block in turns)
    return (
        (shouted >= 2 and (asks or returning > 0) and 3 * shouted >= paragraphs)
        or (returning >= 4 and asks and 3 * returning >= paragraphs)
        or (returning >= 2 and len(turns) >= 0.75 * paragraphs and len(counts) <= 6)
    )


def _speaker(block: Block, page: Page) -> str | None:
    match = _SPEAKER.match(block.text)
    if not match or block.link_share > 0.5 or page.phrases.find("label", fold(match[0])):
        return None
    words = match[1].split()
    is_name = len(words) <= 4 and not words[0][0].islower() and not words[-1][0].islower()
    return match[1].strip() if is_name and size_of(match[1]) <= 36 else None


def _turns_under_names(span: list[Block], members: set[Block]) -> list[tuple[str, Block]]:
    """Turns whose speaker's name has a line to itself, and comes back."""
    pairs = [
        (name.text, block)
        for name, block in pairwise(span)
        if block in members
        and not name.is_prose
        and name.size <= 30
        and not name.box.role
        and not name.text.endswith(":")
    ]
    counts = Counter(name for name, _ in pairs)
    return [(name, block) for name, block in pairs if counts[name] > 1]


def check_front_page(page: Page) -> Skip | None:
    """Refuse a page that leads to stories, or presents a site, and tells none itself."""
    if _is_front_by_claims(page) or _is_front_by_shape(page):
        return Skip("front-page", "the page lists stories or presents a site")
    return None


def _is_front_by_claims(page: Page) -> bool:
    claims = page.claims
    if claims.is_article:
        return False
    path = claims.path or ""
    is_listing = (
        _HOME_PATH.fullmatch(path) or _LISTING_PATH.search(path) or claims.types & _LISTING_TYPES
    )
    return bool(is_listing) and not _reads_as_story(page)


def _reads_as_story(page: Page) -> bool:
    """Whether a headline stands over an unbroken run of paragraphs that take up its words."""
    run = longest = 1
    for earlier, later in pairwise(page.paragraphs):
        run = (
            run + 1
            if later.index == earlier.index + 1 and later.box.parent is earlier.box.parent
            else 1
        )
        longest = max(longest, run)
    is_addressed = sum(
        bool(page.phrases.find("reader", own_words(b.text))) for b in page.paragraphs[:8]
    )
    return (
        longest >= 3
        and page.title_agreement >= 0.5
        and 2 * is_addressed < min(len(page.paragraphs), 8)
    )


def _is_front_by_shape(page: Page) -> bool:
    blocks, body = page.layout.blocks, page.body.blocks
    teasers = [block for block in body if is_teaser(block, blocks)]
    headed = [block for block in body if _stands_under_heading(block, page)]
    is_brief = sum(block.size for block in body) < _MAX_TEASER_SIZE * len(body)
    if len(teasers) >= max(2, 0.7 * len(body)) and (is_brief or not page.claims.is_article):
        return True
    if page.claims.is_article:
        return False
    has_subject = len(stems_of(page.headline.text)) >= 3 and page.title_agreement >= 0.5
    if len(headed) >= max(3, 0.7 * len(body)) and is_brief and not has_subject:
        return True
    stories = {box for block in headed for box in block.box.lineage() if box.tag == "article"}
    if len(stories) >= 3 and not has_subject:
        return True
    if len(body) > 2 or has_subject:
        return False
    links = sum(block.link_share > 0.4 and block.size > 25 for block in blocks)
    return links >= 5


def _stands_under_heading(block: Block, page: Page) -> bool:
    """Whether a heading or link of its own is above the block, with at most a label between."""
    for above in reversed(page.layout.blocks[max(block.index - 2, 0) : block.index]):
        if above.box.tag in HEADINGS or above.link_share > 0.9:
            return True
        if above.is_prose:
            break
    return False


def check_other_kinds(page: Page) -> Skip | None:
    """Refuse what is for sale, and what readers wrote to each other."""
    claims = page.claims
    if claims.types & _FORUM_TYPES or page.body.role == "comments":
        return Skip("discussion", "the page is a thread of readers' posts")
    if (
        claims.types & _OFFER_TYPES
        and not claims.is_article
        and not claims.types & {"review", "og:article"}
    ):
        return Skip("listing", "the page offers a product or a job")
    return None


def check_substance(page: Page) -> Skip | None:
    """Refuse a scrap of prose on a page that is about something else."""
    if not page.paragraphs:
        return Skip("no-text", "the page holds nothing but captions, notices and links")
    if not page.is_full_site:
        return None
    is_off_subject = len(stems_of(page.headline.text)) >= 4 and page.title_agreement == 0
    if page.size < 350 or (page.size < 1000 and (is_off_subject or page.body.role)):
        return Skip("no-text", "the page holds no more than a scrap of prose")
    return None
