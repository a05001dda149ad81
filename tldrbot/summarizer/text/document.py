"""An article as arrays: which term each word counts as, and which sentence it is in."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count

import numpy as np
import regex

from tldrbot.summarizer.statistics import Flags, Floats, Integers
from tldrbot.summarizer.terms import stems_of, terms_of, words_of
from tldrbot.summarizer.text.lexicon import Lexicon, lexicon_for
from tldrbot.summarizer.text.sentences import Sentence
from tldrbot.values import Article, Passage

# Japanese writes its grammar in hiragana, and a lone letter is what an apostrophe leaves.
_GRAMMAR = regex.compile(r"\p{Hiragana}+|\p{Latin}")
# In characters. Only this much of a title or description is compared with the sentences.
_LONGEST_BLURB = 600
_LONG_WORD = 14


@dataclass(frozen=True, kw_only=True)
class Document:
    """A token is one use of a word. `words` and `terms` hold each once, in order of first use.

    `headlines` are the article's title and the post's, where they exist and differ. `standfirst`
    counts sentences. `gaps` are the sentences before which part of the page was left out.
    `passages` are the article's, with sentences in place of paragraphs as their bounds.
    """

    language: str
    lexicon: Lexicon
    sentences: Sequence[Sentence]
    words: list[str]
    terms: list[str]
    headlines: list[str]
    description: str
    standfirst: int
    gaps: frozenset[int]
    passages: tuple[Passage, ...]
    token_word: Integers
    token_term: Integers
    token_sentence: Integers
    token_is_content: Flags
    tf: Integers
    lengths: Integers
    starts: Integers

    @cached_property
    def title_terms(self) -> frozenset[str]:
        return frozenset(terms_of(" ".join(self.headlines), self.language))

    @cached_property
    def term_numbers(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self.terms)}

    @cached_property
    def folded_words(self) -> list[str]:
        return [word.lower() for word in self.words]

    @cached_property
    def tokens_by_term(self) -> tuple[Integers, Integers]:
        """The tokens grouped by term, and where each term's group starts."""
        return np.argsort(self.token_term, kind="stable"), np.cumsum(self.tf) - self.tf

    @cached_property
    def token_is_capitalised(self) -> Flags:
        return np.array([word[0].isupper() for word in self.words], dtype=bool)[self.token_word]

    @cached_property
    def token_letters(self) -> Integers:
        letters: Integers = np.minimum(np.fromiter(map(len, self.words), int), _LONG_WORD)
        return letters[self.token_word]

    @cached_property
    def token_opens_sentence(self) -> Flags:
        opens: Flags = self.starts[self.token_sentence] == np.arange(len(self.token_sentence))
        return opens

    @cached_property
    def token_is_first_use(self) -> Flags:
        order, starts = self.tokens_by_term
        is_first = np.zeros(len(order), dtype=bool)
        is_first[order[starts]] = True
        return is_first

    @cached_property
    def term_is_name(self) -> Flags:
        """Terms that nearly always have a capital, also in mid-sentence. In German, every noun."""
        capital = self.token_is_capitalised
        is_name: Flags = (self.sum_by_term(capital & ~self.token_opens_sentence) > 0) & (
            self.mean_by_term(capital & self.token_is_content) > 0.9
        )
        return is_name

    @cached_property
    def _passage_by_sentence(self) -> dict[tuple[int, str], Passage]:
        longest_first = sorted(self.passages, key=lambda passage: passage.start - passage.end)
        return {(at, p.role): p for p in longest_first for at in range(p.start, p.end)}

    def passage_at(self, sentence: int, role: str) -> Passage | None:
        """The innermost passage of this role that holds the sentence."""
        return self._passage_by_sentence.get((sentence, role))

    @cached_property
    def _paragraphs(self) -> list[int]:
        return [sentence.paragraph for sentence in self.sentences]

    def paragraph_of(self, sentence: int) -> range:
        """The sentences that share this one's paragraph."""
        places, place = self._paragraphs, self._paragraphs[sentence]
        return range(bisect_left(places, place), bisect_left(places, place + 1))

    def tokens_among(self, words: Set[str]) -> Flags:
        """Which tokens are one of these lower-case words."""
        distinct, places, token_place = self._folded
        found = np.zeros(len(places), dtype=bool)
        found[[places[word] for word in distinct.intersection(words)]] = True
        return found[token_place]

    @cached_property
    def _folded(self) -> tuple[frozenset[str], dict[str, int], Integers]:
        """The distinct words in lower case, a number for each, and each token's number."""
        distinct, numbers = _numbered(self.folded_words)
        places = dict(zip(distinct, count(), strict=False))
        return frozenset(distinct), places, numbers[self.token_word]

    def has_any(self, sentence: int, words: Set[str]) -> bool:
        """Whether the sentence holds one of these lower-case words."""
        numbers = self.token_word[self.tokens_of(sentence)].tolist()
        return not words.isdisjoint(map(self.folded_words.__getitem__, numbers))

    def follows(self, index: int, chosen: Collection[int]) -> bool:
        """Whether what the page has just before this sentence is among the chosen ones."""
        return index - 1 in chosen and index not in self.gaps

    def tokens_of(self, sentence: int) -> slice:
        return slice(self.starts[sentence], self.starts[sentence] + self.lengths[sentence])

    def content_terms(self, sentence: int) -> frozenset[int]:
        """The sentence's terms, less its stop words."""
        tokens = self.tokens_of(sentence)
        return frozenset(self.token_term[tokens][self.token_is_content[tokens]].tolist())

    def sum_by_sentence(self, token_values: Floats) -> Floats:
        return np.bincount(self.token_sentence, token_values, len(self.sentences))

    def mean_by_sentence(self, token_values: Floats) -> Floats:
        return self.sum_by_sentence(token_values) / np.maximum(self.lengths, 1)

    def sum_by_term(self, token_values: Floats) -> Floats:
        return np.bincount(self.token_term, token_values, len(self.terms))

    def mean_by_term(self, token_values: Floats) -> Floats:
        return self.sum_by_term(token_values) / self.tf


