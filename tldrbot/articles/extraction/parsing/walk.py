"""The one pass over a document that turns its elements into a layout."""

import re

from lxml import etree

from tldrbot.articles.extraction.parsing.formats import Element
from tldrbot.articles.extraction.parsing.inline import finished_text, inline_text, picture_text
from tldrbot.articles.extraction.parsing.layout import HEADINGS, Block, Box, Layout, Run
from tldrbot.articles.extraction.parsing.roles import Role, RoleReader, names
from tldrbot.articles.extraction.prose import clean_text, is_prose, size_of
from tldrbot.errors import Skip
from tldrbot.text import ends_sentence

MAX_DEPTH = 500
# lxml takes quadratic time to list them.
MAX_ATTRIBUTES = 1000

_BOX_TAGS = HEADINGS | names("box_tags")
_WORDLESS_TAGS = names("wordless_tags")
_MARKS = {"b": "bold", "strong": "bold", "time": "time"} | dict.fromkeys(names("italic"), "italic")
_AUDIO_PLAYER = re.compile("audio|podcast|episode|soundcloud|spotify")
_VIDEO_PLAYER = re.compile("video|player|youtube|vimeo|/embed/")
_EMBEDDED_POST = re.compile("|".join(names("embeds")))
_SENTENCE_END = re.compile(r"[a-zß-ÿ]{4}$|(?:[^\W\d_]{2}|\d\d|[%)])[.!?…][\"”’»]?$")
_DROP_CAP = re.compile(r"[\"“„«‘]?[^\W\d_]")
_TIME_STAMP = re.compile(r".{0,30}\d(?::\d\d|[./-]\d\d?[./-]\d\d)(?:.{0,10}\S)?")
_BREAK_NAME = re.compile(r"(?:^| )(?:br|line-?break)(?: |$)")
_STYLED = re.compile(
    r"\b(?:bold|strong|weight: ?[6-9]00|sub-?head\w*|crosshead|(?P<italic>italic))\b"
)
_SENTENCE_OPENER = re.compile(
    r"\s*(?:The|An?|In|On|At|It|This|There|But|When|After|He|She|They|We|Der|Die|Das|Eine?|Im"
    r"|Les?|La|Une?|El|Los|Las|Il|Het|Een) "
)
_LONG_LINE = 60


def lay_out(root: Element) -> Layout:
    """Walk the document once."""
    return _Walk(root).run()


