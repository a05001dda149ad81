# ruff: noqa: E501  (a sample page reads best on one line)
"""Retractions, corrections and updates."""

import pytest

from tests.articles.extraction.helper import HEADLINE, PARAGRAPHS, STORY, in_site, read, reason_for
from tldrbot import Article, Skip
from tldrbot.articles.extraction.structure.describe import describe

FATAL = [
    "Editor's note: This story has been retracted. The survey was of another bridge.",
    "We have withdrawn this article and apologise to the council.",
    "The Harwick Post no longer stands by the story below.",
    "This article did not meet our editorial standards, and its sources could not be traced.",
    "Correction: The council did not vote to close the Harwick bridge. It put off the vote.",
    "Correction, 4 May: We wrongly said that the Harwick bridge would close for two years. That was one of three options.",
    "UPDATE (3 May, 6.10pm): The council has reversed its decision.",
    "Update: The closure was called off on Tuesday after a second survey.",
    "Updated 9pm: The bridge will now stay open, the council said.",
    "Since this story was published, the council has dropped the plan.",
    "Update: The town council now says that no vote took place.",
    "The central claim of this article could not be substantiated.",
    "Apology: The allegations in it were unfounded, and we are sorry.",
]
HARMLESS = [
    "Correction: The Harwick bridge has eight beams, not nine.",
    "Correction: An earlier version of this story misspelled the name of the Harwick bridge's engineer.",
    "This article was amended on 4 May. The ferry is not run by the council, as an earlier version said.",
    "Update: This story has been updated with a statement from the council.",
    "Update, 6pm: The ferry's timetable is now on the council's website.",
    "Correction: The town council did not vote on Monday. It voted on Tuesday.",
    "Updated: Tue., Nov. 19, 2026",
    "The journal has retracted the study of the beams, and said that this article was flawed.",
    "Correction officers from the prison will also use the ferry, which was cancelled last year.",
]
MARKUP = [
    "<p>{}</p>",
    "<p><em>{}</em></p>",
    '<aside class="box"><p>{}</p></aside>',
    '<div role="alert">{}</div>',
]


def pages(note):
    for markup in MARKUP:
        line = markup.format(note)
        yield f"<article><h1>{HEADLINE}</h1>{line}{STORY}</article>"
        yield in_site(f"<article><h1>{HEADLINE}</h1>{STORY}{line}</article>")


def as_text(note):
    return Article(title=HEADLINE, language="en", paragraphs=[*PARAGRAPHS, note])


@pytest.mark.parametrize("note", FATAL)
def test_a_story_that_no_longer_stands_is_refused(note):
    assert {reason_for(page) for page in pages(note)} == {"retracted"}
    with pytest.raises(Skip, match="retracted"):
        describe(as_text(note))


@pytest.mark.parametrize("note", HARMLESS)
def test_a_small_correction_or_another_s_retraction_is_no_reason(note):
    assert all(set(PARAGRAPHS) <= set(read(page).paragraphs) for page in pages(note))
    assert describe(as_text(note)).paragraphs[:4] == PARAGRAPHS


@pytest.mark.parametrize(
    "html",
    [
        f"<h1>RETRACTED: {HEADLINE}</h1>{STORY}",
        f"<h1>{HEADLINE} [retracted]</h1>{STORY}",
        f"<div class='banner'><h2>Retraction</h2><p>The survey was of another bridge.</p></div><h1>{HEADLINE}</h1>{STORY}",
        f"<h1>{HEADLINE}</h1>{STORY}<h3>Update</h3><p>The council has scrapped the plan.</p>",
        "<h1>Brücke wird gesperrt</h1><p><i>Anmerkung der Redaktion: Die Angaben haben sich als falsch erwiesen.</i></p><p>Die Brücke über die Aue wird für zwei Jahre gesperrt, wie die Stadt am Montag mitteilte.</p><p>Eine Fähre soll die Menschen bis dahin über den Fluss bringen.</p>",
    ],
)
def test_a_notice_may_be_in_the_headline_under_a_heading_or_in_another_language(html):
    assert reason_for(html) == "retracted"


def test_an_update_that_stays_in_the_text_is_marked():
    [passage] = describe(as_text(HARMLESS[4])).passages
    assert (passage.role, passage.start, passage.end) == ("update", 4, 5)
