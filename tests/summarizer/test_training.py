import json
import random

import numpy as np
import pytest

from tests.summarizer.passages import STORY, TEXT, document_of
from tldrbot.errors import SettingsError
from tldrbot.summarizer.ranking.features import describe
from tldrbot.summarizer.ranking.network import OneArticle, forward, packaged_model, parse_model
from training.examples import labelled_examples
from training.labels import read_labelled
from training.own_labels import sentence_key, with_labels
from training.records import read_records

pytest.importorskip("autograd")

from training.fitting import ManyArticles, Recipe
from training.model import as_text, train

POINT, FILLER = STORY[4], STORY[5]


@pytest.fixture
def articles(tmp_path):
    """The same sentences in many orders, with the same labels."""
    lines = []
    for seed in range(30):
        story = random.Random(seed).sample(STORY, len(STORY))
        good = [at for at, sentence in enumerate(story) if sentence not in (POINT, FILLER)]
        text = {"lang": "en", "title": "", "description": "", "standfirst": 0, "sentences": story}
        labels = {"point": [story.index(POINT)], "good": good, "best": good[:3], "needs": {}}
        rest = {"id": str(seed), "genre": "news", "servable": True, "page": None, "url": ""}
        lines.append(json.dumps(text | labels | rest | {"paragraph": list(range(len(story)))}))
    (file := tmp_path / "labelled.jsonl").write_text("\n".join(lines))
    return read_labelled(file)


def test_training_repeats_itself_and_learns_the_labels(articles):
    examples = list(labelled_examples(articles, []))
    first, again, other = (
        as_text(train(articles, examples, [], recipe=Recipe(epochs=epochs), seed=seed))
        for seed, epochs in ((1, 1), (1, 1), (2, 50))
    )
    assert first == again
    document = document_of(TEXT)
    chances = parse_model(other).chances(document, describe(document))
    assert STORY[chances.states_point.argmax()] == POINT
    assert STORY[chances.earns_place.argmin()] == FILLER


def test_training_computes_what_the_product_does():
    model = packaged_model()
    documents = [document_of(TEXT), document_of("\n".join([STORY[3], "* * *", STORY[0]]))]
    features = [model.standardised(describe(document)) for document in documents]
    uses = [model.word_uses(document) for document in documents]
    apart = [
        forward(model.networks[0], rows, OneArticle(each, len(rows)))
        for rows, each in zip(features, uses, strict=True)
    ]
    recipe, rng = Recipe(hidden_dropout=0, word_dropout=0), np.random.default_rng(0)
    batch = ManyArticles(uses, list(map(len, features)), recipe, rng)
    together = forward(model.networks[0], np.concatenate(features), batch)
    assert together == pytest.approx(np.concatenate(apart), abs=1e-4)


def test_a_shortened_sentence_keeps_its_label_and_a_scrap_does_not(articles):
    labelled = articles[0]
    assert labelled.place_of(POINT.removeprefix("Harbour master ")) in labelled.point
    assert labelled.place_of("Greta Lunde") is None


def test_own_labels_find_their_sentences_by_hash(articles):
    labelled, point, lost = articles[0], sentence_key(POINT.upper()), sentence_key("Not there.")
    labels = {"point": [point], "good": [lost], "best": [], "needs": {point: lost}}
    found = with_labels(labelled.article, {"id": "a", "genre": "news", "servable": True} | labels)
    assert (found.point, found.good, found.needs) == (labelled.point, set(), {})


def test_a_bad_record_is_named(tmp_path):
    (file := tmp_path / "set.jsonl").write_text('{"text": "A", "references": ["B"]}\n{"text": "A"}')
    with pytest.raises(SettingsError, match="line 2: no 'references'"):
        read_records(file)
