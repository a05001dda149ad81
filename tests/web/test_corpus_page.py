import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.web.helper import texts, words
from tldrbot.values import Article
from tldrbot.web.axes import linear_axis, logarithmic_axis


def add(site, text, language="en"):
    site.services.corpus.add(Article(title="", language=language, paragraphs=[text]))


def test_a_word_that_bunches_is_named_and_one_that_spreads_is_not(site):
    for number in range(10):
        add(site, f"somewhat report{'x' * number}" + " boycotts an 2026" * 5 * (number < 2))
    page = site.page("corpus")
    # f = D = 10 and df = 2: log2(5) + log2(1 - 1/e).
    assert texts(page, "numbers")[1] == "Stem Uses Articles RIDF boycott 10 2 1.66"
    assert texts(page, "labels") == ["boycott", "boycott"]
    assert "stems, not words" in words(page)


def test_names_that_would_cover_each_other_are_left_to_the_table(site):
    add(site, "alpha beta gamma delta " * 5)
    add(site, "other")
    page = site.page("corpus")
    assert texts(page, "wide") == ["alpha beta"]
    assert all(stem in texts(page, "numbers")[1] for stem in ("alpha", "beta", "gamma", "delta"))


def test_each_language_has_its_size_and_its_own_plot(site):
    add(site, "tide tide")
    add(site, "moth")
    add(site, "Wärme", "de")
    assert texts(site.page("corpus"), "numbers")[0].endswith(
        "English 2 2 2027-01-15 German 1 1 2027-01-15"
    )
    assert "needs at least two articles" in words(site.page("corpus?language=de"))
    assert site.get("corpus?language=fr").status_code == 404


def test_the_corpus_is_scanned_again_only_after_a_while(site, clock):
    assert "The corpus is empty" in words(site.page("corpus"))
    add(site, "tide")
    assert "The corpus is empty" in words(site.page("corpus"))
    clock.sleep(6)
    assert "Size by language" in words(site.page("corpus"))


@given(st.integers(1, 10**9), st.integers(0, 10**9))
def test_an_axis_spans_its_values_with_few_ticks(low, span):
    for axis in (logarithmic_axis(low, low + span), linear_axis(low, low + span, least_step=1)):
        assert 0 <= axis.percent(low) <= axis.percent(low + span) <= 100
        assert 1 <= len(axis.marks()) <= 11


@pytest.mark.parametrize(
    ("low", "high", "names"),
    [
        (0, 0, "0 0.1"),
        (-0.3, 0.7, "−0.2 0 0.2 0.4 0.6 0.8"),
        (0, 2100, "0 500 1k 1.5k 2k 2.5k"),
    ],
)
def test_ticks_are_round(low, high, names):
    assert [name for _, name in linear_axis(low, high, least_step=0.1).marks()] == names.split()


def test_a_high_dot_that_is_no_keyword_is_hollow_and_the_page_says_why(site):
    with site.services.database.transaction():
        for number in range(50):
            add(
                site,
                f"report{'x' * number}"
                + " boycott" * 5 * (number < 2)
                + " zed" * 30 * (number < 1),
            )
    page = site.page("corpus")
    assert "zed" in texts(page, "hollow")
    assert "zed" not in texts(page, "numbers")[1]
    assert "boycott" not in texts(page, "hollow")
    assert "occur in fewer than 2 articles" in words(page)
