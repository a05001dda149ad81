"""Floors under the measured quality. Each is a little under the figure in docs/quality.md."""

import numpy as np
import pytest

from benchmarks.quality import answers, from_text
from benchmarks.quality_rouge import evaluate, gain, measure
from tldrbot import Corpus
from tldrbot.settings.community import CommunitySettings
from training.labels import read_labelled, read_spoilers
from training.records import read_records


def test_summaries_are_sound_and_confidence_tells_which(data):
    judged = from_text(read_labelled(data / "labelled" / "test.jsonl.gz"), "ranked", Corpus())
    servable = [each for each in judged if each.labelled.servable]
    assert np.mean([each.is_sound for each in servable]) >= 0.37
    assert np.mean([each.has_point for each in servable]) >= 0.67
    assert np.mean([len(each.places) for each in servable]) >= 2.65
    least = CommunitySettings().min_confidence / 100
    news = [each for each in judged if each.labelled.genre == "news"]
    assert np.mean([each.confidence >= least for each in servable]) >= 0.85
    assert np.mean([each.confidence >= least for each in news]) >= 0.95
    assert np.mean([each.is_sound for each in judged if each.confidence >= 0.4]) >= 0.48


def test_teasers_are_answered_more_often_than_by_the_opening(data):
    ranked, opening = answers(read_spoilers(data / "spoilers.jsonl.gz")).mean(axis=0)
    assert ranked - opening >= 0.09


def test_rouge_on_cnn(data):
    records = read_records(data / "summaries" / "en-cnn.test.jsonl.gz")[:300]
    results = evaluate(records, ["ranked", "tfidf", "ridf"])
    assert gain(results, "ranked").mean() >= 1
    assert gain(results, "tfidf").mean() == pytest.approx(-5, abs=2)


def test_rouge_sees_other_alphabets():
    assert measure(["Маяк упал."], ["Маяк стоит."], "ru") == [50, 0, 2]
