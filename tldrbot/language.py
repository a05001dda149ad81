"""Which language a text is written in."""

from collections.abc import Sequence

import pycld2

NO_LANGUAGE = "zxx"

_SLICES = 8
_SLICE_CHARACTERS = 500
# CLD2's score for a kilobyte. Prose gets 400 to 1,600 and scrambled letters under 250 (measured
# on the benchmark pages, and on shuffled and shifted copies of English prose).
_LEAST_SCORE = 300
# CLD2 names a language even when it could place only a few words.
_LEAST_PERCENT = 40
# Below this length a low score says little, and a guess is more use than a refusal.
_SHORT_CHARACTERS = 120
# CLD2 keeps some retired codes, and tells apart forms that share their rules here.
_ISO_CODES = {"iw": "he", "jw": "jv", "nn": "no", "sco": "en", "zh-Hant": "zh"}


def detect_language(paragraphs: Sequence[str]) -> str:
    """An ISO 639-1 code, or `zxx` for text in no language that has one."""
    sample = _sample(" ".join(paragraphs))
    code, percent, score = _most_used_language(sample, guess=False)
    if percent < _LEAST_PERCENT:
        code, _, score = _most_used_language(sample, guess=True)
    is_scrambled = score < _LEAST_SCORE and len(sample) > _SHORT_CHARACTERS
    return NO_LANGUAGE if is_scrambled or code == "un" or len(code) != 2 else code


def _sample(text: str) -> str:
    """Slices from all through the text, so that a foreign opening does not decide."""
    if len(text) > _SLICES * _SLICE_CHARACTERS:
        step = len(text) // _SLICES
        text = " ".join(text[n * step : n * step + _SLICE_CHARACTERS] for n in range(_SLICES))
    if text.isprintable():
        return text
    # CLD2 raises on control characters and on code points that are not characters.
    return "".join(character if character.isprintable() else " " for character in text)


def _most_used_language(sample: str, *, guess: bool) -> tuple[str, int, float]:
    _, _, languages = pycld2.detect(sample, isPlainText=True, bestEffort=guess)
    # CLD2's own order puts English second to any language with a fair share.
    _, code, percent, score = max(languages, key=lambda language: language[2])
    return _ISO_CODES.get(code, code), percent, score
