# ruff: noqa: E501  (a sample page reads best on one line)
import gzip
import pickle
import textwrap
import tomllib
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.articles.extraction.helper import (
    HEADLINE,
    P1,
    PARAGRAPHS,
    STORY,
    read,
    reason_for,
    tagged,
)
from tests.articles.extraction.test_pdf import at, pdf_drawn
from tldrbot import Skip, extract
from tldrbot.articles.extraction.extract import read_page
from tldrbot.articles.extraction.phrases import Phrases, known_languages
from tldrbot.articles.values import Moved
from tldrbot.text import one_line

GERMAN = "Die Brücke über die Aue wird für zwei Jahre gesperrt."
RUSSIAN = "Мост через реку закроют на два года, а ремонт начнут уже в мае."
JAPANESE = "町議会は月曜日、古くなった橋を二年間閉鎖することを決めた。"
URL = "https://post.example/news/bridge"


def pdf_of(pages):
    """A PDF with these lines on each page."""
    return pdf_drawn(*([at(50, *each) for each in enumerate(lines)] for lines in pages))


@pytest.mark.parametrize(
    ("text", "head", "encoding", "content_type"),
    [
        (GERMAN, '<meta charset="iso-8859-1">', "latin-1", None),
        (GERMAN, '<meta charset="utf-8">', "latin-1", "text/html; charset=ISO-8859-1"),
        (GERMAN, "", "utf-16", None),
        (GERMAN, "", "utf-8-sig", "text/html; charset=iso-8859-1"),
        (GERMAN, "", "utf-8", "TEXT/HTML; charset=nonsense"),
        (GERMAN, "", "cp1252", None),
        (f"„{GERMAN}“", '<meta charset="latin1">', "cp1252", None),
        (RUSSIAN, "", "koi8-r", 'text/html;charset="koi8-r"'),
        (
            RUSSIAN,
            '<meta http-equiv=Content-Type content="text/html; charset=cp1251">',
            "cp1251",
            "",
        ),
        (JAPANESE, '<meta charset="Shift_JIS">', "shift_jis", None),
        (JAPANESE, '<?xml version="1.0" encoding="euc-jp"?>', "euc-jp", "application/xhtml+xml"),
    ],
)
def test_the_declared_charset_is_honoured(text, head, encoding, content_type):
    page = f"{head}<p>{text}</p>".encode(encoding)
    assert extract(page, content_type=content_type).paragraphs == [text]


def test_text_in_another_charset_than_declared_is_not_quoted():
    assert reason_for(f'<meta charset="latin1"><p>{GERMAN}</p>') == "unreadable"


def test_the_language_comes_from_the_text():
    text = "El puente de la ciudad se cierra por dos años. La obra es la más cara de la región."
    assert read(f'<html lang="en"><p>{text}</p></html>').language == "es"


