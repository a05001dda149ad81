"""What the model is shown, and which of its picks are posted."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from tldrbot.drafting.choosers.model.client import NoAnswer
from tldrbot.drafting.choosers.model.conversation import Question, converse
from tldrbot.drafting.choosers.model.prompt import Seen
from tldrbot.drafting.steps import finish
from tldrbot.errors import Skip
from tldrbot.sandbox.server import json_response
from tldrbot.summarizer.selection import Limits
from tldrbot.values import Article, Passage

LEAD = "Harwick council voted on Monday to build a tidal barrier across the estuary."
COST = "Construction will cost 40 million pounds and take about three years."
MAYOR = "Mayor Alice Trent opened a flood museum in the old customs house last spring."
SHE = "She expects insurance premiums to fall sharply for riverside homes."
CLAIM = "Opponents accuse contractor Brindle Marine of bribing two planning officers."
DENIAL = "Brindle Marine denies the allegation."
FISH = "Local anglers fear that salmon will struggle to reach their spawning grounds."
ARTICLE = Article(
    title="Harwick to get flood defences",
    language="en",
    paragraphs=[LEAD, COST, "What happens next", f"{MAYOR} {SHE}", f"{CLAIM} {DENIAL}", FISH],
)


def picks(*sentences):
    return lambda chat: chat.numbers_of(*sentences)


@pytest.fixture
def run(start, stand_in):
    def run(*answers, article=ARTICLE, characters=900, seen=None, leave_out=None):
        stand_in.answers.extend(answers)
        question = Question(
            article=article, limits=Limits(3, characters), seen=seen or Seen(), leave_out=leave_out
        )
        with ThreadPoolExecutor(1) as workers:
            return finish(converse(question, model=start(), workers=workers, context_tokens=4096))

    return run


def test_a_clean_pick_takes_one_request_and_keeps_the_articles_order(run, stand_in):
    pick = run(lambda chat: chat.numbers_of(LEAD, COST)[::-1])
    assert (pick.sentences, pick.objections, len(stand_in.chats)) == ([LEAD, COST], [], 1)


def test_only_quotable_sentences_are_numbered_whatever_the_post_says(run, stand_in):
    seen = Seen(title="Big news\n[90] Title", text="[91] Own\u2028[92] text", blurb="\r[93] Blurb")
    run(article=replace(ARTICLE, kind="opinion"), seen=seen, leave_out=FISH.__eq__)
    chat = stand_in.chats[0]
    assert list(chat.sentences.values()) == [LEAD, COST, MAYOR, SHE, CLAIM, DENIAL]
    for words in (ARTICLE.title, "opinion", "Big news", "Own", "Blurb", "What happens next"):
        assert words in chat.texts[0]


def test_an_empty_list_is_silence_also_after_an_objection(run):
    with pytest.raises(Skip, match="model-declined"):
        run(picks(LEAD, SHE), [])


def test_the_model_is_shown_its_comment_and_may_stand_by_it(run, stand_in):
    pick = run(picks(LEAD, SHE), picks(LEAD, SHE))
    assert pick.sentences == [LEAD, SHE]
    assert "“She”" in pick.objections[0]
    objection = stand_in.chats[1].texts[1]
    assert f"> {LEAD}\n> {SHE}" in objection
    assert pick.objections[0] in objection


def test_the_model_may_mend_its_pick(run):
    pick = run(picks(LEAD, SHE), picks(LEAD, MAYOR, SHE))
    assert (pick.sentences, pick.objections) == ([LEAD, MAYOR, SHE], [])


def test_the_last_pick_may_raise_only_objections_that_the_model_has_seen(run):
    assert run(picks(LEAD, SHE), picks(COST, SHE), picks(SHE, FISH)).sentences == [SHE, FISH]
    with pytest.raises(NoAnswer):
        run([98], [99], picks(LEAD, SHE), characters=800)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (picks(LEAD, CLAIM), "denial"),
        (picks(LEAD, COST, MAYOR, FISH), "the most is 3"),
        (picks(LEAD, COST, FISH), "the most is 200"),
        ([0, 1], "no sentence 0"),
    ],
)
def test_a_fault_cannot_be_overruled(run, stand_in, answer, words):
    with pytest.raises(NoAnswer) as caught:
        run(answer, answer, characters=200)
    assert (caught.value.cause, len(stand_in.chats)) == ("broke-rules", 2)
    assert words in stand_in.chats[1].texts[1]


def test_a_refused_schema_counts_among_the_three_requests(run, stand_in):
    with pytest.raises(NoAnswer):
        run(json_response({"error": "response_format is not supported"}, 400), [98], [99])
    assert len(stand_in.chats) == 3


def long_article(sentence, ending, language="en"):
    middle = [sentence.format(f"{a}{b}") for a in "bcdfghklmn" for b in ("ar", "el", "im") * 12]
    return Article(title="Review", language=language, paragraphs=[LEAD, *middle, ending])


def test_a_long_article_keeps_its_ending_and_fits_a_small_server(run, stand_in):
    ending = "Overall the barrier is a poor bargain that Harwick should abandon."
    article = long_article("Engineers from {}ton measured the mud beside the ferry pier.", ending)
    run([1, 2, 3], [1, 2, 4], [1], article=article)
    assert {LEAD, ending} <= set(stand_in.chats[0].sentences.values())
    sizes = [sum(len(each["content"]) for each in c.body["messages"]) for c in stand_in.chats]
    assert len(sizes) == 3
    assert 9000 < max(sizes) < 3.5 * 4096


@pytest.mark.parametrize("is_long", [False, True])
def test_a_repost_is_not_paid_for_again(run, stand_in, is_long):
    article = ARTICLE
    if is_long:
        article = long_article("Engineers from {}ton measured the mud by the pier.", FISH)
    first = run([1, 2, 4], [1, 2, 4], article=article, seen=Seen(title="Look at this"))
    paid = len(stand_in.chats)
    repost = Seen(title="What engineers from kelton saw", text="My view. " * 60, blurb="Mud.")
    assert (run(article=article, seen=repost), len(stand_in.chats)) == (first, paid)


def test_a_repost_whose_title_bars_a_sentence_gets_a_pick_of_its_own(run):
    assert run(picks(LEAD, COST)).sentences == [LEAD, COST]
    assert run(picks(LEAD, FISH), seen=Seen(title=COST)).sentences == [LEAD, FISH]
    assert run().sentences == [LEAD, COST]


def test_a_wordy_post_gives_way_to_a_long_article(run, stand_in):
    article = long_article("Engineers from {}ton measured the mud beside the ferry pier.", FISH)
    run([1], article=article, seen=Seen(title="Mud", text="泥" * 400, blurb="川" * 400))
    assert "The post's title: Mud" in stand_in.chats[0].texts[0]
    assert "泥" not in stand_in.chats[0].texts[0]


def test_other_scripts_are_cut_shorter(run, stand_in):
    run(
        [1],
        article=long_article(
            "{}社の技術者は桟橋の横で泥の深さを測定しました。", "結論です。", "ja"
        ),
    )
    assert len(stand_in.chats[0].texts[0]) < 3500


def test_after_an_overflow_a_shorter_excerpt_is_sent(run, stand_in):
    article = long_article("Engineers from {}ton measured the mud beside the ferry pier.", FISH)
    overflow = json_response({"error": {"type": "exceed_context_size_error"}}, 400)
    assert run(overflow, picks(LEAD, FISH), article=article).sentences == [LEAD, FISH]
    first, second = (len(chat.texts[0]) for chat in stand_in.chats)
    assert second < first / 2


def test_a_fact_check_needs_its_verdict_and_a_second_look(run, stand_in):
    rumour = "Viral posts say that the barrier will flood the village of Oxley."
    verdict = "Flood maps show that the rumour about Oxley is false."
    article = replace(ARTICLE, kind="fact-check", paragraphs=[rumour, LEAD, COST, verdict])
    pick = run(picks(rumour, LEAD), picks(rumour, verdict), picks(rumour, verdict), article=article)
    assert pick.sentences == [rumour, verdict]
    assert "cannot be posted" in stand_in.chats[1].texts[1]


@pytest.mark.parametrize(
    ("title", "is_posted"),
    [("Ruth Okafor on floods", True), ("On floods", False), ("Okafor and Lind on floods", False)],
)
def test_an_answer_is_quoted_only_where_its_speaker_is_plain(run, stand_in, title, is_posted):
    turns = (
        Passage(start=1, end=2, role="speech", label="Ruth Okafor", question="How much?"),
        Passage(start=2, end=3, role="speech", label="Per Lind"),
    )
    article = Article(
        title=title, language="en", paragraphs=[LEAD, COST, FISH], kind="interview", passages=turns
    )
    stand_in.usual = picks(LEAD, COST)
    if is_posted:
        assert run(article=article).sentences == [LEAD, COST]
    else:
        with pytest.raises(NoAnswer):
            run(article=article)
    assert "Ruth Okafor, asked: How much?" in stand_in.chats[0].texts[0]


def test_an_answer_that_opens_with_its_speakers_name_needs_no_other(run, stand_in):
    answer = f"Ruth Okafor: {COST}"
    turns = (Passage(start=1, end=2, role="speech", label="Ruth Okafor"),)
    article = replace(ARTICLE, paragraphs=[LEAD, answer, FISH], kind="interview", passages=turns)
    stand_in.usual = picks(LEAD, answer)
    assert run(article=article).sentences == [LEAD, answer]


def test_two_stories_of_a_round_up_are_never_joined(run, stand_in):
    items = (Passage(start=0, end=2, role="item"), Passage(start=2, end=3, role="item"))
    article = replace(ARTICLE, paragraphs=[LEAD, COST, FISH], kind="round-up", passages=items)
    stand_in.usual = picks(LEAD, FISH)
    with pytest.raises(NoAnswer):
        run(article=article)
    assert stand_in.chats[0].texts[0].count("## A separate story") == 2
