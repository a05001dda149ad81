"""A message as its writer's own clauses, apart from what it quotes."""

import html
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from tldrbot.bot.commands.words import BOT, SOMEONE, Words, listed

_CONJUNCTIONS = frozenset(listed("conjunctions"))
_SPELLINGS = {
    "tl;dr": "tldr",
    "tl:dr": "tldr",
    "tl/dr": "tldr",
    "w/o": "without",
    "e.g.": "eg",
    "we're": "we are",
}
_TYPOGRAPHY = str.maketrans(dict.fromkeys("“”„«»", '"') | dict.fromkeys("‘’", "'") | {"\\": ""})

_QUOTED_LINE = re.compile(r"[ \t]*>(?!!)")
# Everything below a signature's mark, or below a mail program's heading, is not the message.
_END_OF_OWN_TEXT = re.compile(r"-- *|-+ ?(?:original|forwarded) message.*|on .{5,200} wrote: *")
_NOTICE_START = re.compile(r"\W*(?:tldrbot: please review|draft \w+ (?:for|to replace) )")
_SIGNATURE = "i am a bot"
_LIST_MARK = re.compile(r"^ *(?:\d{1,2}[.)]|[-*+•]) +")
_STRUCK = re.compile(r"~~[^~\n]*~~")
_LINK = re.compile(r"\[([^\[\]\n]*)\]\([^()\s]*\)")
_INLINE_QUOTATION = re.compile(r'"[^"\n]*"')
_HOST = r"[\w-]+(?:\.[\w-]+)*(?::\d+)?"
_TOKEN = re.compile(
    rf"""(?P<mention>(?<![\w/])(?:@|/?u/)(?P<name>[\w-]+)(?:@(?P<host>{_HOST}))?)
    |(?P<word>https?://\S*[\w/]|(?<!\w)/s\b|(?:!|/?(?:r|c|lemmy|reddit)/)?\w+@{_HOST}
        |(?<!\w)/?(?:r|c|reddit)/\w+|\d+\ ?[-–]\ ?\d+\b|\w+(?:'\w+)*)
    |(?P<end>(?:[.?]|!(?!\w))+)
    |(?P<pause>[,;:()|—–&+]|--|(?<!\w)-|-(?!\w))""",
    re.VERBOSE,
)


@dataclass(frozen=True, kw_only=True)
class Clause:
    """`opener` is the conjunction or else the mark before it, and empty at a sentence's start."""

    words: Words
    opener: str
    sentence: int
    is_question: bool  # Its sentence has a question mark.
    is_closed: bool  # Its sentence ends in a mark, and not just with its line.


@dataclass(frozen=True, kw_only=True)
class Writing:
    clauses: list[Clause]
    quoted: str


def read_writing(markup: str, *, account: str) -> Writing:
    """The bot's own name becomes the word `BOT`, and any other user's becomes `SOMEONE`."""
    own, quoted = list[str](), list[str]()
    lines, has_ended = _plain(markup).splitlines(), False
    pasted = _pasted_from_the_bot(lines)
    for number, line in enumerate(lines):
        has_ended |= bool(own) and _END_OF_OWN_TEXT.fullmatch(line) is not None
        if has_ended or number in pasted or _QUOTED_LINE.match(line):
            quoted.append(line)
        elif line.strip():
            own.append(line)
    sentences = [each for line in own for each in _sentences(line, account.casefold())]
    clauses = [
        Clause(
            words=words,
            opener=opener,
            sentence=number,
            is_question="?" in tokens[-1],
            is_closed=bool(tokens[-1]),
        )
        for number, tokens in enumerate(sentences)
        for opener, words in _clauses(tokens[:-1])
    ]
    return Writing(clauses=clauses, quoted="\n".join(quoted))


def _pasted_from_the_bot(lines: list[str]) -> range:
    """The lines of a message of the bot's that came back without the marks of a quotation."""
    unquoted = [(at, line) for at, line in enumerate(lines) if not _QUOTED_LINE.match(line)]
    end = max((at + 1 for at, line in unquoted if _SIGNATURE in line), default=0)
    return range(next((at for at, line in unquoted if _NOTICE_START.match(line)), 0), end)


def _plain(markup: str) -> str:
    """In lower case, and without escapes, accents or invisible characters."""
    text = unicodedata.normalize("NFKD", html.unescape(html.unescape(markup))).casefold()
    text = "".join(each for each in text if unicodedata.category(each) not in ("Cf", "Mn"))
    text = _LINK.sub(r"\1", _STRUCK.sub(" ", text.translate(_TYPOGRAPHY)))
    for spelling, word in _SPELLINGS.items():
        text = text.replace(spelling, word)
    return text


def _sentences(line: str, account: str) -> Iterator[list[str]]:
    """The tokens of each sentence. The last of them is its closing mark, which may be empty."""
    line = _INLINE_QUOTATION.sub(_as_one_clause, _LIST_MARK.sub("", line))
    name, _, host = account.partition("@")
    tokens: list[str] = []
    for token in _TOKEN.finditer(line):
        if token["mention"]:
            is_own = token["name"] == name and token["host"] in (None, host)
            tokens.append(BOT if is_own else SOMEONE)
        elif token["end"]:
            yield [*tokens, token[0]]
            tokens = []
        elif word := token[0].replace("'", "").replace(" ", "").strip("_"):
            tokens.append(BOT if word in (name, account) else word)
    yield [*tokens, ""]


def _as_one_clause(quotation: re.Match[str]) -> str:
    """A quotation stays part of the clause around it, so that nothing inside reads as an order."""
    if quotation[0] == quotation.string.strip():
        return quotation[0]
    words = re.sub(r"[,;!?—–]|[.:](?!\w)| - |\b(?:and|but|so|then)\b", " ", quotation[0])
    return f"{words}?" if quotation[0].endswith('?"') else words


def _clauses(tokens: list[str]) -> Iterator[tuple[str, Words]]:
    opener, words = "", list[str]()
    for token in tokens:
        is_mark = not any(map(str.isalnum, token))
        if not is_mark and token not in _CONJUNCTIONS:
            words.append(token)
            continue
        if words:
            yield opener, tuple(words)
            opener, words = "", []
        if opener not in _CONJUNCTIONS:
            opener = "and" if token in "&+" else token
    if words:
        yield opener, tuple(words)
