"""Floors under the measured quality, and the command that rebuilds the weights."""

import json
import random

import numpy as np
import pytest

from benchmarks.quality import evaluate, gain
from benchmarks.quality_measures import MEASURES, Judge
from tests.summarizer.passages import STORY
from tldrbot.errors import SettingsError
from tldrbot.summarizer.ranking.network import TokenPooling, packaged_model, parse_model
from tldrbot.summarizer.text.document import build_document
from tldrbot.summarizer.text.sentences import split_sentences
from training.records import read_records


# Each floor is about half a point under the figure measured on that sample.
@pytest.mark.parametrize(
    ("name", "articles", "floor"),
    [("en-cnn", 250, 2.3), ("en-inshorts", 150, 0.7), ("fr-orangesum", 384, -0.5)],
)
def test_ranked_beats_the_opening_and_does_not_dangle(data, name, articles, floor):
    records = read_records(data / "summaries" / f"{name}.test.jsonl.gz")[:articles]
    results = evaluate(records, ["ranked"])
    assert gain(results, "ranked").mean() >= floor
    assert results["ranked"][:, MEASURES.index("dangling")].mean() <= 1


def test_the_judge_sees_other_alphabets_and_dangling_openers():
    assert Judge().measure({0: "Маяк упал."}, ["Маяк стоит."], "ru")[:3] == [50, 0, 2]
    assert Judge().measure({0: "Lunde came.", 1: "She left."}, ["x"], "en")[3] == 0
    assert Judge().measure({0: "Lunde came.", 2: "She left."}, ["x"], "en")[3] == 100


def test_a_bad_record_is_named(tmp_path):
    (file := tmp_path / "set.jsonl").write_text('{"text": "A", "references": ["B"]}\n{"text": "A"}')
    with pytest.raises(SettingsError, match="line 2"):
        read_records(file)


def test_training_repeats_itself_and_gives_weights_of_the_packaged_shape(tmp_path):
    pytest.importorskip("autograd")
    from training.__main__ import train
    from training.fitting import Recipe

    stories = [random.Random(seed).sample(STORY, 6) for seed in range(12)]
    lines = [json.dumps({"text": "\n".join(each), "references": each[:1]}) for each in stories]
    (file := tmp_path / "set.jsonl").write_text("\n".join(lines))
    first, again, other = (train([file], seed=n, recipe=Recipe(epochs=1)) for n in (1, 1, 2))
    assert first == again != other
    for name, weights in parse_model(first).weights.items():
        assert name == "words" or weights.shape == packaged_model().weights[name].shape


def test_training_pools_as_the_product_does():
    pytest.importorskip("autograd")
    from training.fitting import DensePooling

    document = build_document(split_sentences([*STORY[:3], "* * *", STORY[3]], "en"), "en", "")
    counts = np.zeros((len(document.sentences), len(document.terms)))
    np.add.at(counts, (document.token_sentence, document.token_term), 1)
    sentences, terms = (np.random.default_rng(0).random((rows, 2)) for rows in counts.shape)
    dense, sparse = DensePooling(counts), TokenPooling(document)
    assert dense.to_terms(sentences) == pytest.approx(sparse.to_terms(sentences))
    assert dense.to_sentences(terms) == pytest.approx(sparse.to_sentences(terms))
