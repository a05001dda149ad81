"""Caches the queries that read the whole corpus, since the bot's own reads wait for them."""

import threading

from cachetools import TTLCache, cached

from tldrbot.clock import Clock
from tldrbot.store.corpus import StoredCorpus

_FRESH_SECONDS = 5
_LANGUAGES_KEPT = 8


class CorpusCache:
    def __init__(self, corpus: StoredCorpus, clock: Clock) -> None:
        # With a condition, requests that arrive together share one scan.
        self.sizes = cached(
            TTLCache(1, _FRESH_SECONDS, clock.now), condition=threading.Condition()
        )(corpus.sizes)
        self.frequent_terms = cached(
            TTLCache(_LANGUAGES_KEPT, _FRESH_SECONDS, clock.now), condition=threading.Condition()
        )(corpus.frequent_terms)
