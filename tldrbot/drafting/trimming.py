"""Taking sentences out of a draft that a moderator has seen, and changing nothing else."""

import math
from collections.abc import Collection, Sequence

from tldrbot.drafting.choosers.task import Chosen, sentence_hash
from tldrbot.drafting.comment import summary_comment
from tldrbot.drafting.request import Request
from tldrbot.errors import Skip
from tldrbot.summarizer.fact_checks import may_deny
from tldrbot.summarizer.picks import Candidates
from tldrbot.summarizer.selection import Limits
from tldrbot.values import Article, Method, Summary

_KEYWORDS = "KEYWORDSOFTHEDRAFT"  # It survives escaping, and marks where the real ones stand.


def trimmed_comment(
    request: Request,
    article: Article,
    *,
    shown: str,
    quoted: Sequence[str],
    struck: Collection[str],
    by: Method,
) -> str:
    """`shown` less the `struck` ones of its `quoted` hashes, and with a true percentage.

    It runs in a worker. It raises `Skip` if the rest might mislead, or is no longer on the page.
    """
    limits = Limits(sentences=len(quoted), characters=math.inf)
    candidates = Candidates(article, post_title=request.title, limits=limits)
    picked = _indices(candidates, quoted)
    kept = [index for index, each in zip(picked, quoted, strict=True) if each not in struck]
    numbers = {index: number for number, index in enumerate(picked, 1)}
    whole, rest = candidates.judge(picked, numbers), candidates.judge(kept, numbers)
    known = {*whole.faults, *whole.objections}
    if new := [each for each in (*rest.faults, *rest.objections) if each not in known]:
        raise Skip("unsure", new[0])
    for index in kept:
        is_next_struck = index + 1 in picked and index + 1 not in kept
        if is_next_struck and may_deny(candidates.document, index + 1):
            raise Skip("unsure", f"Sentence {numbers[index + 1]} may deny the one before it.")
    if not set(rest.sentences) <= set(whole.sentences):
        raise Skip("unsure", "A sentence carries on from the one that is struck out.")

    def comment(sentences: list[str]) -> str:
        chosen = Chosen(summary=Summary(sentences=sentences, keywords=[_KEYWORDS]), by=by)
        return summary_comment(request, article, chosen)

    # The keywords depend on the corpus of the moment, so they are taken from the draft itself.
    head, _, tail = comment(whole.sentences).partition(_KEYWORDS)
    if not (shown.startswith(head) and shown.endswith(tail)):
        raise Skip("unsure", "The page or the settings have changed since the draft was written.")
    return comment(rest.sentences).replace(_KEYWORDS, shown[len(head) : len(shown) - len(tail)])


def _indices(candidates: Candidates, quoted: Sequence[str]) -> list[int]:
    """A sentence is quoted as it was written, or in the shorter form that it takes alone."""
    found: list[int] = []
    for index, sentence in enumerate(candidates.sentences):
        forms = sentence.text, *candidates.judge([index], {index: 1}).sentences
        if quoted[len(found)] in map(sentence_hash, forms):
            found.append(index)
        if len(found) == len(quoted):
            return found
    raise Skip("unsure", "The page has changed since the draft was written.")
