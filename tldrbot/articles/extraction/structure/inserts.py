"""Text among a story's paragraphs that is not the publisher's: a sponsor's or a machine's."""

import re
from collections.abc import Iterator

from tldrbot.articles.extraction.phrases import Phrases, own_words
from tldrbot.articles.extraction.structure.lines import Line, story_size
from tldrbot.text import fold
from tldrbot.values import Passage

_MAX_LABEL_CHARACTERS = 90
_MAX_NOTE_CHARACTERS = 250
# An insert without a box of its own has at most this many lines.
_REACH = 6
_CONTEXT = 30
# An editor writes these into a story, whereas a site's template uses other tags.
_WRITTEN_TAGS = ("p", "h2", "h3", "h4")
_ADVERTISER = re.compile("spons|part[en]|advert|patrocin|parceir|\\.[a-z]{2}")
_NAME = re.compile(r"\b[A-ZÀ-Þ][\w&'’]{3,}")


def find_inserts(lines: list[Line], phrases: Phrases) -> Iterator[Passage]:
    """Each label of a sponsor, a machine or a summary, with the lines that it governs."""
    half, passed = story_size(lines) / 2, 0
    for at, line in enumerate(lines):
        places = None
        is_label = len(line.text) <= _MAX_LABEL_CHARACTERS and (line.rank or not line.is_story)
        is_apart = is_label or line.is_set_in or line.bold or not line.is_story
        sponsor = phrases.find("sponsor", line.opening)
        if sponsor and (is_apart or _is_sponsors_note(line, sponsor)):
            places = _advert(lines, at, phrases, sponsor=line.text[sponsor.end() :], half=half)
        elif is_label and phrases.is_only("advert", line.opening):
            places = _advert(lines, at, phrases, sponsor="", half=half)
        elif len(line.text) <= _MAX_NOTE_CHARACTERS and _credits_machine(line, phrases):
            places = _own_box(lines, at, half) or _summary(
                lines, at, phrases, is_early=passed < half
            )
        elif is_label and passed < half / 2 and _names_summary(line, phrases):
            places = _own_box(lines, at, half)
        if places and story_size(lines[places.start : places.stop]) < half:
            yield Passage(start=places.start, end=places.stop, role="set-in", label=line.text)
        passed += len(line.text) * line.is_story


def _names_summary(line: Line, phrases: Phrases) -> bool:
    return line.text.count(" ") < 4 and bool(phrases.find("summary", line.opening))


def _is_sponsors_note(line: Line, label: re.Match[str]) -> bool:
    """`Sponsored by Hale: ...` is one. `A message from the mayor was read out.` is story."""
    words = label[0].strip()
    is_labelled = bool(re.match(r"[^.,]{0,30}[:|]", line.text[label.end() :]))
    return is_labelled or (
        words.endswith(" by") and words.startswith(("this ", "today", "sponsor", "brought"))
    )


def _own_box(lines: list[Line], at: int, half: float) -> range | None:
    """The box that the line opens or closes, if it holds prose but not most of the story."""
    for box in lines[at].boxes:
        others = [lines[place] for place in box if place != at]
        if any(line.is_story or len(line.text) > _MAX_LABEL_CHARACTERS / 2 for line in others):
            is_edge = at - box.start <= 1 or box.stop - at <= 2
            # A story may be cut into like boxes, each with an empty slot for an advert.
            looks = {line.look for line in others if line.is_story}
            alike = (line for line in _story_around(lines, box) if line.look in looks)
            is_like_story = sum(bool(line.holder_name) for line in alike) > 2
            is_small = story_size(others) < half
            return box if is_edge and is_small and not is_like_story else None
    return None


