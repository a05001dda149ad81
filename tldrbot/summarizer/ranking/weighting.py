"""The two classic scores: a sentence's mean of tf times a weight from the corpus.

The article counts as one more document of the corpus, so a term that is new there has a weight.
Without a corpus every term's weight is 1.
"""

import numpy as np

from tldrbot.summarizer.statistics import Floats, TermCounts, idf, residual_idf
from tldrbot.summarizer.text.document import Document


def tfidf_weights(document: Document, counts: TermCounts) -> Floats:
    return document.tf * (idf(counts.including(document.tf)) if counts.documents else 1.0)


def ridf_weights(document: Document, counts: TermCounts) -> Floats:
    return document.tf * (residual_idf(counts.including(document.tf)) if counts.documents else 1.0)


def mean_weight(document: Document, term_weights: Floats) -> Floats:
    """Each sentence's score. A function word adds nothing, but counts towards the length."""
    ignored = document.lexicon.function_words
    counts = np.array([word.lower() not in ignored for word in document.words], dtype=bool)
    return document.mean_by_sentence(
        term_weights[document.token_term] * counts[document.token_word]
    )
