# ruff: noqa: E501  (a sample page reads best on one line)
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

CAPTION = "The Mill Lane bridge in Harwick, which the council voted to close."
OTHER = "Keepers say that both pups are feeding well and will go on show in May."

ANYWHERE = [
    f'<div><img src="b.jpg"><p>{CAPTION} Photo: Ida Renn/Harwick Post</p></div>',
    f'<div><img src="b.jpg"><p>{CAPTION}</p></div>',
    f'<figure><img src="b.jpg"><figcaption>{CAPTION}</figcaption></figure>',
    f'<p class="wp-caption-text">{CAPTION}</p>',
    f'<p><img src="b.jpg"></p><p><em>{CAPTION}</em></p>',
    f'<p><img src="b.jpg"><span class="imageCaption">{CAPTION}</span></p>',
    f'<img src="b.jpg"><p>{CAPTION} (Ida Renn/Harwick Post)</p>',
    '<img src="b.jpg"><p>Ida Renn, left, and Tom Vale inspect the bridge on Monday.</p>',
    f"<p>{CAPTION} Photograph by Ida Renn.</p>",
    f"<p>{CAPTION} (Getty Images)</p>",
    "<h2>Why is the bridge closing?</h2>",
    "<p><strong>A long wait for traders</strong></p>",
    "<p><strong>What happens next?</strong></p>",
    "<p>By Ida Renn, local government reporter.</p>",
    "<p>Published on 3 May 2026 at 9.30 a.m.</p>",
    "<p>Get the Harwick Post's council and bridge news in your inbox every morning by signing up to our free newsletter.</p>",
    "<p>Follow the Harwick Post on Facebook and Instagram for more bridge news.</p>",
    "<p>Never miss a council story: download the Harwick Post app today.</p>",
    "<p>Subscribe to the Harwick Post for unlimited council and bridge coverage.</p>",
    "<p>If you buy something through a link on this page, the Harwick Post may earn a commission.</p>",
    "<p>This article contains affiliate links.</p>",
    "<p>Correction: An earlier version said that the bridge has nine beams.</p>",
    "<p>An earlier version of this story said that the bridge has nine beams. It has eight.</p>",
    "<p>This article was amended on 4 May to correct the cost of the bridge.</p>",
    '<p>Read more: <a href="/a">Zoo welcomes twin otters after a wait of ten years.</a></p>',
    '<p><a href="/a">Zoo welcomes twin otters after a wait of ten years.</a></p>',
    f"<p>RELATED: {OTHER}</p>",
    f'<h2>Latest</h2><ul><li><a href="/a">Zoo welcomes twin otters</a> {OTHER}</li></ul>',
    f'<div><h3><a href="/a">Zoo welcomes twin otters</a></h3><p>{OTHER}</p></div>',
    f"<aside><p>{OTHER}</p></aside>",
    f"<blockquote><p>{P2}</p></blockquote>",
    f"<p>{P2}</p>".replace("Engineers told councillors that t", "“T").replace(".<", ".”<"),
    '<blockquote class="twitter-tweet"><p>So sad about the bridge!</p>— Ida (@ida) May 3</blockquote>',
    '<div class="ad-slot"><p>Renn Roofing mends any roof in a day.</p></div>',
    "<p>Advertisement - story continues below.</p>",
    f"<p hidden>{OTHER}</p>",
    f'<div style="DISPLAY: none"><p>{OTHER}</p></div>',
    f'<p class="sr-only">{OTHER}</p>',
    f'<p aria-hidden="true">{OTHER}</p>',
    f'<style>.x1 {{ display: none }}</style><p class="x1">{OTHER}</p>',
    f"<template><p>{OTHER}</p></template><noscript><p>{OTHER}</p></noscript><!-- {OTHER} -->",
]
AT_THE_END = [
    f'<section id="comments">{tagged(*[f"{OTHER} I have said so {n} times." for n in range(20)])}</section>',
    f"<h2>3 comments</h2>{tagged('What a waste of money this bridge is.', 'The council never listens to anyone.')}",
    "<h3>About Renn Steel</h3><p>Renn Steel has made beams in Harwick since 1921.</p>",
    "<p>Ida Renn is a senior reporter at the Harwick Post.</p>",
    "<p>Ida Renn covers the council and transport for the Harwick Post.</p>",
    "<p>(Reporting by Ida Renn; editing by Tom Vale.)</p>",
    "<p>Do you use the bridge? Tell us what you think.</p>",
    "<p>© 2026 Harwick Post.</p>",
    f"</article><article><h1>Zoo welcomes twin otters</h1>{tagged(OTHER, 'The zoo opens at nine.')}",
]  # fmt: skip


def article_of(content):
    return f"<article><h1>{HEADLINE}</h1>{content}</article>"


@pytest.mark.parametrize("furniture", ANYWHERE)
@pytest.mark.parametrize("position", [0, 2, 4])
def test_furniture_is_left_out_wherever_it_stands(furniture, position):
    content = tagged(*PARAGRAPHS[:position]) + furniture + tagged(*PARAGRAPHS[position:])
    assert read(article_of(content)).paragraphs == PARAGRAPHS


