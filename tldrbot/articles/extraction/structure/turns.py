"""Who is speaking: turns under speakers' names, and answers under an interviewer's questions."""

import re
from collections import Counter
from itertools import pairwise

from tldrbot.articles.extraction.phrases import Phrases, own_words
from tldrbot.articles.extraction.prose import size_of
from tldrbot.articles.extraction.structure.lines import LABEL_RANK, Line
from tldrbot.text import fold
from tldrbot.values import Passage

_SPEAKER = re.compile(
    r"(?:\W?[\d:]{4,8}\W{1,2})?([^\W\d][^:：!?,(\"“]{0,35})(?:[,(][^:：]{1,40})?[:：](?!\d|/)"
)
_LABEL_MARK = re.compile(r"[:：\]]")
_TIME_STAMP = re.compile(r" ?[(\[]\d\d?(?::\d\d){1,2}[)\]]")
_BRACKETED_SPEAKER = re.compile(r"\[([^\W\d][\w .]{1,30})\] ")
_DASHED_SPEAKER = re.compile(r"([A-Z]\.|[^\W\d][\w. ]{1,25} [—–-]) ")
_MAX_NAME_SIZE = 36
_MAX_QUESTION_CHARACTERS = 600
# An explainer's headings are short questions. An interviewer often leads up to one.
_LONG_QUESTION_CHARACTERS = 60
_LEAST_QUESTIONS = 3
_QUOTATION_OPENERS = tuple("\"'“„‘«»「")


def find_turns(lines: list[Line], phrases: Phrases, *, is_labelled: bool) -> list[Passage]:
    """The turns of a dialogue. `is_labelled` says that the page calls itself an interview."""
    named = named_turns(lines, phrases)
    asked = _asked_turns(lines, phrases, is_labelled=is_labelled)
    return named if len(named) >= len(asked) else asked


def named_turns(lines: list[Line], phrases: Phrases) -> list[Passage]:
    spoken = [(at, line) for at, line in enumerate(lines) if not line.is_aside]
    said = [(at, line) for at, line in spoken if line.is_story or line.asks]
    labelled = {at: name for at, line in said if (name := _speaker(line, phrases))}
    dashed = {
        at: m[1].rstrip(" —–-") for at, line in said if (m := _DASHED_SPEAKER.match(line.text))
    }
    # Datelines and initials look the same, but ask no questions.
    dashed = dashed if sum(lines[at].asks for at in dashed) >= 2 else {}
    above = {
        at: line.text.rstrip(":：")
        for (at, line), (_, below) in pairwise(spoken)
        if line.rank and len(line.text) <= 30 and below.is_story
    }
    counts = Counter(above.values())
    above = {
        at: name
        for at, name in above.items()
        if counts[name] > 1 and name and _is_name(name, phrases)
    }
    names = next((n for n in (labelled, dashed, above) if n and _is_dialogue(n, lines)), {})
    turns, question = [], ""
    for at, end in pairwise([*names, len(lines)]):
        if not question and at and lines[at - 1].asks and not lines[at - 1].is_story:
            question = lines[at - 1].text
        turns.append(Passage(start=at, end=end, role="speech", label=names[at], question=question))
        asking = (
            line.text for line in lines[at : min(end, at + 1 + bool(lines[at].rank))] if line.asks
        )
        question = next(asking, "")[-_MAX_QUESTION_CHARACTERS:]
    return turns


def _is_dialogue(names: dict[int, str], lines: list[Line]) -> bool:
    """Whether the labels are speakers, and not those of a list such as `Price:` and `Size:`."""
    paragraphs = sum(line.is_story for line in lines[min(names) :])
    counts = Counter(names.values())
    shouted = sum(name.isupper() for name in names.values())
    if len(counts) < 2:
        # At a briefing, only the one who answers has a name.
        return shouted >= max(3, paragraphs / 3)
    returning = sum(count for count in counts.values() if count > 1)
    asks = any(line.asks for at in names for line in lines[at : at + 1 + bool(lines[at].rank)])
    return (
        (shouted >= 2 and (asks or returning > 0) and 3 * shouted >= paragraphs)
        or (returning >= 4 and asks and 3 * returning >= paragraphs)
        or (
            returning >= 2
            and len(names) >= 0.75 * sum(x.is_story for x in lines)
            and len(counts) <= 6
        )
    )


