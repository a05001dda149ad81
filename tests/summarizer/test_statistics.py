import re

import numpy as np
import pytest

import tldrbot
from tldrbot.summarizer import statistics
from tldrbot.summarizer.arguments import as_article
from tldrbot.summarizer.statistics import TermCounts
from tldrbot.summarizer.summary import choose_summary

# "boycott" and "somewhat" in a year of AP news, from Church and Gale (1995).
AP = TermCounts(85_432, df=np.array([676, 979]), f=np.array([1009, 1013]))


def test_church_and_gale():
    assert statistics.idf(AP) == pytest.approx([7.0, 6.4], abs=0.05)
    expected_df = AP.documents * 2 ** -statistics.predicted_idf(AP)
    assert expected_df == pytest.approx([1003, 1007], abs=0.5)
    assert statistics.residual_idf(AP) == pytest.approx([0.57, 0.04], abs=0.005)


def test_the_k_mixture_gives_back_the_counts_that_it_was_fitted_to():
    alpha, beta = statistics.k_mixture_alpha(AP), statistics.k_mixture_beta(AP)
    uses = np.arange(1, 60)[:, None]
    chances = alpha / (beta + 1) * (beta / (beta + 1)) ** uses
    assert AP.documents * chances.sum(axis=0) == pytest.approx(AP.df)
    assert AP.documents * (uses * chances).sum(axis=0) == pytest.approx(AP.f)


@pytest.mark.filterwarnings("error")
def test_terms_that_are_unseen_or_never_repeat():
    counts = TermCounts(10, df=np.array([0, 3]), f=np.array([0, 3]))
    assert statistics.k_mixture_beta(counts).tolist() == [0, 0]
    assert statistics.k_mixture_alpha(counts) == pytest.approx([0, np.nan], nan_ok=True)
    assert statistics.residual_idf(TermCounts(0, np.array([0]), np.array([0]))).tolist() == [0]


def test_tfidf_is_the_mean_of_count_times_idf_over_every_word():
    corpus = tldrbot.Corpus()
    for text in ("gale tower", "gale", "buoy", "granite"):
        corpus.add(text, language="en")
    article = as_article("The gale hit the tower. A tower fell.", language="en")
    options = {"sentences": 1, "max_characters": None, "standalone": False}
    found = choose_summary(article, corpus=corpus, method="tfidf", **options, explain=True)
    # The article is the fifth document. "The" and "a" add nothing.
    gale, tower, new = np.log2(5 / 3), 2 * np.log2(5 / 2), np.log2(5 / 1)
    assert [each.score for each in found.sentences] == pytest.approx(
        [(gale + new + tower) / 5, (tower + new) / 3]
    )
    assert found.summary.sentences == ["A tower fell."]


def test_moby_dick(data):
    book = (data / "moby-dick.txt").read_text(encoding="utf-8-sig")
    chapters = re.split(r"^CHAPTER \d+\. .*$", book, flags=re.MULTILINE)[-135:]
    corpus = tldrbot.Corpus()
    for chapter in chapters:
        corpus.add(chapter, language="en")

    def best(count):
        return tldrbot.summarize(chapters[0], corpus=corpus, method="tfidf", sentences=count)

    assert best(1).sentences == ["On the contrary, passengers themselves must pay."]
    five = " ".join(best(5).sentences).lower()
    assert "whaling voyage by one ishmael." in five
    assert "for to go as a passenger you must needs have a purse" in five
