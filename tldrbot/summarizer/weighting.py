"""The two classic scores: a sentence's mean of tf times a weight from the corpus."""

import numpy as np

from tldrbot.summarizer.document import Document
from tldrbot.summarizer.statistics import Floats, TermCounts, idf, residual_idf

# One document gives every term an IDF of 0, so below this all terms weigh the same.
FEWEST_DOCUMENTS = 2


def tfidf_weights(document: Document, counts: TermCounts) -> Floats:
    if counts.documents < FEWEST_DOCUMENTS:
        return document.tf.astype(float)
    return document.tf * idf(_with_unseen_terms(document, counts))


def ridf_weights(document: Document, counts: TermCounts) -> Floats:
    if counts.documents < FEWEST_DOCUMENTS:
        return document.tf.astype(float)
    return document.tf * residual_idf(_with_unseen_terms(document, counts))


def mean_weight(document: Document, term_weights: Floats) -> Floats:
    """Each sentence's score. A stop word adds nothing, but counts towards the length."""
    return document.mean_by_sentence(term_weights[document.token_term] * document.token_is_content)


def _with_unseen_terms(document: Document, counts: TermCounts) -> TermCounts:
    """A term that is new to the corpus is taken to occur in this document alone."""
    seen = counts.df > 0
    return TermCounts(
        counts.documents, np.where(seen, counts.df, 1), np.where(seen, counts.f, document.tf)
    )
