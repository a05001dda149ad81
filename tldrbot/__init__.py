"""Extractive summaries of articles. The names in `__all__` are the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING

from tldrbot.errors import Skip
from tldrbot.values import Article, Summary

if TYPE_CHECKING:
    from tldrbot.api import summarize
    from tldrbot.articles.extraction.extract import extract
    from tldrbot.summarizer.corpus import Corpus

__all__ = ["Article", "Corpus", "Skip", "Summary", "extract", "summarize"]

# Loaded at first use, so that `tldrbot --help` imports neither numpy nor lxml.
_HEAVY_MODULES = {
    "Corpus": "tldrbot.summarizer.corpus",
    "extract": "tldrbot.articles.extraction.extract",
    "summarize": "tldrbot.api",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HEAVY_MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HEAVY_MODULES[name]), name)
