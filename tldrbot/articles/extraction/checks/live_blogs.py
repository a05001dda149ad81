"""Live blogs."""

import re

from tldrbot.articles.extraction.page import Page
from tldrbot.articles.extraction.parsing.layout import Block
from tldrbot.errors import Skip

_CLOCK = r"(?:[01]?\d|2[0-3])(?:[:h][0-5]\d|\.[0-5]\d(?![\d.%]| (?-i:(?![ap]\.?m|u)[a-z])))"
_OPENING_TIME = re.compile(
    rf"\W?{_CLOCK}|1?\d ?[ap]m\b|(?:vor|il y a|hace|há) \d+ ?(?:min|h|st)"
    r"|\d{1,3}(?:\+\d\d?)?(?: ?mins?\b(?!\.)|['’′] |\. min)"
    r"|(?:\d+|an?) ?(?:m|min\w*|h|hours?|hrs?|or[ae]) (?:ago|fa)\b",
    re.IGNORECASE,
)
_ANY_TIME = re.compile(
    rf"(?<![\d.])(?:{_CLOCK}(?! ?\))|[0-2]\d[0-5]\d (?:GMT|UTC|[A-Z]{{1,3}}T)\b)"
)
_HOURS_AND_MINUTES = re.compile(
    r"(\d\d?)[:h.]([0-5]\d)(?P<of_day> ?(?:[ap]\.?m\b|Uhr|GMT|UTC|[A-Z]{1,3}T\b))?"
)
_LONGEST_FILM_HOURS = 3
_WORD = re.compile(r"[^\W\d_]{4,}")
_YEAR = re.compile(r"\d{4}")
_LIVE_PATH = re.compile(r"/live/|live-?(?:blog|ticker|updates|news)|/en-direct|/directo?/")


def check_live_blog(page: Page) -> Skip | None:
    """Refuse rolling coverage, whose early entries the later ones correct."""
    is_labelled = page.is_labelled("live") or any(
        _heads_updates(title, page) for title in page.titles
    )
    if is_labelled or "liveblogposting" in page.claims.types or _is_rolling(page):
        return Skip("live-blog", "the page is a series of timed updates")
    return None


def _heads_updates(title: str, page: Page) -> bool:
    """`Storm live updates: ...` does. One word, as in `Where to live: ...`, is too little."""
    match = page.phrases.find("live", title)
    return bool(match and len(match[0]) > 8 and title[match.end() :].lstrip().startswith(":"))


def _is_rolling(page: Page) -> bool:
    entries = _timed_entries(page)
    is_named = any(page.phrases.find("live", title) for title in page.titles)
    if len(entries) < 2 or is_named or _LIVE_PATH.search(page.claims.path or ""):
        return len(entries) >= 2
    if _are_durations(entries, page):
        return False
    body = page.body
    # A report may end with a timeline, but is mostly what comes before that.
    timed_size = sum(block.size for block in body if block.index >= entries[0].index)
    return len(entries) >= max(3, len(body) / 6) and timed_size > 0.6 * page.size


def _are_durations(entries: list[Block], page: Page) -> bool:
    """Whether every time is a length: as short as a film, or small and in no order."""
    texts = (" ".join(b.text[:50] for b in page.blocks[e.index - 1 : e.index + 1]) for e in entries)
    clocks = [match for text in texts if (match := _HOURS_AND_MINUTES.search(text))]
    if len(clocks) < len(entries) or any(match["of_day"] for match in clocks):
        return False
    times = [(int(match[1]), match[2]) for match in clocks]
    is_ordered = sorted(times) in (times, times[::-1])
    is_padded = any(len(match[1]) > 1 for match in clocks)
    longest = max(times)[0]
    return (longest <= _LONGEST_FILM_HOURS and not is_padded) or (longest < 10 and not is_ordered)


def _has_title(text: str) -> bool:
    return len(_WORD.findall(text)) >= 2 and not _YEAR.search(text)


def _timed_entries(page: Page) -> list[Block]:
    """The body's blocks that open with a time of day, or stand under one."""
    members = set(page.body)
    entries = []
    stamp: Block | None = None
    for block in page.span:
        is_time = "time" in block.runs[0].marks
        is_label = not block.is_prose and block.size < 50
        # A time at the end of a heading is a film's length or a race's result.
        is_heading = block.is_heading or (block.is_all("bold") and _has_title(block.text))
        is_stamp = is_time or (is_label and not is_heading)
        has_clock = is_stamp and _ANY_TIME.search(block.text[:50])
        is_bare_time = is_label and is_time and not _YEAR.search(block.text)
        # HTML writes a duration as `PT4M12S`.
        is_length = any(run.element.get("datetime", "").startswith("P") for run in block.runs[:2])
        if not is_length and (has_clock or is_bare_time or _OPENING_TIME.match(block.text)):
            stamp = block
        if block in members:
            if stamp and block.index - stamp.index <= 4:
                entries.append(block)
            stamp = None
    return entries
