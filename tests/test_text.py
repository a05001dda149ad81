import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tldrbot.text import is_html, split_paragraphs

STORY = [
    "Harwick council voted on Tuesday to build a tidal barrier across the mouth of the River Senn, "
    "ending a decade of argument over how to protect the old town.",
    "The barrier will shield about 2,300 homes, many of which have flooded three times. "
    "Construction is due to begin in April and to last three years.",
    "“We have mopped out the same kitchens three times,” said the council leader, Imelda Thorne. "
    "“Nobody in this room wants to do it a fourth.”",
    "A national fund will cover most of the cost, according to a letter from the minister, Dr. "
    "Oakhollow, and a local levy will raise the rest.",
]
HEADLINE = "Harwick approves tidal barrier"
CHROME = (
    f"{HEADLINE}\nBy Nora Quillfeather, reporter\n\nShare Email Print\nA flooded street\n"
    "Sandbags line Chandlers Row after the storm. Photograph: Courier staff\n"
)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("separator", ["\n", "\n\n", "\n \t\n\n"])
def test_clean_text_is_left_as_it_is(separator, newline):
    paragraphs = [HEADLINE, *STORY[:2], "Who pays", *STORY[2:]]
    text = f"\ufeff{separator.join(paragraphs)}\n".replace("\n", newline)
    assert split_paragraphs(text) == paragraphs


@pytest.mark.parametrize("width", [30, 60, 72, 80, 100])
def test_wraps_between_blank_lines_are_joined(width):
    text = "\n\n".join(textwrap.fill(part, width) for part in [HEADLINE, *STORY])
    assert split_paragraphs(text) == [HEADLINE, *STORY]


@pytest.mark.parametrize("width", [60, 72, 80])
def test_wrapped_text_needs_no_blank_lines(width):
    text = "\n".join(textwrap.fill(part, width) for part in [HEADLINE, *STORY])
    assert split_paragraphs(text) == [HEADLINE, *STORY]


@pytest.mark.parametrize("width", range(30, 120, 3))
def test_no_width_cuts_a_sentence(width):
    story = [*STORY, " ".join(STORY[:2])]
    paragraphs = split_paragraphs("\n".join(textwrap.fill(part, width) for part in story))
    assert " ".join(paragraphs) == " ".join(story)
    assert all(text.endswith((".", ".”")) and not text.endswith("Dr.") for text in paragraphs)


def test_a_line_for_each_sentence_keeps_its_paragraphs():
    text = "The bridge will shut.\nA ferry will run.\n\nWork starts in May.\nIt takes two years."
    assert split_paragraphs(text) == [part.replace("\n", " ") for part in text.split("\n\n")]


@pytest.mark.parametrize("separator", ["\n", "\n\n"])
def test_text_copied_from_a_browser_gives_the_story(separator):
    text = CHROME + separator.join([*STORY[:2], f"Who pays\n{STORY[2]}", STORY[3]])
    assert split_paragraphs(text) == STORY


def test_a_list_of_headlines_is_not_wrapped_text():
    lines = [f"Council shuts bridge number {n} for two years" for n in range(9)]
    assert split_paragraphs("\n".join(lines)) == lines


@given(st.lists(st.sampled_from([*STORY, HEADLINE, "and", ",", " ", "\n", "\n", "\x00", "“"])))
def test_any_text_gives_single_lines(parts):
    assert all(text and text.isprintable() for text in split_paragraphs("".join(parts)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\ufeff\n<!DOCTYPE html><title>Bridge</title>", True),
        ("<P>The bridge will shut.<P>A ferry will run.", True),
        ("Bridge<p>One.</p>\n<p>Two.</p>\n<p>Three.</p>\n<p>Four.</p>", True),
        ("The <p> element marks a paragraph, and </p> ends it.", False),
        ("<p> is the tag for a paragraph.", False),
        ("<ida> the bridge is shut\n<tom> since when?", False),
        ("", False),
    ],
)
def test_html_is_told_from_text_about_it(text, expected):
    assert is_html(text) is expected
