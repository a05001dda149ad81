"""The names of a document, and where each term is first used."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from tldrbot.summarizer.statistics import Flags, Integers
from tldrbot.summarizer.text.document import Document

# Things are introduced early, so later mentions need not be searched.
_MENTIONS = 6


class Names:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._inner_capital = document.token_is_capitalised & ~document.token_opens_sentence

    @cached_property
    def folded(self) -> frozenset[str]:
        """The words that have a capital in mid-sentence, in lower case."""
        words = self._document.token_word[self._inner_capital]
        return frozenset(self._document.words[word].lower() for word in set(words.tolist()))

    def sentences_with(self, term: str) -> list[int]:
        """The first few sentences that hold the term."""
        number = self._term_numbers.get(term)
        return [] if number is None else self._sentences_of(self._first_tokens(number))

    def is_introduced(self, term: str) -> bool:
        """Whether the first use is like "a deal" or "the Harwick deal", rather than "the deal"."""
        document, number = self._document, self._term_numbers.get(term)
        if number is None:
            return False
        before = document.words[document.token_word[self._first_tokens(number)[0] - 1]]
        return not document.lexicon.lists.definite_articles.length_at([before.lower(), "'"], 0)

    def unintroduced(self, index: int) -> Iterator[tuple[str, tuple[int, ...]]]:
        """Each bare surname or acronym, with the earlier sentences that give the full name."""
        yield from self._surnames(index)
        yield from self._acronyms(index)

    def _acronyms(self, index: int) -> Iterator[tuple[str, tuple[int, ...]]]:
        """Those that the article spells out, as in "Harwick Water (HW)"."""
        document = self._document
        tokens = document.tokens_of(index)
        for token in self._inner_capital[tokens].nonzero()[0] + tokens.start:
            word, term = document.words[document.token_word[token]], document.token_term[token]
            if word.isupper() and document.terms[term] not in document.title_terms:
                mentions = self._sentences_of(self._first_tokens(term))
                spelt = [at for at in mentions if f"({word})" in document.sentences[at].text]
                if spelt and spelt[0] < index:
                    yield word, (spelt[0],)

    def _surnames(self, index: int) -> Iterator[tuple[str, tuple[int, ...]]]:
        document = self._document
        tokens = document.tokens_of(index)
        for token in self._is_bare_surname[tokens].nonzero()[0] + tokens.start:
            term = int(document.token_term[token])
            mentions = self._first_tokens(term)
            fuller = self._sentences_of(mentions[self._ends_full_name[mentions]])
            if index not in fuller and document.terms[term] not in document.title_terms:
                word = document.words[document.token_word[token]]
                yield word, tuple(at for at in fuller if at < index)

    @cached_property
    def _ends_full_name(self) -> Flags:
        document = self._document
        name = self._inner_capital | (document.token_is_capitalised & document.token_is_content)
        ends: Flags = np.concatenate([[False], name[:-1]]) & self._inner_capital
        return ends

    @cached_property
    def _is_bare_surname(self) -> Flags:
        """Tokens such as "Renn", in a document that first says "Ida Renn"."""
        document = self._document
        order, starts = document.tokens_by_term
        starts_name = np.concatenate([self._inner_capital[1:], [False]])
        is_surname = (self._ends_full_name & ~starts_name)[order[starts]] & (
            document.mean_by_term(document.token_is_capitalised & document.token_is_content) == 1
        )
        bare: Flags = is_surname[document.token_term] & ~self._ends_full_name & ~starts_name
        return bare

    @cached_property
    def _term_numbers(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self._document.terms)}

    def _first_tokens(self, term: int) -> Integers:
        order, starts = self._document.tokens_by_term
        return order[starts[term] : starts[term] + min(self._document.tf[term], _MENTIONS)]

    def _sentences_of(self, tokens: Integers) -> list[int]:
        return list(dict.fromkeys(self._document.token_sentence[tokens].tolist()))
