"""Claims that an article sets out without asserting them, under a label such as `Myth`."""

import re
from collections.abc import Iterator

from tldrbot.articles.extraction.phrases import Phrases
from tldrbot.articles.extraction.structure.lines import Line, next_heading
from tldrbot.values import Passage

_MYTH_NAME = re.compile(r"(?<![a-z])(?:myth|claim|rumou?r)(?![a-z])")
CROSSES, _TICKS = tuple("❌✗✘✖🚫"), tuple("✅✓✔☑")
_MAX_CLAIM_LINES = 4
# More than this after a label is the claim itself, and not the rest of the label.
_LEAST_CLAIM_CHARACTERS = 12


def find_myths(lines: list[Line], phrases: Phrases) -> list[Passage]:
    """The claims. One that is stated in a heading holds no paragraph."""
    found = {passage.start: passage for passage in _before_answers(lines, phrases)}
    for passage in _under_labels(lines, phrases):
        found.pop(passage.start + 1, None)
        found[passage.start] = passage
    return list(found.values())


def _under_labels(lines: list[Line], phrases: Phrases) -> Iterator[Passage]:
    for at, line in enumerate(lines):
        if line.is_aside:
            continue
        label = phrases.find("myth", line.opening)
        if label and len(line.text) - label.end() >= _LEAST_CLAIM_CHARACTERS:
            name = line.text[: label.end()].strip(" :：.–—-")
            yield Passage(start=at, end=at + 1, role="claim", label=name)
        elif label:
            end = _end_of_claim(lines, at, phrases)
            yield Passage(start=at, end=end, role="claim", label=line.text)
        elif line.text.startswith(CROSSES) and any(
            x.text.startswith(_TICKS) for x in lines[at + 1 : at + 2]
        ):
            yield Passage(start=at, end=at + 1, role="claim", label=line.text[0])
        elif line.is_story and (named := _MYTH_NAME.search(line.names)):
            yield Passage(start=at, end=at + 1, role="claim", label=named[0])


def _end_of_claim(lines: list[Line], at: int, phrases: Phrases) -> int:
    for place in range(at + 1, len(lines)):
        line = lines[place]
        is_answer = phrases.find("truth", line.opening)
        if is_answer and place == at + 1 and line.rank:
            # These head the columns of a table, whose cells alternate between the two.
            return next_heading(lines, place + 1)
        if is_answer or line.rank or phrases.find("myth", line.opening):
            return place
    return len(lines)


def _answers(lines: list[Line], at: int, phrases: Phrases) -> bool:
    """A review gives a `Verdict` too, but does not go on to say that anything is false."""
    label = phrases.find("truth", lines[at].opening)
    if not label or not phrases.find("judgement", label[0]):
        return bool(label)
    rest = lines[at].opening[label.end() :].strip()
    said = rest or " ".join(line.opening for line in lines[at + 1 : at + 2])
    return any(phrases.find(key, said) for key in ("rating", "verdict"))


def _before_answers(lines: list[Line], phrases: Phrases) -> Iterator[Passage]:
    """Whatever its own label, what is answered again and again by `False` or `Fact` is a claim."""
    ratings = [at for at, line in enumerate(lines) if phrases.find("rating", line.opening)]
    answers = {at for at in range(len(lines)) if _answers(lines, at, phrases)}
    for at in ratings:
        if at and not lines[at].is_aside and not phrases.find("truth", lines[at - 1].opening):
            yield Passage(
                start=at - 1, end=at, role="claim", label=lines[at].text.partition(".")[0]
            )
    for at in sorted(answers) if len(answers) > 1 else ():
        above = range(at - 1, max(at - 2 - _MAX_CLAIM_LINES, -1), -1)
        start = next((place for place in above if lines[place].rank), at - 1)
        start = start if answers.isdisjoint(range(start, at)) else at - 1
        if at and not lines[at].is_aside and start not in answers:
            label = lines[start].text if lines[start].rank else ""
            yield Passage(start=start, end=at, role="claim", label=label)
