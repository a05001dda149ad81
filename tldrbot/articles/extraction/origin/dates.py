"""The day on which a story was first published."""

import re
from collections.abc import Iterable
from datetime import date
from email.utils import parsedate

from tldrbot.articles.extraction.phrases import Phrases
from tldrbot.text import fold

_YEAR_FIRST = re.compile(r"\s*(\d{4})([-/.]?)(\d\d)\2(\d\d)(?!\d{1,3}$)")
_DAY_IN_PATH = re.compile(r"/((?:19|20)\d\d)[/-](\d\d?)[/-](\d\d?)(?=[/-]|$)")
_MONTH_IN_PATH = re.compile(r"/((?:19|20)\d\d)/(0[1-9]|1[0-2])/")
# Software writes these where it has no date.
_PLACEHOLDERS = (date(1900, 1, 1), date(1969, 12, 31), date(1970, 1, 1))
_YEARS = range(1800, 2100)
# Time zones make two true statements differ by a day.
_SAME_DAYS = 1
# The openings of the months' names in the seven languages with full word lists.
_MONTHS = (
    *("jan|ene|gen", "f[eé][bv]", "m[aä]r|maa|mrt", "a[pbv]r", "ma[yig]|mei", "jun|juin|giu"),
    *("jul|juil|lug", "aug|ago|aoû", "se[pt]", "o[ckut]t", "nov", "d[eéi][cz]"),
)
_MONTH = rf"(?P<month>(?:{'|'.join(_MONTHS)})[^\W\d]{{0,7}})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?P<year>\d{4})(?!\d)"
_WRITTEN_DAYS = (
    re.compile(rf"(?<!\d){_DAY} (?:de )?{_MONTH},? (?:de )?{_YEAR}"),
    re.compile(rf"\b{_MONTH} {_DAY},? {_YEAR}"),
)
_MAX_LINE_CHARACTERS = 120
# A line with this much besides its date is a byline only if its words say so.
_MAX_BESIDES_DATE = 25


def first_published(stated: Iterable[str], *, modified: Iterable[str], path: str) -> date | None:
    """The day on which the page's statements and its address agree, or None."""
    days = [day for text in stated if (day := _day_of(text))]
    if (dated := _DAY_IN_PATH.search(path)) and (day := _day(*dated.groups())):
        days.append(day)
    if not days or (max(days) - min(days)).days > _SAME_DAYS:
        return None
    first = days[0]
    month = _MONTH_IN_PATH.search(path)
    if month and abs(12 * (first.year - int(month[1])) + first.month - int(month[2])) > 1:
        return None
    changes = (day for text in modified if (day := _day_of(text)))
    return None if any((first - day).days > _SAME_DAYS for day in changes) else first


def shown_day(lines: Iterable[str], phrases: Phrases) -> date | None:
    """The one day that these bylines spell out, unless they give it as the day of a change."""
    days, label = set(), ""
    for line in (fold(line) for line in lines if len(line) <= _MAX_LINE_CHARACTERS):
        found = [match for pattern in _WRITTEN_DAYS for match in pattern.finditer(line)]
        start = 0
        for match in sorted(found, key=re.Match.start):
            before, start = f"{label} {line[start : match.start()]}", match.end()
            is_bare = len(line) - len(match[0]) <= _MAX_BESIDES_DATE
            if (is_bare or phrases.find("dated", line)) and not phrases.find("changed", before):
                month = next(
                    n for n, name in enumerate(_MONTHS, 1) if re.match(name, match["month"])
                )
                days.add(_day(match["year"], month, match["day"]))
            label = ""
        # `Updated` may have a line of its own, above its date.
        label = "" if found else line
    return days.pop() if len(days) == 1 else None


def _day_of(text: str) -> date | None:
    """Only forms that can be read in one way count, so `03/04/2026` does not."""
    if match := _YEAR_FIRST.match(text):
        return _day(match[1], match[3], match[4])
    parts = parsedate(text[:60])
    return _day(*parts[:3]) if parts and str(parts[0]) in text else None


def _day(*parts: str | int) -> date | None:
    try:
        day = date(*map(int, parts))
    except (ValueError, OverflowError):
        return None
    return day if day.year in _YEARS and day not in _PLACEHOLDERS else None
