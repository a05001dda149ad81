"""Which language a text is written in."""

import re
from collections.abc import Sequence

NO_LANGUAGE = "zxx"

_SLICES = 8
_SLICE_CHARACTERS = 125
# Added to the log-likelihood of English. It decides only for a few words, such as a title.
_ENGLISH_PRIOR = 8
# Prose in Latin letters keeps under 0.56 of its score when each word is reversed, and shuffled
# letters keep over 0.66 (measured on the labelled articles and on shuffled copies of them).
_MOST_KEPT_IN_REVERSE = 0.63
# Below this length the scores say little, and a guess is more use than a refusal.
_SHORT_CHARACTERS = 120
_LATIN_WORD = re.compile("[a-z]{2}")
# Nynorsk shares its rules with Bokmål here.
_SHARED_CODES = {"nn": "no"}


def detect_language(paragraphs: Sequence[str]) -> str:
    """An ISO 639-1 code, or `zxx` for text in no language that has one.

    The first call loads a model of 76 MB, so the daemon calls this only in its workers.
    """
    sample = _sample(" ".join(paragraphs))
    if not any(map(str.isalpha, sample)):
        return NO_LANGUAGE
    code, score = _likeliest(sample)
    if len(sample) > _SHORT_CHARACTERS and _is_shuffled(sample, score):
        return NO_LANGUAGE
    return _SHARED_CODES.get(code, code)


def _sample(text: str) -> str:
    """Slices from all through the text, so that a foreign opening does not decide."""
    if len(text) <= _SLICES * _SLICE_CHARACTERS:
        return text
    step = len(text) // _SLICES
    return " ".join(text[n * step : n * step + _SLICE_CHARACTERS] for n in range(_SLICES))


def _likeliest(sample: str) -> tuple[str, float]:
    """The likeliest language, and how far it scores above the median language."""
    import py3langid

    ranking: list[tuple[str, float]] = py3langid.rank(sample)
    # The other three-letter codes are mostly dialects, for which the nearest language serves.
    scores = {code: score for code, score in ranking if len(code) == 2 or code == NO_LANGUAGE}
    best = max(scores, key=lambda code: scores[code] + _ENGLISH_PRIOR * (code == "en"))
    return best, scores[best] - ranking[len(ranking) // 2][1]


def _is_shuffled(sample: str, score: float) -> bool:
    """Whether the order of letters within words is random, as behind some paywalls.

    The model takes such text for its original language. The test proves nothing for names and
    figures, nor in other scripts, where the model goes mostly by single letters.
    """
    words = sample.split()
    plain = [word for word in words if _LATIN_WORD.search(word) and not word.istitle()]
    if 2 * len(plain) < len(words):
        return False
    _, reversed_score = _likeliest(sample[::-1])
    return reversed_score > _MOST_KEPT_IN_REVERSE * score
