"""What a chooser is given, and what it gives back."""

import hashlib
from dataclasses import dataclass, field
from typing import Protocol

from tldrbot.drafting.corpus_file import CorpusFile
from tldrbot.drafting.steps import Steps
from tldrbot.errors import Skip
from tldrbot.summarizer.summary import ExplainedSentence
from tldrbot.values import Article, Method, Summary


@dataclass(frozen=True, kw_only=True)
class Task:
    """It is sent to the workers, so every part must pickle."""

    article: Article
    method: Method
    sentences: int
    max_characters: int | None
    corpus: CorpusFile | None = None
    # What the reader of the comment already sees. The text is Markdown.
    post_title: str = ""
    post_text: str = ""
    blurb: str = ""
    left_out: frozenset[str] = frozenset()  # The `sentence_hash` of each struck sentence.
    standalone: bool = True  # If false, `tfidf` and `ridf` go by their scores alone.
    explain: bool = False

    def is_struck(self, sentence: str) -> bool:
        return sentence_hash(sentence) in self.left_out


@dataclass(frozen=True, kw_only=True)
class Chosen:
    """`by` is the method that really made the choice."""

    summary: Summary
    by: Method
    is_disputed: bool = False  # A model stood by its choice against an objection of our rules.
    explanation: list[ExplainedSentence] = field(default_factory=list)


class Chooser(Protocol):
    def choose(self, task: Task, built_in: Chosen | Skip) -> Steps[Chosen]:
        """Raises `Skip` for silence. After a fault it returns or raises `built_in`."""


def sentence_hash(sentence: str) -> str:
    """A hash of its letters and digits alone, which escaping leaves as they are."""
    letters = "".join(filter(str.isalnum, sentence))
    return hashlib.blake2b(letters.encode(), digest_size=8).hexdigest()