def _advert(lines: list[Line], at: int, phrases: Phrases, *, sponsor: str, half: float) -> range:
    """The label and the advert under it. `sponsor` is the rest of the label, which may name one."""
    label = lines[at]
    nearby = range(at + 1, min(at + 1 + _REACH, len(lines)))
    is_named = any(map(str.isalpha, sponsor))
    is_ours = _ADVERTISER.search(label.opening) or phrases.find("myself", label.opening)
    if is_named and sponsor.islower() and not is_ours:
        # `A message from the past` names no firm, but `A message from our friends` means one.
        return range(0)
    # Most bare labels mark a slot for a script to fill, and the story goes on below them.
    is_slot = not is_named and (label.is_aside or label.tag not in _WRITTEN_TAGS)
    box = _own_box(lines, at, half)
    if box and (not is_slot or _sells(lines[box.start : box.stop], phrases)):
        return box
    for place in nearby:
        line = lines[place]
        is_short = len(line.text) <= _MAX_LABEL_CHARACTERS
        if is_short and phrases.find("resumes", line.opening) and "below" not in line.opening:
            return range(at, place + 1)
        if label.follows_rule and line.follows_rule and not is_slot:
            return range(at, place)
    known = " ".join(line.text for line in _story_around(lines, range(at, nearby.stop))).lower()
    brands = _new_names(sponsor, known)
    is_owed = not (is_slot or label.is_aside) and len(label.text) <= _MAX_LABEL_CHARACTERS
    end = at + 1
    for place in nearby:
        line = lines[place]
        if line.is_story and not line.rank:
            if not (
                is_owed or any(name in line.text for name in brands) or _sells([line], phrases)
            ):
                break
            brands = brands or _new_names(line.text, known)
            is_owed, end = False, place + 1
    return range(at, end)


def _story_around(lines: list[Line], places: range) -> list[Line]:
    before = lines[max(places.start - _CONTEXT, 0) : places.start]
    return [line for line in before + lines[places.stop : places.stop + _CONTEXT] if line.is_story]


def _new_names(text: str, known: str) -> set[str]:
    """The first capitalised word that the story does not use, which is likely to be the brand."""
    return set([name for name in _NAME.findall(text) if name.lower() not in known][:1])


def _sells(lines: list[Line], phrases: Phrases) -> bool:
    words = own_words(" ".join(line.text for line in lines))
    return bool(phrases.find("pitch", words)) and not phrases.find("reporting", words)


def _credits_machine(line: Line, phrases: Phrases) -> bool:
    """`Made with AI` does. `The forged picture was made with AI.` is a sentence of the story."""
    words = fold(line.text)
    credit = phrases.find("machine", words)
    if not credit:
        return False
    # `AI-generated pictures flood the web` goes on to a subject of its own.
    goes_on = " " in words[credit.end() :].partition(".")[0].strip() and credit[0].count(" ") < 2
    is_bare = credit.start() <= 4 and not goes_on
    return bool(is_bare or phrases.find("summary", words[: credit.end() + 12]))


def _summary(lines: list[Line], at: int, phrases: Phrases, *, is_early: bool) -> range:
    """The lines that a machine wrote, where no box holds them. Its credit opens or closes them."""
    above = range(at - 1, max(at - 1 - _REACH, -1), -1)
    heading = next((place for place in above if lines[place].rank), None)
    if heading is not None and heading < at - 1 and phrases.find("summary", lines[heading].opening):
        return range(heading, at + 1)
    is_heading = lines[at].rank or lines[at].text.endswith(":") or heading == at - 1
    if not is_heading and is_early and at <= _REACH and story_size(lines[:at]):
        return range(at + 1)
    nearby = range(at + 1, min(at + 1 + _REACH, len(lines)))
    below = [place for place in nearby if lines[place].is_story]
    if not below or not (is_heading or is_early):
        return range(at, at + 1)
    rest = range(below[0], below[-1] + 1)
    unlike = (
        place for place in rest if lines[place].rank or lines[place].look != lines[below[0]].look
    )
    return range(at, max(next(unlike, 0), below[0] + 1))
