"""One sentence as the stand-alone rules read it."""

from dataclasses import dataclass

from tldrbot.summarizer.text.document import Document
from tldrbot.summarizer.text.enclosures import find_enclosures
from tldrbot.summarizer.text.lexicon import TOKEN, Lexicon, Phrases
from tldrbot.summarizer.text.shortening import without_connective
from tldrbot.text import fold

# A shorter quotation is a name or a borrowed phrase rather than somebody's speech.
_SHORTEST_SPEECH = 6
# Some papers set a standfirst without a full stop. A shorter one may be only a second headline.
_SHORTEST_OPEN_STANDFIRST = 14


@dataclass(frozen=True, kw_only=True)
class Wording:
    """`tokens` are words and marks as written, and `folded` the same as word lists spell them.

    `names` are the folded words that the article capitalises in mid-sentence.
    """

    text: str
    tokens: list[str]
    folded: list[str]
    distinct: frozenset[str]
    quoted: list[bool]
    first_word: int
    lexicon: Lexicon
    names: frozenset[str]
    uses_capitals: bool
    needs_full_stop: bool

    def find(self, phrases: Phrases) -> list[slice]:
        return phrases.spans_in(self.folded, self.distinct)

    @property
    def is_speech(self) -> bool:
        """Whether the sentence is mainly a quotation."""
        quoted = sum(self.quoted)
        unquoted = len(self.tokens) - quoted
        if quoted and unquoted <= 1:
            return True
        return quoted >= _SHORTEST_SPEECH and (self.quoted[0] or quoted > 2 * unquoted)

    def is_content(self, at: int) -> bool:
        """Whether the token could name a thing."""
        token, lists = self.folded[at], self.lexicon.lists
        return (
            token[0].isalpha()
            and (token not in self.lexicon.stop_words or self.is_name(at))
            and token not in lists.calendar.words
            and token not in lists.speech_verbs.words
        )

    def is_name(self, at: int) -> bool:
        token = self.folded[at]
        if not self.tokens[at][0].isupper() or token in self.lexicon.lists.calendar.words:
            return False
        if at > self.first_word and self.folded[at - 1][0].isalnum():
            return len(token) > 1
        return token in self.names and token not in self.lexicon.stop_words


def read_wording(document: Document, index: int, names: frozenset[str]) -> Wording:
    """The wording of a sentence, less any opening connective that it can do without."""
    sentence, lexicon = document.sentences[index], document.lexicon
    text = without_connective(sentence.text, lexicon)
    tokens: list[str] = []
    quoted: list[bool] = []
    position = 0
    for enclosure in find_enclosures(text) if sentence.quoted else ():
        if enclosure.is_quotation and enclosure.start >= position:
            before = TOKEN.findall(text, position, enclosure.start)
            inside = TOKEN.findall(text, enclosure.start, enclosure.end)
            tokens += before + inside
            quoted += [False] * len(before) + [True] * len(inside)
            position = enclosure.end
    tokens += TOKEN.findall(text, position)
    quoted += [False] * (len(tokens) - len(quoted))
    folded = fold(" ".join(tokens)).split(" ")
    is_standfirst = index < document.standfirst and len(tokens) >= _SHORTEST_OPEN_STANDFIRST
    return Wording(
        needs_full_stop=lexicon.ends_sentences and not (is_standfirst and text[-1].isalnum()),
        text=text,
        tokens=tokens,
        folded=folded,
        distinct=frozenset(folded),
        quoted=quoted,
        first_word=next((at for at, token in enumerate(tokens) if token[0].isalnum()), 0),
        lexicon=lexicon,
        names=names,
        uses_capitals=bool(names) or bool(document.token_is_capitalised.any()),
    )
