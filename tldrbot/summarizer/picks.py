"""Judging sentences that were picked by something other than the built-in methods.

A fault rules a pick out. An objection comes from a rule that is often wrong, such as the one about
pronouns, so whoever picked may overrule it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, compress

from tldrbot.errors import Skip
from tldrbot.summarizer.arguments import as_article
from tldrbot.summarizer.choice import assess
from tldrbot.summarizer.fact_checks import may_be_verdict
from tldrbot.summarizer.ranking.network import packaged_model
from tldrbot.summarizer.selection import Limits
from tldrbot.summarizer.standalone.references import Lack
from tldrbot.summarizer.summary import NO_USABLE_SENTENCE
from tldrbot.summarizer.terms import terms_of
from tldrbot.summarizer.text.document import build_document
from tldrbot.summarizer.text.lexicon import lexicon_for
from tldrbot.summarizer.text.sentences import split_sentences
from tldrbot.summarizer.text.shortening import shorten
from tldrbot.text import one_line
from tldrbot.values import Article, Passage

_ROLES = ("item", "section", "speech", "set-in", "claim", "update")
# A shorter label, such as "A" or "JD", names nobody.
_SHORTEST_NAME = 3
# The built-in methods stay silent on these kinds, because no rule can vouch for a quote from them.
_RISKS = {
    "fact-check": "This is a fact check. The verdict must be clear, and the claim must not read"
    " as true.",
    "interview": "This is an interview. It must be clear who speaks, and about what.",
    "round-up": "This is a round-up. Sentences from separate stories must not read as one story.",
}


@dataclass(frozen=True, kw_only=True)
class Judgement:
    """`sentences` are as a comment would show them."""

    sentences: list[str]
    faults: list[str]
    objections: list[str]


class Candidates:
    """An article's sentences, each known by its index, and the rules for picking among them."""

    def __init__(
        self,
        article: Article,
        *,
        post_title: str,
        limits: Limits,
        leave_out: Callable[[str], bool] | None = None,
    ) -> None:
        article = as_article(article)
        self.written = split_sentences(article.paragraphs, article.language)
        self.sentences = shorten(self.written, lexicon_for(article.language))
        self.document = build_document(self.sentences, article, one_line(post_title))
        if not self.document.terms:
            raise Skip(NO_USABLE_SENTENCE, "the text has no words")
        self.article = article
        self._limits = limits
        assessment = assess(self.document, packaged_model(), leave_out, names_speakers=True)
        self._coherence, chances = assessment.coherence, assessment.chances
        self.scores = chances.earns_place * (1 + chances.states_point) / 2

    def passages(self, index: int) -> list[Passage]:
        """The innermost passage of each role that holds the sentence."""
        return list(filter(None, (self.document.passage_at(index, role) for role in _ROLES)))

    def bar(self, index: int) -> str | None:
        """Why no pick may hold the sentence."""
        if len(self.sentences[index].text) > self._limits.characters:
            return "longer than the character limit"
        return self._coherence.standing(index).bar

    def context(self, index: int) -> list[int]:
        """The sentences that explain, qualify or deny this one."""
        standing = self._coherence.standing(index)
        needed = [need.any_of[0] for need in standing.needs if need.lack is not Lack.SUBJECT]
        is_qualified = not standing.bar and self._coherence.doubts(index).is_qualified
        return [*needed, index + 1] if is_qualified else needed

    def may_be_verdict(self, index: int) -> bool:
        return may_be_verdict(self.document, index)

    def judge(self, picked: Sequence[int], numbers: Mapping[int, int]) -> Judgement:
        """`picked` are in the article's order. The messages name sentences by their `numbers`."""
        sentences = [
            self.sentences[index].text
            if self.document.follows(index, picked)
            else self._coherence.standing(index).alone
            for index in picked
        ]
        return Judgement(
            sentences=sentences,
            faults=[*self._faults_of_size(sentences), *self._faults(picked, numbers)],
            objections=list(dict.fromkeys(self._objections(picked, numbers))),
        )

    def _faults_of_size(self, sentences: list[str]) -> Iterator[str]:
        if len(sentences) > self._limits.sentences:
            yield f"There are {len(sentences)} sentences, and the most is {self._limits.sentences}."
        if (size := sum(map(len, sentences))) > self._limits.characters:
            yield f"There are {size} characters, and the most is {self._limits.characters}."

    def _faults(self, picked: Sequence[int], numbers: Mapping[int, int]) -> Iterator[str]:
        for index in picked:
            name = f"Sentence {numbers[index]}"
            if bar := self.bar(index):
                yield f"{name} cannot be quoted: {bar}."
            for need in self._coherence.standing(index).needs:
                if need.lack is Lack.DENIAL and not need.is_met(picked):
                    yield f"{name} {need.cause}{_see(need.any_of, numbers)}."
            if self._lacks_speaker(index, picked):
                yield f"{name} is somebody's speech, and the reader is not told whose."
        for one, other in combinations(picked, 2):
            if self._coherence.splices(one, other):
                pair = f"{numbers[one]} and {numbers[other]}"
                yield f"Sentences {pair} are from different stories or speakers."
        if self.article.is_fact_check and not any(map(self.may_be_verdict, picked)):
            yield "This is a fact check, and no sentence says whether the claim is true."

    def _lacks_speaker(self, index: int, picked: Sequence[int]) -> bool:
        """Whether the picks and the headlines name another speaker, or none."""
        document = self.document
        if not (turn := document.passage_at(index, "speech")):
            return False
        narrated = [at for at in picked if not document.passage_at(at, "speech")]
        told = document.title_terms.union(
            document.terms[term] for at in narrated for term in document.content_terms(at)
        )
        speakers = {self._surname(each) for each in document.passages if each.role == "speech"}
        if surname := self._surname(turn):
            so_far = (self.sentences[at].text for at in picked if at <= index)
            is_labelled = any(text.startswith(f"{turn.label}:") for text in so_far)
            return not is_labelled and told & speakers != {surname}
        # An interview with one guest often leaves the answers unlabelled.
        names = compress(document.terms, document.term_is_name)
        return len(speakers) > 1 or told.isdisjoint(names)

    def _surname(self, turn: Passage) -> str:
        is_name = len(turn.label) >= _SHORTEST_NAME
        return "".join(terms_of(turn.label, self.article.language)[-1:]) if is_name else ""

    def _objections(self, picked: Sequence[int], numbers: Mapping[int, int]) -> Iterator[str]:
        for index in picked:
            name = f"Sentence {numbers[index]}"
            for need in self._coherence.standing(index).needs:
                # The rule about subjects is a coarse guard for methods that cannot read the text.
                if need.lack not in (Lack.DENIAL, Lack.SUBJECT) and not need.is_met(picked):
                    yield f"{name} {need.cause}{_see(need.any_of, numbers)}."
            if self._coherence.doubts(index).is_qualified and index + 1 not in picked:
                yield f"{name} may be qualified by the next one{_see([index + 1], numbers)}."
            if self.document.passage_at(index, "speech"):
                yield f"{name} is somebody's speech, but may read as the author's own words."
        for one, other in combinations(picked, 2):
            if self._coherence.repeats(one, other):
                yield f"Sentences {numbers[one]} and {numbers[other]} say much the same."
        if risk := _RISKS.get(self.article.kind):
            yield risk
        if self._coherence.has_unbounded_view:
            yield "The article may open with a view or a scene that it later rejects."


def _see(indices: Sequence[int], numbers: Mapping[int, int]) -> str:
    offered = [numbers[index] for index in indices if index in numbers]
    return f" (see sentence {offered[0]})" if offered else ""
