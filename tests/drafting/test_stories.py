import itertools
import random
from dataclasses import replace

import pytest

from benchmarks import stories_measures as measures
from benchmarks.stories_lookalikes import GROUPS
from tldrbot import Article, Corpus
from tldrbot.drafting.stories import LEAST_DOCUMENTS, signature_of
from tldrbot.store.database import Database
from tldrbot.store.signatures import Signature
from tldrbot.store.stories import STORY_SECONDS, StoryRecords, forget_old_stories

FIRE, SAME_FIRE, OTHER_FIRE = (GROUPS["fires"][name] for name in ("a1", "a2", "b1"))
BOILERPLATE = (
    " The results beat the expectations of analysts, who had been cautious about the season."
    " The company said that demand was steady in all of its markets, that costs were falling,"
    " and that it would keep its dividend. Its shares have risen since the start of the year."
)
TEMPLATES = [
    ("en", "{0} reports higher profit", "{0} said its profit rose this quarter." + BOILERPLATE,
     ["Veltro"], ["Ormond"]),
    ("en", "Profit rises", "Profit at {0} rose to {1} million this quarter." + BOILERPLATE,
     ["Veltro", 212], ["Ormond", 96]),
    ("en", "A good quarter for {0}", "Profit rose." + BOILERPLATE + " {0} reports again in May.",
     ["Veltro"], ["Ormond"]),
    ("zh", "{0}仓库发生火灾", "周二晚间，{0}一座仓库发生火灾，消防员连夜扑救，火势于凌晨得到控制。"
     "消防部门表示，火灾没有造成人员伤亡，附近居民已被疏散。起火原因正在调查中，周边道路仍然封闭。",
     ["青岚县"], ["白沙镇"]),
]  # fmt: skip


def corpus_with(documents, language="en"):
    corpus = Corpus()
    for number in range(documents):
        corpus.add(f"filler{number}", language=language)
    return corpus


@pytest.fixture
def database(tmp_path):
    with Database(tmp_path / "bot.db") as database:
        yield database


@pytest.fixture
def stories(database):
    return StoryRecords(database, "lemmy")


def post(stories, post_id, article, *, created=0, community="news", keys=(), documents=100):
    signature = signature_of(article, corpus_with(documents, article.language), keys=keys)
    stories.remember(post_id, community=community, created=created, signature=signature)


@pytest.mark.parametrize("group", GROUPS)
def test_events_of_one_kind_on_one_day_are_told_apart(stories, group):
    for name, article in GROUPS[group].items():
        post(stories, name, article)
    found = {name: stories.same_story(name) for name in GROUPS[group]}
    assert found == {name: [] for name in found} | {"a1": ["a2"], "a2": ["a1"]}
    assert not any(map(stories.same_article, found))


@pytest.mark.parametrize(("language", "title", "text", "one", "other"), TEMPLATES)
def test_one_template_filled_twice_is_neither_one_article_nor_one_story(
    stories, language, title, text, one, other
):
    for name, facts in (("one", one), ("other", other)):
        paragraphs = [text.format(*facts)]
        post(
            stories,
            name,
            Article(title=title.format(*facts), language=language, paragraphs=paragraphs),
        )
    assert stories.same_article("other") == stories.same_story("other") == []


def test_an_address_or_the_text_or_a_wire_copy_makes_the_same_article(stories):
    post(stories, "first", FIRE, created=3, keys=["short.example/1", "news.example/fire"])
    post(stories, "address", OTHER_FIRE, created=2, keys=["news.example/fire"])
    post(stories, "text", replace(FIRE, title="Blaze"), created=-10 * STORY_SECONDS)
    post(stories, "wire", measures.wire_copy(FIRE, random.Random(1)), created=4)
    assert stories.same_article("first") == ["text", "address", "wire"]
    assert stories.same_story("first") == []
    assert stories.at_address("news", ["news.example/fire", "x"]) == ["address", "first"]
    assert stories.at_address("news", []) == []


