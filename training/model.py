"""From the labelled data to the weights file of `ranked`.

Each network is trained without one fold of the articles. Its summaries of that fold calibrate the
confidence, and let the benchmark cross-validate the packaged weights without training again.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tldrbot.summarizer.choice import choose_ranked
from tldrbot.summarizer.ranking.network import Model, logistic, numbered
from tldrbot.summarizer.ranking.scoring import confidence_inputs, servable_offset
from tldrbot.summarizer.selection import Limits
from tldrbot.summarizer.statistics import Floats
from training.examples import Example, choose_vocabulary
from training.fitting import Prepared, Recipe, fit
from training.labels import FOLDS, Labelled, fold_of, held_out

# Weights are stored as whole numbers of this.
UNIT = 0.004


def train(
    articles: Sequence[Labelled],
    examples: Sequence[Example],
    extra: Sequence[Example],
    *,
    recipe: Recipe,
    seed: int,
) -> Model:
    """`examples` are those of `articles`, in their order. `extra` have only editors' summaries."""
    rows = np.concatenate([view for example in examples for view in example.views], dtype=float)
    model = Model(
        vocabulary=numbered(choose_vocabulary(example.document for example in examples)),
        means=rows.mean(axis=0).round(4).astype(np.float32),
        spreads=np.maximum(rows.std(axis=0), 0.01).round(4).astype(np.float32),
        networks=[],
        calibration=np.zeros(0),
    )
    labelled = [_prepared(example, model) for example in examples]
    highlights = [_prepared(example, model) for example in extra]
    words = sum(map(len, model.vocabulary.values()))
    networks = []
    for fold in range(FOLDS):
        seen = [each for each, a in zip(labelled, articles, strict=True) if fold_of(a.name) != fold]
        networks.append(fit(seen, highlights, words, recipe, seed * FOLDS + fold))
    model = replace(model, networks=networks)
    return replace(model, calibration=calibrate(model, articles, examples))


def calibrate(model: Model, articles: Sequence[Labelled], examples: Sequence[Example]) -> Floats:
    """A logistic regression of whether each held-out summary is sound and its article servable."""
    inputs, offsets, outcomes = [], [], []
    for labelled, example in zip(articles, examples, strict=True):
        choice = choose_ranked(
            example.document, Limits(3, math.inf), held_out(model, labelled.name)
        )
        if choice.chosen and (chances := choice.scores.chances):
            inputs.append(confidence_inputs(chances, choice.chosen))
            offsets.append(servable_offset(chances))
            places = [labelled.place_of(choice.shown(index)) for index in choice.chosen]
            outcomes.append(labelled.servable and labelled.is_sound(places))
    table = np.array(inputs)
    weights = np.zeros(table.shape[1])
    for _ in range(20):  # Newton's method, with a slight pull towards zero.
        fitted = logistic(table @ weights + offsets)
        curvature = (table.T * fitted * (1 - fitted)) @ table + 0.1 * np.eye(len(weights))
        weights += np.linalg.solve(curvature, table.T @ (outcomes - fitted) - 0.1 * weights)
    return weights


def as_text(model: Model) -> str:
    """What `parse_model` reads, with one line for each part."""
    networks = (
        {name: np.rint(array / UNIT).astype(int).tolist() for name, array in weights.items()}
        for weights in model.networks
    )
    parts = {
        "vocabulary": _compact({code: list(words) for code, words in model.vocabulary.items()}),
        "means": _compact(model.means.astype(float).round(4).tolist()),
        "spreads": _compact(model.spreads.astype(float).round(4).tolist()),
        "calibration": _compact(model.calibration.round(3).tolist()),
        "unit": _compact(UNIT),
        "networks": "[\n" + ",\n".join(map(_compact, networks)) + "]",
    }
    return "{" + ",\n".join(f'"{name}":{text}' for name, text in parts.items()) + "}\n"


def _prepared(example: Example, model: Model) -> Prepared:
    return Prepared(
        views=[model.standardised(view) for view in example.views],
        uses=model.word_uses(example.document),
        targets=example.targets,
        known=example.known,
    )


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
