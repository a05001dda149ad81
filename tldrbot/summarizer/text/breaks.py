"""Where sentences end: sentencex proposes the breaks, and rules repair its known mistakes."""

import re
from collections.abc import Iterator

import regex
import sentencex

from tldrbot.summarizer.text.enclosures import MARK, MARKS, Enclosure
from tldrbot.summarizer.text.lexicon import TOKEN, Lexicon, lexicon_for
from tldrbot.text import fold, with_true_stops

_ANY_MARK = f"[{regex.escape(MARKS)}]"
_APOSTROPHE = re.compile(r"['’](?<=[A-Za-zÀ-ž].)(?=[A-Za-zÀ-ž])")
# The places worth testing for a lost space, found cheaply.
_TIGHT_STOP = re.compile(r"[.!?](?=\S)")
_STOP_AND_CAPITAL = re.compile(r"\.(?= [A-ZÀ-Þ])")
_TIGHT_CAPITAL = re.compile(r"[A-ZÀ-Þ](?<=[\w\"”»].)[a-zß-ÿ ]")
# "replaced.Engineers", but not "Node.js", "example.com/A.Html" or "Console.Write()".
_GLUED = regex.compile(
    rf"[.!?](?<=(?:[\p{{Ll}}\p{{Lu}}\d]{{2}}|[%)\"”»])[.!?])(?<![/@]\S{{0,60}}|\w\.\p{{L}}+\.)"
    r"(?!(?:Com|Net|Org|COM|NET|ORG)\b)"
    rf"(?={_ANY_MARK}{{0,2}}(?:\p{{Lu}}(?:\p{{Ll}}++(?![(/]|\.\p{{Ll}})|['’ ])|[¿¡])"
    r"|(?<=\p{Ll}{3}.)\p{Lu}{2,}[ ,'’-])"
)
# A heading that ran into its paragraph: "a record yearThe firm".
_RUN_ON = regex.compile(r"\p{Lu}(?<= (?:\p{Ll}{3,20}|\d{4}).)\p{Ll}*+(?=[ '’])")
_RUN_ON_CAPITALS = regex.compile(
    r"\p{Lu}(?<=\p{Lu}{2}[ ,]+\p{Lu}{4,20}|[\p{Ll}\d]{2}[\"”»].)(?=\p{Ll}{2}|\p{Ll} )"
)
_BEFORE_WORD = re.compile(r"[\s(\[\"“„«'’-]")
_INITIALS = regex.compile(r"(?:\p{Lu}\.)+|\p{Ll}\.")
# A shortened first name, or an initial of several letters for one sound: "Th. Jansen", "Zs. Nagy".
_LONG_INITIALS = regex.compile(
    r"(?:\p{Lu}\.)*(?:[CKPSTZ]h|Chr|[ST]j|IJ|Gy|Sz|[CZ]s|Wm|Joh|Jac|Thos|Chas)\.(?:\p{Lu}h?\.)*"
)
_ROMAN_NUMERAL = re.compile(r"(?=.)L?X{0,3}(?:IX|IV|V?I{0,3})\.")
# sentencex knows each of these only in its own language, and we may not have guessed that.
_SURE_STOP = re.compile("[։।॥]+")
_CONTINUES = regex.compile(r"[,;:)\]]|(?:[-–—] ?)?(?!\p{Georgian})\p{Ll}(?!\p{Ll}?\p{Lu})")
# A bracket that holds no whole sentence: "(0500 GMT)".
_INSERTION = regex.compile(r"\([^()]*[^().!?]\) ?")
_PARTICLE = regex.compile(r"[\p{Hiragana}\p{Hangul}、，]")
_EMPHASIS = ("_", "*")
_LOOK = 40
# sentencex takes quadratic time on a long paragraph without spaces.
_WINDOW = 3000
_LONGEST_ATTRIBUTION = 8


def find_breaks(text: str, enclosures: list[Enclosure], language: str) -> Iterator[int]:
    """The ends of sentences, in order, in a text whose lines are paragraphs."""
    lexicon = lexicon_for(language)
    text = with_true_stops(text)
    enclosed = bytearray(len(text) + 1)
    for enclosure in enclosures:
        if enclosure.whole:
            first, end = enclosure.start + 1, enclosure.end
            enclosed[first:end] = b"\1" * (end - first)
    closings = {enclosure.end - 1 for enclosure in enclosures}
    proposed = {_past_closings(text, at, closings) for at in _proposals(text, language, lexicon)}
    uses_capitals = not text.islower()
    for at in sorted(proposed):
        if text[at : at + 1] in "\n" or not (
            enclosed[at] or _is_false_break(text, at, lexicon, uses_capitals=uses_capitals)
        ):
            yield at


