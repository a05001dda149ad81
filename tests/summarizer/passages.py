"""Fictional passages, and short ways to ask the summarizer about them."""

from tldrbot.summarizer.arguments import as_article
from tldrbot.summarizer.standalone.coherence import Coherence
from tldrbot.summarizer.summary import choose_summary
from tldrbot.summarizer.text.document import build_document
from tldrbot.summarizer.text.sentences import split_sentences

LEAD = "The Ostrand harbour board voted on Friday to rebuild the lighthouse that a gale toppled."
STORY = [
    LEAD,
    "Divers found that rust had eaten through six of the nine bolts under the lighthouse.",
    "A new tower of granite will cost two million crowns and take eighteen months to raise.",
    "Trawler crews have steered by a temporary buoy since the gale, and two boats ran aground.",
    "Harbour master Greta Lunde said the buoy would stay until the lighthouse shines again.",
    "Pupils at the island school have collected four thousand crowns for a brass lantern.",
    "Insurers refused to pay because the bolts had not been inspected for eleven years.",
]
TEXT = "\n\n".join(STORY)


def document_of(text, language="en", title=""):
    article = as_article(text, language=language, title=title)
    return build_document(split_sentences(article.paragraphs, language), article)


def standings(text, language="en", title=""):
    document = document_of(text, language, title)
    return [Coherence(document).standing(index) for index in range(len(document.sentences))]


def coherence_of(text):
    return Coherence(document_of(text))


def standing_of(sentence, language="en"):
    """How a sentence stands as the third of an article."""
    return standings(f"{LEAD}\n{STORY[4]}\n{sentence}", language)[2]


def posted(text, method="ranked", sentences=3, max_characters=None, language="en", **options):
    limits = {"sentences": sentences, "max_characters": max_characters}
    article = as_article(text, language=language)
    return choose_summary(
        article, corpus=None, method=method, **limits, **options
    ).summary.sentences
