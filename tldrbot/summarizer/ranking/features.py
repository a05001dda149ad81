"""What the network is told about each sentence's place and wording. Nothing names an outlet.

The weights are tied to these columns and their order: rebuild them after any change.
"""

import re

import numpy as np
import regex

from tldrbot.summarizer.ranking.overlap import overlap_columns, term_weights
from tldrbot.summarizer.statistics import Flags, Floats
from tldrbot.summarizer.terms import words_of
from tldrbot.summarizer.text.document import Document

# The longest training articles. A longer text is described as if it were of this length.
_MOST_WORDS = 2500
_MOST_SENTENCES = 120
_STATEMENT_END = regex.compile(r"(?<!\.)\p{Sentence_Terminal}(?<![?？])(?!\.)[\p{P} ]{0,3}$")
_ENDINGS = (re.compile(r"[?？]\W{0,3}$"), re.compile("[:：]$"))
_MARKS = tuple(
    map(re.compile, ("[!！]", "[:：].", "[–—]| - |--", "[(（]", "[%$€£]", r"\A\W", "[/@|©]"))
)
_YEAR = re.compile(r"(?:19|20)\d\d")


def describe(document: Document, weights: Floats | None = None) -> Floats:
    """A row for each sentence. The terms' `weights` default to those of an empty corpus."""
    weights = term_weights(document) if weights is None else weights
    is_statement = np.array([bool(_STATEMENT_END.search(s.text[-5:])) for s in document.sentences])
    # Headings, bylines and scraps do not push the first real sentence down.
    is_prose = (is_statement | (not document.lexicon.ends_sentences)) & (document.lengths > 3)
    columns: list[Floats | float] = [
        is_statement,
        *_place_columns(document, is_prose),
        *_shape_columns(document),
        *_word_class_columns(document),
        *_spelling_columns(document),
        *overlap_columns(document, weights, is_prose),
        *_article_values(document),
    ]
    table = np.empty((len(columns), len(document.sentences)), dtype=np.float32)
    for row, column in zip(table, columns, strict=True):
        row[:] = column
    return table.T


def _place_columns(document: Document, is_prose: Flags) -> list[Floats]:
    index, passed = np.arange(len(is_prose)), np.cumsum(is_prose)
    place = np.minimum(passed - is_prose, _MOST_SENTENCES)
    paragraph = np.array([sentence.paragraph for sentence in document.sentences])
    opens_paragraph = np.diff(paragraph, prepend=-1) > 0
    words, paragraphs = document.lengths * is_prose, opens_paragraph & is_prose
    return [
        np.log1p(place),
        place == 0,
        place == 1,
        place == 2,
        (passed - is_prose) / max(passed[-1], 1),
        np.log(np.minimum(np.cumsum(words) - words, _MOST_WORDS) + 10),
        np.log1p(np.minimum(passed[-1] - passed, _MOST_SENTENCES)),
        opens_paragraph,
        np.roll(opens_paragraph, -1),
        np.log(np.minimum(np.bincount(paragraph)[paragraph], 12)),
        np.log1p(np.minimum(np.cumsum(paragraphs), 60)),
        index < document.standfirst,
        (index == document.standfirst) & (index > 0),
    ]


def _shape_columns(document: Document) -> list[Floats]:
    sentences, lengths = document.sentences, np.clip(document.lengths, 1, 100)
    texts = [sentence.text for sentence in sentences]
    characters = np.array([len(text) for text in texts])
    quoted = np.minimum(np.array([sentence.quoted for sentence in sentences]) / characters, 1)
    return [
        np.log(lengths),
        np.log(lengths / lengths.mean()),
        np.log(np.minimum(characters, 600) + 10),
        quoted,
        quoted > 0,
        np.array([sentence.broken for sentence in sentences]),
        np.array([min(text.count(","), 6) for text in texts]),
        *(np.array([bool(ending.search(text[-4:])) for text in texts]) for ending in _ENDINGS),
        *(np.array([bool(mark.search(text)) for text in texts]) for mark in _MARKS),
    ]


def _word_class_columns(document: Document) -> list[Floats]:
    """Classes carry what was learnt in one language over to any other that has the lists."""
    lists = document.lexicon.lists
    openers = (
        lists.connectives,
        lists.opening_pronouns,
        lists.definite_articles,
        lists.first_person,
    )
    others = (
        lists.pronouns,
        lists.loose_pronouns,
        lists.pointers,
        lists.linking_words,
        lists.weak_references,
        lists.speech_verbs,
        lists.reported_speech,
        lists.calendar,
        lists.measures,
        lists.vague_nouns,
        lists.named_things,
        lists.people,
        lists.negations,
    )
    found = [document.tokens_among(kind.words) for kind in (*openers, *others)]
    opening = [each & document.token_opens_sentence for each in found[: len(openers)]]
    return [_log_count(document, tokens) for tokens in (*found, *opening)]


def _spelling_columns(document: Document) -> list[Floats]:
    words, token_word = document.words, document.token_word
    opens, is_new = document.token_opens_sentence, document.token_is_first_use
    is_name = document.term_is_name[document.token_term]
    is_number = np.array([word[0].isdigit() for word in words])[token_word]
    years = {word for word in words if len(word) == 4 and _YEAR.match(word)}
    is_lone_name = is_name & ~np.roll(is_name, 1) & ~np.roll(is_name, -1)
    # As "Renn" is after "Ida Renn".
    was_longer = document.sum_by_term(is_new & is_name & ~is_lone_name) > 0
    counted = (
        is_number,
        is_number & is_new,
        document.tokens_among(years),
        is_name & is_new,
        is_name & ~is_new,
        is_name & opens,
        is_lone_name & was_longer[document.token_term],
        opens & ~document.token_is_content,
    )
    return [
        *(_log_count(document, tokens) for tokens in counted),
        document.mean_by_sentence(document.token_is_capitalised & ~opens),
        document.mean_by_sentence(document.token_letters),
        document.mean_by_sentence(document.token_is_content),
        document.mean_by_sentence(is_new & document.token_is_content),
    ]


def _article_values(document: Document) -> list[float]:
    """The same for every sentence: the article's length, and what kind of headline it has."""
    lexicon, headline = document.lexicon, " ".join(document.headlines)
    words = [word.lower() for word in words_of(headline)]
    return [
        np.log(min(len(document.token_term), _MOST_WORDS)),
        np.log(min(len(document.sentences), _MOST_SENTENCES)),
        bool(headline),
        bool(document.description),
        "?" in headline,
        any(word.isdigit() and len(word) < 3 for word in words[:3]),
        not lexicon.lists.first_person.words.isdisjoint(words),
        not lexicon.lists.opening_pronouns.words.isdisjoint(words),
        sum(word in lexicon.stop_words for word in words) / max(len(words), 1),
        lexicon.capitalises_nouns,
        lexicon.complete,
    ]


def _log_count(document: Document, tokens: Flags) -> Floats:
    return np.log1p(np.minimum(document.sum_by_sentence(tokens), 12))
