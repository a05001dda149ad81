"""A view or a scene that the writer sets out without asserting it is never quoted."""

import pytest

import tldrbot
from tests.summarizer.passages import STORY, TEXT, posted, standings

VIEW = [
    "The new buoy has ruined Ostrand's fishing by scaring the herring out of the sound.",
    "Crews now sail twice as far for half the catch. Towing the buoy away would save the fleet.",
]
SCENE = [
    "A ferry strikes the Skarv reef at midnight and sinks with ninety passengers.",
    "Lifeboats take three hours to arrive. Oil blackens every beach on the island.",
]


def barred(paragraphs, language="en"):
    return [bool(each.bar) for each in standings("\n".join(paragraphs), language)]


@pytest.mark.parametrize(
    ("stretch", "closer"),
    [
        (VIEW, "It is a neat story, and I believed it until I saw the landing books."),
        (VIEW, "That, at least, is the theory."),
        (VIEW, "So goes the argument."),
        (VIEW, "Or so the story goes."),
        (VIEW, "Almost every word of that is wrong."),
        (VIEW, "The trouble with this account is that the herring never left."),
        (VIEW, "It's a persuasive case. It is also nonsense."),
        (VIEW, "The landing books tell a different story."),
        (VIEW, "I used to think so too."),
        (VIEW, "Rubbish."),
        (VIEW, "That is what the trawler owners would have you believe."),
        (VIEW, "It sounds plausible. It just isn't so."),
        (VIEW, "I don't buy it."),
        (SCENE, "None of this has happened."),
        (SCENE, "That scene comes from an exercise that the coastguard ran on paper."),
        (SCENE, "This is fiction, for now."),
        (SCENE, "This scenario is what keeps the harbour board awake."),
    ],
)
def test_a_closing_sentence_bars_the_opening_that_it_rejects(stretch, closer):
    found = barred([*stretch, closer, *STORY[1:4]])
    assert found[:3] == [True] * 3
    assert found[-3:] == [False] * 3


@pytest.mark.parametrize(
    "opener", ["The argument on the quay goes like this.", "Now imagine a foggy night in March."]
)
def test_an_announced_stretch_is_barred_and_the_story_around_it_is_not(opener):
    found = barred([*STORY[:2], opener, *VIEW, "That story has many friends.", STORY[2]])
    assert found == [False] * 2 + [True] * 5 + [False]


@pytest.mark.parametrize(
    ("language", "claim", "closer"),
    [
        ("de", "Die neue Boje vertreibt den Hering aus dem Sund.", "So weit die Theorie."),
        ("fr", "La nouvelle bouée chasse le hareng du détroit.", "Rien de tout cela n'est vrai."),
        ("es", "La nueva boya espanta a los arenques del estrecho.", "Esa es la teoría."),
    ],
)
def test_other_languages(language, claim, closer):
    assert barred([claim, claim, claim, claim, closer], language)[0]


@pytest.mark.parametrize(
    "sentence",
    [
        "It is a story of neglect and bad luck.",
        "It is a familiar story on this coast.",
        "That is not true, Greta Lunde said.",
        "The wreck lies in nine metres of water.",
        "Believe it or not, granite is cheaper than iron.",
        "Such was the case in Skarv.",
        "That scene drew crowds from the mainland.",
    ],
)
def test_a_report_is_not_taken_for_a_rejected_view(sentence):
    assert barred([*STORY[:4], sentence, STORY[5]])[:3] == [False] * 3


@pytest.mark.parametrize("method", ["ranked", "tfidf"])
@pytest.mark.parametrize(
    "opener", ["Picture a foggy night.", "It is March 2041.", "Consider the following scenario."]
)
def test_an_opening_scene_with_no_clear_end_means_silence(method, opener):
    with pytest.raises(tldrbot.Skip) as skip:
        posted("\n".join([opener, *SCENE, TEXT]), method)
    assert skip.value.reason == "rejected-view"


@pytest.mark.parametrize("count", [1, 2, 3])
def test_an_appearance_comes_with_its_reversal_or_not_at_all(count):
    looks = "At first glance, the Ostrand lighthouse fund is a roaring success."
    truth = "But collectors kept nine of every ten crowns that islanders gave."
    taken = posted("\n".join([looks, STORY[5], truth]), sentences=count)
    assert looks not in taken or any("kept nine" in sentence for sentence in taken)
