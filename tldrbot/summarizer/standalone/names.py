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
        self._surnames: dict[int, list[tuple[str, tuple[int, ...]]]] = {}
        self._inner_capital = document.token_is_capitalised & ~document.token_opens_sentence

    @cached_property
    def folded(self) -> frozenset[str]:
        """The words that have a capital in mid-sentence, in lower case."""
        words = self._document.token_word[self._inner_capital]
        return frozenset(self._document.folded_words[word] for word in set(words.tolist()))

    def sentences_with(self, term: str) -> list[int]:
        """The first few sentences that hold the term."""
        number = self._document.term_numbers.get(term)
        return [] if number is None else self._sentences_of(self._first_tokens(number))

    def is_introduced(self, term: str) -> bool:
        """Whether the first use is like "a deal" or "the Harwick deal", rather than "the deal"."""
        document, number = self._document, self._document.term_numbers.get(term)
        if number is None:
            return False
        before = document.words[document.token_word[self._first_tokens(number)[0] - 1]]
        return not document.lexicon.lists.definite_articles.length_at([before.lower(), "'"], 0)

    def acronyms(self, index: int) -> Iterator[tuple[str, tuple[int, ...]]]:
        """Each that an earlier sentence spells out, as "Harwick Water (HW)", with that sentence."""
        for token in self._unknown_names(index):
            word = self._word(token)
            if word.isupper():
                mentions = self._sentences_of(self._mentions(token))
                spelt = [at for at in mentions if f"({word})" in self._document.sentences[at].text]
                if spelt and spelt[0] < index:
                    yield word, (spelt[0],)

    def surnames(self, index: int) -> list[tuple[str, tuple[int, ...]]]:
        """Each bare "Renn", with the earlier sentences that say "Ida Renn". There may be none."""
        if index not in self._surnames:
            self._surnames[index] = list(self._find_surnames(index))
        return self._surnames[index]

    def _find_surnames(self, index: int) -> Iterator[tuple[str, tuple[int, ...]]]:
        for token in self._unknown_names(index):
            if self._joins_next(token) or self._ends_full_name(token):
                continue
            mentions = self._mentions(token)
            full = [at for at in mentions.tolist() if self._ends_full_name(at)]
            fuller = self._sentences_of(np.array(full, dtype=np.intp))
            if index not in fuller and self._is_surname(mentions, full):
                yield self._word(token), tuple(at for at in fuller if at < index)

    def _is_surname(self, mentions: Integers, full: list[int]) -> bool:
        """Things and places have a "the" or an "in" before them, and people speak."""
        if self._follows_honorific[mentions].any():
            return True
        if not full or full[0] != mentions[0] or self._joins_next(full[0]):
            return False
        if self._marks_thing[mentions - 1].any() or self._word(full[0]).isupper():
            return False
        # Where every noun has a capital, "Millionen Euro" looks like a full name.
        return not self._document.lexicon.capitalises_nouns or bool(self._speaks[mentions].any())

    def _unknown_names(self, index: int) -> Iterator[int]:
        """The sentence's tokens that are names, and that no headline has."""
        document = self._document
        tokens = document.tokens_of(index)
        for token in self._is_name[tokens].nonzero()[0] + tokens.start:
            if document.terms[document.token_term[token]] not in document.title_terms:
                yield int(token)

    def _ends_full_name(self, token: int) -> bool:
        return token > 0 and not self._follows_honorific[token] and self._joins_next(token - 1)

    def _joins_next(self, token: int) -> bool:
        """Whether this token and the next are parts of one name, with no comma between them."""
        document = self._document
        if not (self._could_start_name[token] and self._is_before_capital[token]):
            return False
        one, other = self._word(token), self._word(token + 1)
        text = document.sentences[document.token_sentence[token]].text
        return any(f"{one}{gap}{other}" in text for gap in (" ", "-", ". ", "'", "’", "” ", '" '))

    @cached_property
    def _is_name(self) -> Flags:
        """Unlike `term_is_name`, this allows a name such as "Young" that is also a stop word."""
        document = self._document
        always = document.mean_by_term(document.token_is_capitalised) == 1
        is_name = (always & (document.sum_by_term(self._inner_capital) > 0))[document.token_term]
        others = document.lexicon.function_words | document.lexicon.lists.calendar.words
        found: Flags = is_name & ~document.tokens_among(others)
        return found

    @cached_property
    def _is_before_capital(self) -> Flags:
        return np.append(self._inner_capital[1:], False)

    @cached_property
    def _could_start_name(self) -> Flags:
        document = self._document
        capital = self._inner_capital | (
            document.token_is_capitalised & ~document.tokens_among(document.lexicon.function_words)
        )
        could: Flags = capital & ~document.tokens_among(document.lexicon.lists.calendar.words)
        return could

    @cached_property
    def _follows_honorific(self) -> Flags:
        return np.roll(
            self._document.tokens_among(self._document.lexicon.lists.honorifics.words), 1
        )

    @cached_property
    def _marks_thing(self) -> Flags:
        lists = self._document.lexicon.lists
        return self._document.tokens_among(lists.definite_articles.words | lists.locatives.words)

    @cached_property
    def _speaks(self) -> Flags:
        verbs = self._document.tokens_among(self._document.lexicon.lists.speech_verbs.words)
        beside: Flags = np.roll(verbs, 1) | np.roll(verbs, 2) | np.roll(verbs, -1)
        return beside

    def _word(self, token: int) -> str:
        word: str = self._document.words[self._document.token_word[token]]
        return word

    def _mentions(self, token: int) -> Integers:
        return self._first_tokens(self._document.token_term[token])

    def _first_tokens(self, term: int) -> Integers:
        order, starts = self._document.tokens_by_term
        return order[starts[term] : starts[term] + min(self._document.tf[term], _MENTIONS)]

    def _sentences_of(self, tokens: Integers) -> list[int]:
        return list(dict.fromkeys(self._document.token_sentence[tokens].tolist()))
