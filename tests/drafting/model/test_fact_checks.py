"""A fact check is quoted only with a sentence that could be its verdict."""

import pytest

from tldrbot.summarizer.picks import Candidates
from tldrbot.summarizer.selection import Limits
from tldrbot.values import Article

TITLES = {
    "en": "Fact check: Does Alice Trent's vaccine prevent measles?",
    "de": "Faktencheck: Enthält der Impfstoff Mikrochips?",
}


def is_verdict(sentence, language):
    article = Article(
        title=TITLES[language], language=language, paragraphs=[sentence], kind="fact-check"
    )
    return Candidates(article, post_title="", limits=Limits(3, 900)).may_be_verdict(0)


@pytest.mark.parametrize(
    ("sentence", "language"),
    [
        ("The claim in the video is false.", "en"),
        ("We rate this claim True.", "en"),
        ("The vaccine does not prevent measles.", "en"),
        ("There is no evidence for the claim.", "en"),
        ("The claim that the vaccine causes rashes is misleading.", "en"),
        ("A video falsely claims that the vaccine causes rashes.", "en"),
        ("Posts say that the vaccine causes rashes, but the photos are fake.", "en"),
        ("Doctors at the clinic said the story is not true.", "en"),
        ("Die Behauptung ist falsch.", "de"),
        ("Der Impfstoff enthält keine Mikrochips.", "de"),
    ],
)
def test_a_verdict_is_found(sentence, language):
    assert is_verdict(sentence, language)


@pytest.mark.parametrize(
    ("sentence", "language"),
    [
        ("A video says that the vaccine does not prevent measles.", "en"),
        ("The vaccine does not prevent measles, according to the video.", "en"),
        ("Posts claim that the epidemic is a hoax.", "en"),
        ("The claim that the epidemic is a hoax has spread widely.", "en"),
        ("“The whole epidemic is a fake and a lie from start to finish.”", "en"),
        ("Alice Trent did not respond to a request for comment.", "en"),
        ("Is the video fake?", "en"),
        ("Ein Arzt sagt im Video, der Impfstoff enthalte keine Mikrochips.", "de"),
    ],
)
def test_neither_the_claim_nor_any_other_negation_passes_for_it(sentence, language):
    assert not is_verdict(sentence, language)
