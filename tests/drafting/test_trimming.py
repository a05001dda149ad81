import pytest

from tldrbot.drafting.choosers.task import Chosen, sentence_hash
from tldrbot.drafting.comment import summary_comment
from tldrbot.drafting.request import Request, Venue
from tldrbot.drafting.trimming import trimmed_comment
from tldrbot.errors import Skip
from tldrbot.forums.registry import FORUMS
from tldrbot.settings.community import CommunitySettings
from tldrbot.values import Article, Summary

LEAD = "The town council of Harwick voted on Tuesday to close the old river bridge to all traffic."
REST = "Buses will follow a longer route through the northern suburbs until the spring."


def without_the_second(*sentences):
    paragraphs = [*sentences, *["The repairs are expected to last for several months."] * 9]
    article = Article(title="Harwick closes its bridge", paragraphs=paragraphs, language="en")
    venue = Venue(settings=CommunitySettings(), markdown=FORUMS["lemmy"].markdown())
    request = Request(venue=venue, now=0, url="https://news.example/bridge")
    chosen = Chosen(summary=Summary(sentences=list(sentences), keywords=["bridge"]), by="ranked")
    hashes = list(map(sentence_hash, sentences))
    shown = summary_comment(request, article, chosen)
    return trimmed_comment(
        request, article, shown=shown, quoted=hashes, struck=hashes[1:2], by="ranked"
    )


def test_sentences_that_stand_alone_are_kept():
    comment = without_the_second(LEAD, "Engineers found deep cracks in two stone piers.", REST)
    assert ("cracks" in comment, "Buses" in comment, "bridge ·" in comment) == (False, True, True)


@pytest.mark.parametrize(
    "sentences",
    [
        (
            LEAD,
            "The chief engineer, Maria Lindqvist, found deep cracks in two stone piers.",
            "She said that the damage was the worst in thirty years of inspections.",
        ),
        (
            "Posts on social media say that the Harwick bridge was sold to a foreign company.",
            "That claim is false, according to the town's own land registry.",
            REST,
        ),
        (
            "Posts on social media say that the Harwick bridge was sold to a foreign company.",
            "The town's land registry says that it has never recorded a sale.",
            REST,
        ),
    ],
    ids=["needs the struck one", "loses its denial", "loses a reported denial"],
)
def test_what_would_mislead_alone_is_refused(sentences):
    with pytest.raises(Skip, match="Sentence"):
        without_the_second(*sentences)