class _Walk:
    def __init__(self, root: Element) -> None:
        self._roles = RoleReader(root)
        self._layout = Layout()
        self._box = Box(root, "html")
        # The marks in force inside each open element.
        self._marks: list[frozenset[str]] = [frozenset()]
        self._runs: list[Run] = []
        self._passed: set[str] = set()
        self._follows: set[str] = set()
        self._after_break = False

    def run(self) -> Layout:
        events = etree.iterwalk(self._box.element, events=("start", "end"))
        is_skipping = False
        for event, element in events:
            if event == "end":
                if not is_skipping:
                    self._leave(element)
                is_skipping = False
                if tail := element.tail:
                    self._add(tail, element, is_tail=True)
            elif self._enter(element):
                if text := element.text:
                    self._add(text, element)
            else:
                events.skip_subtree()
                is_skipping = True
        return self._layout

    def _enter(self, element: Element) -> bool:
        """Open the element, unless its content is not to be read."""
        if element.tag == "template" and any(map(element.get, ("shadowrootmode", "shadowroot"))):
            element.tag = "div"
        tag = str(element.tag)
        if tag in _WORDLESS_TAGS or not (element.text or len(element)):
            self._pass_over(tag, element)
            if tag != "br":
                self._layout.unread.append(element)
            return False
        if len(self._marks) > MAX_DEPTH:
            raise Skip("too-large", f"the page nests elements more than {MAX_DEPTH} deep")
        if len(element.attrib) > MAX_ATTRIBUTES:
            raise Skip("too-large", f"an element has more than {MAX_ATTRIBUTES:,} attributes")
        role = self._roles.role_of(element)
        is_list = role == "aside" and tag in ("nav", "ul")
        if role == "hidden":
            texts = ("".join(paragraph.itertext()).strip() for paragraph in element.iter("p"))
            size = sum(map(size_of, filter(is_prose, texts)))
            self._layout.hidden_sizes[len(self._layout.blocks)] += size
        elif is_list and next(element.iter("p", "h1"), None) is None:
            # Menus are a quarter of a page's elements, and only their number of links matters.
            self._layout.menu_links += sum(1 for _ in element.iter("a"))
            self._end_line()
        elif (text := self._inline_text(element, tag)) is not None:
            self._add(text, element, is_tail=True)
        else:
            self._open(element, tag, role)
            return True
        self._layout.unread.append(element)
        return False

    def _inline_text(self, element: Element, tag: str) -> str | None:
        is_inline = tag not in _BOX_TAGS or tag == "button"
        return inline_text(element, self._before(), self._marks[-1]) if is_inline else None

    def _open(self, element: Element, tag: str, role: Role | None) -> None:
        marks = self._marks[-1]
        if self._starts_line(element, tag, role):
            self._end_line()
            first_class = element.get("class", "").strip().partition(" ")[0]
            self._box = Box(element, tag, self._box, role, first_class, len(self._layout.blocks))
            self._layout.boxes.append(self._box)
            marks &= {"link"}
        elif tag == "a" and not element.get("href", "#").startswith("#"):
            marks |= {"link"}
        elif tag in _MARKS or role in ("advert", "aside", "caption"):
            marks |= {_MARKS.get(tag, "italic")}
        elif tag == "span" and (mark := _styled_mark(element)):
            marks |= {mark}
        elif tag in ("q", "div", "p"):
            self._add("“" if tag == "q" else " ", element)
        self._marks.append(marks)

    def _starts_line(self, element: Element, tag: str, role: Role | None) -> bool:
        if tag == "button":
            return not (element.tail or "").strip()
        if tag in _BOX_TAGS:
            return not (self._box.tag in HEADINGS and tag in ("div", "p") and role is None)
        # An inline element with a role may be a name in mid-sentence, which must stay in place.
        is_part = role == "caption" or (role is not None and "-" in tag)
        return is_part and not (self._runs and (element.tail or "").strip())

    def _leave(self, element: Element) -> None:
        if element.tag == "q":
            self._add("”", element, is_tail=True)
        self._marks.pop()
        box = self._box
        if element is box.element:
            self._end_line()
            box.end = len(self._layout.blocks)
            self._box = box.parent or box
            self._box.pictures += box.pictures

    def _pass_over(self, tag: str, element: Element) -> None:
        """Note what an element without text means for the text around it."""
        if tag == "span" and _BREAK_NAME.search(element.get("class", "")):
            tag = "br"
        if tag in _BOX_TAGS or (tag == "br" and self._after_break):
            self._end_line()
        if tag == "hr":
            self._passed.add("rule")
        self._after_break |= tag == "br" and bool(self._runs)
        if tag in ("audio", "video", "iframe"):
            source = f"{tag} {element.get('src') or element.get('data-src')}"
            if is_audio := _AUDIO_PLAYER.search(source if tag == "iframe" else tag):
                self._layout.players.add("audio")
            if not is_audio and _VIDEO_PLAYER.search(source):
                self._layout.players.add("video")
        if tag in ("iframe", "div") or "-" in tag:
            name = tag + element.get("src", element.get("class", ""))
            self._passed |= {"embed"} if _EMBEDDED_POST.search(name) else set()
        if text := picture_text(element, self._before(), self._marks[-1]):
            self._add(text, element, is_tail=True)
        elif tag in ("img", "amp-img", "video", "picture"):
            self._box.pictures += 1
            self._passed.add("picture")

    def _before(self) -> str:
        """The end of the text so far on this line."""
        if self._after_break or not self._runs:
            return ""
        return "".join(run.text[-_LONG_LINE - 1 :] for run in self._runs[-3:])

    def _add(self, text: str | None, element: Element, *, is_tail: bool = False) -> None:
        if not text or (text.isspace() and (not self._runs or self._runs[-1].text[-1].isspace())):
            return
        if self._box.tag == "pre" and "\n\n" in text:
            for paragraph in text.split("\n\n"):
                self._add(paragraph, element, is_tail=is_tail)
                self._end_line()
            return
        if self._after_break and not text.isspace():
            self._after_break = False
            if not self._is_wrap(text):
                self._end_line()
            text = f" {text}"
        if 0 < len(self._runs) < 3 and text[0].isupper() and _TIME_STAMP.fullmatch(self._before()):
            # A stamp that touches the story would read as the time of what happened.
            self._end_line()
        opens_bold = self._runs and "bold" in self._runs[0].marks
        if opens_bold and text.lstrip()[:1].isupper() and self._ends_heading(text):
            self._end_line()
        if not self._runs:
            self._follows, self._passed = self._passed, set()
        elif _starts_new_sentence(self._runs[-1].text, text):
            text = f" {text}"
        self._runs.append(Run(text, self._marks[-1], element, is_tail))

    def _ends_heading(self, text: str) -> bool:
        """Whether the line so far is a bold heading, which only styles set above this text."""
        runs = [run for run in self._runs[:6] if not run.text.isspace()]
        is_bold = len(self._runs) < 6 and all("bold" in run.marks for run in runs)
        if not is_bold or "bold" in self._marks[-1] or self._box.tag in HEADINGS:
            return False
        heading = "".join(run.text for run in self._runs)
        words = heading.split()
        if len(words) < 2 or not words[-1][-1].isalnum() or heading.isupper():
            return False
        is_touching = not (heading[-1].isspace() or text[0].isspace())
        # A name may follow a sentence's bold opening, but a word such as `The` cannot.
        return is_touching or bool(_SENTENCE_OPENER.match(text))

    def _is_wrap(self, text: str) -> bool:
        """Whether the single `<br>` before this text only wraps a sentence or a heading."""
        before = self._before().rstrip()
        is_open = len(before) >= _LONG_LINE or before.endswith((",", "、", "，"))
        carries_on = text.lstrip()[0].islower() or (is_open and not ends_sentence(before))
        return carries_on or self._box.tag in HEADINGS

    def _end_line(self) -> None:
        if not self._runs:
            return
        runs, self._runs, self._after_break = self._runs, [], False
        blocks, box = self._layout.blocks, self._box
        text = finished_text(clean_text("".join([run.text for run in runs])))
        if not text:
            return
        if text[0].islower() and blocks and _DROP_CAP.fullmatch(blocks[-1].text):
            text = blocks[-1].text + text
        runs = [run for run in runs if not run.text.isspace()]
        linked = sum(len(" ".join(run.text.split())) for run in runs if "link" in run.marks)
        prose, share = box.tag not in HEADINGS and is_prose(text), min(linked / len(text), 1)
        block = Block(len(blocks), text, size_of(text), box, runs, prose, share, self._follows)
        blocks.append(block)


def _styled_mark(element: Element) -> str | None:
    match = _STYLED.search(f"{element.get('class', '')} {element.get('style', '')}")
    return match and ("italic" if match["italic"] else "bold")


def _starts_new_sentence(before: str, text: str) -> bool:
    """Whether the texts of two touching elements are separate sentences or labels."""
    opens = text[0].isupper() or text[0] in "“„¿¡"
    return opens and bool(_SENTENCE_END.search(before[-4:]))
