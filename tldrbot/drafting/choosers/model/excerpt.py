"""An article as the model sees it: numbered sentences, cut down to fit its context."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tldrbot.summarizer.picks import Candidates
from tldrbot.text import one_line
from tldrbot.values import NOT_TEXT, Passage

_OPENING = 3
_ENDING = 4
_UPDATES = 4
# Pages often close with credits and promotions, so the story's ending is sought this far back.
_ENDING_REACH = 12
# Added to the built-in score, which is from 0 to 1 and knows little of conclusions.
_PASSAGE_START_BONUS = 0.25
_VERDICT_BONUS = 0.3
# Once this many sentences have not fitted, the excerpt is full.
_MOST_MISFITS = 20
_LONGEST_UNQUOTABLE = 240
_LONGEST_LABEL = 120
# For a line's number and breaks.
_LINE_TOKENS = 6
_OMISSION = "(…)"
_ROLES = {
    "section": "Section",
    "item": "A separate story",
    "speech": "Speaker",
    "set-in": "Another's words",
    "claim": "A claim that the article does not make",
    "update": "A later correction or update",
}
_DIGIT = re.compile("[0-9]")


@dataclass(frozen=True, kw_only=True)
class Excerpt:
    """`indices` gives, for each number in the text, the sentence's index in the article."""

    text: str
    indices: dict[int, int]


def estimate_tokens(text: str, language: str) -> int:
    """The server's tokenizer is unknown. One made for English alone needs more elsewhere."""
    plain = len(text.encode("ascii", "ignore"))
    other_bytes = len(text.encode(errors="replace")) - plain
    letters_per_token = 3.6 if language == "en" else 3
    return math.ceil(plain / letters_per_token + len(_DIGIT.findall(text)) + other_bytes / 3)


def clipped(text: str, most: int) -> str:
    text = one_line(text[: 4 * most])
    return text if len(text) <= most else f"{text[:most]}…"


def make_excerpt(candidates: Candidates, kept: Sequence[int]) -> Excerpt:
    """Only sentences that may be quoted get a number, so that the model cannot pick another."""
    lines: list[str] = []
    indices: dict[int, int] = {}
    previous = -1
    passages: list[Passage] = []
    for index in kept:
        if index != previous + 1:
            lines.append(_OMISSION)
        elif index and _opens_paragraph(candidates, index):
            lines.append("")
        if candidates.passages(index) != passages:
            passages = candidates.passages(index)
            lines.append(_heading(passages))
        if candidates.bar(index):
            lines.append(f"(x) {_text(candidates, index)}")
        else:
            indices[len(indices) + 1] = index
            lines.append(f"[{len(indices)}] {_text(candidates, index)}")
        previous = index
    if previous != len(candidates.sentences) - 1:
        lines.append(_OMISSION)
    return Excerpt(text="\n".join(lines), indices=indices)


def kept_sentences(candidates: Candidates, *, tokens: int) -> list[int]:
    """All sentences if they fit, and otherwise the most promising ones with their context."""
    kept: set[int] = set()
    headed: set[tuple[Passage, ...]] = set()
    misfits = 0
    for index in _by_promise(candidates):
        group = {index, *candidates.context(index)} - kept
        unheaded = {tuple(candidates.passages(at)) for at in group} - headed
        texts = [*map(_heading, unheaded), *(_text(candidates, at) for at in group)]
        cost = sum(estimate_tokens(t, candidates.article.language) + _LINE_TOKENS for t in texts)
        if cost <= tokens:
            kept |= group
            headed |= unheaded
            tokens -= cost
        elif (misfits := misfits + 1) > _MOST_MISFITS:
            break
    return sorted(kept)


def _by_promise(candidates: Candidates) -> Iterator[int]:
    """Every index, some more than once: both ends of the story, the best, and then the rest."""
    everything = range(len(candidates.sentences))
    opening = [at for at in everything[:_ENDING_REACH] if not candidates.bar(at)][:_OPENING]
    ending = [at for at in everything[::-1][:_ENDING_REACH] if not candidates.bar(at)][:_ENDING]
    updates = [at for at in everything if candidates.document.passage_at(at, "update")]
    yield from [*opening[:1], *ending, *opening[1:], *updates[:_UPDATES]]
    scores = candidates.scores + [_bonus(candidates, index) for index in everything]
    ranked = np.argsort(-scores, kind="stable").tolist()
    yield from (index for index in ranked if not candidates.bar(index))
    yield from ranked


def _bonus(candidates: Candidates, index: int) -> float:
    is_start = any(passage.start == index for passage in candidates.passages(index))
    is_verdict = candidates.article.is_fact_check and candidates.may_be_verdict(index)
    return _PASSAGE_START_BONUS * is_start + _VERDICT_BONUS * is_verdict


def _opens_paragraph(candidates: Candidates, index: int) -> bool:
    sentences = candidates.sentences
    return not index or sentences[index].paragraph != sentences[index - 1].paragraph


def _text(candidates: Candidates, index: int) -> str:
    text = candidates.sentences[index].text.replace(NOT_TEXT, "…")
    return clipped(text, _LONGEST_UNQUOTABLE) if candidates.bar(index) else one_line(text)


def _heading(passages: Sequence[Passage]) -> str:
    return f"## {' / '.join(map(_described, passages)) or 'The article goes on'}"


def _described(passage: Passage) -> str:
    label = clipped(passage.label, _LONGEST_LABEL)
    question = clipped(passage.question, _LONGEST_LABEL)
    return f"{_ROLES[passage.role]}{label and f': {label}'}{question and f', asked: {question}'}"
