"""After the article turns to something else, its sentences are not quoted as the headline's."""

import pytest

import tldrbot
from tests.summarizer.passages import LEAD, STORY, standings

TITLE = "Ostrand to rebuild its lighthouse"
OPENING = [LEAD, "A study for the board blamed rust.", STORY[2]]


def can_follow_the_opening(*later):
    last = standings("\n".join([*OPENING, *later]), title=TITLE)[-1]
    return not last.bar and all(need.is_met(range(len(OPENING))) for need in last.needs)


@pytest.mark.parametrize(
    ("turn", "sentence"),
    [
        ("Meanwhile, masons in Skarv are mending a pier.", "On Monday the council fired them all."),
        ("Voters in Skarv face a bigger bill.", "Taxes will double to pay for granite."),
        ("Last week a study by divers reached new findings.", "A sample of 89 bolts was sound."),
        ("A second lighthouse fell in May.", "Two keepers drowned in the surf."),
    ],
)
def test_a_sentence_after_a_turn_needs_that_turn(turn, sentence):
    assert not can_follow_the_opening(turn, sentence)
    assert not can_follow_the_opening(turn, "Gales blew for nine days.", sentence)


def test_a_sentence_is_free_without_a_turn_or_once_the_story_is_back():
    turn, sentence = "A second lighthouse fell in May.", "Taxes will double to pay for granite."
    assert can_follow_the_opening(STORY[5], sentence)
    assert can_follow_the_opening(turn, "Taxes in Ostrand will double to pay for granite.")
    assert can_follow_the_opening(turn, "Crews in Ostrand still steer by a buoy.", sentence)


def test_one_more_source_is_no_turn():
    assert can_follow_the_opening("Ida Renn said that stone is dear.", "Taxes will double in May.")


def test_a_described_speaker_is_the_last_person_whom_the_article_mentioned():
    sentence = "Granite costs far too much, said the alderman."
    assert not can_follow_the_opening("Olav Berg said that Ostrand needs steel.", sentence)


def test_words_after_a_speakers_comma_are_not_the_articles_own():
    found = standings(f"{LEAD}\nOlav Berg added,\nVandals toppled the iron tower.")
    assert found[2].bar == "quoted after its speaker"


@pytest.mark.parametrize(("language", "share"), [("lt", 0.5), ("en", 1)])
def test_a_column_is_less_sure_where_a_rejection_cannot_be_seen(language, share):
    report, column = (
        tldrbot.summarize(tldrbot.Article(title="", language=language, paragraphs=STORY, kind=kind))
        for kind in ("", "opinion")
    )
    assert column.confidence == pytest.approx(share * report.confidence)
