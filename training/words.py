"""List the common English words, which tell a compound from a word that a line break has cut.

Run it as `python -m training.words DATA_FOLDER`.
"""

import re
import sys
from collections import Counter
from operator import itemgetter
from pathlib import Path

from training.records import read_rows

PACKAGED = Path(__file__).parent.parent / "tldrbot/plain_text/english-words.txt"

_SETS = ("en-cnn", "en-inshorts")
_LEAST_ARTICLES = 4
# Names and the parts of compounds are left out, as many of them look like syllables.
_WORD = re.compile(r"(?<= )[a-z]{2,}(?=[ ,.])")


def list_words(data: Path, output: Path = PACKAGED) -> None:
    articles: Counter[str] = Counter()
    for name in _SETS:
        for text in read_rows(data / f"summaries/{name}.train.jsonl.gz", itemgetter("text")):
            articles.update(set(_WORD.findall(text)))
    # Most rare words of two or three letters are foreign or cut short.
    words = (
        word
        for word, count in articles.items()
        if count >= _LEAST_ARTICLES * {2: 100, 3: 5}.get(len(word), 1)
    )
    output.write_text("\n".join(sorted(words)) + "\n", encoding="utf-8")


if __name__ == "__main__":
    list_words(Path(sys.argv[1]))
