import pytest

from tests.articles.extraction.helper import HEADLINE, PARAGRAPHS, STORY, in_site, read, reason_for

LONG_STORY = [f"{text[:-1]}, as of day {day}." for day in (1, 2) for text in PARAGRAPHS]
HEADING = f"<h1>{HEADLINE}</h1>"
UNSTOPPED = [text.rstrip(".") for text in LONG_STORY]


def boxed(lines):
    return "".join(f"<div>{line}</div>" for line in lines)


@pytest.mark.parametrize("frame", [str, in_site], ids=["bare", "in-site"])
def test_a_story_whose_paragraphs_share_no_pattern_is_read_whole(frame):
    nested = "".join(
        f"{'<div>' * depth}<span>{text}</span>{'</div>' * depth}"
        for depth, text in enumerate(LONG_STORY, 1)
    )
    assert read(frame(f"<article>{HEADING}{nested}</article>")).paragraphs == LONG_STORY


def test_a_story_without_full_stops_is_found():
    assert read(f"{HEADING}<div>{boxed(UNSTOPPED)}</div>").paragraphs == UNSTOPPED


def test_hidden_text_and_furniture_stay_out_of_the_second_opinion():
    extras = (
        '<div class="blurred">The bridge in Harwick will in truth never open again, we hear</div>'
        "<div>Get the news of the Harwick bridge in your inbox every morning of the week</div>"
    )
    assert read(f"{HEADING}<div>{boxed(UNSTOPPED)}{extras}</div>").paragraphs == UNSTOPPED


def test_text_that_is_not_the_headlines_story_is_not_taken():
    html = f"<h1>Otters delight zoo visitors</h1><div>{boxed(UNSTOPPED)}</div>"
    assert reason_for(html) == "no-text"


def test_a_stub_is_not_rescued_by_other_text():
    html = f"<article>{HEADING}{STORY}<p>Subscribe to keep reading.</p></article>"
    assert reason_for(html + boxed(UNSTOPPED * 2)) == "paywall"
