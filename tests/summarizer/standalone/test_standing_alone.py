from importlib.resources import files

import pytest

import tldrbot
from tests.summarizer.passages import (
    LEAD,
    STORY,
    TEXT,
    coherence_of,
    posted,
    standing_of,
    standings,
)
from tldrbot.summarizer.text.lexicon import lexicon_for

every_method = pytest.mark.parametrize("method", ["ranked", "tfidf", "ridf"])


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("en", "She wants granite for the tower."),
        ("en", "Instead, masons will use granite."),
        ("en", "But they want granite for the tower."),
        ("en", "On Monday in Ostrand, she ordered granite."),
        ("en", "Olav Berg ignored the rust, she said."),
        ("en", "Speaking at dawn, they demanded granite."),
        ("en", "Masons distrust this granite."),
        ("en", "The ninth, on the seaward side, had snapped in the gale."),
        ("en", "The largest was cut from island granite."),
        ("en", "Masons, however, prefer granite."),
        ("en", "“Olav Berg ignored the rusty bolts for years,” she said."),
        ("en", "“He ignored the rusty bolts for years,” Lunde said."),
        ("de", "Am Montag bestellte sie den Granit."),
        ("de", "Der Rost sei seit Jahren bekannt gewesen."),
        ("de", "Die Maurer wollen jedoch Granit verwenden."),
        ("fr", "Cette tour coûtera deux millions."),
        ("fr", "Le granit arrive lundi, a-t-elle précisé."),
        ("es", "Añadió que el granito llegará pronto."),
        ("es", "“El granito llegará al puerto en mayo o junio”, dijo."),
        ("pt", "Ela quer granito para a torre."),
        ("it", "Ha ordinato il granito per la torre."),
        ("nl", "Daarom komt er een toren van graniet."),
        ("ru", "Она заказала гранит для башни."),
        ("ja", "しかし、灯台の再建費用は高い。"),
    ],
)
def test_a_leaning_sentence_needs_the_one_before(language, sentence):
    standing = standing_of(sentence, language)
    assert (standing.bar, standing.needs[0].any_of) == (None, (1,))


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("en", "Greta Lunde said she had ordered granite."),
        ("en", "Masons said they had ordered granite this week."),
        ("en", "Meanwhile, masons ordered stone such as granite."),
        ("en", "The first granite tower in Ostrand stood for a century."),
        ("en", "The plan to raise a granite tower pleases masons."),
        ("en", "“Granite will outlast every gale on the coast,” Greta Lunde said."),
        ("de", "Greta Lunde sagte, sie habe Granit bestellt."),
        ("fr", "Pour la tour, il faut du granit."),
        ("es", "El granito llegará esta semana, según Greta Lunde."),
        ("es", "Según Greta Lunde, el granito llegará pronto."),
    ],
)
def test_a_self_contained_sentence_needs_nothing(language, sentence):
    standing = standing_of(sentence, language)
    assert (standing.bar, standing.needs) == (None, ())


@pytest.mark.parametrize(
    ("sentence", "bar"),
    [
        ("Will the granite tower ever rise?", "question"),
        ("A granite tower for Ostrand", "heading or fragment"),
        ("Masons want granite, bolts and ...", "fragment"),
        ("Granite, again.", "fragment"),
        ("• Granite will replace the iron tower.", "list item"),
        ("(Granite was used for the pier.)", "aside"),
        ("Greta Lunde (left) inspects the fallen tower.", "caption, credit or promotion"),
        ("Get harbour news in your inbox every morning.", "caption, credit or promotion"),
        ("“Granite will outlast every gale.”", "quotation without its speaker"),
        ("“Granite will outlast every gale.", "part of a quotation or bracket"),
        ("Claim: Vandals toppled the iron tower.", "labelled claim"),
        ("Vandals toppled the iron tower. But that is not true.", "the next sentence disputes it"),
        ("“The tower looks sound to a visitor,” Lunde said. “Looks lie.”", "the quotation goes on"),
        ("There is not much more to it than that.", "says too little"),
        (f"Masons want {'granite, ' * 80}and bolts.", "too long"),
    ],
)
def test_bars(sentence, bar):
    assert standing_of(sentence).bar == bar


def test_what_follows_a_speakers_colon_is_not_the_articles_own_claim():
    found = standings(f"{LEAD}\nOlav Berg wrote:\nVandals toppled the iron tower.")
    assert found[2].bar == "quoted or listed after a colon"


@pytest.mark.parametrize("opening", ["– The board is lying.", "Myth: The bolts held."])
def test_the_rest_of_a_dashed_or_labelled_paragraph_is_barred_too(opening):
    assert standings(f"{LEAD}\n{opening} Vandals toppled the iron tower.")[2].bar.startswith("part")


def test_the_deal_needs_a_sentence_or_a_title_that_names_it():
    text = f"{LEAD}\nMasons signed a deal.\n{STORY[1]}\nTrawler crews dislike the deal."
    assert standings(text)[3].needs[0].any_of == (1, 2)
    assert standings(text, title="Masons sign lighthouse deal")[3].needs == ()


