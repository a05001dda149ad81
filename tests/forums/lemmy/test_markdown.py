import re
from urllib.parse import unquote

import lxml.html
import markdown2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tldrbot.forums.lemmy.markdown import LemmyMarkdown
from tldrbot.text import one_line

MARKDOWN = LemmyMarkdown()
PARSER = MarkdownIt("js-default")
MENTION = re.compile(r"@[\w.]+@[a-zA-Z0-9._:-]+")
PIECES = [*"\\`*_[]<>~^{}|&#-+=:!.,()/@;1a \n", "&amp;", "@ada@far.example", "1.", "https://"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=8).map("".join).filter(one_line)


def inline_of(markup):
    [inline] = [token for token in PARSER.parse(markup) if token.type == "inline"]
    return [(part.type, part.content.replace("\u200b", "")) for part in inline.children]


@given(TEXTS)
def test_any_text_stays_text(text):
    escaped = MARKDOWN.escape(text)
    assert inline_of(escaped) == inline_of(f"> {escaped}") == [("text", one_line(text))]
    assert not MENTION.search(escaped)


@given(TEXTS)
def test_piefeds_renderer_shows_it_as_written(text):
    forms = {
        f"> {MARKDOWN.escape(text)}": ["blockquote", "p"],
        MARKDOWN.link(text, "https://paper.example/"): ["p", "a"],
    }
    for markup, tags in forms.items():
        html = markdown2.markdown(markup, extras=["strike", "tables", "smarty-pants", "tg-spoiler"])
        shown = lxml.html.fromstring(html)
        assert [element.tag for element in shown.iter()] == tags
        assert shown.text_content().replace("\u200b", "").strip() == one_line(text)


@given(TEXTS)
def test_any_link_stays_one_link(text):
    link = MARKDOWN.link(text, f"https://paper.example/{text}")
    assert inline_of(link) == [("link_open", ""), ("text", one_line(text)), ("link_close", "")]
    href = PARSER.parseInline(link)[0].children[0].attrs["href"]
    assert unquote(href) == one_line(f"https://paper.example/{text}")
    assert not MENTION.search(link)


# Rules that the Python parser lacks. markdown-it 14 with Lemmy's plugins shows each unchanged.
@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("Prices rose 3.5% (to $4), Dr. Lee said.", "Prices rose 3.5% (to $4), Dr. Lee said."),
        ("AT&T's #1 (~5% > 4?!) is @ada's {x}", "AT&T's #1 (~5% > 4?!) is @ada's {x}"),
        ("H~2~O and 2^10^", "H&#126;2~O and 2&#94;10&#94;"),
        ("{a|b} [^1]", r"{a&#124;b} \[&#94;1\]"),
        ("::: spoiler x", "&#58;:: spoiler x"),
        ("See example.com or https://a.example", r"See example\.com or https:/&#47;a\.example"),
        ("mailto:a@b", "mailto&#58;a@\u200bb"),
        ("(c) --flag +- so...", r"\(c) -\-flag +\- so.\.\."),
        ("!news@far.example", "!news@\u200bfar\\.example"),
    ],
)
def test_lemmys_own_syntax_is_escaped_and_no_more(text, escaped):
    assert MARKDOWN.escape(text) == escaped


def test_an_ordinary_address_is_left_alone():
    url = "https://paper.example/@ada/a_b-c?d=1&e=%20#f"
    assert MARKDOWN.address(url) == url


def test_only_web_addresses_are_linked():
    assert MARKDOWN.link("story", "javascript:alert(1)") == "story"


def test_folding_makes_a_spoiler():
    assert MARKDOWN.fold("> One.\n\n> Two.") == "::: spoiler Summary\n> One.\n\n> Two.\n:::"


def test_length_is_counted_in_utf16_units():
    assert MARKDOWN.fits("🙂" * 5000)
    assert not MARKDOWN.fits("🙂" * 5000 + ".")


def test_a_spoilers_title_stays_text():
    folded = LemmyMarkdown().fold("> Satz", title="Kurz\n*gefasst*")
    assert folded == "::: spoiler Kurz \\*gefasst\\*\n> Satz\n:::"
