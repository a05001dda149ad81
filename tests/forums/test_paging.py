import pytest

from tldrbot.forums.paging import is_last_needed
from tldrbot.forums.values import Post


def page_of(pattern):
    """A letter for each post: n is new, k is known and o is old."""
    return [
        Post(
            id=letter,
            community="news",
            kind="link",
            title="A story",
            author="ada",
            created=0 if letter == "o" else 100,
            permalink="",
        )
        for letter in pattern
    ]


@pytest.mark.parametrize(
    ("pattern", "last"),
    [
        ("", True),
        ("kok", True),
        ("nnn" + "ko" * 5, True),
        ("nnn" + "k" * 9, False),
        ("k" * 20 + "n", False),
        ("oo" + "n" * 20, False),
    ],
)
def test_only_a_run_of_settled_posts_ends_the_paging(pattern, last):
    assert is_last_needed(page_of(pattern), 100, "k".__eq__) is last
