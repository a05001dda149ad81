"""markdown-it stands for new Reddit. For old Reddit, `ESCAPED` and `LINKED` hold markup that
snudown-js 4.1.0 was seen to render as the plain text, and as one link to the address."""

from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tldrbot.forums.reddit.markdown import RedditMarkdown
from tldrbot.text import one_line

MARKDOWN = RedditMarkdown()
ESCAPED = {
    "#1 band B*R*I*G [live] thanked u/ida_renn for 2^10 tickets.": (
        r"\#1 band B\*R\*I\*G \[live\] thanked u\/ida\_renn for 2\^10 tickets\."
    ),
    "1984. It was": r"1984\. It was",
    "1) /u/ida and r/news": r"1\) \/u\/ida and r\/news",
    "- >!x!< ~~y~~ `z` a|b": r"\- \>\!x\!\< \~\~y\~\~ \`z\` a\|b",
    "[1]: https://a.example www.b.example": r"\[1\]\: https\:\/\/a\.example www\.b\.example",
    "ida@a.example &copy; <b>": r"ida&#64;a\.example \&copy; \<b\>",
    '$5, 10% = "it\'s"; why?': '$5, 10% = "it\'s"; why?',
    "    two\n\n# lines\\": r"two \# lines&#92;",
    "===": "&#61;==",
}
LINKED = {
    "https://news.example/Bridge_(2026)": "https://news.example/Bridge_%282026%29",
    "https://news.example/a b\"c'<d>\\": "https://news.example/a%20b%22c%27%3Cd%3E%5C",
    "https://news.example/é%20?a=1&b=2#c": "https://news.example/%C3%A9%20?a=1&b=2#c",
    "https://news.example/?a&copy;b": "https://news.example/?a&copy%3Bb",
    "https://news.example/_a_b_/*c*/~~d": "https://news.example/%5Fa_b_/%2Ac%2A/~%7Ed",
}
MARKUP_HEAVY = st.text(st.sampled_from([*"\\`*_{}[]()#+-.!:|&<>/^~@=;\"' \n\x001uw", "é"]))


def inline_tokens(markup):
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markup)
    [inline] = [token for token in tokens if token.type == "inline"]
    assert {token.tag for token in tokens} <= {"", "p", "blockquote"}
    return inline.children


@pytest.mark.parametrize(("text", "markup"), ESCAPED.items())
def test_text_is_escaped_as_old_reddit_needs(text, markup):
    assert MARKDOWN.escape(text) == markup


@given(MARKUP_HEAVY.filter(lambda text: one_line(text).strip()), st.sampled_from(["", "> "]))
def test_any_text_stays_text_on_new_reddit(text, before):
    tokens = inline_tokens(before + MARKDOWN.escape(text))
    assert [(token.type, token.content) for token in tokens] == [("text", one_line(text).strip())]


@pytest.mark.parametrize(("url", "target"), LINKED.items())
def test_a_link_stays_whole(url, target):
    markup = MARKDOWN.link("[Live] u/ida", url)
    assert markup == rf"[\[Live\] u\/ida]({target})"
    assert [token.content for token in inline_tokens(MARKDOWN.address(url))] == [target]
    opening, label, _ = inline_tokens(markup)
    assert (unquote(opening.attrs["href"]), label.content) == (unquote(url), "[Live] u/ida")


@pytest.mark.parametrize("url", ["/u/ida", "javascript:alert(1)", ""])
def test_only_web_addresses_are_linked(url):
    assert MARKDOWN.link("Title", url) == "Title"


def test_the_limit_counts_markup():
    assert MARKDOWN.fits("é" * 10_000)
    assert not MARKDOWN.fits(MARKDOWN.escape("." * 5_001))
