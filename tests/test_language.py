import codecs
import random
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tldrbot.language import detect_language

ENGLISH = (
    "The town council voted on Monday to close the bridge for two years while its rusted deck is "
    "replaced. Engineers said that three of its eight beams had lost a third of their strength."
)
GERMAN = [
    "Die Brücke über die Aue wird für zwei Jahre gesperrt, weil drei ihrer Träger verrostet sind.",
    "Bis zum Ende der Arbeiten soll eine kostenlose Fähre die Menschen über den Fluss bringen.",
    "Die Händler am Ostufer fürchten um die Hälfte ihres Umsatzes und bitten die Stadt um Hilfe.",
]


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", ENGLISH),
        ("en", "BRIDGE SHUT. FERRY FREE."),
        ("ru", "Мост закроют на два года. Ремонт начнут в мае."),
        ("no", "Broen over elva blir stengt i to år, fordi tre av bjelkene har rustet."),
        ("no", "Brua vert stengd i to år, og kommunen veit ikkje kva arbeidet kjem til å koste."),
        ("he", "מועצת העיר החליטה ביום שני לסגור את הגשר למשך שנתיים לצורך תיקונים."),
        ("zh", "鎮議會星期一決定將這座橋關閉兩年，以便更換生鏽的橋面。"),
    ],
)
def test_codes_are_those_of_iso_639_1(code, text):
    assert detect_language([text]) == code


def test_a_foreign_opening_does_not_decide():
    assert detect_language([ENGLISH, *GERMAN]) == "de"
    assert detect_language([*GERMAN * 4, *[ENGLISH] * 40]) == "en"


@pytest.mark.parametrize("text", ["", "12 345 – 678", codecs.encode(ENGLISH, "rot13")])
def test_text_in_no_language_is_named_so(text):
    assert detect_language([text]) == "zxx"


@pytest.mark.parametrize("text", [ENGLISH * 2, " ".join(GERMAN)], ids=["en", "de"])
@pytest.mark.parametrize("seed", range(5))
def test_words_with_shuffled_letters_are_in_no_language(text, seed):
    shuffle = random.Random(seed).sample
    assert detect_language(["".join(shuffle(word, len(word))) for word in text.split()]) == "zxx"


def test_a_list_of_names_is_not_taken_for_shuffled_letters():
    names = "Ida Renn, Tom Vale, Sam Orr, Odile Marchpane, Wren Tallowby, Barnaby Oakhollow, " * 2
    assert detect_language([f"The winners were {names}and others."]) != "zxx"


def test_importing_loads_no_model():
    code = "import sys, tldrbot.language; sys.exit('py3langid' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@given(st.lists(st.text(st.characters())))
def test_any_text_gets_a_code(paragraphs):
    code = detect_language(paragraphs)
    assert code == "zxx" or (len(code) == 2 and code != "un")
