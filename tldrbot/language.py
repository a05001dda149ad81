"""Which language a text is written in."""

from collections.abc import Sequence

import py3langid

SAMPLE_CHARACTERS = 1000


def detect_language(paragraphs: Sequence[str]) -> str:
    """An ISO 639-1 code, or `zxx` for text in no language."""
    return str(py3langid.classify(" ".join(paragraphs)[:SAMPLE_CHARACTERS])[0])
