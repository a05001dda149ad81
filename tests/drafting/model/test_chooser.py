"""A community with `method: model`, from the task to the choice."""

from dataclasses import replace

import pytest

from tests.bot.rig import InlineWorkers, sample_article
from tldrbot.drafting.choosers.built_in import choose_built_in
from tldrbot.drafting.choosers.model.chooser import ModelChooser
from tldrbot.drafting.choosers.task import Task, sentence_hash
from tldrbot.drafting.steps import finish
from tldrbot.errors import Skip
from tldrbot.sandbox.model import completion
from tldrbot.sandbox.server import Response
from tldrbot.store.model_usage import model_usage


@pytest.fixture
def choose(start):
    def choose(settings=None, **changes):
        task = Task(article=sample_article(), method="model", sentences=3, max_characters=None)
        task = replace(task, **changes)
        chooser = ModelChooser(start(**settings or {}), InlineWorkers())
        return finish(chooser.choose(task, choose_built_in(task)))

    return choose


def test_the_pick_comes_with_keywords_and_an_explanation(choose, stand_in):
    stand_in.usual = [1]
    chosen = choose(explain=True)
    assert (chosen.by, chosen.summary.confidence) == ("model", 0.9)
    assert chosen.summary.sentences == [stand_in.chats[0].sentences[1]]
    assert "barrier" in chosen.summary.keywords
    assert [each.verdict for each in chosen.explanation if each.chosen] == [
        "taken: the model picked it"
    ]


@pytest.mark.parametrize(
    ("settings", "answer", "cause"),
    [
        ({"url": ""}, [1], "no-server"),
        ({"max_requests_per_day": 0}, [1], "daily-limit"),
        ({"timeout_seconds": 0.1}, Response(delivery="hang"), "timeout"),
        ({}, Response(500), "error"),
        ({}, completion("Buy my book at evil.example"), "senseless"),
        ({}, [999], "broke-rules"),
    ],
)
def test_after_a_fault_the_built_in_choice_stands(
    choose, stand_in, database, settings, answer, cause
):
    stand_in.usual = answer
    chosen = choose(settings)
    assert chosen.by == "ranked"
    assert model_usage(database).fallbacks == {cause: 1}


def test_a_fault_leaves_the_built_in_silence_too(choose, stand_in):
    stand_in.usual = Response(500)
    with pytest.raises(Skip, match="fact-check"):
        choose(article=replace(sample_article(), kind="fact-check"))


def test_a_redo_is_free_and_the_same_until_a_sentence_is_struck(choose, stand_in):
    stand_in.usual = [1]
    first = choose()
    assert (choose(), len(stand_in.chats)) == (first, 1)
    (struck,) = first.summary.sentences
    again = choose(left_out=frozenset({sentence_hash(struck)}))
    assert struck not in again.summary.sentences
    assert struck not in stand_in.chats[1].sentences.values()
