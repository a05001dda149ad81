"""Residual IDF against frequency, with the best keywords named."""

from collections.abc import Sequence
from dataclasses import dataclass

from tldrbot.summarizer.keywords import could_be_keyword
from tldrbot.summarizer.statistics import TermCounts, residual_idf
from tldrbot.web.axes import Axis, linear_axis, logarithmic_axis

_KEYWORDS = 20
# A keyword must occur in one more document for every 50 in the corpus, up to 5. Otherwise the names
# that a single long article repeats would crowd out the rest.
_CORPUS_PER_REQUIRED_DOCUMENT = 50
_MOST_REQUIRED_DOCUMENTS = 5
# The plot's least size in pixels, at each of the style sheet's two layouts.
_WIDTHS = {"narrow": 250, "wide": 560}
_HEIGHT = 380
_LETTER_WIDTH = 7.5
_LINE_HEIGHT = 14
_LABEL_GAP = 7


@dataclass(frozen=True, kw_only=True)
class Point:
    term: str
    uses: int
    documents: int
    residual: float
    x: float
    y: float


@dataclass(frozen=True)
class Label:
    point: Point
    side: int  # 1 for right of the point, -1 for left.


@dataclass(frozen=True, kw_only=True)
class KeywordPlot:
    x_axis: Axis
    y_axis: Axis
    points: list[Point]
    keywords: list[Point]
    labels: dict[str, list[Label]]  # By layout.


def keyword_plot(terms: Sequence[str], counts: TermCounts, language: str) -> KeywordPlot:
    residuals = residual_idf(counts)
    # The margins keep the dots, and the names beside them, off the plot's edges.
    x_axis = logarithmic_axis(float(counts.f.min()) / 2, float(counts.f.max()) * 1.2)
    y_axis = linear_axis(float(residuals.min()) - 0.1, float(residuals.max()), least_step=0.1)
    points = [
        Point(term=term, uses=f, documents=df, residual=y, x=x_axis.percent(f), y=y_axis.percent(y))
        for term, f, df, y in zip(
            terms, counts.f.tolist(), counts.df.tolist(), residuals.tolist(), strict=True
        )
    ]
    required = min(1 + counts.documents // _CORPUS_PER_REQUIRED_DOCUMENT, _MOST_REQUIRED_DOCUMENTS)
    bunched = [
        each
        for each in points
        if each.documents >= required
        and each.residual > 0
        and could_be_keyword(each.term, language)
    ]
    keywords = sorted(bunched, key=lambda point: -point.residual)[:_KEYWORDS]
    return KeywordPlot(
        x_axis=x_axis,
        y_axis=y_axis,
        points=list({(point.x, point.y): point for point in points}.values()),
        keywords=keywords,
        labels={layout: _labels(keywords, width) for layout, width in _WIDTHS.items()},
    )


def _labels(keywords: Sequence[Point], width: int) -> list[Label]:
    """Best first, each name goes beside its point unless it would cover another or stick out."""
    placed: list[Label] = []
    for point in keywords:
        for label in (Label(point, 1), Label(point, -1)):
            left, right = _extent(label, width)
            if left >= 0 and right <= width and not any(_collide(label, o, width) for o in placed):
                placed.append(label)
                break
    return placed


def _extent(label: Label, width: int) -> tuple[float, float]:
    # Letters outside the alphabets, as in Chinese, are about twice as wide.
    letters = sum(1 + (letter >= "\u1100") for letter in label.point.term)
    start = label.point.x * width / 100
    end = start + label.side * (_LABEL_GAP + letters * _LETTER_WIDTH)
    return min(start, end), max(start, end)


def _collide(one: Label, other: Label, width: int) -> bool:
    (left, right), (other_left, other_right) = _extent(one, width), _extent(other, width)
    is_level = abs(one.point.y - other.point.y) * _HEIGHT / 100 < _LINE_HEIGHT
    return is_level and left < other_right and other_left < right
