"""Finding the user's files and reading an article from one, for every command that takes files."""

import gzip
import io
import json
import os
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from tldrbot.articles.content_types import is_pdf
from tldrbot.errors import TldrbotError
from tldrbot.text import is_html, one_line
from tldrbot.values import Article

TEXT_SUFFIXES = (".txt", ".text", ".md", ".markdown", "")
PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".pdf")
STREAM_FAULTS = (OSError, EOFError, zlib.error)

Report = Callable[[str], None]


def files_under(path: Path, *, report: Report) -> Iterator[Path]:
    """The path itself, or the files under it in order of name, without the hidden ones.

    A pipe or device may never end, so it is read only when it is the path itself.
    """
    try:
        path.stat()
    except OSError as fault:
        problem = describe_fault(str(path), fault)
        raise TldrbotError(f"cannot read {problem}; check the path") from None
    if not path.is_dir():
        yield path
        return
    for folder, subfolders, names in os.walk(
        path, onerror=lambda fault: report(describe_fault(fault.filename, fault))
    ):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        for file in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
            # The methods of `Path` raise an error for a file that may not be looked at.
            if os.path.exists(file) and not os.path.isfile(file):  # noqa: PTH110, PTH113
                report(one_line(f"{file}: passed over, as it is a pipe, a socket or a device"))
            else:
                yield file


def suffix_of(file: Path) -> str:
    """`.html` for `page.HTML` and for `page.html.gz`."""
    return Path(file.name.lower().removesuffix(".gz")).suffix


def open_unzipped(file: Path) -> gzip.GzipFile | io.BufferedReader:
    return gzip.GzipFile(file) if file.suffix.lower() == ".gz" else file.open("rb")


def read_past(file: Path, limit: int) -> bytes:
    """The file's content. If that has more than `limit` bytes, only one byte more is read."""
    with open_unzipped(file) as stream:
        return stream.read(limit + 1)


def article_in(content: bytes, suffix: str, *, title: str = "") -> Article:
    """A page or PDF must pass the bot's checks on what an article is. Text must be UTF-8."""
    # These are slow to load, and `--help` imports this module.
    from tldrbot.articles.extraction.extract import extract
    from tldrbot.articles.pasted import read_pasted

    if suffix in PAGE_SUFFIXES or is_pdf(content) or is_html(content.decode(errors="replace")):
        return extract(content)
    return read_pasted(content.decode("utf-8-sig"), title=title)


def describe_fault(place: str, fault: Exception) -> str:
    match fault:
        case UnicodeDecodeError():
            cause = "not UTF-8 text; save it as UTF-8"
        case json.JSONDecodeError():
            cause = f"not JSON at column {fault.colno}; write one whole object on each line"
        case RecursionError():
            cause = "nested too deeply; keep only the text, title, lang and url"
        case OSError() if fault.strerror:
            cause = fault.strerror
        case _:
            cause = str(fault)
    return one_line(f"{place}: {cause}")
