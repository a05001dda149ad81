"""ROUGE, length and dangling openers of one summary, and bootstrap intervals over many."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import regex
from rouge_score.rouge_scorer import RougeScorer

from benchmarks.quality_systems import Extract
from tldrbot.summarizer.terms import count_words

RESAMPLES = 2000
MEASURES = ("rouge1", "rouge2", "words", "dangling")

_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|[\p{L}\p{M}\p{N}]+")


class UnicodeTokenizer:
    """rouge-score's own drops every letter outside a to z."""

    @staticmethod
    def tokenize(text: str) -> list[str]:
        return _WORD.findall(text.lower())


class Judge:
    def __init__(self) -> None:
        kinds = ["rouge1", "rouge2"]
        self._english = RougeScorer(kinds, use_stemmer=True)
        self._other = RougeScorer(kinds, tokenizer=UnicodeTokenizer())
        self._openers = tomllib.loads(
            Path(__file__).with_name("quality_openers.toml").read_text(encoding="utf-8")
        )

    def measure(self, extract: Extract, references: Sequence[str], language: str) -> list[float]:
        """One value for each of `MEASURES`. ROUGE is F1, as a mean over the references."""
        text = " ".join(extract.values())
        scorer = self._english if language == "en" else self._other
        scores = [scorer.score(reference, text) for reference in references]
        return [
            100 * np.mean([score["rouge1"].fmeasure for score in scores]),
            100 * np.mean([score["rouge2"].fmeasure for score in scores]),
            count_words(text, language),
            100 * self._dangles(extract, language) if language in self._openers else np.nan,
        ]

    def _dangles(self, extract: Extract, language: str) -> bool:
        openers = set(self._openers[language].split())
        return any(
            place > 0
            and place - 1 not in extract
            and not openers.isdisjoint(UnicodeTokenizer.tokenize(sentence)[:1])
            for place, sentence in extract.items()
        )


def interval(values: np.ndarray) -> tuple[float, float]:
    """The 95% bootstrap interval of the mean."""
    rng = np.random.default_rng(0)
    means = [rng.choice(values, len(values)).mean() for _ in range(RESAMPLES)]
    low, high = np.percentile(means, [2.5, 97.5])
    return float(low), float(high)