@pytest.mark.parametrize("content_type", [None, "text/plain", "text/html"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_plain_text_is_unwrapped_and_its_first_line_is_the_title(content_type, newline):
    text = "\n\n".join(textwrap.fill(part, 60) for part in [HEADLINE, *PARAGRAPHS])
    article = read("\ufeff" + text.replace("\n", newline), content_type=content_type)
    assert (article.title, article.paragraphs) == (HEADLINE, PARAGRAPHS)


def test_tags_in_plain_text_stay_text():
    text = "The <p> element marks a paragraph, and &amp; stands for an ampersand."
    assert read(text, content_type="text/plain").paragraphs == [text]


def test_plain_text_gets_the_same_checks():
    assert reason_for("HOST: So, is it safe?\nIDA RENN: Well, not really, no.") == "transcript"


@pytest.mark.parametrize("content_type", [None, "application/pdf", "application/octet-stream"])
def test_a_pdf_is_read_without_its_running_heads(content_type):
    lines = [HEADLINE, *(line for text in PARAGRAPHS for line in textwrap.wrap(text, 75))]
    pages = [
        ["Council papers", *part, f"Page {n}"] for n, part in enumerate([lines[:4], lines[4:]])
    ]
    article = extract(pdf_of(pages), content_type=content_type)
    assert (article.title, article.paragraphs) == (HEADLINE, PARAGRAPHS)


@pytest.mark.parametrize(
    ("page", "content_type", "reason"),
    [
        pytest.param(b"", None, "no-text", id="empty"),
        pytest.param(b" \n", "text/html", "no-text", id="blank"),
        pytest.param(b"<!-- nothing -->", None, "no-text", id="comment"),
        pytest.param(STORY, "audio/mpeg", "unsupported-type", id="audio"),
        pytest.param(bytes(range(256)) * 9, "text/html", "unsupported-type", id="binary"),
        pytest.param(gzip.compress(STORY.encode()), None, "unsupported-type", id="gzip"),
        pytest.param(f'{{"text": "{P1}"}}', None, "unsupported-type", id="json"),
        pytest.param(
            f'<?xml version="1.0"?><rss>{STORY}</rss>', None, "unsupported-type", id="feed"
        ),
        pytest.param(b"%PDF-1.7 and no more", None, "unreadable", id="damaged-pdf"),
        pytest.param(pdf_of([[]]), None, "no-text", id="scanned-pdf"),
        pytest.param(pdf_of([[P1]] * 51), None, "too-large", id="long-pdf"),
        pytest.param(b"a" * 10_000_001, None, "too-large", id="bytes"),
        pytest.param("<br>" * 200_001, None, "too-large", id="tags"),
        pytest.param(
            f"<div {' '.join(f'a{n}' for n in range(1001))}>{STORY}",
            None,
            "too-large",
            id="attributes",
        ),
        pytest.param("<div>" * 600 + STORY, None, "too-large", id="nesting"),
        pytest.param("<div>" * 6000 + STORY, None, "too-large", id="nesting-past-the-parser"),
        pytest.param(tagged(P1) * 9000, None, "too-large", id="prose"),
    ],
)
def test_other_input_is_refused(page, content_type, reason):
    assert reason_for(page, content_type=content_type) == reason


@pytest.mark.parametrize(
    "content",
    ["0; url=/moved", "0;URL='/moved'", " 3 , /moved", "0.5; Url = https://post.example/moved"],
)
def test_a_meta_refresh_leads_on(content):
    page = f'<meta http-equiv="Refresh" content="{content}"><p>This page has moved.</p>'.encode()
    assert read_page(page, url=URL, content_type=None) == Moved("https://post.example/moved")
    assert reason_for(page) == "redirect"


@pytest.mark.parametrize("content", ["5", f"0; url={URL}", "900; url=/", "0; url=javascript:go()"])
def test_other_refreshes_are_not_followed(content):
    page = f'<meta http-equiv="refresh" content="{content}"><p>{P1}</p>'.encode()
    assert read_page(page, url=URL, content_type=None).article.paragraphs == [P1]


@pytest.mark.parametrize(
    ("head", "canonical"),
    [
        ('<link rel="Canonical" href=" /a?b=1 ">', "https://post.example/a?b=1"),
        (
            '<base href="https://cdn.example/x/"><link rel=canonical href=a>',
            "https://cdn.example/x/a",
        ),
        ('<link rel="canonical" href="http://[">', None),
        ("", None),
    ],
)
def test_the_canonical_address_is_absolute_and_survives_pickling(head, canonical):
    extracted = read_page((head + STORY).encode(), url=URL, content_type=None)
    assert extracted.canonical_url == canonical
    assert pickle.loads(pickle.dumps(extracted)) == extracted


FRAGMENTS = st.sampled_from(
    [
        *(f"<{end}{tag}>" for end in ("", "/") for tag in ["p", "div", "h1", "h2", "li", "ul", "a", "article", "aside", "br", "img", "td", "sup", "em"]),
        *PARAGRAPHS, HEADLINE, GERMAN, JAPANESE, "HOST: ", "14:05 ", "Related", "\x00", "&#1;", "&#xD800;",
        "\ufffe", "|", '<a href="/x">', '<div class="sidebar">', "<p hidden>", "<title>", "</title>",
        '<script type="application/ld+json">{"@type":[1,"Article"],"headline":{},"wordCount":"²"}</script>',
        '<script type="application/ld+json">{"@type":"Article","headline":"\\ud800 - "}</script>',
    ]
)  # fmt: skip


@given(st.binary() | st.lists(FRAGMENTS, max_size=40).map(lambda parts: "".join(parts).encode()))
def test_any_input_gives_clean_paragraphs_or_a_skip(page):
    try:
        article = extract(page)
    except Skip:
        return
    assert len(set(article.paragraphs)) == len(article.paragraphs) > 0
    assert len(article.language) == 2
    assert all(text == " ".join(text.split()) for text in article.paragraphs)
    assert article.title == one_line(article.title)


@pytest.mark.parametrize("language", sorted(known_languages()))
def test_each_file_of_phrases_is_sound(language):
    folder = files("tldrbot.articles.extraction") / "data/phrases"
    english, own = (
        tomllib.loads((folder / f"{code}.toml").read_text("utf-8")) for code in ("en", language)
    )
    assert own.keys() <= english.keys()
    # An empty alternative would match every text.
    assert not any(Phrases(language).find(key, "# #") for key in own)


def test_a_mistyped_kind_of_phrase_is_an_error():
    with pytest.raises(KeyError, match="promotoin"):
        Phrases("de").find("promotoin", "any text")


def test_a_str_is_not_taken_for_a_page():
    with pytest.raises(TypeError, match="bytes of a page, not str"):
        extract(STORY)


def test_the_country_of_the_address_helps_to_guess_an_undeclared_charset():
    text = "Most bude zavřen na dva roky a oprava bude stát mnoho milionu korun."
    page = f"<p>{text}</p>".encode("cp1250")
    assert extract(page, url="https://zpravy.example.cz/most-bude-zavren").paragraphs == [text]
