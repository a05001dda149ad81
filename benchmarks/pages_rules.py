"""What the boilerplate rules remove from the training sites: boilerplate, or the true story."""

import zlib
from collections import Counter
from contextlib import suppress
from pathlib import Path

import tldrbot
from benchmarks.pages_measures import letters
from tldrbot.articles.extraction.checks.refusal import refusal_of
from tldrbot.articles.extraction.page import Page
from tldrbot.articles.extraction.parsing.formats import load_document
from training.saved_pages import read_pages

FOLDS = 5
# Shorter blocks are names and table cells that happen to end in a full stop.
_LEAST_SENTENCE_SIZE = 40
# These leave out nothing: a heading becomes a passage's label, and a repeat is in the text once.
_LOSSLESS = ("heading", "repeat")


def rules(data: Path) -> bool:
    """Each group of rules, in each fold of the news sites. Together they must save the most."""
    saved, lost = Counter[tuple[str, int]](), Counter[tuple[str, int]]()
    for source in read_pages(data, "aeb", "fundus"):
        if source.is_held_out:
            continue
        fold = zlib.adler32(source.site.encode()) % FOLDS
        story = letters(source.body + "".join(source.standfirst))
        with suppress(tldrbot.Skip):
            page = Page(load_document(source.content, source.content_type, source.url), source.url)
            for block, group in () if refusal_of(page) else page.left_out.items():
                if block.is_prose and block.size >= _LEAST_SENTENCE_SIZE and group not in _LOSSLESS:
                    (lost if letters(block.text) in story else saved)[group, fold] += 1
    print("| Rules | Boilerplate removed : story lost, in each fold |\n|---|---|")
    for group in sorted({group for group, _ in saved + lost}):
        folds = (f"{saved[group, fold]}:{lost[group, fold]}" for fold in range(FOLDS))
        print(f"| {group} | {', '.join(folds)} |")
    return saved.total() > lost.total()
