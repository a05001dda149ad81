"""Choosing with the summarizer's own methods, which is also what a model falls back on."""

from tldrbot.drafting.choosers.task import Chosen, Task
from tldrbot.drafting.corpus_file import open_corpus
from tldrbot.errors import Skip
from tldrbot.summarizer.summary import choose_summary
from tldrbot.values import BuiltInMethod


def choose_built_in(task: Task) -> Chosen | Skip:
    """It runs in a worker."""
    method: BuiltInMethod = "ranked" if task.method == "model" else task.method
    try:
        with open_corpus(task.corpus) as corpus:
            found = choose_summary(
                task.article,
                corpus=corpus,
                method=method,
                sentences=task.sentences,
                max_characters=task.max_characters,
                standalone=task.standalone,
                title=task.post_title,
                leave_out=task.is_struck if task.left_out else None,
                explain=task.explain,
            )
    except Skip as skip:
        return skip
    return Chosen(summary=found.summary, by=method, explanation=found.sentences)
