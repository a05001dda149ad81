"""Fits one network to labelled articles, with editors' summaries as a second task."""

from collections.abc import Sequence
from dataclasses import dataclass

import autograd.numpy as anp
import numpy as np
from autograd import grad
from autograd.extend import defvjp, primitive

from tldrbot.summarizer.ranking.network import OUTPUTS, WordUses, forward
from tldrbot.summarizer.statistics import Floats, Integers

# How much each output counts, where it is not 1.
_IMPORTANCE = {"states_point": 1.5, "among_best": 0.5, "in_highlights": 0.5}
# Sentences compete within their article, so their order there is trained as well as their chances.
_POINT_RANKING = 3
_BEST_RANKING = 0.7
_WARM_UP_STEPS = 20


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """Chosen by cross-validation on the labelled training articles."""

    epochs: int = 12
    width: int = 48
    word_width: int = 3
    articles: int = 12
    rate: float = 0.006
    decay: float = 0.3
    word_rate: float = 1.5
    word_decay: float = 2.0
    feature_dropout: float = 0.1
    hidden_dropout: float = 0.15
    word_dropout: float = 0.3


@dataclass(frozen=True, kw_only=True)
class Prepared:
    """An example with its features standardised and its words looked up."""

    views: list[Floats]
    uses: WordUses
    targets: Floats
    known: Floats


