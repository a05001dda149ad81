"""Fact checks: real articles, which set out a claim that may be false before they judge it."""

import re

from tldrbot.articles.extraction.page import Page

# A whole folder of the address. In a story's slug, the word may be only its subject.
_SECTION = re.compile(r"/(?:fact-?checks?|fakten-?checks?)/")


def is_fact_check(page: Page) -> bool:
    return (
        "claimreview" in page.claims.types
        or page.is_labelled("fact_check")
        or bool(_SECTION.search(page.claims.path or ""))
    )