def build_document(
    sentences: Sequence[Sentence], article: Article, post_title: str = ""
) -> Document:
    language, lexicon = article.language, lexicon_for(article.language)
    paragraphs = [sentence.paragraph for sentence in sentences]
    titles = (title[:_LONGEST_BLURB] for title in (article.title, post_title) if title)
    by_sentence = [words_of(sentence.text) for sentence in sentences]
    words, token_word = _numbered(list(chain.from_iterable(by_sentence)))
    terms, word_term = _numbered(stems_of(words, language))
    is_content = _are_content(words, lexicon)
    lengths = np.array([len(tokens) for tokens in by_sentence], dtype=np.intp)
    token_term = word_term[token_word]
    return Document(
        language=language,
        lexicon=lexicon,
        sentences=sentences,
        words=words,
        terms=terms,
        headlines=list(dict.fromkeys(titles)),
        description=article.description[:_LONGEST_BLURB],
        standfirst=bisect_left(paragraphs, article.standfirst),
        gaps=frozenset(bisect_left(paragraphs, gap) for gap in article.gaps),
        passages=tuple(
            replace(p, start=bisect_left(paragraphs, p.start), end=bisect_left(paragraphs, p.end))
            for p in article.passages
        ),
        token_word=token_word,
        token_term=token_term,
        token_sentence=np.repeat(np.arange(len(sentences)), lengths),
        token_is_content=is_content[token_word],
        tf=np.bincount(token_term, minlength=len(terms)),
        lengths=lengths,
        starts=np.cumsum(lengths) - lengths,
    )


def _are_content(words: list[str], lexicon: Lexicon) -> Flags:
    is_stop_word = map(lexicon.stop_words.__contains__, map(str.lower, words))
    is_content: Flags = ~np.fromiter(is_stop_word, bool, len(words))
    is_short = np.fromiter(map(len, words), int, len(words)) <= 2
    for at in np.flatnonzero(is_content & is_short).tolist():
        is_content[at] = not _GRAMMAR.fullmatch(words[at])
    return is_content


def _numbered(items: list[str]) -> tuple[list[str], Integers]:
    """The distinct items, and each item's place among them."""
    places: dict[str, int] = defaultdict(count().__next__)
    numbers = np.fromiter(map(places.__getitem__, items), np.intp, len(items))
    return list(places), numbers
