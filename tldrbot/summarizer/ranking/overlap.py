"""How much each sentence shares with the headline, the description and the rest of the article.

No sentence is compared with every other, so the time grows only with the length of the text.
"""

import numpy as np

from tldrbot.summarizer.statistics import Flags, Floats, TermCounts
from tldrbot.summarizer.terms import terms_of
from tldrbot.summarizer.text.document import Document

# In bits: a term this rare or rarer has the full weight. Both were chosen by cross-validation on
# the labelled training articles.
FULL_IDF = 7
GUESS_DOCUMENTS = 50
# A term that is part of another, or starts like it, counts for this share of a match.
_PARTIAL_MATCH = 0.6
_SHORTEST_PART = 4
_PREFIX = 5
_EDGE_SENTENCES = 4
_LONGEST_HEADING = 13


def term_weights(document: Document, counts: TermCounts | None = None) -> Floats:
    """How much each term tells, from about 0 to 1: its IDF in the corpus, capped and scaled.

    A guess from the stop lists and the term's length counts as some more documents, so that a
    small corpus moves the weights only a little, and an empty one not at all.
    """
    is_grammar = document.mean_by_term(document.tokens_among(document.lexicon.function_words))
    is_content = document.mean_by_term(document.token_is_content)
    length = np.minimum(document.mean_by_term(document.token_letters) + 3, 10) / 10
    weights: Floats = (0.25 * (1 - is_grammar) + 0.75 * is_content) * length
    if counts and counts.documents:
        guessed_df = GUESS_DOCUMENTS * np.exp2(-FULL_IDF * weights)
        share = (counts.df + guessed_df) / (counts.documents + GUESS_DOCUMENTS)
        weights = np.minimum(-np.log2(share) / FULL_IDF, 1)
    return weights + 0.02


def overlap_columns(document: Document, weights: Floats, is_prose: Flags) -> list[Floats]:
    table = _Table(document, weights, is_prose)
    headlines = [(_matches(document, text), text) for text in document.headlines or [""]]
    in_headline = np.max([matches for matches, _ in headlines], axis=0)
    in_description = _matches(document, document.description)
    in_lead = table.uses(np.arange(len(is_prose)) == is_prose.argmax())
    return [
        # A sentence may answer either the article's title or the post's.
        *np.max([table.blurb_columns(*headline) for headline in headlines], axis=0),
        *table.blurb_columns(in_description, document.description),
        *table.shared_columns(in_description * (1 - in_headline)),
        *table.shared_columns(in_lead),
        *table.centrality_columns(in_headline, in_description),
        *table.novelty_columns(in_headline),
    ]


def _matches(document: Document, text: str) -> Floats:
    """How far the text has each term. Partial matches find compounds and unstemmed forms."""
    if not text:
        return np.zeros(len(document.terms))
    terms = set(terms_of(text, document.language))
    parts = [term for term in terms if len(term) >= _SHORTEST_PART]
    # The terms that lie inside a part, and then those that hold one or start like one.
    partial = {
        part[start:end]
        for part in parts
        for end in range(_SHORTEST_PART, len(part) + 1)
        for start in range(end - _SHORTEST_PART + 1)
    }
    # A term on each line, so that one search finds every term that holds a part.
    lines = "\n" + "\n".join(document.terms) + "\n"
    for part in {*parts, *(f"\n{part[:_PREFIX]}" for part in parts)}:
        at = lines.find(part)
        while at >= 0:
            end = lines.find("\n", at + 1)
            partial.add(lines[lines.rfind("\n", 0, at + 1) + 1 : end])
            at = lines.find(part, end)
    numbers, matches = document.term_numbers, np.zeros(len(document.terms))
    matches[[numbers[term] for term in partial if term in numbers]] = _PARTIAL_MATCH
    matches[[numbers[term] for term in terms if term in numbers]] = 1
    return matches


