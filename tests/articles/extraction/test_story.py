"""The standfirst, the description, the headline and the gaps."""

import pytest

from tests.articles.extraction.helper import (
    HEADLINE,
    P1,
    P2,
    P3,
    P4,
    PARAGRAPHS,
    STORY,
    in_site,
    read,
    tagged,
)

STANDFIRST = "A rusted deck will shut Harwick's only bridge, and traders fear the closure."
OTHER = "Ida Renn, who led the survey, has inspected bridges for twenty years."


def page(top="", body=STORY, heading=HEADLINE):
    return in_site(
        f'<article><header><h1>{heading}</h1>{top}</header><div class="article-body">{body}</div>'
    )


@pytest.mark.parametrize(
    "markup", ['<p class="standfirst">{}</p>', "<h2>{}</h2>", "<div>{}</div>", "<p><b>{}</b></p>"]
)
def test_a_standfirst_in_whole_sentences_opens_the_story(markup):
    article = read(page(markup.format(STANDFIRST)))
    assert (article.paragraphs, article.standfirst) == ([STANDFIRST, *PARAGRAPHS], 1)


@pytest.mark.parametrize(
    "top",
    [
        f'<p class="standfirst">{STANDFIRST[:-1]}</p>',
        "<p>By Ida Renn on Monday, May 4th, 2026 at 11:04 a.m.</p>",
        "<p>Chat with our robot about anything that puzzles you.</p>",
        f'<figure><img src="b.jpg"><figcaption>{STANDFIRST}</figcaption></figure>',
    ],
)
def test_other_lines_under_the_headline_are_no_standfirst(top):
    article = read(page(top))
    assert (article.paragraphs, article.standfirst) == (PARAGRAPHS, 0)


def test_the_description_is_kept_apart_from_the_text():
    article = read(f'<meta name="description" content="{STANDFIRST}">{page()}')
    assert (article.description, article.paragraphs) == (STANDFIRST, PARAGRAPHS)
    assert read(page()).description == ""


@pytest.mark.parametrize(
    ("title", "heading", "expected"),
    [
        ("", f'<span class="kicker">Transport</span> {HEADLINE}', HEADLINE),
        ("", f"<span>Transport</span><span>{HEADLINE}</span>", HEADLINE),
        ("Bridge shuts", f"<div>Local transport</div><div>{HEADLINE}</div>", HEADLINE),
        (HEADLINE, f"Transport<br>{HEADLINE}", HEADLINE),
        (f"Roads: {HEADLINE}", f"<span>Roads</span><span>{HEADLINE}</span>", f"Roads: {HEADLINE}"),
        ("", '<span class="place">Harwick</span> bridge to close for two years', HEADLINE),
        ("", "<em>Dune</em> Crew Shuts Harwick Bridge", "Dune Crew Shuts Harwick Bridge"),
        ("Old Mill Bridge Shuts | Post", '<span class="a">Old</span> Mill Bridge Shuts', None),
    ],
)
def test_a_headline_is_not_glued_to_its_kicker(title, heading, expected):
    article = read(f"<title>{title}</title><h1>{heading}</h1>{STORY}")
    assert article.title == (expected or "Old Mill Bridge Shuts")


@pytest.mark.parametrize(
    ("between", "gaps"),
    [
        (f"<blockquote><p>{OTHER}</p></blockquote>", (2,)),
        ('<blockquote class="twitter-tweet">So sad</blockquote>', (2,)),
        ('<iframe src="https://social.example/mastodon/embed/1"></iframe>', (2,)),
        (f"<aside><p>{OTHER}</p></aside>", (2,)),
        ("<ul><li>Beam one</li><li>Beam four</li></ul>", (2,)),
        (f'<figure><img src="b.jpg"><figcaption>{OTHER}</figcaption></figure>', ()),
        ('<div class="ad-slot"><p>Renn Roofing mends any roof in a day.</p></div>', ()),
        ('<div class="share"><button>Share</button> <button>Print</button></div>', ()),
        ("<h2>What it will cost</h2>", ()),
    ],
)
def test_content_that_is_left_out_makes_a_gap(between, gaps):
    article = read(page(body=tagged(P1, P2) + between + tagged(P3, P4)))
    assert (article.paragraphs, article.gaps) == (PARAGRAPHS, gaps)


def test_a_story_that_adverts_cut_into_boxes_is_whole():
    parts = [[f"{text[:-1]}, as of day {day}." for text in PARAGRAPHS] for day in range(2)]
    boxes = (
        f'<div class="row"><div class="post-body">{tagged(*part)}</div></div>' for part in parts
    )
    html = f"<h1>{HEADLINE}</h1><section>{'</section><section>'.join(boxes)}</section>"
    assert read(html).paragraphs == parts[0] + parts[1]


def test_a_page_cannot_choose_its_text_by_writing_a_blocks_number():
    numbers = "".join(f"⟦{n}⟧" for n in range(40))
    html = page(body=tagged(f"{numbers} {P1}", P2, P3, P4))
    assert read(html).paragraphs[1:] == [P2, P3, P4]


def test_a_content_system_s_component_is_no_consent_box():
    boxes = "".join(f'<div class="cmp-text">{tagged(text)}</div>' for text in PARAGRAPHS)
    note = "<p>The harbour office is open on weekdays, and answers letters within a week.</p>"
    assert read(f"<main><h1>{HEADLINE}</h1>{boxes}{note}</main>").paragraphs[:4] == PARAGRAPHS[:4]
