"""The chooser for `method: model`: the model's pick, or after any fault the built-in one."""

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from tldrbot.clock import Clock
from tldrbot.drafting.choosers.model.client import NoAnswer
from tldrbot.drafting.choosers.model.conversation import Pick, Question, converse
from tldrbot.drafting.choosers.model.prompt import Seen
from tldrbot.drafting.choosers.model.server import ModelServer, open_model_server
from tldrbot.drafting.choosers.task import Chosen, Task
from tldrbot.drafting.corpus_file import open_corpus
from tldrbot.drafting.steps import Steps, result_of
from tldrbot.errors import ReadFailed, Skip
from tldrbot.settings.model import NO_SERVER
from tldrbot.settings.operator import OperatorSettings
from tldrbot.store.database import Database
from tldrbot.summarizer.keywords import keywords_of
from tldrbot.summarizer.picks import Candidates
from tldrbot.summarizer.selection import Limits
from tldrbot.summarizer.summary import ExplainedSentence
from tldrbot.values import JobRunner, Summary

log = logging.getLogger(__name__)

# In a model-labelled reading of 97 picks by a strong model, the reader was glad of 93% of those
# that broke no rule and of 78% of the others. These are rounded down.
_CONFIDENCE = 0.9
_DISPUTED_CONFIDENCE = 0.75


@dataclass(frozen=True)
class ModelChooser:
    server: ModelServer
    workers: JobRunner

    def choose(self, task: Task, built_in: Chosen | Skip) -> Steps[Chosen]:
        try:
            return (yield from self._ask(task))
        except NoAnswer as failure:
            self.server.records.count_fallback(failure.cause)
            log.warning("the built-in method chooses instead (%s): %s", failure.cause, failure)
        if isinstance(built_in, Skip):
            raise built_in
        return built_in

    def _ask(self, task: Task) -> Steps[Chosen]:
        if not self.server.settings.url:
            raise NoAnswer("no-server", NO_SERVER)
        try:
            pick = yield from converse(
                _question(task),
                model=self.server,
                workers=self.workers,
                context_tokens=self.server.settings.context_tokens,
            )
            return (yield from result_of(self.workers.submit(_chosen, task, pick)))
        except ReadFailed as failure:
            if failure.reason == "stopped":
                raise
            raise NoAnswer("error", str(failure)) from failure


@contextmanager
def open_model(
    settings: OperatorSettings, workers: JobRunner, clock: Clock, database: Database | None = None
) -> Iterator[ModelChooser]:
    """Without a server it always falls back. `open_model_server` explains `database`."""
    with open_model_server(settings, clock, database) as server:
        yield ModelChooser(server, workers)


def _question(task: Task) -> Question:
    return Question(
        article=task.article,
        limits=Limits(task.sentences, task.max_characters or math.inf),
        seen=Seen(title=task.post_title, text=task.post_text, blurb=task.blurb),
        leave_out=task.is_struck if task.left_out else None,
    )


def _chosen(task: Task, pick: Pick) -> Chosen:
    """It runs in a worker."""
    candidates = _question(task).candidates()
    document = candidates.document
    with open_corpus(task.corpus) as corpus:
        keywords = keywords_of(document, corpus.counts(document.language, document.terms))
    confidence = _DISPUTED_CONFIDENCE if pick.objections else _CONFIDENCE
    return Chosen(
        summary=Summary(sentences=pick.sentences, keywords=keywords, confidence=confidence),
        by="model",
        is_disputed=bool(pick.objections),
        explanation=_explanation(candidates, pick) if task.explain else [],
    )


def _explanation(candidates: Candidates, pick: Pick) -> list[ExplainedSentence]:
    """The scores are the built-in ranker's, which cuts a long article for the model."""

    def verdict(index: int) -> str:
        if index in pick.indices:
            return "taken: the model picked it"
        if bar := candidates.bar(index):
            return f"barred: {bar}"
        if index in pick.offered:
            return "left out: the model passed over it"
        return "left out: it was cut to fit the model's context"

    return [
        ExplainedSentence(
            text=sentence.text,
            paragraph=sentence.paragraph,
            score=float(candidates.scores[index]),
            terms=[],
            chosen=index in pick.indices,
            verdict=verdict(index),
        )
        for index, sentence in enumerate(candidates.written)
    ]
