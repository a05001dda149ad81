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
        ('10<span style="vertical-align: super">7</span> cracks', "10⁷ cracks"),
        ('10<span class="align-super text-xs">-3</span> cracks', "10⁻³ cracks"),
        ('<style>.c4{vertical-align:super}</style>10<span class="c4">7</span>', "10⁷"),
        ('<style>.c4{text-decoration:line-through}</style><span class="c4">90</span> 9', "9"),
        ('10<span class="c4">7</span> cracks', f"10{NOT_TEXT} cracks"),
        ('<span class="c1">20</span><span class="c1">31</span> cracks', "2031 cracks"),
        ("cracks<sup>4</sup> of 2031<sup>5</sup>", "cracks of 2031"),
        ("1<sup>1</sup>/<sub>2</sub> cracks", f"1¹/{NOT_TEXT} cracks"),
        ('£18<span class="price-pence">50</span>', "£18.50"),
        ("$1,018<sup>50</sup>", "$1,018.50"),
        ("£18<sup>.50</sup>", "£18.50"),
        ('£18<span class="c4">50</span>', f"£18{NOT_TEXT}"),
        ('<span class="large">£18</span>50', f"£18{NOT_TEXT}50"),
        ("free* parking", f"free{NOT_TEXT} parking"),
        ("free<sup>†</sup> parking", f"free{NOT_TEXT} parking"),
        ('parking,<a href="#note">*</a> and rust', f"parking{NOT_TEXT}, and rust"),
        ("grade A* steel, f*** all and 2*3 bolts", "grade A* steel, f*** all and 2*3 bolts"),
        ("Hale&amp;#8217;s &amp;amp;amp; Voss&amp;rsquo;s rust", "Hale’s & Voss’s rust"),
        ("AT&amp;T; R&amp;D", "AT&T; R&D"),
        ("<code>&amp;lt;</code>", "&lt;"),
        ('Hale <a href="/h"><b>HLP</b> <i>+2.41%</i></a> bolts', "Hale bolts"),
        ('Hale (<span data-symbol="HLP">HLP 41.20 ▲ 0.3</span>), bolts', "Hale, bolts"),
        ('<a class="ticker" href="/h">Hale <span>-0.8%</span></a> bolts', "Hale bolts"),
        ('bolts worth <span class="live-price">41.20</span>', f"bolts worth {NOT_TEXT}"),
        ("Hale HLP, +2.41% bolts", f"Hale HLP{NOT_TEXT} bolts"),
        ('Hale <span class="stock">HLP up 2.4% to 41.20p today</span> bolts', "Hale bolts"),
        ('pumps (<a href="/quote/hlp">HLP +2.4%</a>) and bolts', "pumps and bolts"),
        ('<span class="quote">prices up 2.41%</span>', "prices up 2.41%"),
        ("<span>£18</span><span>50</span>", f"£18{NOT_TEXT}"),
        ("18<sup>50</sup> € and 10<sup>23</sup> atoms", f"18{NOT_TEXT} € and 10²³ atoms"),
        ("cracks<sup>a</sup> and M<sup>me</sup> Roy", "cracks and Mme Roy"),
        ("a change of <b>+2.4%</b>", "a change of +2.4%"),
        ('<a href="/c">cracks (opens in a new window)</a>', "cracks"),
        ('<a href="/c">cracks</a> <span>(nouvelle fenêtre)</span>, rust', "cracks, rust"),
        ('<a href="/c">cracks<span class="c4">Takes you elsewhere</span></a>', "cracks"),
        ('<a href="/c">cracks <span class="a11y">avautuu uuteen ikkunaan</span></a>', "cracks"),
        ('<a href="/c">a <span>new window</span> frame</a>', "a new window frame"),
        ('<a href="/c">cracks<span> (opens in a new tab) </span></a>and rust', "cracks and rust"),
        ('<a href="/c">cracks <span>(opens in a new tab)</span></a>and rust', "cracks and rust"),
        ("rust (and a new window)", "rust (and a new window)"),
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


@pytest.mark.parametrize("ending", ["*.", ".*", ".<sup>*</sup>"])
def test_a_star_bars_its_own_sentence_and_not_the_next(ending):
    assert paragraph_from(f"{P2[:-1]}{ending} It is old.") == f"{P2[:-1]}{NOT_TEXT}. It is old."


def test_a_star_in_a_headline_stays_a_star():
    headline = "Harwick ferry to be free* while the bridge is closed"
    assert read(f"<h1>{headline}</h1>{tagged(P1, P2, P3, P4)}").title == headline
