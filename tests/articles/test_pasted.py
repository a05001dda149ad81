import pytest

from tests.articles.extraction.helper import HEADLINE, P1, P2, P3, PARAGRAPHS, STORY
from tldrbot import Skip, extract, summarize
from tldrbot.articles.pasted import read_pasted
from tldrbot.values import NOT_TEXT

TEXT = "\n\n".join(PARAGRAPHS)
READERS = [read_pasted, lambda text: extract(text.encode())]


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize(
    ("above", "title"),
    [
        (f"{HEADLINE}\n\n", HEADLINE),
        (f"\ufeff{HEADLINE}\r\n", HEADLINE),
        (f"# {HEADLINE}\n", HEADLINE),
        (f"{HEADLINE}\n=====\n", HEADLINE),
        (f"**{HEADLINE}**\n\n", HEADLINE),
        (f"<b>{HEADLINE}</b><br><br>", HEADLINE),
        (f'---\ntitle: "{HEADLINE}"\ndate: 2031-05-04\n---\n', HEADLINE),
        (f"Skip to content\nNews Sport Weather\n\n{HEADLINE}\nBy Ida Renn\n\n", HEADLINE),
        ("Is the Mill Lane bridge safe?\n\n", "Is the Mill Lane bridge safe?"),
        ("By Ida Renn\n\n", ""),
        ("", ""),
    ],
)
def test_a_headline_above_the_text_is_its_title(read, above, title):
    article = read(above + TEXT)
    assert (article.title, article.paragraphs[-4:]) == (title, PARAGRAPHS)
    assert title not in article.paragraphs


def test_a_known_title_leaves_the_first_line_in_the_text():
    article = read_pasted(
        f"Some background first\n\n{TEXT}", title=HEADLINE, may_have_headline=False
    )
    assert (article.title, article.paragraphs[0]) == (HEADLINE, "Some background first")


def test_no_line_is_left_out():
    lines = ["By Ida Renn", "Share Email", P1, "Who pays", P2, P3[:-1]]
    text = f"{HEADLINE}\n{lines[0]}\n\n" + "\n".join(lines[1:])
    assert read_pasted(text).paragraphs == lines


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("**three** _new_ `cracks`", "three new cracks"),
        ("*three\ncracks*", "three cracks"),
        ('[cracks](https://a.example/x_(1) "Report")[^1]', "cracks"),
        ("~~ninety~~ nine cracks", "nine cracks"),
        ("**B*R*I*G** and snake_case_name", "B*R*I*G and snake_case_name"),
        ("\x1b[1;31mcracks\x1b[0m", "cracks"),
        ("2 * 3 * 4 cracks", "2 * 3 * 4 cracks"),
        ("![a chart](/c.png)", NOT_TEXT),
        ('<a href="https://a.example">10<sup>7</sup>\n<em>cracks</em></a>', "10⁷ cracks"),
        ("<del>90</del> <b>9</b> cracks where x <y", "9 cracks where x <y"),
        ("Hale&#8217;s <i>rust</i> &amp; **dirt**", "Hale’s rust & dirt"),
        ("`<b>` and `</b>`", "<b> and </b>"),
        ("a <b> tag and a </b> tag", "a <b> tag and a </b> tag"),
    ],
)
def test_markup_is_not_quoted(read, markup, shown):
    sentence = "The survey found {} in the deck of the bridge."
    article = read(f"{P1}\n\n{sentence.format(markup)}\n\n{P3}")
    assert article.paragraphs == [P1, sentence.format(shown), P3]


def test_markdown_blocks_keep_what_sets_them_apart():
    text = f"{P1}\n\n## Costs\n\n* Steel\n* Paint\n\n```\nx = 1\n```\n\nShe wrote:\n\n> {P2}"
    article = read_pasted(text)
    assert article.paragraphs == [P1, "Costs", "• Steel", "• Paint", NOT_TEXT, "She wrote:", P2]
    assert (6, 7, "set-in") in [(each.start, each.end, each.role) for each in article.passages]


def test_the_source_of_a_page_is_extracted():
    assert read_pasted(f"<h1>{HEADLINE}</h1>{STORY}").paragraphs == PARAGRAPHS


def test_a_text_over_the_limit_is_refused():
    with pytest.raises(Skip, match="5,000,000 characters"):
        read_pasted("a" * 5_000_001)


def test_summarize_reads_markdown_in_a_str_but_not_html():
    lead = P1.replace("Mill Lane", "<b>Mill Lane</b>")
    text = lead.replace("Monday", "[Monday](https://a.example)")
    assert summarize(text, method="tfidf").sentences == [lead]