def _proposals(text: str, language: str, lexicon: Lexicon) -> Iterator[int]:
    # sentencex pairs marks wrongly after an odd one, and in quadratic time, so it sees none.
    masked = MARK.sub(" ", _APOSTROPHE.sub("x", text))
    start = 0
    for paragraph in masked.split("\n"):
        yield from (start + end for end in _segment_ends(paragraph, language))
        start += len(paragraph) + 1
        yield start - 1
    for stop in _STOP_AND_CAPITAL.finditer(text):
        word = text[max(0, stop.start() - _LOOK) : stop.start()].rpartition(" ")[2]
        if word.lower() in lexicon.lists.whole_words.words:
            yield stop.end()
    if not text.isascii():
        yield from (stop.end() for stop in _SURE_STOP.finditer(text))
    yield from _lost_spaces(text, masked, language, lexicon)


def _segment_ends(paragraph: str, language: str) -> Iterator[int]:
    """sentencex's breaks inside a paragraph, less those in the likes of "ASP.NET"."""
    end = 0
    while True:
        start = end
        for piece in sentencex.segment(language, paragraph[start : start + _WINDOW])[:-1]:
            if not (piece.endswith(".") and paragraph[end + len(piece)].isalnum()):
                yield end + len(piece.rstrip())
            end += len(piece)
        if start + _WINDOW >= len(paragraph):
            return
        end = max(end, start + _WINDOW // 2)


def _lost_spaces(text: str, masked: str, language: str, lexicon: Lexicon) -> Iterator[int]:
    for stop in _TIGHT_STOP.finditer(text):
        if _GLUED.match(text, stop.start()) and _would_break(masked, stop.end(), language):
            yield stop.end()
    for capital in _TIGHT_CAPITAL.finditer(text):
        at = capital.start()
        word = _RUN_ON.match(text, at)
        if (word and word[0].lower() in lexicon.stop_words) or _RUN_ON_CAPITALS.match(text, at):
            yield at


def _would_break(text: str, at: int, language: str) -> bool:
    """Whether sentencex would end a sentence here, had there been a space."""
    spaced = f"{text[max(0, at - _LOOK) : at].split()[-1]} {text[at : at + _LOOK].strip()}"
    return " " not in sentencex.segment(language, spaced)[0].strip()


def _past_closings(text: str, at: int, closings: set[int]) -> int:
    """A break belongs after the marks that close the sentence. French sets a space before them."""
    while True:
        if (at in closings and text[at] in MARKS) or text[at : at + 1] in _EMPHASIS:
            at += 1
        elif at + 1 in closings and text[at] == " " and text[at + 1] in MARKS:
            at += 2
        else:
            return at


def _is_false_break(text: str, at: int, lexicon: Lexicon, *, uses_capitals: bool) -> bool:
    before = text[max(0, at - _LOOK) : at].rpartition("\n")[2]
    after = text[at : at + 2 * _LOOK].partition("\n")[0].lstrip()
    if not before or _SURE_STOP.match(after) or (uses_capitals and _CONTINUES.match(after)):
        return True
    insertion = _INSERTION.match(after)
    if uses_capitals and insertion and _CONTINUES.match(after, insertion.end()):
        return True
    if before[-1] in MARKS:
        return bool(_PARTICLE.match(text, at)) or _is_attribution(before, after, lexicon)
    word = _BEFORE_WORD.split(before.rpartition(" ")[2])[-1]
    return word.endswith(".") and _is_abbreviation(word, before, after, lexicon)


def _is_attribution(before: str, after: str, lexicon: Lexicon) -> bool:
    """As in: "Why?" Renn asked."""
    if before.rstrip(MARKS + " ")[-1:] not in ("?", "!"):
        return False
    tokens = [fold(token) for token in TOKEN.findall(after)[:_LONGEST_ATTRIBUTION]]
    return not lexicon.lists.speech_verbs.words.isdisjoint(tokens) and after[0] not in MARKS


def _is_abbreviation(word: str, before: str, after: str, lexicon: Lexicon) -> bool:
    lists, stem = lexicon.lists, word[:-1].lower()
    if stem in lists.abbreviations.words and (word[0].isupper() or len(stem) > 1):
        return True
    if _LONG_INITIALS.fullmatch(word):
        return True
    if after.startswith(("-", "–", "—", "(")) and len(before) < _LOOK and "," in before:
        return True  # A dateline: "FRESNO, Calif. (AP) -"
    is_number = (stem.isdigit() and len(stem) < 4) or bool(_ROMAN_NUMERAL.fullmatch(word))
    is_ordinal = lexicon.dotted_ordinals and is_number
    if not (is_ordinal or "." in stem or _INITIALS.fullmatch(word)):
        return False
    if _INSERTION.match(after):
        return True
    following = [fold(token) for token in TOKEN.findall(after)[:1]]
    if lists.calendar.length_at(following, 0):
        return is_ordinal or stem.replace(".", "").isalpha()
    openers = (
        lists.definite_articles,
        lists.opening_pronouns,
        lists.prepositions,
        lists.connectives,
    )
    opens_sentence = any(kind.length_at(following, 0) for kind in openers)
    return (is_ordinal or bool(_INITIALS.fullmatch(word))) and not opens_sentence
