"""Articles that the built-in methods do not quote, because no rule makes that safe."""

from tldrbot.errors import Skip
from tldrbot.summarizer.standalone.coherence import Coherence
from tldrbot.values import Article

# The kind is also the reason's code.
_UNSAFE_KINDS = {
    "fact-check": "a quote from a fact check could repeat the claim without the verdict",
    "interview": "a quote from an interview would lack its speaker or its question",
    "round-up": "quotes from a round-up could mix up its stories",
}


def refuse_unsafe_kind(article: Article) -> None:
    if detail := _UNSAFE_KINDS.get(article.kind):
        raise Skip(article.kind, detail)


def refuse_unbounded_view(coherence: Coherence) -> None:
    if coherence.has_unbounded_view:
        raise Skip("rejected-view", "it opens with a view or a scene whose end cannot be told")
