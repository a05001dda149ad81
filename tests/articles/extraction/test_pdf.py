"""PDFs whose words are drawn in ways that plain extraction gets wrong."""

import textwrap
from itertools import zip_longest

import pytest

from tests.articles.extraction.helper import HEADLINE, PARAGRAPHS, reason_for
from tldrbot import extract
from tldrbot.articles.extraction.parsing.pdf import read_pdf

STORY = " ".join(PARAGRAPHS)


def pdf_drawn(*pages):
    """A minimal PDF with these drawing commands on each page. PDFium rebuilds the missing index."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for commands in map("\n".join, pages):
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents {len(objects) + 2} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>",
            f"<</Length {len(commands)}>>\nstream\n{commands}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{item}\nendobj\n" for n, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


def at(x, row, text, size=10):
    """The size is in the matrix, as many programs put it. `^1^` is a raised 1."""
    parts = text.split("^")
    shown = " ".join(
        f"/F {0.6 if n % 2 else 1} Tf {0.35 * (n % 2)} Ts ({part}) Tj"
        for n, part in enumerate(parts)
    )
    return f"BT {size} 0 0 {size} {x} {780 - 13 * row} Tm {shown} ET"


def column(text, x=70, width=70, top=0):
    return [at(x, top + row, line) for row, line in enumerate(textwrap.wrap(text, width))]


def in_turns(*columns):
    return [command for row in zip_longest(*columns) for command in row if command]


def text_of(*pages):
    return " ".join(read_pdf(pdf_drawn(*pages))[1])


@pytest.mark.parametrize(
    ("end", "start", "word"),
    [("anti-", "American", "anti-American"), ("reser-", "voir", "reservoir")],
)
def test_a_hyphen_at_a_line_end_cuts_no_sentence(end, start, word):
    first = "Engineers told the councillors on Monday that they had heard about the"
    lines = [f"{first} {end}", f"{start} protest which was held beside the Mill Lane bridge by the"]
    lines += ["Harwick shop owners."]
    drawn = pdf_drawn([at(70, row, line) for row, line in enumerate(lines)])
    assert read_pdf(drawn)[1] == [" ".join(lines).replace(f"{end} {start}", word)]


def test_a_headline_that_the_matrix_enlarges_stays_apart():
    headline = f"{HEADLINE} while its rusted deck is replaced"
    article = extract(pdf_drawn([at(70, 0, headline, size=14), *column(STORY, top=1.2)]))
    assert (article.title, " ".join(article.paragraphs)) == (headline, STORY)


@pytest.mark.parametrize(
    ("drawn", "read"),
    [
        ("in 2031^1^ and", "in 2031 and"),
        ("on Monday,^12^ and", "on Monday, and"),
        ("on Monday^3^, and", "on Monday, and"),
        ("on 10^7^ m^2^ and", "on 10⁷ m² and"),
        ("on 10^-3^ and", "on 10⁻³ and"),
        ("on the 21^st^ and", "on the 21st and"),
    ],
)
def test_raised_type_is_read_as_in_a_page(drawn, read):
    sentence = "Work starts {} lasts a year."
    assert text_of([at(70, 0, sentence.format(drawn))]) == sentence.format(read)


@pytest.mark.parametrize("x", [40, 540])
@pytest.mark.parametrize("step", [1, 5])
@pytest.mark.parametrize("order", [in_turns, lambda a, b: in_turns(b, a), lambda a, b: a + b])
def test_line_numbers_in_either_margin_are_left_out(x, step, order):
    lines = column(STORY, width=45)
    numbers = [at(x, n - 1, str(n)) if n % step == 0 else "" for n in range(1, len(lines) + 1)]
    assert text_of(order(numbers, lines)) == STORY


def test_a_number_that_opens_or_ends_a_line_stays():
    lines = ["The repair of the bridge will cost 14", "million pounds, and it will employ some"]
    lines += ["15 people from the town until the year 2031", "comes to its end."]
    assert text_of([at(70, row, line) for row, line in enumerate(lines)]) == " ".join(lines)


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("offset", [0, 0.5, 0.9])
@pytest.mark.parametrize("order", [in_turns, lambda *columns: [c for cs in columns for c in cs]])
def test_columns_are_read_one_after_the_other(count, offset, order):
    lines = textwrap.wrap(STORY, 30)
    rows = -(-len(lines) // count)
    columns = [
        [at(50 + 170 * n, 3 + row + offset * (n % 2), line) for row, line in enumerate(part)]
        for n, part in enumerate(lines[top : top + rows] for top in range(0, len(lines), rows))
    ]
    title, *paragraphs = read_pdf(pdf_drawn([at(50, 0, HEADLINE, 24), *order(*columns)]))[1]
    assert (title, " ".join(paragraphs)) == (HEADLINE, STORY)
    assert all(paragraph.endswith(".") for paragraph in paragraphs)


def test_a_label_stays_beside_its_text():
    turns = [("Q.", "Is the bridge safe?"), ("A.", "It is not safe at all.")] * 3
    drawn = [at(40, row, who) + " " + at(90, row, said) for row, (who, said) in enumerate(turns)]
    assert text_of(drawn) == " ".join(map(" ".join, turns))


def test_a_footnote_or_watermark_does_not_cut_a_sentence():
    first, second = column(STORY)[:3], column(STORY)[3:]
    watermark = "BT /F 60 Tf 0.7 0.7 -0.7 0.7 200 300 Tm (DRAFT) Tj ET"
    note = "1 See the survey."
    assert text_of([*first, watermark, at(70, 50, note, 8)], second) == f"{STORY} {note}"


def test_a_pdf_that_is_stamped_as_retracted_is_refused():
    stamp = "BT /F 60 Tf 0.7 0.7 -0.7 0.7 200 300 Tm (RETRACTED) Tj ET"
    assert reason_for(pdf_drawn([*column(STORY), stamp])) == "retracted"


def test_a_headline_of_two_lines_stays_whole():
    lines = ["Harwick Council Votes to Close the Old", "Mill Lane Bridge"]
    drawn = [at(70, 2 * row, line, size=20) for row, line in enumerate(lines)]
    assert read_pdf(pdf_drawn([*drawn, *column(STORY, top=4)]))[1][0] == " ".join(lines)
