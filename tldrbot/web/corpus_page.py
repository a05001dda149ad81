"""The corpus's page: its size by language, and a plot of one language's keywords."""

from collections.abc import Sequence
from dataclasses import dataclass

from flask import abort, render_template, request

from tldrbot.settings.sections import CorpusSettings
from tldrbot.summarizer.keywords import could_be_keyword
from tldrbot.summarizer.statistics import TermCounts, residual_idf
from tldrbot.web.axes import Axis, linear_axis, logarithmic_axis
from tldrbot.web.records import Records

_PLOTTED_TERMS = 2000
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
    is_eligible: bool  # To be named as a keyword.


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
    required_documents: int
    labels: dict[str, list[Label]]  # By layout.


def corpus_page(records: Records, window: CorpusSettings) -> str:
    sizes = records.corpus_sizes()
    language = request.args.get("language", "").lower() or next(iter(sizes), "")
    if language and language not in sizes:
        abort(404, "The corpus has no documents in that language.")
    terms, counts = records.frequent_terms(language, limit=_PLOTTED_TERMS)
    return render_template(
        "corpus.html",
        window=window,
        sizes=sizes,
        language=language,
        plotted=len(terms),
        # Within a single document, no word can be said to bunch.
        plot=_keyword_plot(terms, counts, language) if counts.documents > 1 else None,
    )


def _keyword_plot(terms: Sequence[str], counts: TermCounts, language: str) -> KeywordPlot:
    residuals = residual_idf(counts)
    # The margins keep the dots, and the names beside them, off the plot's edges.
    x_axis = logarithmic_axis(float(counts.f.min()) / 2, float(counts.f.max()) * 1.2)
    y_axis = linear_axis(float(residuals.min()) - 0.1, float(residuals.max()), least_step=0.1)
    required = min(1 + counts.documents // _CORPUS_PER_REQUIRED_DOCUMENT, _MOST_REQUIRED_DOCUMENTS)
    points = [
        Point(
            term=term,
            uses=f,
            documents=df,
            residual=y,
            x=x_axis.percent(f),
            y=y_axis.percent(y),
            is_eligible=df >= required and could_be_keyword(term, language),
        )
        for term, f, df, y in zip(
            terms, counts.f.tolist(), counts.df.tolist(), residuals.tolist(), strict=True
        )
    ]
    bunched = [each for each in points if each.is_eligible and each.residual > 0]
    keywords = sorted(bunched, key=lambda point: -point.residual)[:_KEYWORDS]
    return KeywordPlot(
        x_axis=x_axis,
        y_axis=y_axis,
        points=list({(point.x, point.y, point.is_eligible): point for point in points}.values()),
        keywords=keywords,
        required_documents=required,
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
