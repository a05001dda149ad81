"""Kinds, notices and dates in less usual forms, and ordinary news that only resembles them."""

import json
from datetime import date

import pytest

from tests.articles.extraction.helper import (
    HEADLINE,
    P1,
    P2,
    P3,
    P4,
    PARAGRAPHS,
    STORY,
    read,
    reason_for,
    tagged,
)
from tldrbot.articles.pasted import read_pasted

NEWS = [
    f"{P1} {P2}",
    "Police arrested the finance director of Pell Dairies. He is accused of hiding large debts.",
    "Keepers at Marsh Zoo are raising two otter pups by hand. Both animals are feeding well.",
    "Tenby Rovers knocked the champions out on penalties. Their goalkeeper saved every shot.",
    "Pupils at Ash primary are being taught in a church. Surveyors found crumbling concrete.",
]
TRAIL = {"@type": "BreadcrumbList", "itemListElement": [{"item": {"name": "Opinion"}}]}
MENU = "".join(f'<div><a href="/{n}">{n}</a></div>' for n in ("World", "Sport", "Opinion"))
CLAIM = "Painting radiators black cuts the heating bill of a house by a third."


def page(*, above="", below="", story=STORY, after="", headline=HEADLINE):
    return f"<article>{above}<h1>{headline}</h1>{below}<div>{story}</div></article>{after}"


@pytest.mark.parametrize(
    ("html", "kind"),
    [
        (page(above=f'<script type="application/ld+json">{json.dumps(TRAIL)}</script>'), "opinion"),
        (page(above="<div>Comment</div>"), "opinion"),
        (page(below="<div>By Jan Roth, Opinion Columnist</div>"), "opinion"),
        (page(story=STORY + tagged("Media contact", "Jo Pike, jo@hale.example")), "press-release"),
        (page(above=f"{MENU}<div>Tuesday edition</div>"), ""),
        (page(above='<div><a href="#talk">Comment</a></div>'), ""),
        (page(above="<figure><img><figcaption>Photo: Press release</figcaption></figure>"), ""),
        (page(below="<div>Share | Comment | Print</div>"), ""),
        (page(after="<div><p>LONDON /PRNewswire/ -- Acme names a new chief.</p></div>"), ""),
        (page(after="<div><p>In comments, the views expressed are their own.</p></div>"), ""),
        (page(story="".join(tagged(p, "Verdict: Worth the money.") for p in PARAGRAPHS)), ""),
        (page(story="".join(tagged(p, "Verdict: False.") for p in PARAGRAPHS)), "fact-check"),
        (
            page(below=tagged("A tale is going round."), story=STORY + tagged("It is made up.")),
            "fact-check",
        ),
        (
            page(headline="Tuesday in town", story="<p>* * *</p>".join(map(tagged, NEWS))),
            "round-up",
        ),
        (
            page(
                headline="Tuesday in town",
                story=tagged("Good morning to all of you.")
                + "<ol>"
                + "".join(f"<li>{tagged(n)}</li>" for n in NEWS)
                + "</ol>",
            ),
            "round-up",
        ),
    ],
)
def test_only_the_story_s_own_signs_give_its_kind(html, kind):
    assert read(html).kind == kind


@pytest.mark.parametrize(
    "text",
    [
        "\n\n* * *\n\n".join(NEWS),
        "\n\n---\n\n".join(NEWS),
        "\n\n".join(f"**Next.** {n}" for n in NEWS),
    ],
)
def test_rules_and_bold_openings_divide_pasted_text(text):
    text = f"# Tuesday in town\n\n{text}"
    assert read_pasted(text).kind == read(text).kind == "round-up"


def test_pasted_buttons_are_not_the_headings_of_a_round_up():
    buttons = ["Share this article", "Read more from us", "Sign up for alerts", "Follow us here"]
    lines = [line for pair in zip(buttons, PARAGRAPHS, strict=True) for line in pair]
    assert read_pasted("\n\n".join([HEADLINE, *lines])).kind == ""


def test_a_pasted_headline_shows_no_placeholder():
    article = read_pasted(f"# Harwick ![map](a.png) bridge to close\n\n{P1}\n\n{P2}")
    assert article.title == "Harwick … bridge to close"


@pytest.mark.parametrize(
    "pair",
    [
        f"<p><b>You may have heard…</b> {CLAIM}</p>",
        tagged(f"❌ {CLAIM}", "✅ The colour makes no difference to it."),
    ],
)
def test_a_myth_is_a_claim_whatever_marks_it(pair):
    article = read(page(story=tagged(P1, P2) + pair + tagged(P3, P4)))
    assert [(p.start, p.end) for p in article.passages if p.role == "claim"] == [(2, 3)]


def test_a_sponsor_need_not_be_named():
    advert = tagged("<b>A word from the folks who pay our rent</b>", "Hale bonds pay a tenth.")
    assert read(page(story=tagged(P1, P2) + advert + tagged(P3, P4))).paragraphs == PARAGRAPHS


@pytest.mark.parametrize(
    "html",
    [
        page(below=tagged("Update: A judge has torn up the order on the bridge.")),
        page(story=STORY + tagged("Update: This was our April Fools' joke.")),
        page(below=tagged("Editor's note: We have doubts about the accuracy of this report.")),
        page(headline=f"RETRACTED ARTICLE: {HEADLINE}"),
    ],
)
def test_a_story_that_is_overtaken_or_doubted_is_refused(html):
    assert reason_for(html) == "retracted"


def test_a_link_to_another_story_s_update_is_no_notice():
    teaser = '<div><h3><a href="/x">Update: rail strike called off after talks</a></h3></div>'
    assert read(page(after=teaser)).paragraphs == PARAGRAPHS


@pytest.mark.parametrize(
    ("byline", "day"),
    [
        ("By Jan Roth | March 4, 2019", date(2019, 3, 4)),
        ("4. März 2019", date(2019, 3, 4)),
        ("4 de marzo de 2019", date(2019, 3, 4)),
        ("Updated 28 December 2026 · First published 4 March 2019", date(2019, 3, 4)),
        ("Updated</div><div>28 December 2026", None),
        ("4 March 2019 – 9 March 2019", None),
        ("The bridge as it looked on its opening day, 4 March 1961", None),
        ("31 February 2019", None),
    ],
)
def test_a_byline_gives_the_day_if_nothing_else_does(byline, day):
    assert read(page(below=f"<div>{byline}</div>")).published == day


def test_an_update_that_the_headline_reports_overturns_nothing():
    update = tagged("Update: Mayor Vale apologised on Friday for the bridge closure.")
    assert (
        P1
        in read(page(headline="Mayor Vale apologises for bridge closure", below=update)).paragraphs
    )


def test_a_headline_that_is_repeated_with_a_kicker_heads_no_section():
    assert read(page(below=f"<h2>Roadworks {HEADLINE}</h2>")).passages == ()
