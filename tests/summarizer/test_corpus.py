import gzip
import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from tldrbot import Article, Corpus
from tldrbot.plain_text.wraps import split_paragraphs
from tldrbot.sandbox.clock import FakeClock
from tldrbot.summarizer.corpus import SECONDS_PER_DAY as DAY
from tldrbot.summarizer.terms import count_terms


def counts_of(corpus, term, language="en"):
    counts = corpus.counts(language, [term])
    return counts.documents, counts.df[0], counts.f[0]


def test_documents_and_uses_are_counted_for_each_language():
    corpus = Corpus()
    corpus.add("A gale, then more gales.", language="EN")
    corpus.add(Article(title="", language="en", paragraphs=["No gale came."]))
    corpus.add("Der Sturm hat den alten Leuchtturm in der Nacht zum Freitag umgeworfen.")
    assert counts_of(corpus, "gale") == (2, 2, 3)
    assert counts_of(corpus, "sturm", "de") == (1, 1, 1)
    assert counts_of(corpus, "gale", "fr") == (0, 0, 0)


def test_the_same_text_counts_once_and_an_empty_one_never():
    corpus = Corpus()
    for text in ("A gale came.", "\ufeffa  gale\r\ncame. ", "", "..."):
        corpus.add(text, language="en")
    assert counts_of(corpus, "gale") == (1, 1, 1)


def test_a_document_expires_with_its_day_and_may_then_count_again(clock):
    corpus = Corpus(window_days=30, clock=clock)
    corpus.add("gale", language="en")
    clock.sleep(29 * DAY)
    corpus.add("gale gale", language="en")
    assert counts_of(corpus, "gale") == (2, 2, 3)
    clock.sleep(DAY)
    assert counts_of(corpus, "gale") == (1, 1, 2)
    corpus.add("gale", language="en")
    assert counts_of(corpus, "gale") == (2, 2, 3)


def test_the_oldest_documents_make_room_a_hundredth_at_a_time():
    corpus = Corpus(max_documents=200)
    for number in range(201):
        corpus.add(f"gale {number}", language="en")
    assert counts_of(corpus, "gale") == (199, 199, 199)
    assert corpus.counts("en", ["0", "1", "2", "200"]).df.tolist() == [0, 0, 1, 1]


def test_threads_lose_no_count():
    corpus = Corpus()
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda n: corpus.add(f"gales {n % 300}", language="en"), range(900)))
    assert counts_of(corpus, "gale") == (300, 300, 300)


@pytest.mark.parametrize("options", [{"window_days": 0}, {"max_documents": -1}])
def test_an_empty_window_is_refused(options):
    with pytest.raises(ValueError, match="must be at least 1"):
        Corpus(**options)


def test_replaying_reuters_equals_recounting_the_window(data):
    with gzip.open(data / "reuters-1987.jsonl.gz", "rt", encoding="utf-8") as file:
        stories = [json.loads(line) for line in file]
    clock = FakeClock(0)
    corpus = Corpus(window_days=30, clock=clock)
    counted = {}
    for number, story in enumerate(stories, start=1):
        day = datetime.fromisoformat(story["date"][:10]).replace(tzinfo=UTC).timestamp() // DAY
        clock.sleep(max(0, day * DAY - clock.now()))
        today = clock.now() // DAY
        corpus.add(story["text"], language="en")
        key = "".join(story["text"].lower().split())
        if key not in counted or counted[key][0] <= today - 30:
            counted[key] = today, story["text"]
        if number in (14_000, len(stories)):
            assert_same(corpus, [text for day, text in counted.values() if day > today - 30])
    assert counts_of(corpus, "cocoa")[0] < len(stories) / 10


def assert_same(corpus, texts):
    df, f = Counter(), Counter()
    for text in texts:
        terms = count_terms(split_paragraphs(text), "en")
        df.update(terms.keys())
        f.update(terms)
    # "Temporao" is in the first story, which has expired.
    terms = [*df, "temporao"]
    counts = corpus.counts("en", terms)
    assert counts.documents == len(texts)
    assert counts.df.tolist() == [df[term] for term in terms]
    assert counts.f.tolist() == [f[term] for term in terms]