def _speaker(line: Line, phrases: Phrases) -> str | None:
    if not _LABEL_MARK.search(line.opening):
        return None
    opening = _TIME_STAMP.sub("", line.text[:100]).lstrip()
    match = _BRACKETED_SPEAKER.match(opening) or _SPEAKER.match(opening)
    if not match or phrases.find("label", fold(match[0])) or not _is_name(match[1], phrases):
        return None
    return match[1].strip()


def _is_name(text: str, phrases: Phrases) -> bool:
    words = text.split()
    if len(words) > 4 or words[0][0].islower() or words[-1][0].islower():
        return False
    folded = fold(text)
    is_other = any(phrases.find(key, folded) for key in ("myth", "truth", "notice_label"))
    return size_of(text) <= _MAX_NAME_SIZE and not (is_other or phrases.is_only("advert", folded))


def _asked_turns(lines: list[Line], phrases: Phrases, *, is_labelled: bool) -> list[Passage]:
    """Answers under questions, where the voices show that two people are talking."""
    questions = _questions(lines)
    if len(questions) < (2 if is_labelled else _LEAST_QUESTIONS):
        return []
    turns, personal, addressed, long = [], 0, 0, 0
    for at, end in pairwise([*questions, len(lines)]):
        question = questions[at]
        start = at + (question == lines[at].text)
        answer = " ".join(line.text for line in lines[start : min(end, start + 3)] if line.is_story)
        answer = answer.removeprefix(question).strip()
        if not answer:
            continue
        # Some papers set each answer in quotation marks.
        voice = fold(answer) if answer.startswith(_QUOTATION_OPENERS) else own_words(answer)
        personal += bool(phrases.find("myself", voice[:600]))
        addressed += bool(phrases.find("you", fold(question)))
        long += len(question) >= _LONG_QUESTION_CHARACTERS and lines[at].rank in (0, LABEL_RANK)
        turns.append(Passage(start=at, end=start, role="speech"))
        turns.append(Passage(start=start, end=end, role="speech", question=question))
    count = len(turns) // 2
    is_personal = 2 * personal >= count and (addressed + long > 0 or personal >= 0.75 * count)
    is_probing = count > _LEAST_QUESTIONS and 2 * long >= count
    is_talk = count >= _LEAST_QUESTIONS and (is_personal or is_probing)
    return turns if is_talk or (is_labelled and count >= 2) else []


def _questions(lines: list[Line]) -> dict[int, str]:
    """The questions that are set alike, with the prompts that are set like them."""
    found: dict[tuple[object, ...], dict[int, str]] = {}
    for at, line in enumerate(lines):
        text = line.bold if line.bold.endswith(("?", "？")) else line.text
        is_quoted = text.startswith(_QUOTATION_OPENERS) and not line.bold
        is_question = text.endswith(("?", "？", "؟")) and len(text) <= _MAX_QUESTION_CHARACTERS
        if is_question and not (line.is_aside or is_quoted):
            found.setdefault((line.look, text == line.text), {})[at] = text
    if not found:
        return {}
    (look, is_whole), questions = max(found.items(), key=lambda item: len(item[1]))
    first, last = min(questions), max(questions)
    alike = {at: line.text for at, line in enumerate(lines) if line.look == look and at > first}
    example = lines[first]
    is_marked = example.bold or example.is_set_in or 0 < example.rank < LABEL_RANK
    if is_whole and is_marked:
        return dict(sorted((alike | questions).items())) if 2 * len(questions) > len(alike) else {}
    # An essay asks rhetorical questions too, but they are fewer and end longer paragraphs.
    is_dense = last - first <= 4 * (len(questions) - 1)
    is_brief = sum(map(len, questions.values())) < 3 * _LONG_QUESTION_CHARACTERS * len(questions)
    return questions if not is_whole or (is_dense and is_brief) else {}
