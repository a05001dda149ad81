import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tldrbot
from tests.summarizer.passages import STORY
from tldrbot.summarizer.text.lexicon import lexicon_for
from tldrbot.summarizer.text.sentences import split_sentences
from tldrbot.summarizer.text.shortening import shorten, without_connective

REST = "The tower in Port Ostrand fell."


def tidied(text):
    return shorten(split_sentences([text], "en"), lexicon_for("en"))[0].text


@pytest.mark.parametrize(
    "dateline",
    [
        "OSTRAND (Wire) - ",
        "OSTRAND, May 3 (Wire) - ",
        "PORT OSTRAND, Maine — ",
        "Port Ostrand, Norway (NWS) -- ",
        "Ostrand (nws) – ",
        "Port Ostrand, May 3 (NWS) ",
        "(NWS)",
        "(NWS) -- ",
        "Ostrand — ",
        "PORT OSTRAND--",
        "OSTRAND-ON-SEA, Maine--",
        "أوستراند، النرويج (NWS) -- ",
        "Port Ostrand: ",
    ],
)
def test_datelines_go(dateline):
    assert tidied(dateline + REST) == REST


@pytest.mark.parametrize(
    "text",
    [
        "Police: The tower was pushed.",
        "LUNDE: The tower was pushed.",
        "FALSE — The tower was pushed.",
        "Reportedly — The tower was pushed.",
        "NOT CONFIRMED — The tower was pushed.",
        "(Unconfirmed) The tower was pushed.",
        "Greta Lunde — Ostrand's harbour master — resigned.",
        "The Harbour Trust (HT) Director resigned.",
        "NASA - which lent a crane - declined to comment.",
        "The bolts (not the nuts) failed.",
    ],
)
def test_speakers_labels_hedges_and_subjects_stay(text):
    assert tidied(text) == text


@pytest.mark.parametrize("ticker", ["(NYSE: OST)", "(NASDAQ:OST; TSX: OS)", "(OST.L)", "<OST.N>"])
def test_tickers_go(ticker):
    assert tidied(f"Ostrand Marine {ticker} won the work.") == "Ostrand Marine won the work."


@pytest.mark.parametrize(
    ("language", "text", "shortened"),
    [
        ("en", "Meanwhile, divers wait.", "Divers wait."),
        ("en", "And eBay lists the lamp.", "eBay lists the lamp."),
        ("en", "However hard it blows, boats sail.", None),
        ("en", "But for the buoy, boats would sink.", None),
        ("en", "Perhaps, divers will wait.", None),
        ("en", "“But we wait,” Lunde said.", None),
        ("en", "Andrew waits.", None),
        ("de", "Und die Taucher warten.", "Die Taucher warten."),
        ("de", "Außerdem warten die Taucher.", None),
        ("fr", "Par ailleurs, le port ferme.", "Le port ferme."),
    ],
)
def test_only_an_empty_connective_goes(language, text, shortened):
    assert without_connective(text, lexicon_for(language)) == (shortened or text)


OPENERS = ["", "", "But ", "Meanwhile, ", "OSTRAND (Wire) - ", "Reportedly, ", "Not once, ", "“"]
INSERTS = ["", " (NYSE: OST)", " not", " allegedly", ", Lunde said,", " (or so)", "”"]
DROPPABLE = {"but", "meanwhile", "ostrand", "wire", "nyse", "ost"}


@given(
    st.permutations(STORY),
    st.lists(st.tuples(st.sampled_from(OPENERS), st.sampled_from(INSERTS)), min_size=6, max_size=6),
)
def test_each_sentence_is_the_articles_own_words_in_order(story, changes):
    changed = [
        opener + sentence.replace(" ", f"{insert} ", 1)
        for sentence, (opener, insert) in zip(story, changes, strict=False)
    ]
    paragraphs = [story[-1], *changed]
    remaining = iter(paragraphs)
    for sentence in tldrbot.summarize("\n".join(paragraphs), language="en", sentences=5).sentences:
        assert any(is_shortening(sentence, paragraph) for paragraph in remaining)


def is_shortening(sentence, source):
    wanted = re.findall(r"\w+", sentence.lower())
    for word in re.findall(r"\w+", source.lower()):
        if wanted[:1] == [word]:
            wanted.pop(0)
        elif word not in DROPPABLE:
            return False
    return not wanted
