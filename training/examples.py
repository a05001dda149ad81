"""Training examples: each article as the network would see it, under varied conditions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tldrbot import Article
from tldrbot.summarizer.ranking.features import describe
from tldrbot.summarizer.ranking.network import OUTPUTS, opening_words
from tldrbot.summarizer.statistics import Floats
from tldrbot.summarizer.terms import terms_of
from tldrbot.summarizer.text.document import Document, build_document
from tldrbot.summarizer.text.lexicon import lexicon_for
from tldrbot.summarizer.text.sentences import split_sentences
from tldrbot.summarizer.text.shortening import shorten
from training.labels import Labelled, Spoiler
from training.records import Record

# A word of the table is in this many labelled articles, which keeps nearly all names out.
FEWEST_ARTICLES = 20
HIGHLIGHTS = 3
_SENTENCES_OF_RECORD = range(6, 100)
# All the sentences of an article together count this much towards `servable`.
_SERVABLE_WEIGHT = 4


@dataclass(frozen=True, kw_only=True)
class Example:
    """`views` are the features with and without the headlines and description. A step draws one.

    `targets` and `known` have a column for each of `OUTPUTS`; `known` is how much a target counts.
    """

    document: Document
    views: list[Floats]
    targets: Floats
    known: Floats


def document_of(article: Article, post_title: str = "") -> Document:
    sentences = split_sentences(article.paragraphs, article.language)
    return build_document(shorten(sentences, lexicon_for(article.language)), article, post_title)


def choose_vocabulary(documents: Iterable[Document]) -> dict[str, list[str]]:
    df: dict[str, Counter[str]] = defaultdict(Counter)
    for document in documents:
        df[document.language].update({*document.folded_words, *opening_words(document)})
    common = {
        language: sorted(word for word, count in counts.items() if count >= FEWEST_ARTICLES)
        for language, counts in sorted(df.items())
    }
    return {language: words for language, words in common.items() if words}


def labelled_examples(
    articles: Sequence[Labelled], spoilers: Sequence[Spoiler]
) -> Iterator[Example]:
    posts = {spoiler.name: spoiler.post for spoiler in spoilers}
    for labelled in articles:
        document = document_of(labelled.article)
        plain = replace(document, description="", standfirst=0)
        usual = posted = describe(document)
        if (post := posts.get(labelled.name)) and post not in document.headlines:
            posted = describe(replace(document, headlines=[*document.headlines, post]))
        bare = [describe(plain), describe(replace(plain, headlines=[]))]
        targets, known = _labels(labelled, document)
        views = [usual, usual, usual, posted, posted, *bare]
        yield Example(document=document, views=views, targets=targets, known=known)


def highlight_examples(records: Sequence[Record]) -> Iterator[Example]:
    """Articles that have an editor's summary, and no labels."""
    for record in records:
        document = document_of(record.article)
        if len(document.sentences) in _SENTENCES_OF_RECORD:
            targets, known = np.zeros((2, len(document.sentences), len(OUTPUTS)), dtype=np.float32)
            column = OUTPUTS.index("in_highlights")
            targets[_highlights(document, record.references[0]), column] = known[:, column] = 1
            yield Example(
                document=document, views=[describe(document)], targets=targets, known=known
            )


def _labels(labelled: Labelled, document: Document) -> tuple[Floats, Floats]:
    rows = []
    for sentence in document.sentences:
        place = labelled.place_of(sentence.text)
        earns_place = labelled.earns_place(place)
        back = place - labelled.needs.get(place, place) if place is not None else 0
        row = {
            "earns_place": (earns_place, place is not None),
            "states_point": (place in labelled.point, earns_place),
            "among_best": (place in labelled.best, earns_place and labelled.servable),
            "needs_previous": (back == 1, earns_place),
            "needs_earlier": (back > 1, earns_place),
            "in_highlights": (0, 0),
            "servable": (labelled.servable, _SERVABLE_WEIGHT / len(document.sentences)),
        }
        rows.append([row[name] for name in OUTPUTS])
    table = np.array(rows, dtype=np.float32)
    return table[..., 0], table[..., 1]


def _highlights(document: Document, reference: str) -> list[int]:
    """The sentences that together share most words with the reference, found one by one."""
    wanted = terms_of(reference, document.language)
    uses = Counter(wanted)
    limits = np.array([uses[term] for term in document.terms])
    held = np.zeros((len(document.sentences), len(document.terms)))
    np.add.at(held, (document.token_sentence, document.token_term), 1)
    chosen: list[int] = []
    for _ in range(HIGHLIGHTS):
        together = held + held[chosen].sum(axis=0)
        overlap = np.minimum(together, limits).sum(axis=1) / (together.sum(axis=1) + len(wanted))
        overlap[chosen] = -1
        chosen.append(int(overlap.argmax()))
    return chosen
