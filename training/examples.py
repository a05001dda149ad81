"""Training examples: each article as the network would see it, under varied conditions."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from urllib.parse import urlsplit

import numpy as np

from tldrbot import Corpus
from tldrbot.summarizer.ranking.features import describe
from tldrbot.summarizer.ranking.network import VOCABULARY_LANGUAGE, Model
from tldrbot.summarizer.standalone.coherence import Coherence
from tldrbot.summarizer.statistics import Floats, Integers
from tldrbot.summarizer.terms import stems_of, terms_of, words_of
from tldrbot.summarizer.text.document import Document, build_document
from tldrbot.summarizer.text.lexicon import lexicon_for
from tldrbot.summarizer.text.sentences import split_sentences
from tldrbot.summarizer.text.shortening import shorten
from training.records import Record

CORPUS_SIZES = (10, 100, 1000, 5000)
SHARE_WITHOUT_CORPUS = 0.35
SHARE_WITHOUT_TITLE = 0.3
FEWEST_SENTENCES = 4
MOST_SENTENCES = 150
VOCABULARY_SIZE = 2000
# A word of the table must be in this share of the articles of every English file.
SMALLEST_SHARE = 0.002


@dataclass(frozen=True, kw_only=True)
class Example:
    """`views` are the features under different corpora and titles; `wanted` is per term."""

    views: list[tuple[Floats, Floats]]
    entries: Integers
    token_term: Integers
    token_sentence: Integers
    usable: Integers
    wanted: Integers
    pairs_matched: Floats
    reference_length: int


def choose_vocabulary(files: Sequence[Sequence[Record]]) -> list[str]:
    """Common English words. Names and one outlet's own words are left out."""
    shares = []
    for records in files:
        english = [r.article for r in records if r.article.language == VOCABULARY_LANGUAGE]
        df: Counter[str] = Counter()
        for article in english:
            words = {word for word in words_of(" ".join(article.paragraphs)) if word.islower()}
            df.update(set(stems_of(words, VOCABULARY_LANGUAGE)))
        if english:
            shares.append({term: count / len(english) for term, count in df.items()})
    least = {t: min(share.get(t, 0) for share in shares) for share in shares[:1] for t in share}
    common = sorted(least, key=lambda term: (-least[term], term))[:VOCABULARY_SIZE]
    return [term for term in common if least[term] >= SMALLEST_SHARE]


def make_examples(records: Sequence[Record], model: Model, rng: random.Random) -> Iterator[Example]:
    """An article's corpus holds only the articles before it."""
    corpora = [Corpus(max_documents=size) for size in CORPUS_SIZES]
    for record in records:
        article = record.article
        language = article.language
        sentences = shorten(split_sentences(article.paragraphs, language), lexicon_for(language))
        if FEWEST_SENTENCES <= len(sentences) <= MOST_SENTENCES:
            document = build_document(sentences, language, "")
            views = [_view(document, record, corpora, rng) for _ in range(2)]
            example = _example(document, record.references[0], views, model)
            if len(example.usable) >= FEWEST_SENTENCES and example.wanted.any():
                yield example
        for corpus in corpora:
            corpus.add(article)


def _view(
    document: Document, record: Record, corpora: Sequence[Corpus], rng: random.Random
) -> tuple[Floats, Floats]:
    corpus = Corpus() if rng.random() < SHARE_WITHOUT_CORPUS else rng.choice(corpora)
    title = "" if rng.random() < SHARE_WITHOUT_TITLE else _title_of(record)
    titled = replace(document, title_terms=frozenset(terms_of(title, document.language)))
    terms, sentences = describe(titled, corpus.counts(document.language, document.terms))
    return terms.astype(np.float16), sentences.astype(np.float16)


def _title_of(record: Record) -> str:
    """Where the title was not kept, the address usually spells it out."""
    slugs = re.findall(r"[a-z\d]+(?:-[a-z\d]+){4,}", urlsplit(record.url).path)
    return record.article.title or max(slugs, key=len, default="")


def _example(
    document: Document, reference: str, views: list[tuple[Floats, Floats]], model: Model
) -> Example:
    wanted = terms_of(reference, document.language)
    uses, pairs = Counter(wanted), set(pairwise(wanted))
    coherence = Coherence(document)
    indices = range(len(document.sentences))
    terms = [
        [document.terms[t] for t in document.token_term[document.tokens_of(i)]] for i in indices
    ]
    return Example(
        views=views,
        entries=model.entries(document),
        token_term=document.token_term.astype(np.int16),
        token_sentence=document.token_sentence.astype(np.int16),
        usable=np.array([index for index in indices if not coherence.standing(index).bar]),
        wanted=np.array([uses[term] for term in document.terms], dtype=np.int16),
        pairs_matched=np.array([len(pairs.intersection(pairwise(each))) for each in terms]),
        reference_length=len(wanted),
    )
