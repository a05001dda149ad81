"""Floors under the quality that docs/quality.md reports. Most are for an empty corpus."""

import numpy as np
import pytest

from benchmarks import quality_corpus
from benchmarks.quality import answers, from_text
from benchmarks.quality_refusals import refusal
from benchmarks.quality_rouge import evaluate, gain, measure
from tldrbot import Corpus
from tldrbot.settings.community import CommunitySettings
from tldrbot.summarizer.standalone.needs import NeedFinder
from training.labels import read_labelled, read_spoilers
from training.records import read_records

# Soundness alone would reward turning the reference rules off, so this ceiling stands beside it.
MOST_LACKING_CONTEXT = 0.09


@pytest.fixture(scope="module")
def articles(data):
    return read_labelled(data / "labelled" / "test.jsonl.gz")


@pytest.fixture(scope="module")
def judged(articles):
    return from_text(articles, "ranked", Corpus())


def lacking_context(judged):
    return np.mean([each.lacks_context for each in judged if each.labelled.servable])


@pytest.mark.slow
def test_summaries_are_sound_and_have_the_point(judged):
    servable = [each for each in judged if each.labelled.servable]
    assert np.mean([each.is_sound for each in servable]) >= 0.375
    assert np.mean([each.has_point for each in servable]) >= 0.675
    # Three sentences stay the usual number, though two are more often sound.
    assert np.median([len(each.places) for each in servable]) == 3


@pytest.mark.slow
def test_few_summaries_lack_context(judged):
    assert lacking_context(judged) <= MOST_LACKING_CONTEXT


@pytest.mark.slow
def test_the_ceiling_on_lacking_context_notices_the_loss_of_the_reference_rules(
    articles, monkeypatch
):
    monkeypatch.setattr(NeedFinder, "required", lambda *_, **__: iter(()))
    assert lacking_context(from_text(articles, "ranked", Corpus())) > MOST_LACKING_CONTEXT


@pytest.mark.slow
def test_the_default_confidence_keeps_most_news_and_the_sounder_summaries(judged):
    least = CommunitySettings().min_confidence / 100
    servable = [each for each in judged if each.labelled.servable]
    news = [each for each in judged if each.labelled.genre == "news"]
    assert np.mean([each.confidence >= least for each in servable]) >= 0.61
    assert np.mean([each.confidence >= least for each in news]) >= 0.86
    assert np.mean([each.is_sound for each in judged if each.confidence >= least]) >= 0.45


@pytest.mark.slow
def test_few_news_reports_are_refused_for_safety(articles, data):
    news = [each for each in articles if each.servable and each.genre == "news"]
    assert np.mean([refusal(each, data) is not None for each in news]) <= 0.03


@pytest.mark.slow
def test_a_corpus_does_no_harm(data):
    articles = [
        each
        for each in read_labelled(data / "labelled" / "train.jsonl.gz")
        if each.servable and each.article.language == "en"
    ]
    texts = quality_corpus.read_news(data)
    corpora = [quality_corpus.corpus_of(texts[:size]) for size in (0, 50, 3000)]
    empty, *others = quality_corpus.soundness(articles, corpora).mean(axis=1)
    assert min(others) >= empty - 0.02


@pytest.mark.slow
def test_teasers_are_answered_more_often_than_by_the_opening(data):
    ranked, opening = answers(read_spoilers(data / "spoilers.jsonl.gz")).mean(axis=0)
    assert ranked - opening >= 0.10


@pytest.mark.slow
def test_rouge_on_cnn(data):
    records = read_records(data / "summaries" / "en-cnn.test.jsonl.gz")[:300]
    results = evaluate(records, ["ranked", "tfidf", "ridf"])
    assert gain(results, "ranked").mean() >= 1
    assert gain(results, "tfidf").mean() >= -6
    assert gain(results, "ridf").mean() >= -6


def test_rouge_sees_other_alphabets():
    assert measure(["Маяк упал."], ["Маяк стоит."], "ru") == [50, 0, 2]
