"""What the network is told about each term and each sentence. Nothing here names an outlet.

The weights are tied to these columns and their order: rebuild them after any change.
"""

import numpy as np
import regex

from tldrbot.summarizer.statistics import Floats, TermCounts, idf, k_mixture_beta, residual_idf
from tldrbot.summarizer.text.document import Document

# The longest training articles. A longer text is described as if it were of this length.
_MOST_WORDS = 2500
_MOST_SENTENCES = 120
_MOST_USES = 100
_MOST_DOCUMENTS = 3000
_STATEMENT_END = regex.compile(r"(?<!\.)\p{Sentence_Terminal}(?<![?？])(?!\.)[\p{P} ]{0,3}$")


def describe(document: Document, counts: TermCounts) -> tuple[Floats, Floats]:
    """A row for each term, and a row for each sentence."""
    known = counts.including(document.tf)
    is_content = document.mean_by_term(document.token_is_content)
    is_statement = np.array([bool(_STATEMENT_END.search(s.text[-5:])) for s in document.sentences])
    # Headings, bylines and scraps do not push the first real sentence down.
    advances = (is_statement | (not document.lexicon.ends_sentences)) & (document.lengths > 3)
    place = np.minimum(np.cumsum(advances) - advances, _MOST_SENTENCES)
    in_title = np.array([term in document.title_terms for term in document.terms], dtype=bool)
    terms = [
        is_content,
        in_title,
        *_use_columns(document, place),
        *_spelling_columns(document),
        *_corpus_columns(known),
    ]
    sentences = [
        is_statement,
        *_shape_columns(document, place),
        *_content_columns(document, known, is_content, in_title),
    ]
    whole = [
        np.log(min(len(document.token_term), _MOST_WORDS)),
        np.log(min(known.documents, _MOST_DOCUMENTS)),
        bool(document.title_terms),
    ]
    return _table(terms, whole), _table(sentences, whole)


def _table(columns: list[Floats], constants: list[float]) -> Floats:
    table = np.empty((len(columns) + len(constants), len(columns[0])), dtype=np.float32)
    table[: len(columns)] = columns
    table[len(columns) :] = np.array(constants)[:, None]
    return table.T


def _use_columns(document: Document, place: Floats) -> list[Floats]:
    """How often and how early a term is used, and in what company."""
    tf, token_term = document.tf, document.token_term
    order, starts = document.tokens_by_term
    first, second, last = order[starts], order[starts + (tf > 1)], order[starts + tf - 1]
    token_place = place[document.token_sentence]
    log_tf = np.log(np.minimum(tf, _MOST_USES))
    salience = log_tf[token_term] * document.token_is_content
    pairs = token_term[:-1] * len(tf) + token_term[1:]
    _, pair, pair_uses = np.unique(pairs, return_inverse=True, return_counts=True)
    repeats = np.log(np.minimum(pair_uses[pair], _MOST_USES))
    offset = np.arange(len(token_term)) - document.starts[document.token_sentence]
    return [
        log_tf,
        tf == 1,
        np.log1p(token_place[first]),
        token_place[first] == 0,
        np.log1p(token_place[second]),
        np.log(np.minimum(first, _MOST_WORDS) + 10),
        last / len(token_term),
        np.log1p(document.sum_by_term(1 / (1 + token_place))),
        document.mean_by_term(np.concatenate([[0], salience[:-1]])),
        document.mean_by_term(np.concatenate([salience[1:], [0]])),
        document.mean_by_term(np.concatenate([[0], repeats])),
        document.mean_by_term(np.concatenate([repeats, [0]])),
        document.mean_by_term(np.log1p(np.minimum(offset, 60))),
        document.mean_by_term(offset / document.lengths[document.token_sentence]),
    ]


def _spelling_columns(document: Document) -> list[Floats]:
    words, token_word = document.words, document.token_word
    capital = document.token_is_capitalised
    inner_capital = capital & ~document.token_opens_sentence
    is_number = np.array([word[0].isdigit() for word in words], dtype=bool)
    letters = np.fromiter(map(len, words), np.intp, len(words))
    return [
        document.mean_by_term(capital),
        document.mean_by_term(inner_capital),
        document.mean_by_term(np.concatenate([inner_capital[1:], [False]])),
        document.mean_by_term(np.concatenate([[False], inner_capital[:-1]])),
        document.mean_by_term(is_number[token_word]),
        document.mean_by_term(np.log(np.minimum(letters, 12))[token_word]),
    ]


def _corpus_columns(known: TermCounts) -> list[Floats]:
    """The corpus's view of a term, with this document counted in."""
    return [
        np.minimum(idf(known), np.log2(_MOST_DOCUMENTS)),
        known.df / known.documents * (known.documents > 1),
        (known.df == 1) & (known.documents > 1),
        residual_idf(known) * (known.documents > 1),
        np.log1p(np.minimum(k_mixture_beta(known), _MOST_USES)) * (known.documents > 1),
    ]


def _shape_columns(document: Document, place: Floats) -> list[Floats]:
    sentences, lengths = document.sentences, np.minimum(np.maximum(document.lengths, 1), 100)
    paragraphs = np.array([sentence.paragraph for sentence in sentences])
    quoted = np.array([min(s.quoted / len(s.text), 1) for s in sentences])
    return [
        np.log1p(place),
        place == 0,
        place == 1,
        place == 2,
        np.arange(len(sentences)) / len(sentences),
        np.log(np.minimum(document.starts, _MOST_WORDS) + 10),
        np.log(lengths),
        np.log(lengths / lengths.mean()),
        paragraphs > np.concatenate([[-1], paragraphs[:-1]]),
        quoted,
        quoted > 0,
        np.array([min(sentence.text.count(","), 6) for sentence in sentences]),
    ]


def _content_columns(
    document: Document, known: TermCounts, is_content: Floats, in_title: Floats
) -> list[Floats]:
    """How much of the document's matter a sentence holds, and how much of it is new there."""
    tf, token_term = document.tf, document.token_term
    rarity = (idf(known) + 1) * is_content
    bunching = np.maximum(residual_idf(known), 0) * is_content
    matter = rarity * np.log(tf)
    order, starts = document.tokens_by_term
    is_new = np.zeros(len(token_term), dtype=bool)
    is_new[order[starts]] = True
    in_lead = document.token_sentence[order[starts]] == 0
    norm = np.sqrt(document.sum_by_sentence(rarity[token_term] ** 2)) + 1
    return [
        _relative(document.mean_by_sentence((tf * rarity)[token_term])),
        _relative(document.mean_by_sentence((tf * bunching)[token_term])),
        _relative(document.sum_by_sentence((rarity * matter)[token_term]) / norm),
        _relative(document.sum_by_sentence(matter[token_term] * is_new)),
        _relative(document.sum_by_sentence((rarity * in_title)[token_term]) / norm),
        document.mean_by_sentence((is_content * in_lead)[token_term]),
        document.mean_by_sentence(is_new & document.token_is_content),
    ]


def _relative(values: Floats) -> Floats:
    return values / max(values.max(), 1e-9)
