"""What governs a sentence on the page still governs it in a summary."""

import pytest

import tldrbot
from tests.summarizer.passages import LEAD, STORY, posted, standings
from tldrbot.summarizer.standalone.coherence import Coherence
from tldrbot.summarizer.text.document import build_document
from tldrbot.summarizer.text.sentences import split_sentences
from tldrbot.values import Passage

every_method = pytest.mark.parametrize("method", ["ranked", "tfidf", "ridf"])


def article_of(*passages, paragraphs=STORY, kind=""):
    return tldrbot.Article(
        title="", language="en", paragraphs=paragraphs, passages=passages, kind=kind
    )


@every_method
@pytest.mark.parametrize("kind", ["fact-check", "interview", "round-up"])
def test_unsafe_kinds_get_no_comment(method, kind):
    with pytest.raises(tldrbot.Skip) as skip:
        posted(article_of(kind=kind), method)
    assert skip.value.reason == kind


def test_bare_tfidf_applies_no_rule_and_ranked_always_does():
    article = article_of(Passage(start=0, end=7, role="claim"), kind="fact-check")
    assert len(tldrbot.summarize(article, method="tfidf").sentences) == 3
    with pytest.raises(tldrbot.Skip):
        tldrbot.summarize(article)


@every_method
@pytest.mark.parametrize("role", ["claim", "set-in", "speech", "update"])
def test_governed_text_is_never_quoted(method, role):
    paragraphs = [f"{STORY[0]} {STORY[1]}", *STORY[2:]]
    article = article_of(Passage(start=1, end=3, role=role), paragraphs=paragraphs)
    assert posted(article, method, 99) == [*STORY[:2], *STORY[4:]]


@every_method
def test_two_items_are_never_mixed(method):
    items = [Passage(start=1, end=4, role="item"), Passage(start=4, end=7, role="item")]
    assert posted(article_of(*items), method, 99) in (STORY[:1], STORY[1:4], STORY[4:])


def test_a_caller_that_names_speakers_may_quote_one_of_them():
    speakers = ["Berg", "Lunde", "Berg", "", ""]
    turns = [
        Passage(start=at, end=at + 1, role="speech", label=name)
        for at, name in enumerate(speakers, 1)
    ]
    document = build_document(split_sentences(STORY, "en"), article_of(*turns))
    coherence = Coherence(document, names_speakers=True)
    assert coherence.standing(1).bar is None
    assert [at for at in range(6) if coherence.splices(1, at)] == [2, 4, 5]
    assert coherence.splices(4, 5)


@pytest.mark.parametrize(
    ("first", "second", "is_needed"),
    [
        ("In crews aged over 50, injuries doubled.", "Sick leave rose by 37 percent.", True),
        ("Divers also surveyed older adults.", "Sick leave rose by a third.", True),
        ("Critics argue that granite is a folly.", "Steel towers outlast stone ones.", True),
        ("In 1990, masons built a pier.", "In 2020, sick leave rose by 37 percent.", False),
        ("In 1990, masons built a pier.", "Sick leave in Skarv rose by 37 percent.", False),
        ("Critics argue that granite is a folly.", "But stone towers outlast steel.", False),
    ],
)
def test_a_sentence_needs_what_limits_it_in_its_paragraph(first, second, is_needed):
    needs = standings(f"{LEAD}\n{first} {second}")[2].needs
    assert [need.any_of for need in needs] == [(1,)] * is_needed
    assert standings(f"{LEAD}\n{first}\n{second}")[2].needs == ()


@every_method
def test_a_noun_that_only_its_heading_explains_is_not_quoted(method):
    paragraphs = [
        "Skarv Quarry has won the contract to supply granite for the lighthouse.",
        "Inspectors found asbestos in the quarry's dust last week.",
    ]
    section = Passage(start=1, end=2, role="section", label="Inspectors close Holm Stoneworks")
    assert posted(article_of(section, paragraphs=paragraphs), method) == paragraphs[:1]
    assert posted(article_of(paragraphs=paragraphs), method) == paragraphs


@pytest.mark.parametrize(
    ("before", "sentence"),
    [
        ("Skarv Quarry sells a cheaper stone.", "The company was fined for fraud last year."),
        ("A separate study covered the pier.", "The study found no rust at all."),
    ],
)
def test_a_noun_needs_the_nearer_thing_that_it_means_and_not_the_leads(before, sentence):
    lead = "Holm Stoneworks, a company in Ostrand, paid for a study of the lighthouse."
    text = "\n".join([lead, *STORY[1:4], before, sentence])
    needs = standings(text, title="Holm Stoneworks pays for study")[5].needs
    assert not all(need.is_met([0]) for need in needs)
    assert all(need.is_met([0, 4]) for need in needs)


def test_an_answer_that_opens_with_its_speakers_name_is_no_list_entry():
    paragraphs = [*STORY[:2], "Berg: Steel towers last longer.", "Lunde: Granite needs no paint."]
    turns = [Passage(start=2, end=3, role="speech", label="Berg")]
    article = article_of(*turns, paragraphs=paragraphs)
    document = build_document(split_sentences(paragraphs, "en"), article)
    coherence = Coherence(document, names_speakers=True)
    assert coherence.standing(2).bar is None
    assert coherence.standing(3).bar == "entry of a list or transcript"
    assert Coherence(document).standing(2).bar == "an answer or speech without its speaker"
