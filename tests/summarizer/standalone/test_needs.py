"""Denials, names, people and speakers: what must be beside a sentence for it not to mislead."""

import pytest

import tldrbot
from tests.summarizer.passages import LEAD, STORY, posted, standings
from tldrbot.values import NOT_TEXT

CLAIMS = {
    "en": "The iron tower is perfectly safe.",
    "de": "Der eiserne Turm ist völlig sicher.",
    "fr": "La tour de fer est parfaitement sûre.",
    "es": "La torre de hierro es totalmente segura.",
}
every_method = pytest.mark.parametrize("method", ["ranked", "tfidf", "ridf"])


def claim_before(sentence, language="en"):
    return standings(f"{LEAD}\n{CLAIMS[language]} {sentence}\n{STORY[2]}", language)[1]


def needs_of(paragraphs, language="en", title=""):
    """What the last sentence needs."""
    last = standings("\n".join(paragraphs), language, title)[-1]
    return [need.any_of for need in last.needs]


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("en", "That is simply not true."),
        ("en", "Nothing could be further from the truth."),
        ("en", "This turned out to be completely false."),
        ("en", "Divers have debunked that claim."),
        ("en", "Unfortunately, that is not the case."),
        ("en", "The board later admitted that this was never true."),
        ("en", "It isn't."),
        ("en", "In fact, the tower is not safe."),
        ("en", "Is it? No."),
        ("en", "Nonsense."),
        ("en", "Or so the board says."),
        ("en", "Its bolts are new. None of that is accurate."),
        ("de", "Das stimmt so nicht."),
        ("de", "Diese Behauptung ist längst widerlegt."),
        ("fr", "Ce n'est pas du tout vrai."),
        ("es", "Eso simplemente no es cierto."),
    ],
)
def test_a_claim_that_the_article_rejects_is_barred(language, sentence):
    assert claim_before(sentence, language).bar.endswith("disputes it")


@pytest.mark.parametrize(
    "sentence",
    [
        "Police said that the alarm was false.",
        "It is not so tall as the old one.",
        "Masons used the wrong bolts in 1990.",
        "It does not need paint.",
        "Nobody was hurt.",
        "The board denied permission for a hotel.",
    ],
)
def test_a_negation_of_something_else_disputes_nothing(sentence):
    standing = claim_before(sentence)
    assert (standing.bar, standing.needs) == (None, ())


@every_method
@pytest.mark.parametrize("count", [1, 2, 3])
def test_an_allegation_comes_with_its_denial_or_not_at_all(method, count):
    allegation = "Mason Olav Berg sold the lighthouse bolts for scrap, the harbour board says."
    denial = "Berg denies the allegation and has hired a mainland lawyer."
    taken = posted("\n".join([allegation, denial, STORY[3]]), method, count)
    assert (allegation in taken) == (denial in taken)
    assert (allegation in taken) or count < 3


@pytest.mark.parametrize(
    "sentence", ["On Monday, Lunde flew to Oslo.", "Masons blame Ms Lunde for the delay."]
)
def test_a_bare_surname_needs_the_full_name_unless_the_headline_has_it(sentence):
    story = [LEAD, STORY[4], STORY[2], sentence]
    assert needs_of(story) == [(1,)]
    assert needs_of(story, title="Lunde backs a new lighthouse") == []


def test_a_place_is_no_surname():
    story = [LEAD, "Granite comes from Upper Skarv by barge.", "Masons in Skarv cut the blocks."]
    assert needs_of(story) == []


def test_an_accused_man_needs_the_sentence_that_introduces_him_and_no_other():
    story = [
        "Mayor Nils Aker opened the new pier on Monday.",
        "Police held a trawler driver at the gate.",
        "Stalls sold out of fish by noon.",
        "The man is accused of cutting the bolts.",
    ]
    assert needs_of(story) == [(1,)]


@pytest.mark.parametrize(
    "sentence", ["Berg is accused of taking bribes from masons.", "Mr Berg allegedly stole a lamp."]
)
def test_nobody_is_accused_who_is_never_introduced(sentence):
    assert "no sentence can supply it" in standings(f"{LEAD}\n{STORY[1]}\n{sentence}")[2].bar


def test_the_film_needs_the_sentence_that_names_it_even_if_the_title_says_film():
    story = [
        "Crowds filled the cinema in Ostrand on Friday.",
        "Greta Lunde showed her documentary “Rust” there.",
        "Tickets cost nine crowns each.",
        "The film follows three keepers through a winter.",
    ]
    assert needs_of(story, title="Film about keepers opens") == [(1,)]


def test_a_subject_that_nothing_has_named_needs_the_sentence_before_and_not_the_lead():
    late = ["Divers lifted the old bell last winter.", "The salvage cost nine million crowns."]
    assert needs_of([*STORY[:5], *late]) == [(5,)]
    assert needs_of([LEAD, *late]) == []


def test_the_patient_needs_the_sentence_that_introduces_one():
    story = [LEAD, "A patient was flown to the mainland.", STORY[2]]
    assert needs_of([*story, "Nine relatives of the patient were sent home."]) == [(1,)]
    assert needs_of([*story, "Salt water soaked the patient records."]) == []