def test_a_copy_with_one_corrected_number_is_the_same_article(stories):
    post(stories, "first", FIRE)
    corrected = [text.replace("about 60", "about 70") for text in FIRE.paragraphs]
    post(stories, "corrected", replace(FIRE, paragraphs=corrected))
    assert stories.same_article("corrected") == ["first"]


def test_nothing_is_found_in_another_community_or_forum(stories, database):
    post(stories, "here", FIRE, keys=["fire"])
    for number, article in enumerate((FIRE, SAME_FIRE)):
        post(stories, f"there{number}", article, community="sport", keys=[f"fire{number or ''}"])
        post(StoryRecords(database, "reddit"), f"r{number}", article, keys=[f"fire{number or ''}"])
    assert stories.same_article("here") == stories.same_story("here") == []
    assert stories.at_address("news", ["fire"]) == ["here"]


def test_a_story_lasts_three_days(stories):
    post(stories, "old", FIRE, created=0)
    post(stories, "in time", SAME_FIRE, created=STORY_SECONDS)
    post(stories, "late", SAME_FIRE, created=STORY_SECONDS + 1)
    assert stories.same_story("old") == ["in time"]


def test_with_too_little_corpus_only_repeats_are_found(stories):
    for name, article in {"first": FIRE, "again": FIRE, "related": SAME_FIRE}.items():
        post(stories, name, article, documents=LEAST_DOCUMENTS - 1)
    assert stories.same_article("first") == ["again"]
    assert stories.same_story("related") == []


def test_remembering_again_replaces_and_forgetting_leaves_nothing(stories, database):
    post(stories, "edited", FIRE, keys=["old"])
    post(stories, "edited", OTHER_FIRE, keys=["new"])
    post(stories, "kept", FIRE, created=10)
    post(stories, "deleted", FIRE, created=10)
    assert stories.at_address("news", ["old"]) == []
    stories.forget("deleted")
    assert stories.same_article("kept") == stories.same_article("deleted") == []
    forget_old_stories(database, before=10)
    assert [row["post_id"] for row in database.query("SELECT * FROM stories")] == ["kept"]
    forget_old_stories(database, before=11)
    assert database.query("SELECT * FROM story_keys") == []


def test_a_signature_is_small_and_holds_only_numbers():
    book = replace(FIRE, paragraphs=[f"Chapter{n} tells of thing{n}." for n in range(20_000)])
    signature = signature_of(book, corpus_with(100), keys=["news.example/book"])
    assert len(signature.to_bytes()) < 4000
    assert Signature.from_bytes(signature.to_bytes()) == signature
    for value in vars(signature).values():
        parts = itertools.chain(*value.items()) if isinstance(value, dict) else value
        assert isinstance(value, int) or {type(part) for part in parts} <= {int}


@pytest.mark.parametrize("paragraphs", [["!!!"], ["One"], ["the and of"], ["\ud800 x"]])
def test_an_article_of_hardly_any_words_matches_nothing(stories, paragraphs):
    post(stories, "fire", FIRE)
    post(stories, "odd", Article(title="", language="en", paragraphs=paragraphs))
    assert stories.same_article("odd") == stories.same_story("odd") == []


def test_later_posts_link_to_their_story_and_rarely_to_another(data):
    corpus = measures.corpus_of(measures.read(data, "summaries/en-cnn.train"), 1000)
    figures = measures.judge_events(data, "reporting", corpus)
    assert figures.linked_posts >= 0.8 * figures.later_posts > 0
    assert figures.right_links >= 0.98 * figures.links


def test_hard_pairs_of_one_day_are_kept_apart(data):
    pairs = measures.judge_pairs(data, "reporting", "inshorts", documents=200)
    assert pairs["different", "article"] == 0
    assert pairs["different", "story"] <= 1 < pairs["different", "apart"]
    assert pairs["same", "story"] >= 14


def test_edited_copies_are_recognised(data):
    assert measures.share_of_copies_found(data) >= 0.97
