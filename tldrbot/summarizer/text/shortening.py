"""The only changes made to a sentence. Each drops words that say nothing; none adds any."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import regex

from tldrbot.summarizer.text.lexicon import TOKEN, Lexicon, opening_tokens
from tldrbot.summarizer.text.sentences import Sentence
from tldrbot.text import fold

# A standfirst or a byline may come before the paragraph with the dateline.
DATELINE_PARAGRAPHS = 6

_HYPHEN = "-(?!-)"  # Two in a row are a dash.
_NAME = rf"\p{{Lu}}(?:[\p{{L}}.'’]|{_HYPHEN})*+"
_PLACE = rf"{_NAME}(?:(?:[ /]|, )(?:(?:de|del|da|do|am|an der|on|upon|of|and) )?{_NAME}){{0,5}}"
_CAPITAL = rf"(?:[\p{{Lu}}.'’]|{_HYPHEN})"
_CAPITALS = rf"\p{{Lu}}{_CAPITAL}{{2,}}+(?:[ /]\p{{Lu}}{_CAPITAL}*+){{0,3}}"
_DATE = r",? (?:\d{1,2}\.? (?:de )?\p{L}{3,10}\.?|\p{L}{3,10}\.? \d{1,2})(?:,? \d{4})?"
_AGENCY = r"\(\p{L}[\p{L}\d .&+/'’!-]{1,30}\)"
_DASH = r"(?: ?(?:--+|[–—―]) ?| -+ ?|(?<=\))-+ ?|\.- ?)"
_SENTENCE_START = r"(?=[\p{Lu}\p{Lo}\d\"“„«‘'¿$]|\p{Ll}\p{Lu})"
_NO_SECOND_DASH = r"(?!.*?(?:--|[–—―]| - ))"
_DATELINE_FORMS = (
    # LONDON, May 3 (Reuters) -
    rf"(?:{_CAPITALS}(?:, {_PLACE})?(?:{_DATE})? ?)?{_AGENCY}(?:{_DASH}|: |)",
    # (CNN)
    rf"{_AGENCY} ",
    # Berlin (dpa) -
    rf"{_PLACE}(?:{_DATE})? ?{_AGENCY}(?: ?--+ ?|{_DASH}{_NO_SECOND_DASH}|)",
    # Pune, May 3 (PTI)
    rf"{_PLACE}{_DATE} {_AGENCY} ",
    # FRESNO, Calif. -
    rf"{_CAPITALS}(?:, {_PLACE})?(?:{_DATE})?{_DASH}",
    # Berlin -
    rf"{_NAME}(?:(?:[ /]|, ){_NAME}){{0,2}}(?:{_DATE})?{_DASH}{_NO_SECOND_DASH}",
    # دبي، الإمارات (CNN) --
    rf"\p{{Lo}}++(?:[،,]? \p{{Lo}}++){{0,4}} ?{_AGENCY}{_DASH}{_NO_SECOND_DASH}",
    # 【パリ共同】
    r"[【［\[][^】］\]]{0,20}(?:共同|時事|ロイター|日電|日电)[^】］\]]{0,10}[】］\]] ?-? ?",
    # (서울=연합뉴스) 김 기자 =
    r"\([^()=]{1,12}=[^()]{1,12}\)[^=]{0,25}= ?|\[[^\[\]=]{1,12}=[^\[\]]{1,25}\] ?",
)
_DATELINE = regex.compile(f"(?:{'|'.join(_DATELINE_FORMS)}){_SENTENCE_START}")
_PLACE_AND_COLON = regex.compile(
    rf"(?P<place>{_NAME}(?: {_NAME}){{0,2}})(?:{_DATE})?: (?=\p{{Lu}})"
)
_EXCHANGES = (
    "ticker|NYSE|NASDAQ|Nasdaq|AMEX|OTC|TSX|LSE|LON|ASX|HKEX|NSE|BSE|ETR|FRA|EPA|TYO|CRYPTO"
)
_TICKER = regex.compile(
    rf" (?:\((?:(?:{_EXCHANGES})[A-Za-z ]{{0,9}}: ?[A-Z\d.-]{{1,8}}(?:[,;] )?){{1,4}}\)"
    r"|\([A-Z\d]{2,6}[a-z]?\.[A-Z]{1,2}\)|<[A-Z\d]{1,6}(?:\.[A-Z]{1,2})?>|\(\$[A-Z]{1,5}\))"
)
_CREDIT = regex.compile(r"(?<=[.!?][\"”“»«]?) \(\p{L}{2,8}(?:[/,] ?\p{L}{2,8}){0,4}\)$")


def shorten(sentences: Sequence[Sentence], lexicon: Lexicon) -> list[Sentence]:
    """The sentences without datelines, stock tickers and a closing credit such as "(dpa)"."""
    tidied = []
    for index, sentence in enumerate(sentences):
        text = sentence.text
        opens_paragraph = index == 0 or sentences[index - 1].paragraph != sentence.paragraph
        if opens_paragraph and sentence.paragraph < DATELINE_PARAGRAPHS:
            text = text[_dateline_length(text, sentences, lexicon) :]
        if "(" in text or "<" in text:
            text = _CREDIT.sub("", _TICKER.sub("", text))
        tidied.append(sentence if text == sentence.text else replace(sentence, text=text))
    return tidied


def without_connective(text: str, lexicon: Lexicon) -> str:
    """The sentence without an opening "And" or "Meanwhile,"; unchanged if it has none."""
    tokens = opening_tokens(text)
    length = lexicon.lists.droppable.length_at(tokens, 0)
    if (
        not 0 < length < len(tokens)
        or not tokens[length].isalnum()
        or lexicon.lists.harmless.length_at(tokens, 0)
    ):
        return text
    word = next(islice(TOKEN.finditer(text), length, None))
    if text[word.start() - 1] != " ":
        return text
    rest = text[word.start() :]
    return rest[0].upper() + rest[1:] if word[0].islower() else rest


def _dateline_length(text: str, sentences: Sequence[Sentence], lexicon: Lexicon) -> int:
    match = _DATELINE.match(text)
    if not match:
        # "Police: ..." names a speaker, so only a word that the article uses as a place will do.
        match = _PLACE_AND_COLON.match(text)
        if not match or not _is_place(match["place"], sentences, lexicon):
            return 0
    tokens = [fold(token) for token in TOKEN.findall(match[0])]
    says_something = lexicon.lists.labels.words | lexicon.lists.speech_verbs.words
    return match.end() if says_something.isdisjoint(tokens) else 0


def _is_place(name: str, sentences: Sequence[Sentence], lexicon: Lexicon) -> bool:
    mention = regex.compile(rf"\b(\w++) {regex.escape(name)}\b(?!['’])", regex.IGNORECASE)
    text = " ".join(sentence.text for sentence in sentences[:50])
    return any(fold(word) in lexicon.lists.locatives.words for word in mention.findall(text))