def test_a_german_article_that_stands_for_a_noun_needs_the_sentence_before():
    story = ["Der Rat tagt am Montag im Rathaus.", "Im Hafen liegen neue Bojen aus Stahl."]
    assert needs_of([*story, "Auf die verlassen sich inzwischen viele Fischer."], "de") == [(1,)]
    assert needs_of([*story, "Auf die neuen Lotsen wartet viel Arbeit."], "de") == []


def test_a_claim_is_avoided_when_its_qualification_cannot_come_with_it():
    def taken(opener):
        sequel = f"{opener}a second team of masons doubts the price of {NOT_TEXT} crowns."
        return posted("\n".join([*STORY[:3], sequel, *STORY[3:]]), "ranked", 3)

    assert STORY[2] in taken("Meanwhile, ")
    assert STORY[2] not in taken("However, ")


def test_an_age_is_not_explained_by_the_same_number_elsewhere():
    story = [
        "Zwei Seglerinnen starten am Freitag in Ostrand.",
        "Greta Lunde gewann mit 18 Jahren ihre erste Regatta.",
        "Ida Renn aus Skarv ist neu im Feld.",
        "Die 18-Jährige gilt als Favoritin im Einer.",
    ]
    assert needs_of(story, "de") == [(2,)]


@pytest.mark.parametrize(
    ("language", "sentence", "is_barred"),
    [
        ("en", "Granite is dear, but the following are reliable quarries.", True),
        ("en", "In this short guide, masons compare granite with iron.", True),
        ("de", "In diesem Beitrag vergleichen Maurer Granit mit Eisen.", True),
        ("en", "Masons began work on granite blocks the following spring.", False),
        ("en", "A guide showed masons the granite quarry.", False),
    ],
)
def test_a_sentence_that_points_at_the_page_is_barred(language, sentence, is_barred):
    assert bool(standings(f"{LEAD}\n{sentence}", language)[1].bar) == is_barred


@pytest.mark.parametrize(
    "sentence",
    [
        "Der Hafen brauche einen Turm aus Granit.",
        "Die Maurer hätten den Rost übersehen.",
        "Der Turm sei so hoch wie die Kirche.",
    ],
)
def test_german_reported_speech_needs_everything_back_to_its_speaker(sentence):
    story = [
        "Bürgermeister Nils Aker sagte, der Neubau sei zu teuer.",
        "Hafenmeisterin Greta Lunde warnte vor weiteren Stürmen.",
        "Der Rat tagt am Montag im Rathaus.",
        sentence,
    ]
    assert needs_of(story, "de") == [(2,), (1,)]


@pytest.mark.parametrize(
    "sentence",
    [
        "It is hard to ship granite in winter.",
        "It turns out that granite outlasts iron.",
        "This week, masons ordered the granite blocks.",
        "Because granite is heavy, barges will carry the blocks.",
    ],
)
def test_a_word_that_points_at_nothing_outside_needs_nothing(sentence):
    assert needs_of([LEAD, STORY[4], sentence]) == []


def test_it_is_expected_to_still_needs_its_subject():
    assert needs_of([LEAD, STORY[2], "It is expected to outlast every gale."]) == [(1,)]


@every_method
def test_sentences_on_either_side_of_a_gap_are_not_neighbours(method):
    paragraphs = [STORY[4], "She wants granite for the lighthouse.", "But insurers refuse to pay."]
    whole = tldrbot.Article(title="", language="en", paragraphs=paragraphs)
    cut = tldrbot.Article(title="", language="en", paragraphs=["", *paragraphs], gaps=(2, 3))
    assert posted(whole, method, 9) == paragraphs
    assert posted(cut, method, 9) == [STORY[4], "Insurers refuse to pay."]


@every_method
def test_a_sentence_with_a_formula_is_never_quoted(method):
    text = f"{LEAD}\nThe lighthouse will cost {NOT_TEXT} million crowns."
    assert tldrbot.summarize(text, method=method).sentences == [LEAD]


@every_method
def test_a_sentence_that_is_left_out_takes_its_dependants_with_it(method):
    text = f"{LEAD}\n{STORY[4]}\nShe wants granite for the tower.\nBut insurers refuse to pay."
    unwanted = {STORY[4], "Insurers refuse to pay."}
    assert len(posted(text, method, 9)) == 4
    assert posted(text, method, 9, leave_out=unwanted.__contains__) == [LEAD]


def test_the_body_may_not_open_with_a_person_whom_only_the_standfirst_names():
    paragraphs = ["Keeper Olav Berg fell from the tower.", "The 55-year-old broke both legs."]
    article = tldrbot.Article(title="", language="en", paragraphs=paragraphs, standfirst=1)
    assert posted(article, "tfidf", 1) == paragraphs[:1]


def test_buttons_above_the_story_are_not_its_lead():
    found = standings("Share\nEmail\nThe deal with Skarv Quarry was signed on Friday.")
    assert (found[2].bar, found[2].needs) == (None, ())