@pytest.mark.parametrize("furniture", AT_THE_END)
@pytest.mark.parametrize("frame", [str, in_site], ids=["bare", "in-site"])
def test_what_follows_the_story_is_left_out(furniture, frame):
    assert read(frame(article_of(STORY + furniture))).paragraphs == PARAGRAPHS


@pytest.mark.parametrize(
    "paragraph",
    [
        "The council said that residents could sign up to its newsletter for ferry times.",
        "“Click here, click there, and you still cannot book the ferry,” one trader wrote.",
        "A photo of the rusted beam was shared thousands of times on Facebook.",
        "By Friday Mill Lane will be closed to all traffic.",
        "The correction of the deck's slope will take a further month.",
        "More than 300 people came to the meeting: a record for the town.",
        "The council's report was published in March and updated in April.",
        "Subscribers to the ferry's season ticket will get a refund.",
    ],
)
def test_story_that_resembles_furniture_is_kept(paragraph):
    expected = [P1, P2, paragraph, P3, P4]
    assert read(article_of(tagged(*expected))).paragraphs == expected


@pytest.mark.parametrize(
    "html",
    [
        f'<article>{tagged(P1, P2)}</article><div class="ad">Advert</div><article>{tagged(P3, P4)}</article>',
        f"<div><p>We and our 212 partners store cookies on your device to tailor adverts and measure visits. Choose Accept to agree, or open Settings to refuse.</p></div><aside><article>{STORY}</article></aside>",
        article_of(f'<div class="a">{tagged(P1, P2)}</div><section><div>{tagged(P3, P4)}</div></section>'),
        article_of(f'<div class="opening">{tagged(P1)}</div><div class="rest">{tagged(P2, P3, P4)}</div>'),
        article_of(f'{tagged(P1)}<div class="rest">{tagged(P2, P3, P4)}</div>'),
        article_of("".join(f"<div><div>{text}</div></div>" for text in PARAGRAPHS)),
        article_of("<br>".join(PARAGRAPHS)),
        article_of(STORY.replace(" the ", "<br>the ")),
        article_of(STORY.replace("council", "<a href='/c'>coun</a>\u00adcil")),
        article_of(STORY.replace("survey.", "survey.<sup><a href='#n'>[1]</a></sup>")),
        article_of(f"{tagged(P1, P2)}</body></html>{tagged(P3, P4)}"),
        article_of(STORY.replace("</p>", "")),
        article_of(STORY.replace("survey", "<a href='/s'>survey<span>(opens a new window)</span></a>")),
        article_of(STORY.replace("survey", "survey<i style='clip: rect(0 0 0 0)'>, new tab</i>")),
        article_of(STORY.replace("survey", "survey<i class='VisuallyHidden_x1'>, new tab</i>")),
        article_of(STORY + STORY),
        article_of(f"<ul><li>The bridge will close.</li><li>A ferry will run.</li></ul>{STORY}"),
        article_of(STORY.replace("survey", "survey<span class='tooltip-text'>An inspection</span>")),
        article_of(f'<div class="hidden md:block">{STORY}</div>'),
        f"<title>x</title><main>{STORY}</main>",
    ],
)  # fmt: skip
def test_the_story_is_whole_however_it_is_marked_up(html):
    assert read(html).paragraphs == PARAGRAPHS


def test_sentences_in_touching_elements_are_set_apart():
    spans = "".join(f"<span>{text}</span>" for text in [*PARAGRAPHS, "It runs on <b>Node.</b>js."])
    (paragraph,) = read(f"<article><div>{spans}</div></article>").paragraphs
    assert paragraph == " ".join([*PARAGRAPHS, "It runs on Node.js."])


def test_a_very_short_story_has_each_paragraph_once():
    page = f"<article><h1>Bridge shuts</h1>{tagged(P1, 'Work starts in May.')}</article>"
    assert read(page).paragraphs == [P1, "Work starts in May."]


@pytest.mark.parametrize(
    "head",
    [
        f"<title>{HEADLINE} | Harwick Post</title>",
        f"<title>{HEADLINE} - News - Harwick Post</title>",
        f"<title>Harwick Post | {HEADLINE}</title><h1>Harwick Post</h1>",
        f'<meta property="og:title" content="{HEADLINE} – HP"><meta property="og:site_name" content="HP">',
        f'<title>{HEADLINE} | Post</title><h1><a href="/">Post</a></h1><h2>{HEADLINE}</h2>',
        f"<title>Two years without a bridge | Post</title><h1>{HEADLINE}</h1>",
        f"<title>{HEADLINE}</title><h1><span>Transport</span><span>{HEADLINE}</span></h1>",
        f'<script type="application/ld+json">{{"@type": "NewsArticle", "headline": "{HEADLINE}"}}</script>',
    ],
)  # fmt: skip
def test_the_title_is_the_headline_without_the_site(head):
    assert read(head + STORY).title == HEADLINE
