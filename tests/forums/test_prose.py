import pytest

from tldrbot.forums.prose import prose_of


@pytest.mark.parametrize(
    ("markup", "prose"),
    [
        ("", ""),
        ("One *line*\r\nwrapped.\r\n\r\nTwo.", "One line wrapped.\n\nTwo."),
        ("See [the report](https://a.example) &amp; `this`\\*.", "See the report & this*."),
        ("![A chart](https://a.example/c.png)Prices rose.", "Prices rose."),
    ],
)
def test_markup_is_dropped(markup, prose):
    assert prose_of(markup) == prose


@pytest.mark.parametrize(
    "block",
    [
        "> Someone else said so.",
        "- An item",
        "1. An item\n\n   with a paragraph",
        "# A heading",
        "```\ncode\n```",
        "a | b\n--|--\n1 | 2",
        "It is ~~not~~ true.",
        "The killer is >!the butler!<.",
    ],
)
def test_what_is_not_the_authors_plain_claim_is_left_out(block):
    assert prose_of(f"Before.\n\n{block}\n\nAfter.") == "Before.\n\nAfter."
