"""Retractions, corrections and updates: what a publisher says about a story after writing it."""

import re
from collections.abc import Iterator, Sequence

from tldrbot.articles.extraction.phrases import Phrases, own_words
from tldrbot.articles.extraction.prose import stems_of
from tldrbot.articles.extraction.structure.lines import LABEL_RANK, Line
from tldrbot.errors import Skip
from tldrbot.text import ends_sentence, fold
from tldrbot.values import Passage

_TITLE_BREAK = re.compile(r"[:：|()\[\]【】–—]| - ")
_NOTICE_NAME = re.compile("retract|correction|editors?.?note|update.?(?:note|box|notice|banner)")
# A notice without a label or a look of its own stands this near the story's top or foot.
_EDGE_PARAGRAPHS = 2
_MAX_NOTICE_CHARACTERS = 1200
_LEAST_NOTICE_CHARACTERS = 25
# A notice that uses this share of the headline's words is about the story's main point.
_SAME_POINT = 0.5


def find_updates(lines: list[Line], titles: Sequence[str], phrases: Phrases) -> list[Passage]:
    """The notices that leave the story standing. Raises `Skip` for one that does not."""
    for part in (part.strip() for title in titles for part in _TITLE_BREAK.split(fold(title))):
        if phrases.is_only("notice_label", part) and phrases.find("withdrawn", part):
            raise Skip("retracted", "the headline says that the story is retracted")
    lead = next((line.text for line in lines if line.is_story and not line.rank), "")
    subject = stems_of(titles[0] if titles else lead)
    updates = list(_notices(lines, phrases))
    for update in updates:
        text = " ".join(line.text for line in lines[update.start : update.end])
        words = own_words(text[:_MAX_NOTICE_CHARACTERS])
        if _takes_back(words, update.label, subject, phrases):
            raise Skip("retracted", "a notice on the page takes the story back")
        # Later news that denies any of the opening is graver than a corrected detail.
        is_later = phrases.find("later", fold(update.label))
        if is_later and _gave_headline(words, lines[update.end :], subject, phrases):
            continue
        if _overturns(words, subject, subject | stems_of(lead) if is_later else subject, phrases):
            raise Skip("retracted", "a correction or an update overturns the story")
        is_on_top = not any(line.is_story and not line.rank for line in lines[: update.start])
        if is_later and is_on_top and subject & stems_of(words) and _is_news(text, phrases):
            raise Skip("retracted", "an update above the story may have overtaken it")
    return updates


def _notices(lines: list[Line], phrases: Phrases) -> Iterator[Passage]:
    """Lines that are labelled as a notice, or in which the publisher speaks of the story itself."""
    story = [line for line in lines if line.is_story]
    edges = {*story[:_EDGE_PARAGRAPHS], *story[-_EDGE_PARAGRAPHS:]}
    for at, line in enumerate(lines):
        if label := phrases.find("notice_label", line.opening):
            if line.is_link and phrases.find("later", label[0]):
                # This is the headline of another story.
                continue
            is_bare = len(line.text) - label.end() < _LEAST_NOTICE_CHARACTERS
            end = _end_under_label(lines, at) if is_bare else at + 1
            yield Passage(start=at, end=end, role="update", label=line.text[: label.end()].strip())
        elif len(line.text) >= _LEAST_NOTICE_CHARACTERS:
            is_apart = line in edges or line.is_set_in or line.bold or not line.is_story
            if _NOTICE_NAME.search(line.names) or (is_apart and _is_about_story(line, phrases)):
                yield Passage(start=at, end=at + 1, role="update")


def _is_about_story(line: Line, phrases: Phrases) -> bool:
    """A report on another's retraction may say `this article` too, but cites who says so."""
    words = own_words(line.text[: _MAX_NOTICE_CHARACTERS // 3])
    mention = phrases.find("this_story", words) or phrases.find("since", words)
    if not mention or phrases.find("reporting", words[: mention.start()]):
        return False
    return any(phrases.find(key, words) for key in ("withdrawn", "since", "correction"))


def _end_under_label(lines: list[Line], at: int) -> int:
    """A label on a line of its own governs its box, or else the next line."""
    line = lines[at]
    # `Update: 3 May` in plain type is only the story's time stamp.
    is_stamp = any(map(str.isdigit, line.text)) and line.rank in (0, LABEL_RANK) and not line.bold
    if is_stamp or at + 1 == len(lines):
        return at + 1
    box = next((box for box in line.boxes if box.start == at and len(box) <= 4), None)
    return box.stop if box else at + 1 + ends_sentence(lines[at + 1].text)


def _takes_back(words: str, label: str, subject: set[str], phrases: Phrases) -> bool:
    if not phrases.find("withdrawn", words):
        return False
    if phrases.find("withdrawn", fold(label)):
        return True
    # A story that was mended may have lost only one false detail.
    return not phrases.find("mended", words) or len(subject & stems_of(words)) >= 2


def _gave_headline(words: str, below: list[Line], subject: set[str], phrases: Phrases) -> bool:
    """Whether the headline tells the update's news, and not that of the story under it."""
    story = [stems_of(line.text) for line in below if line.is_story and not line.rank][:3]
    shared = subject & stems_of(words)
    if not story or phrases.find("denial", words) or phrases.find("reversed", words):
        return False
    return (
        len(shared) >= 3
        and len(shared) > len(subject & story[0])
        and bool(shared.difference(*story))
    )


def _is_news(text: str, phrases: Phrases) -> bool:
    """Whether it tells of events, and not of an edit or a reply. No list has every way to undo."""
    words = own_words(text[:_MAX_NOTICE_CHARACTERS])
    return ends_sentence(text) and not any(phrases.find(key, words) for key in ("mended", "reply"))


def _overturns(words: str, subject: set[str], deniable: set[str], phrases: Phrases) -> bool:
    """Whether the notice undoes or denies what the headline says, and not just a detail."""
    shared = len(subject & stems_of(words))
    is_undone = phrases.find("reversed", words)
    is_same_point = shared >= max(3, _SAME_POINT * len(subject))
    if phrases.find("mended", words):
        return bool(
            (is_undone and shared >= 2) or (is_same_point and phrases.find("denial", words))
        )
    is_disputed = is_same_point or (
        len(deniable & stems_of(words)) >= 2 and phrases.find("denial", words)
    )
    return bool(is_undone or (is_disputed and not phrases.find("reply", words)))