def fit(
    labelled: Sequence[Prepared], extra: Sequence[Prepared], words: int, recipe: Recipe, seed: int
) -> dict[str, Floats]:
    """Adam with decoupled weight decay, and a rate that falls to zero."""
    rng = np.random.default_rng(seed)
    weights = _initial(labelled[0].views[0].shape[1], words, recipe, rng)
    means = {name: np.zeros_like(array) for name, array in weights.items()}
    squares = {name: np.zeros_like(array) for name, array in weights.items()}
    order = np.concatenate([rng.permutation(len(labelled)) for _ in range(recipe.epochs)])
    steps = np.array_split(order, max(len(order) // recipe.articles, 1))
    # By hand, as autograd's own Adam has neither weight decay nor a schedule.
    for step, indices in enumerate(steps, 1):
        batch = [labelled[at] for at in indices]
        batch += [extra[at] for at in rng.permutation(len(extra))[: recipe.articles]]
        rate = recipe.rate * min(step / _WARM_UP_STEPS, 1 - (step - 1) / len(steps))
        for name, slope in grad(_loss)(weights, batch, recipe, rng).items():
            means[name] += 0.1 * (slope - means[name])
            squares[name] += max(0.01, 1 / step) * (slope * slope - squares[name])
            size = np.sqrt(squares[name]) + 1e-6
            if name == "words":
                # Plain Adam would move a rare word as fast as a common one, and so memorise it.
                size = (size + np.sqrt(squares[name].mean())) / recipe.word_rate
            decay = recipe.word_decay if name == "words" else recipe.decay * (slope.ndim > 1)
            weights[name] -= rate * (means[name] / size + decay * weights[name])
    return weights


def _loss(
    weights: dict[str, Floats], batch: list[Prepared], recipe: Recipe, rng: np.random.Generator
) -> float:
    ops = ManyArticles(
        [each.uses for each in batch], [len(each.known) for each in batch], recipe, rng
    )
    features = np.concatenate([each.views[rng.integers(len(each.views))] for each in batch])
    log_odds = forward(weights, ops.dropped(features, recipe.feature_dropout), ops)
    targets = np.concatenate([each.targets for each in batch])
    known = np.concatenate([each.known for each in batch])
    known *= np.array([_IMPORTANCE.get(name, 1) for name in OUTPUTS], dtype=np.float32)
    loss: float = anp.sum((anp.logaddexp(0, log_odds) - targets * log_odds) * known)
    log_chances = -anp.logaddexp(0, -log_odds)
    point, best = (_joint(log_chances, targets, name) for name in ("states_point", "among_best"))
    loss += _POINT_RANKING * _any_first_loss(*point, ops)
    loss += _BEST_RANKING * _all_first_loss(*best, ops)
    return loss / (40 * recipe.articles)


def _joint(log_chances: Floats, targets: Floats, output: str) -> tuple[Floats, Floats]:
    """Columns of the chance that a sentence earns its place and has `output`, and of the truth."""
    one, other = [OUTPUTS.index("earns_place")], [OUTPUTS.index(output)]
    chances = anp.exp(log_chances[:, one] + log_chances[:, other])
    return chances, targets[:, one] * targets[:, other]


def _any_first_loss(chances: Floats, truth: Floats, ops: "ManyArticles") -> float:
    """Low if most of each article's chances fall on its true sentences, whichever of them."""
    share = (ops.mean(chances * truth) + 1e-7) / (ops.mean(chances) + 1e-7)
    loss: float = -anp.sum(anp.log(share) * (ops.mean(truth) > 0) * ops.shares)
    return loss


def _all_first_loss(chances: Floats, truth: Floats, ops: "ManyArticles") -> float:
    """Low if every true sentence stands out from the rest of its article."""
    loss: float = -anp.sum(truth * anp.log((chances + 1e-7) / (ops.mean(chances) + 1e-7)))
    return loss


class ManyArticles:
    """The network's `Operations` on several articles' sentences at once, with dropout."""

    def __init__(
        self, uses: list[WordUses], sizes: list[int], recipe: Recipe, rng: np.random.Generator
    ) -> None:
        self._uses, self._recipe, self._rng = uses, recipe, rng
        self._sizes = np.array(sizes)
        self._starts = np.cumsum(sizes) - sizes
        # Each sentence's share of its article.
        self.shares = np.repeat(1 / self._sizes, sizes)[:, None].astype(np.float32)
        self._has_previous = np.ones((sum(sizes), 1), dtype=np.float32)
        self._has_previous[self._starts] = 0

    def dropped(self, values: Floats, share: float) -> Floats:
        kept = self._rng.random(values.shape, dtype=np.float32) >= share
        remaining: Floats = values * (kept * np.float32(1 / (1 - share)))
        return remaining

    def times(self, rows: Floats, matrix: Floats) -> Floats:
        product: Floats = anp.dot(rows, matrix)
        return product

    def activate(self, rows: Floats) -> Floats:
        return self.dropped(_relu(rows), self._recipe.hidden_dropout)

    def look_up(self, table: Floats) -> Floats:
        uses = self._uses
        rows = np.concatenate([each.rows for each in uses])
        shares = np.concatenate([each.shares for each in uses])
        into = np.concatenate([u.sentences + at for u, at in zip(uses, self._starts, strict=True)])
        shares = self.dropped(shares, self._recipe.word_dropout)
        sums: Floats = _sum_rows(table, rows, shares, into, len(self._has_previous))
        return sums

    def shift(self, rows: Floats, by: int) -> Floats:
        mask = self._has_previous
        shifted: Floats = _roll(rows, 1) * mask if by > 0 else _roll(rows * mask, -1)
        return shifted

    def mean(self, rows: Floats) -> Floats:
        means: Floats = _article_means(rows, self._starts, self._sizes)
        return means


def sum_rows(table: Floats, rows: Integers, shares: Floats, into: Integers, size: int) -> Floats:
    """`size` sums. Each of the table's `rows`, times its share, goes `into` one of them."""
    sums = [np.bincount(into, column[rows] * shares, size) for column in table.T]
    return np.array(sums, dtype=np.float32).T


def _means(rows: Floats, starts: Integers, sizes: Integers) -> Floats:
    means = np.add.reduceat(rows, starts) / sizes[:, None].astype(np.float32)
    return np.repeat(means, sizes, axis=0)


# autograd has no gradient for these steps, or a slow one.
_article_means, _sum_rows, _roll = map(primitive, (_means, sum_rows, lambda x, n: np.roll(x, n, 0)))
_relu = primitive(lambda rows: np.maximum(rows, 0))
defvjp(_relu, lambda _, rows: lambda slope: slope * (rows > 0))
defvjp(_roll, lambda _, __, by: lambda slope: np.roll(slope, -by, 0))
defvjp(_article_means, lambda _, __, starts, sizes: lambda slope: _means(slope, starts, sizes))
defvjp(
    _sum_rows,
    lambda _, table, rows, shares, into, __: (
        lambda slope: sum_rows(slope, into, shares, rows, len(table))
    ),
)


def _initial(
    features: int, words: int, recipe: Recipe, rng: np.random.Generator
) -> dict[str, Floats]:
    width = recipe.width
    shapes = {
        "words_in": (recipe.word_width, width),
        "features_in": (features, width),
        **dict.fromkeys(("own", "before", "after", "all"), (width, width)),
        "out": (width, len(OUTPUTS)),
    }
    weights = {
        name: rng.normal(0, 0.5 / np.sqrt(shape[0]), shape) for name, shape in shapes.items()
    }
    weights["words"] = np.zeros((words, recipe.word_width))
    weights["in_bias"], weights["out_bias"] = np.zeros(width), np.zeros(len(OUTPUTS))
    return {name: array.astype(np.float32) for name, array in weights.items()}
