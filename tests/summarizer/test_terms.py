import pytest

from tldrbot.summarizer.terms import LONGEST_TERM, count_terms, count_words, terms_of, words_of


@pytest.mark.parametrize(
    ("language", "text", "terms"),
    [
        ("en", "Boycotts, boycott; BOYCOTT!", ["boycott"] * 3),
        ("en", "The U.S. paid 1,250.50", ["the", "u.s.", "paid", "1,250.50"]),
        ("en", "light\u00adhouse ﬁre _whale_", ["lighthous", "fire", "whale"]),
        ("fr", "l’île l'île", ["l", "île", "l", "île"]),
        ("de", "Brücke Bru\u0308cken", ["bruck", "bruck"]),
        ("tr", "İzmir IRMAK", ["izmir", "ırmak"]),
        ("mr", "पुस्तक वाचा", ["पुस्तक", "वाचा"]),
        ("ja", "灯台をＡＩで再建", ["灯台", "台を", "ai", "で再", "再建"]),
        ("zh", "灯塔倒了。海", ["灯塔", "塔倒", "倒了", "海"]),
        ("xx", "Unknown Words", ["unknown", "words"]),
    ],
)
def test_terms(language, text, terms):
    assert terms_of(text, language) == terms


def test_stop_words_are_counted_like_any_other():
    assert count_terms(["The gale, the gales.", "A gale"], "en") == {"the": 2, "gale": 3, "a": 1}


@pytest.mark.parametrize("mark", ["\u0301", "\u0f73", "\uff9e"])
def test_a_run_of_combining_marks_is_cut_before_it_is_normalised(mark):
    assert words_of("a" + (mark + "\u0316") * 5000) == words_of("a" + (mark + "\u0316") * 15)


def test_a_term_is_bounded():
    assert terms_of("x" * 5000, "en") == ["x" * LONGEST_TERM]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "The harbour board - at last - decided to rebuild the lighthouse."),
        ("zh", "港口委员会终于决定重建那座灯塔。"),
        ("ja", "港湾委員会はついに灯台を再建することを決めた。"),
        ("th", "คณะกรรมการท่าเรือตัดสินใจสร้างประภาคารขึ้นใหม่"),
    ],
)
def test_the_same_statement_has_about_as_many_words_in_any_script(language, text):
    assert 9 <= count_words(text, language) <= 11
