"""The day on which a story was first published."""

import re
from collections.abc import Iterable
from datetime import date
from email.utils import parsedate

_YEAR_FIRST = re.compile(r"\s*(\d{4})([-/.]?)(\d\d)\2(\d\d)(?!\d{1,3}$)")
_DAY_IN_PATH = re.compile(r"/((?:19|20)\d\d)[/-](\d\d?)[/-](\d\d?)(?=[/-]|$)")
_MONTH_IN_PATH = re.compile(r"/((?:19|20)\d\d)/(0[1-9]|1[0-2])/")
# Software writes these where it has no date.
_PLACEHOLDERS = (date(1900, 1, 1), date(1969, 12, 31), date(1970, 1, 1))
_YEARS = range(1800, 2100)
# Time zones make two true statements differ by a day.
_SAME_DAYS = 1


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
