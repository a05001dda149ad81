import gzip
import json
import threading
from collections import Counter
from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tldrbot import Article, Corpus, summarize
from tldrbot.sandbox.clock import FakeClock
from tldrbot.store.corpus import CorpusSize, StoredCorpus
from tldrbot.store.database import Database
from tldrbot.summarizer.corpus import Window
from tldrbot.summarizer.terms import count_terms

DAY = 86_400
MONTH = Window(days=30, max_documents=50_000)
WORDS = ["tide", "gate", "moth", "book", "quay"]


def article(text, language="en"):
    return Article(title="", language=language, paragraphs=text.split("\n"))


def counted(corpus, terms, language="en"):
    counts = corpus.counts(language, terms)
    return counts.documents, counts.df.tolist(), counts.f.tolist()


@pytest.fixture
def database(tmp_path):
    with Database(tmp_path / "bot.db") as database:
        yield database


@pytest.fixture
def corpus(database, clock):
    return StoredCorpus(database, window=MONTH, clock=clock)


def test_counts_come_in_the_order_asked_and_by_language(corpus, clock):
    corpus.add(article("Tides, tide and gates."))
    clock.sleep(DAY)
    corpus.add(article("The tide."))
    corpus.add(article("Tide über Tide", "de"))
    assert counted(corpus, ["tide", "unseen", "gate", "tide"]) == (2, [2, 0, 1, 2], [3, 0, 1, 3])
    assert counted(corpus, []) == (2, [], [])
    assert counted(corpus, ["tide"], "fr") == (0, [0], [0])


def test_numbers_and_other_scripts_are_terms_like_any_other(corpus):
    corpus.add(article("007 7 7 1.50 東京 𠮷田", "ja"))
    assert counted(corpus, ["007", "7", "1.50", "東京", "𠮷田"], "ja")[2] == [1, 2, 1, 1, 1]


def test_a_story_counts_once_by_its_text_or_any_key(corpus):
    assert corpus.add(article("The tide rose."), keys=["a.example/tide"])
    assert not corpus.add(article("the  TIDE\nrose."), keys=["b.example/copy"])
    assert not corpus.add(article("The tide rose again."), keys=["c.example/", "a.example/tide"])
    assert not corpus.add(article("The tide fell."), keys=["b.example/copy"])
    assert not corpus.add(article("..."))
    assert counted(corpus, ["tide"]) == (1, [1], [1])


def test_an_expired_story_leaves_nothing_and_may_count_again(corpus, database, clock):
    corpus.add(article("The tide rose."), keys=["a.example/tide"])
    clock.sleep(DAY)
    corpus.add(article("The gate rose."))
    clock.sleep(30 * DAY)
    corpus.expire()
    for table in ("buckets", "bucket_terms", "totals", "stories"):
        assert not database.query(f"SELECT * FROM corpus_{table}")
    assert corpus.add(article("The tide rose."), keys=["a.example/tide"])


def test_the_file_holds_no_text_and_no_link(corpus, database):
    corpus.add(article("The tide rose over the quay."), keys=["news.example/flood"])
    database.flush_log()
    stored = database.path.read_bytes()
    assert b"quay" in stored
    assert b"tide rose" not in stored
    assert b"news.example" not in stored


def test_sizes_and_frequent_terms_span_the_buckets(corpus, clock):
    corpus.add(article("tide tide tide gate gate moth"))
    corpus.add(article("Flut", "de"))
    clock.sleep(DAY)
    corpus.add(article("moth moth moth moth book"))
    assert list(corpus.sizes()) == ["en", "de"]
    assert corpus.sizes()["en"] == CorpusSize(
        documents=2, terms=4, oldest=date(2027, 1, 15), newest=date(2027, 1, 16)
    )
    terms, counts = corpus.frequent_terms("en", limit=2)
    assert (terms, counts.documents, counts.f.tolist()) == (["moth", "tide"], 2, [5, 3])
    assert corpus.frequent_terms("fr", limit=2)[0] == []


def test_a_read_only_copy_serves_the_summarizer_like_a_corpus_in_memory(corpus, database, clock):
    in_memory = Corpus(clock=clock)
    for number in range(20):
        for target in (corpus, in_memory):
            target.add(article(f"The council met on day {number} and talked about the budget."))
    text = article("The council talked about the budget.\nA rare moth halted the quarry landfill.")
    with Database(database.path, read_only=True) as copy:
        stored = StoredCorpus(copy, window=MONTH, clock=clock)
        summary = summarize(text, corpus=stored, method="tfidf", sentences=1)
    assert summary == summarize(text, corpus=in_memory, method="tfidf", sentences=1)
    assert "moth" in summary.sentences[0]


def test_two_connections_adding_the_same_stories_count_each_once(corpus, database, clock):
    def add_all():
        with Database(database.path) as own:
            writer = StoredCorpus(own, window=Window(30, 300), clock=clock)
            for number in range(40):
                writer.add(article(f"tide tide {number}"))

    writers = [threading.Thread(target=add_all) for _ in range(2)]
    for writer in writers:
        writer.start()
    while any(writer.is_alive() for writer in writers):
        documents, df, f = counted(corpus, ["tide"])
        assert (df, f) == ([documents], [2 * documents])
    assert counted(corpus, ["tide"]) == (40, [40], [80])


@settings(max_examples=30)
@given(
    max_documents=st.sampled_from([1, 4, 200]),
    steps=st.lists(
        st.tuples(
            st.sampled_from([0, 0, 0, 1, 4, -1]),
            st.sampled_from(["en", "ko"]),
            st.lists(st.sampled_from(WORDS), min_size=1, max_size=3),
        ),
        max_size=25,
    ),
)
def test_it_always_agrees_with_the_corpus_in_memory(tmp_path_factory, max_documents, steps):
    clock = FakeClock()
    in_memory = Corpus(window_days=3, max_documents=max_documents, clock=clock)
    with Database(tmp_path_factory.mktemp("corpus") / "bot.db") as database, database.transaction():
        stored = StoredCorpus(database, window=Window(3, max_documents), clock=clock)
        for days, language, words in steps:
            clock.sleep(days * DAY)
            for corpus in (stored, in_memory):
                corpus.add(article(" ".join([language, *words]), language))
            for code in ("en", "ko"):
                assert counted(stored, WORDS, code) == counted(in_memory, WORDS, code)


def test_replaying_reuters_gives_the_counts_of_its_last_thirty_days(data, database):
    with gzip.open(data / "reuters-1987.jsonl.gz") as lines:
        records = [json.loads(line) for line in lines]
    times = [datetime.fromisoformat(r["date"]).replace(tzinfo=UTC).timestamp() for r in records]
    clock = FakeClock(times[0])
    corpus = StoredCorpus(database, window=MONTH, clock=clock)
    accepted = []
    with database.transaction():
        for index, (record, time) in enumerate(zip(records, times, strict=True)):
            clock.sleep(time - clock.now())
            if corpus.add(story := article(record["text"])):
                accepted.append((time // DAY, story))
            if index in (12_000, len(records) - 1):
                window = [story for day, story in accepted if day > time // DAY - 30]
                assert 0 < len(window) < len(accepted)
                assert_recounts(corpus, window)
    assert len(accepted) > 0.97 * len(records)


def assert_recounts(corpus, stories):
    df, f = Counter(), Counter()
    for story in stories:
        terms = count_terms(story.paragraphs, "en")
        df.update(terms.keys())
        f.update(terms)
    assert counted(corpus, list(df)) == (len(stories), list(df.values()), [f[term] for term in df])
    assert corpus.sizes()["en"].terms == len(df)
