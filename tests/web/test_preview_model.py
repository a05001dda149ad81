from contextlib import ExitStack

import pytest

from tests.bot.rig import InlineWorkers
from tests.web.helper import TEXT, parsed, texts, words
from tldrbot.drafting.choosers.model.chooser import open_model
from tldrbot.sandbox.model import ModelStandIn
from tldrbot.sandbox.server import Response

FORM = {"text": TEXT, "community": "reddit/harwick"}
KEY = "sk-never-shown"


@pytest.fixture
def model():
    with ModelStandIn() as model:
        yield model


@pytest.fixture
def model_site(make_services, serve, model, clock):
    settings = {"url": model.base, "name": "picker", "key": KEY}
    services = make_services(model=settings)
    with ExitStack() as stack:
        chooser = open_model(services.settings, InlineWorkers(), clock, services.database)
        site = serve(model=settings, chooser=stack.enter_context(chooser))
        site.add_community(settings={"method": "model"})
        yield site


def test_the_model_is_asked_only_when_the_box_is_ticked(model_site, model):
    [own] = texts(parsed(model_site.preview(**FORM)), "own")
    assert own.startswith("The built-in draft, without the language model")
    assert "the model was not asked" in own
    assert model.chats == []
    answer = model_site.preview(ask_model="yes", title="Harwick gets its barrier", **FORM)
    [own] = texts(parsed(answer), "own")
    assert own.startswith("The comment that the bot would post")
    assert "The method is model" in own
    assert "Harwick gets its barrier" in model.chats[0].texts[0]
    assert KEY not in answer.text


def test_a_draft_that_stood_in_for_the_model_says_so(model_site, model):
    model.usual = Response(500)
    [own] = texts(parsed(model_site.preview(ask_model="yes", **FORM)), "own")
    assert "so the built-in method ranked chose in its place" in own
    assert "The method is ranked" in own


def test_another_community_can_compare_itself_with_the_model(model_site):
    page = parsed(model_site.preview(text=TEXT, ask_model="yes"))
    assert "The method is ranked" in texts(page, "own")[0]
    assert page.xpath("//details[@open]//section[@class='stack model']//blockquote")


def test_without_a_server_there_is_no_box_and_the_page_says_what_the_bot_does(site):
    site.add_community(settings={"method": "model"})
    page = parsed(site.preview(ask_model="yes", **FORM))
    assert "ask_model" not in page.forms[0].fields
    assert "no server is set up" in words(page)
    assert texts(page, "own")[0].startswith("The comment that the bot would post")
