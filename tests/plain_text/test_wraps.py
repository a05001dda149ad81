import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tldrbot.plain_text.wraps import split_paragraphs
from tldrbot.summarizer.arguments import as_article
from tldrbot.values import NOT_TEXT, Article, Passage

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
    article = as_article(text)
    assert (article.title, article.paragraphs) == (HEADLINE, STORY)


def test_a_list_of_headlines_is_not_wrapped_text():
    lines = [f"Council shuts bridge number {n} for two years" for n in range(9)]
    assert split_paragraphs("\n".join(lines)) == lines


@given(
    st.lists(
        st.sampled_from(
            [
                *STORY,
                HEADLINE,
                "and",
                ",",
                "-",
                "a-",
                "\u00ad",
                "_",
                "。",
                " ",
                "\n",
                "\n",
                "\x00",
                "“",
            ]
        )
    )
)
def test_any_text_gives_single_lines(parts):
    assert all(text and text.isprintable() for text in split_paragraphs("".join(parts)))


@pytest.mark.parametrize("width", [40, 60, 72, None])
def test_a_blank_line_anywhere_in_a_sentence_does_not_cut_it(width):
    lines = textwrap.wrap(STORY[0], width or 70)
    for place in range(1, len(lines)):
        joint = "\n" if width else " "
        cut = f"{joint.join(lines[:place])}\n\n{joint.join(lines[place:])}"
        rest = [textwrap.fill(part, width or 999) for part in STORY[1:]]
        assert split_paragraphs("\n\n".join([HEADLINE, cut, *rest])) == [HEADLINE, *STORY]


@pytest.mark.parametrize("width", [45, 60, 72, 80])
def test_a_blank_line_after_every_line_cuts_no_sentence(width):
    lines = [line for part in [HEADLINE, *STORY] for line in textwrap.wrap(part, width)]
    title, *paragraphs = split_paragraphs("\n\n".join(lines))
    assert (title, " ".join(paragraphs)) == (HEADLINE, " ".join(STORY))
    assert all(text.endswith((".", ".”")) and not text.endswith("Dr.") for text in paragraphs)


def test_a_headline_directly_above_wrapped_text_stays_apart():
    text = f"{HEADLINE}\n" + "\n\n".join(textwrap.fill(part, 72) for part in STORY)
    assert split_paragraphs(text) == [HEADLINE, *STORY]


@pytest.mark.parametrize("gap", ["\n", "\r\n", "\n\n"])
@pytest.mark.parametrize(
    ("cut", "whole"),
    [
        ("reser-|voir", "reservoir"),
        ("reser\u00ad|voir", "reservoir"),
        ("high-|est", "highest"),
        ("Har-|wick", "Harwick"),
        ("anti-|American", "anti-American"),
        ("mid-|2031", "mid-2031"),
        ("well-|meant", "well-meant"),
        ("state-of-the-|art", "state-of-the-art"),
        ("short-|and long-term", "short- and long-term"),
        ("tide-gate or tide-|gate", "tide-gate or tide-gate"),
        ("halfway or half-|way", "halfway or halfway"),
        ("re-|signed", f"re{NOT_TEXT}signed"),
        ("old—|rusty", "old—rusty"),
    ],
)
def test_a_hyphen_at_a_line_end_stays_only_in_a_compound(cut, whole, gap):
    sentence = "The council spoke about the {} plan on Monday."
    assert split_paragraphs(sentence.format(cut.replace("|", gap))) == [sentence.format(whole)]


def test_passages_move_with_the_paragraphs_when_empty_ones_go():
    passages = (Passage(start=0, end=1, role="item"), Passage(start=2, end=9, role="claim"))
    article = Article(title="", language="en", paragraphs=[" ", *STORY[:3]], passages=passages)
    assert as_article(article).passages == (Passage(start=1, end=3, role="claim"),)
