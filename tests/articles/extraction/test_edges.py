"""What stands at a story's end decides whether it is whole, and often is no part of it."""

import pytest

from tests.articles.extraction.helper import (
    HEADLINE,
    P1,
    P2,
    P3,
    PARAGRAPHS,
    STORY,
    read,
    reason_for,
    tagged,
)


def page(content):
    return f"<article><h1>{HEADLINE}</h1>{content}</article>"


OFFERS = [
    "<div><h3>Get more</h3><p>Unlimited access from $4 a month.</p></div>",
    '<div><a href="/a">Start your free trial</a></div><div><a href="/b">Sign in</a></div>',
    "<div><p>Good reporting costs money. Become a subscriber today.</p></div>",
]


@pytest.mark.parametrize("offer", OFFERS)
def test_an_offer_makes_a_stub_of_an_opening_but_not_of_a_story(offer):
    assert reason_for(page(tagged(P1, P2, P3) + offer)) == "paywall"
    assert read(page(STORY + offer)).paragraphs == PARAGRAPHS


@pytest.mark.parametrize(
    "ending",
    [
        '<div class="paywall"><a href="/a">View offers</a></div>',
        "<div><p>You have 71% of this article left.</p></div>",
        "<div>Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor "
        "incididunt ut labore et dolore magna aliqua.</div>",
    ],
)
def test_a_longer_opening_is_refused_on_stronger_signs(ending):
    assert reason_for(page(STORY + ending)) == "paywall"


@pytest.mark.parametrize(
    "note",
    [
        tagged("Ida Renn is a professor of civil engineering at Norvale University."),
        tagged("Do you use the bridge? Tell us how the closure will affect the town."),
        tagged("Tom Vale inspects the bridge on Monday. REUTERS/Sam Orr"),
        tagged('<a href="/a">Otters born</a>', "Both pups at the zoo are feeding well.")
        + tagged('<a href="/b">Rate rises</a>', "The bank lifted its main rate again."),
    ],
)
def test_a_closing_note_is_left_out(note):
    assert read(page(STORY + note)).paragraphs == PARAGRAPHS


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        ("<p><b>{n}7 min</b> {text}</p>", "live-blog"),
        ("<div><time>Just now</time><p>{text}</p></div>", "live-blog"),
        ("<div><div>Posted at 1{n}05 GMT</div><p>{text}</p></div>", "live-blog"),
        ("<p>Speaker {turn} (00:0{n}:12): {text}</p>", "transcript"),
        ("<p>[Speaker {turn}] {text}</p>", "transcript"),
        ("<p>MR. VALE: {text}</p>", "transcript"),
    ],
)
def test_stamps_and_speakers_are_known_in_other_forms(entry, reason):
    entries = (entry.format(n=n, turn=n % 2, text=text) for n, text in enumerate(PARAGRAPHS))
    assert reason_for(page("".join(entries))) == reason
