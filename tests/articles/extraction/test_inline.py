"""A quoted sentence must say what the page shows."""

import pytest

from tests.articles.extraction.helper import HEADLINE, P1, P2, P3, P4, read, tagged
from tldrbot import summarize
from tldrbot.values import NOT_TEXT

SENTENCE = "The survey found {} in the deck of the bridge."


def paragraph_from(markup):
    return read(f"<article><h1>{HEADLINE}</h1>{tagged(P1, markup, P3, P4)}</article>").paragraphs[1]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("10<sup>7</sup> cracks", "10⁷ cracks"),
        ("10<sup>&minus;3</sup> m<sup>2</sup> of rust", "10⁻³ m² of rust"),
        ("a 21<sup>st</sup> crack and CO<sub>2</sub>", "a 21st crack and CO2"),
        ("2<sup>k+1</sup> cracks", f"2{NOT_TEXT} cracks"),
        ("101<sub>2</sub> cracks", f"101{NOT_TEXT} cracks"),
        ("<del>90</del><ins>9</ins> cracks", "9 cracks"),
        ('<span style="text-decoration: line-through">90</span> 9 cracks', "9 cracks"),
        ('a <a class="topic-strike" href="/s">strike</a> notice', "a strike notice"),
        ('40<a href="#n1"><sup>1</sup></a> cracks', "40 cracks"),
        ('40<sup><a href="/notes">1</a></sup> cracks', "40 cracks"),
        ("cracks,<sup>1, 2</sup> and rust", "cracks, and rust"),
        ('40<span class="footnote-ref">3</span> cracks', "40 cracks"),
        ('the cracks of table <a href="#t2">2</a>', "the cracks of table 2"),
        ("<math><mn>12</mn></math> cracks", "12 cracks"),
        ("<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math> inch", f"{NOT_TEXT} inch"),
        ('<span class="katex"><span>x2</span></span> cracks', f"{NOT_TEXT} cracks"),
        (r"\(x^2\) cracks", f"{NOT_TEXT} cracks"),
        ("$5 and $10 coins", "$5 and $10 coins"),
        ('<img src="f.png" alt="x squared"> cracks', f"{NOT_TEXT} cracks"),
        ('cracks <img src="e.png" alt="😱"> and rust', "cracks 😱 and rust"),
        ('<a href="/c">cracks <svg></svg></a>', "cracks"),
        ("<q>alarming</q> cracks", "“alarming” cracks"),
        ('<span class="credit-card">a bank card</span>', "a bank card"),
        ('spalling<span class="x">Flakes of concrete</span>', "spalling"),
        ('<a href="/c">cracks<span> (opens in a new tab)</span></a>', "cracks"),
        ('<a href="/c">cracks <span>(the worst kind)</span></a>', "cracks (the worst kind)"),
        ("an i<span>Phone</span>", "an iPhone"),
        ('<button type="button">spalling</button>', "spalling"),
    ],
)
def test_inline_markup_reads_as_it_is_shown(markup, text):
    assert paragraph_from(SENTENCE.format(markup)) == SENTENCE.format(text)


@pytest.mark.parametrize("initial", ['<img alt="E" src="e.png">', '<span class="cap">E</span>'])
def test_an_ornamented_first_letter_stays_in_its_word(initial):
    assert paragraph_from(initial + P2[1:]) == P2


def test_a_sentence_with_a_formula_is_not_quoted():
    lead = P1.replace("two years", "<math><msqrt><mn>4</mn></msqrt></math> years")
    more = [f"{text[:-1]}, as of day {day}." for day in range(3) for text in (P2, P3, P4)]
    article = read(f"<h1>{HEADLINE}</h1>{tagged(lead, *more)}")
    assert NOT_TEXT in article.paragraphs[0]
    assert not any("Mill Lane" in sentence for sentence in summarize(article).sentences)


@pytest.mark.parametrize("stamp", ["19.10.2026, 15:30 Uhr", "Updated 3:30 p.m. ET", "2026-10-19"])
def test_a_time_stamp_is_not_glued_to_the_story(stamp):
    assert paragraph_from(f"<span>{stamp}</span><span>{P2}</span>") == P2