class _Table:
    """Which sentence holds which term. A cell is one such pair."""

    def __init__(self, document: Document, weights: Floats, is_prose: Flags) -> None:
        self._document, self._weights, self._is_prose = document, weights, is_prose
        self._width = len(document.terms)
        cells = document.token_sentence * self._width + document.token_term
        self._cells, first = np.unique(cells, return_index=True)
        self._sentence, self._term = np.divmod(self._cells, self._width)
        self._is_new = document.token_is_first_use[first]
        self._spread = np.bincount(self._term)
        self._mass = self._total(weights) + 1
        self._norm = np.sqrt(self._total(weights**2)) + 0.5
        self._pairs = document.token_term[:-1] * self._width + document.token_term[1:]

    def uses(self, sentence_values: Floats) -> Floats:
        """For each term, the sum of the values of the sentences that hold it."""
        return np.bincount(self._term, sentence_values[self._sentence], self._width)

    def shared_columns(self, matches: Floats) -> list[Floats]:
        """The share of the other text that a sentence has, the reverse, and their cosine."""
        matched = self._weights * matches
        shared = self._total(matched)
        cosine = self._total(matched * self._weights) / self._norm
        return [shared / (matched.sum() + 0.5), shared / self._mass, _relative(cosine)]

    def blurb_columns(self, matches: Floats, text: str) -> list[Floats]:
        """Also whether the sentence is the first or the best to take up a title or description."""
        document = self._document
        covered, within, cosine = self.shared_columns(matches)
        matched = self._weights * matches
        rare = matched / np.sqrt(self._spread)
        best_before = np.maximum.accumulate(np.concatenate([[0], covered * self._is_prose]))[:-1]
        absent = -(self._width**2)
        terms = [document.term_numbers.get(t, absent) for t in terms_of(text, document.language)]
        numbers = np.array(terms, dtype=np.intp)
        in_text = np.isin(self._pairs, numbers[:-1] * self._width + numbers[1:], kind="sort")
        phrases = document.sum_by_sentence(np.append(in_text, False))
        return [
            covered,
            within,
            cosine,
            _reciprocal_rank(cosine * self._is_prose),
            self._total(matched, self._is_new) / (matched.sum() + 0.5),
            covered - best_before,
            self._total(rare) / (rare.sum() + 0.3),
            np.full(len(covered), covered.max()),
            np.minimum(phrases / np.clip(document.lengths, 1, len(terms) + 1), 1),
        ]

    def centrality_columns(self, in_headline: Floats, in_description: Floats) -> list[Floats]:
        """Likeness to the opening, the ending, the headings and the whole, less the sentence."""
        squares, passed = self._weights**2, np.cumsum(self._is_prose)
        parts = (
            passed - self._is_prose < _EDGE_SENTENCES,
            passed > passed[-1] - _EDGE_SENTENCES,
            ~self._is_prose & (self._document.lengths <= _LONGEST_HEADING),
        )
        elsewhere = np.log(self._spread)
        whole = self._total(squares * elsewhere) / self._norm
        beyond_headline = squares * (1 - in_headline)
        # One step of a random walk: likeness to the sentences that are like the headline.
        on_topic = self._total(squares * np.maximum(in_headline, _PARTIAL_MATCH * in_description))
        walked = self._by_others(on_topic / self._norm**2)
        likenesses = (
            *(self._total(squares, np.log1p(self._by_others(part))) for part in parts),
            self._total(beyond_headline * elsewhere),
            self._total(beyond_headline / np.sqrt(self._spread), walked),
        )
        return [
            *(_relative(likeness / self._norm) for likeness in likenesses),
            _relative(whole),
            _reciprocal_rank(whole * self._is_prose),
            self._total(self._weights * elsewhere) / self._mass,
        ]

    def novelty_columns(self, in_headline: Floats) -> list[Floats]:
        """What a sentence brings in, and what it takes from its neighbours and from earlier."""
        document, weights = self._document, self._weights
        _, pair, pair_uses = np.unique(self._pairs, return_inverse=True, return_counts=True)
        token_weights = weights[document.token_term]
        repeated = (pair_uses[pair] > 1) * token_weights[1:] * token_weights[:-1]
        has_next = np.isin(self._cells + self._width, self._cells, assume_unique=True, kind="sort")
        has_last = np.isin(self._cells - self._width, self._cells, assume_unique=True, kind="sort")
        return [
            _relative(self._total(weights * np.log(self._spread), self._is_new)),
            self._total(weights, self._is_new) / self._mass,
            self._total(weights * (self._spread == 1)) / self._mass,
            np.log(self._mass),
            self._total(weights, has_last) / self._mass,
            self._total(weights, has_next) / self._mass,
            document.mean_by_sentence(np.append(repeated, 0)),
            np.log1p(self._total(document.term_is_name * (1 - in_headline), ~self._is_new)),
        ]

    def _by_others(self, sentence_values: Floats) -> Floats:
        """For each cell, the sum of the values of the other sentences that hold its term."""
        others: Floats = self.uses(sentence_values)[self._term] - sentence_values[self._sentence]
        return others

    def _total(self, term_values: Floats, cell_values: Floats | float = 1.0) -> Floats:
        values = term_values[self._term] * cell_values
        return np.bincount(self._sentence, values, len(self._is_prose))


def _relative(values: Floats) -> Floats:
    relative: Floats = values / max(values.max(), 1e-9)
    return relative


def _reciprocal_rank(values: Floats) -> Floats:
    return (values > 0) / (1 + np.argsort(np.argsort(-values, kind="stable")))