def test_the_man_needs_the_sentence_that_introduces_him():
    text = f"{LEAD}\nA man cut the bolts.\n{STORY[2]}\nThe man fled by boat."
    assert standings(text, title="Man held over lighthouse")[3].needs[0].any_of == (1,)


def test_a_bare_surname_brings_its_introduction():
    story = [
        LEAD,
        "Greta Lunde runs Ostrand pier.",
        STORY[5],
        "Lunde wants granite, granite walls.",
    ]
    assert posted("\n".join(story), "tfidf", 3) == [LEAD, story[1], story[3]]


def test_an_acronym_wishes_for_the_sentence_that_spells_it_out():
    text = f"{LEAD}\nThe Harbour Trust (HT) owns the pier.\n{STORY[2]}\nMasons will bill HT in May."
    assert [(need.words, need.any_of) for need in coherence_of(text).doubts(3).needs] == [
        ("HT", (1,))
    ]


def test_a_pronoun_needs_everything_back_to_its_person():
    text = f"{LEAD}\nOlav Berg hates granite.\nStone is costly to ship.\nHe prefers steel towers."
    assert [need.any_of for need in standings(text)[3].needs] == [(2,), (1,)]


@every_method
@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_pronoun_never_gains_a_false_antecedent(method, count):
    story = [
        "Harbour master Nils Aker wants the lighthouse rebuilt.",
        "His deputy, Olav Berg, objects.",
        "He called the lighthouse rebuilding a waste of harbour money.",
    ]
    assert posted(" ".join(story), method, count) == story[:count]


@every_method
def test_a_quotation_is_whole_or_absent(method):
    quote = "“The lighthouse is fine. The lighthouse will last. So I wish I could say,” Lunde said."
    for limit in (60, 100, 200, None):
        taken = posted(f"Gales toppled a lighthouse.\n{quote}\n{TEXT}", method, 4, limit)
        assert all(each == quote for each in taken if "is fine" in each or "will last" in each)


@every_method
def test_nothing_is_said_twice(method):
    again = "On Friday the harbour board of Ostrand voted to rebuild its toppled lighthouse."
    taken = posted("\n".join([LEAD, again, STORY[1], STORY[1], LEAD]), method, 5)
    assert len(taken) == 2
    assert STORY[1] in taken


def test_two_good_sentences_beat_three_with_filler():
    filler = "Вот и всё, что можно сказать об этом."
    good = ["Маяк построят за два года.", "Гранит привезут в июне."]
    assert posted(" ".join([*good, filler, filler]), language="ru") == good


@every_method
def test_two_sentences_beat_three_with_a_verbless_one(method):
    text = f"{LEAD}\nA sad end for a fine old tower.\n{STORY[3]}"
    assert posted(text, method) == [LEAD, STORY[3]]


@pytest.mark.parametrize(
    "sentence", ["The tower fell.", "Masons want granite.", "It's a sad end.", "Rust ruined it."]
)
def test_a_short_sentence_is_not_taken_for_verbless(sentence):
    assert not coherence_of(f"{LEAD}\n{sentence}").doubts(1).lacks_verb


def test_the_title_is_not_restated():
    title = "Ostrand harbour board votes on Friday to rebuild lighthouse toppled by gale"
    assert LEAD in posted(TEXT)
    assert LEAD not in posted(TEXT, title=title)


@every_method
@pytest.mark.parametrize("limit", [90, 180, 260])
def test_the_character_limit_is_met_by_choosing(method, limit):
    taken = posted(TEXT, method, max_characters=limit)
    assert set(taken) <= set(STORY)
    assert limit - 90 < sum(map(len, taken)) <= limit


def test_a_connective_stays_beside_the_sentence_that_it_answers():
    but = "But insurers refuse to pay for the toppled lighthouse."
    assert posted(f"{LEAD}\n{but}") == [LEAD, but]
    assert posted(f"{LEAD}\nWho pays?\n{but}") == [LEAD, "I" + but.removeprefix("But i")]


def test_a_language_without_lists_gets_neighbouring_sentences():
    def gaps(language):
        total = 0
        for shift in range(len(STORY)):
            story = STORY[shift:] + STORY[:shift]
            places = [story.index(s) for s in posted(" ".join(story), "tfidf", language=language)]
            total += sum(place > 0 and place - 1 not in places for place in places)
        return total

    assert gaps("xx") < gaps("nl")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "* * *",
        "TOWER DOWN. BUOY UP.",
        " ".join(f"Divers found rust on {number} of the bolts." for number in range(5000)),
    ],
    ids=["empty", "no words", "headlines", "numbered variants"],
)
def test_a_text_without_a_usable_sentence_is_skipped(text):
    with pytest.raises(tldrbot.Skip) as skip:
        tldrbot.summarize(text)
    assert skip.value.reason == "no-usable-sentence"


def test_every_language_file_loads_and_seven_are_complete():
    folder = files("tldrbot.summarizer") / "data" / "languages"
    codes = [file.name.removesuffix(".toml") for file in folder.iterdir()]
    complete = {code for code in codes if lexicon_for(code).complete}
    assert complete >= {"en", "de", "fr", "es", "pt", "it", "nl"}
