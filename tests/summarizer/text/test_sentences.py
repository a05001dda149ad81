import pytest
from hypothesis import given
from hypothesis import strategies as st

from tldrbot.summarizer.text.sentences import split_sentences
from tldrbot.text import one_line


def splits_right(language, marked):
    found = split_sentences([marked.replace("|", "")], language)
    return [sentence.text for sentence in found] == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("en", "Small boats (e.g. Pier 4 skiffs) wait, Lt. Col. Eva J. Moss said. |Ships may go."),
        ("en", "The tower fell at 4 a.m. Sunday in a gale. |Nobody saw it."),
        ("en", "The pier shuts from 6 a.m. (0500 GMT) on Monday. |It opens at 9 p.m. (2000 GMT)."),
        ("en", "The pier shuts at 6 a.m. (0500 GMT) Monday. |(Boats may stay.) |Work starts."),
        ("en", "The lamp is lit at 6 p.m. |The horn sounds later."),
        ("en", "The bolts were replaced.|Divers checked them.|A report is due."),
        ("en", 'She called it "a wreck."|Insurers agreed in 2031.|The board did not.'),
        ("en", "The lamp runs on Node.js, ASP.NET and Console.Write(x), Mr.Lunde said."),
        ("en", "A bad year for boats|The fleet lost two."),
        ("en", "Work stopped. |(Nobody said why.) |It resumes in May."),
        ("en", 'The 5\'9" keeper climbed down. |Gulls cried. |"I am done," he said.'),
        ("en", "“It looks sound. It feels sound. But it is not,” Lunde said. |Work starts soon."),
        ("en", "'It fell. We ran,' the keeper's son said. |The crews' boats were safe."),
        ("en", '"Who will pay?" Lunde asked. |Nobody knew.'),
        ("en", "OSTRAND, Calif. — The tower fell. |Nobody was hurt."),
        ("de", "»Der Turm kostet ca. 2 Mio. Kronen.« |Am 9. Juni beginnt der Bau."),
        ("de", "Der 3. Turm fiel zum 100. Jubiläum um. |Der Wärter ist 61. |Er blieb heil."),
        (
            "fr",
            "Selon M. Lunde, « le phare est perdu. Tout est à refaire. » |Le port reste ouvert.",
        ),
        ("sv", "”Fyren föll. Vi sprang”, säger hon. |Hamnen är öppen."),
        ("ja", "所長は「灯台は倒れた。再建する。」と話した。|工事は五月に始まる。"),
        ("zh", "所长说：“灯塔倒了。我们会重建。”|工程五月开始。"),
        ("tr", "Köprüyü IV. Murad yaptırdı. |Onarım XIX. Yüzyıl sonunda bitti."),
        ("nl", "Volgens Th. De Wit en A.F.Th. Smit gaat de brug dicht. |Chr. Bos is tegen."),
        ("hy", "Կամուրջը կփակվի ժամը 10:30-ին: |Աշխատանքը կսկսվի մայիսին:"),
        ("hi", "मीनार गिर गई। |काम मई में शुरू होगा।"),
    ],
)
def test_breaks(language, marked):
    assert splits_right(language, marked)


@pytest.mark.parametrize("language", ["hi", "mr", "ne"])
def test_a_bar_typed_for_a_danda_ends_a_sentence(language):
    parts = ["मीनार गिर गई|", "काम मई में शुरू होगा |", "नाव चलेगी||"]
    assert [each.text for each in split_sentences([" ".join(parts)], language)] == parts


def test_hard_cases(data):
    file = data.parent / "sentence-cases.tsv"
    if not file.exists():
        pytest.skip("there is no sentence-cases.tsv beside the data folder")
    cases = [line.split("\t") for line in file.read_text(encoding="utf-8").splitlines()[1:]]
    wrong = [marked for language, marked in cases if not splits_right(language, marked)]
    # The one known failure: "U.S. Analysts" could as well be a name, so the two stay joined.
    assert len(wrong) == 1
    assert "U.S. |Analysts" in wrong[0]


@pytest.mark.parametrize(
    ("paragraphs", "broken"),
    [
        (["“It fell. We ran.", "“Then we hid,” she said.", "Work starts."], [1, 1, 1, 0]),
        (["„Er fiel.", "Wir liefen.", "Dann war es still“, sagte sie.", "Ende."], [1, 1, 1, 0]),
        (['Work starts. She said: "It fell. We ran.', "Boats wait."], [0, 1, 1, 0]),
        (["Work starts.", "It fell. We ran,” she said. Boats wait."], [0, 1, 1, 0]),
        (["Work starts (in May. Boats wait."], [1, 0]),
        (["The '90s crews' boats wait. Let 'em wait."], [0, 0]),
    ],
)
def test_parts_of_a_quotation_or_bracket_are_marked(paragraphs, broken):
    assert [sentence.broken for sentence in split_sentences(paragraphs, "en")] == broken


PIECES = ["The", "gale", "U.S", "3", "M", " ", " ", ".", "?", "。", "灯", *"\"'“”„«»’()[—"]


@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), max_size=4),
    st.sampled_from(["en", "de", "fr", "ja", "xx"]),
)
def test_no_text_is_lost_or_moved(lines, language):
    paragraphs = [paragraph for line in lines if (paragraph := one_line(line))]
    sentences = split_sentences(paragraphs, language)
    for number, paragraph in enumerate(paragraphs):
        joined = "".join(each.text for each in sentences if each.paragraph == number)
        assert joined.replace(" ", "") == paragraph.replace(" ", "")
    assert all(sentence.text for sentence in sentences)
