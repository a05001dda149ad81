"""The one pass over a document that turns its elements into a layout."""

import re
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from lxml import etree

from tldrbot.articles.extraction.parsing.inline import inline_text, picture_text, without_tex
from tldrbot.articles.extraction.parsing.layout import HEADINGS, Block, Box, Layout
from tldrbot.articles.extraction.parsing.markup import Element
from tldrbot.articles.extraction.parsing.roles import Role, RoleReader
from tldrbot.articles.extraction.prose import clean_text, is_prose, size_of
from tldrbot.errors import Skip
from tldrbot.text import ends_sentence
from tldrbot.values import NOT_TEXT

MAX_DEPTH = 500
# lxml takes quadratic time to list them.
MAX_ATTRIBUTES = 1000

_BOX_TAGS = HEADINGS | frozenset(
    ("address", "article", "aside", "blockquote", "body", "button", "caption", "center", "dd",
     "details", "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form",
     "header", "hgroup", "hr", "li", "main", "nav", "ol", "p", "pre", "section", "summary",
     "table", "td", "th", "tr", "ul")
)  # fmt: skip
_UNREAD_TAGS = frozenset(
    ("audio", "canvas", "datalist", "iframe", "noembed", "noframes", "noscript",
     "object", "rp", "rt", "script", "select", "style", "svg", "template", "textarea", "title",
     "video", "meta", "link", "source", "input")
)  # fmt: skip
_PICTURE_TAGS = frozenset(("img", "amp-img", "video", "picture"))
_WORDLESS_TAGS = _UNREAD_TAGS | _PICTURE_TAGS | {"br"}
_DRAWN_TAGS = frozenset(("img", "amp-img", "svg", "canvas", "object", "select"))
_PLAYER_TAGS = frozenset(("audio", "video", "iframe"))
_AUDIO_PLAYER = re.compile("audio|podcast|episode|soundcloud|spotify")
_VIDEO_PLAYER = re.compile("video|player|youtube|vimeo|/embed/")
_EMBEDDED_POST = re.compile(
    r"twitter|tweet|//x\.com|instagram|facebook|tiktok|bsky|bluesky|mastodon|reddit|truthsocial"
)
_ASIDE_TYPE_TAGS = frozenset(("em", "i", "small", "cite"))
_MARKING_TAGS = _ASIDE_TYPE_TAGS | {"time", "b", "strong"}
_SENTENCE_END = re.compile(r"[a-zß-ÿ]{4}$|(?:[^\W\d_]{2}|\d\d|[%)])[.!?…][\"”’»]?$")
_DROP_CAP = re.compile(r"[\"“„«‘]?[^\W\d_]")


def lay_out(root: Element) -> Layout:
    """Walk the document once."""
    return _Walk(root).run()


@dataclass(slots=True)
class _Line:
    """The block that is being read."""

    source: tuple[Element, bool]
    longest: int = 0
    pieces: list[str] = field(default_factory=list)
    length: int = 0
    link_length: int = 0
    aside_length: int = 0
    is_bold: bool = True
    opens_with_link: bool = False
    ends_with_link: bool = False
    opens_with_time: bool = False
    follows_picture: bool = False
    after_break: bool = False


class _Context(NamedTuple):
    """What the open elements say about the text inside them."""

    box: Box
    in_link: bool = False
    in_aside: bool = False
    in_time: bool = False
    in_bold: bool = False


class _Walk:
    def __init__(self, root: Element) -> None:
        self._root = root
        self._roles = RoleReader(root)
        self._contexts = [_Context(Box(root, "html", None, None, "", 0))]
        self._around_main = {
            outer for main in islice(root.iter("main"), 1) for outer in main.iterancestors()
        }
        self._source = (root, False)
        self._line = _Line(self._source)
        self._after_picture = self._after_embed = False
        self._unread: list[Element] = []
        self._blocks: list[Block] = []
        self._hidden_sizes: dict[int, int] = {}
        self._players: set[str] = set()
        self._menu_links = 0

    def run(self) -> Layout:
        events = etree.iterwalk(self._root, events=("start", "end"))
        is_skipping = False
        for event, element in events:
            if event == "end":
                if not is_skipping:
                    self._leave()
                is_skipping, text = False, element.tail
            elif self._enter(element):
                text = element.text
            else:
                events.skip_subtree()
                is_skipping = True
                continue
            if text:
                self._source = (element, event == "end")
                self._add_text(text)
        self._end_line()
        self._contexts[0].box.end = len(self._blocks)
        return Layout(
            blocks=self._blocks,
            hidden_sizes=self._hidden_sizes,
            players=self._players,
            menu_links=self._menu_links,
            unread=self._unread,
        )

    def _enter(self, element: Element) -> bool:
        """Open the element, unless its content is not to be read."""
        if element.tag == "template" and element.get("shadowrootmode", element.get("shadowroot")):
            element.tag = "div"
        tag = str(element.tag)
        if tag in _WORDLESS_TAGS or not (element.text or len(element)):
            self._pass_over(tag, element)
            return False
        if len(self._contexts) > MAX_DEPTH:
            raise Skip("too-large", f"the page nests elements more than {MAX_DEPTH} deep")
        if len(element.attrib) > MAX_ATTRIBUTES:
            raise Skip("too-large", f"an element has more than {MAX_ATTRIBUTES:,} attributes")
        attributes = dict(element.items())
        role = self._roles.role_of(tag, attributes)
        # Some sites hide the whole page until their scripts have loaded.
        if role == "hidden" and element in self._around_main:
            role = None
        if role == "hidden":
            self._note_hidden(element)
        elif (
            role == "aside" and tag in ("nav", "ul") and next(element.iter("p", "h1"), None) is None
        ):
            # Menus are a quarter of a page's elements, and only their number of links matters.
            self._menu_links += sum(1 for _ in element.iter("a"))
            self._end_line()
        elif (text := self._inline_text(tag, element)) is not None:
            if text:
                self._add_text(text)
        else:
            self._contexts.append(self._context_in(element, attributes, role))
            return True
        self._unread.append(element)
        return False

    def _inline_text(self, tag: str, element: Element) -> str | None:
        if tag in _BOX_TAGS and tag != "button":
            return None
        return inline_text(element, tag, self._before(), in_link=self._contexts[-1].in_link)

    def _before(self) -> str:
        line = self._line
        return "" if line.after_break else "".join(piece[-30:] for piece in line.pieces[-3:])

    def _pass_over(self, tag: str, element: Element) -> None:
        if tag in _BOX_TAGS:
            self._end_line()
        if tag == "div" or "-" in tag:
            self._after_embed |= bool(_EMBEDDED_POST.search(tag + element.get("class", "")))
        if tag == "br":
            self._break_line()
        if tag in _PLAYER_TAGS:
            self._note_player(tag, element)
        if tag in _DRAWN_TAGS and (
            text := picture_text(element, self._before(), in_link=self._contexts[-1].in_link)
        ):
            self._add_text(text)
        elif tag == "script" and element.get("type", "").startswith("math/"):
            self._add_text(NOT_TEXT)
        elif tag in _PICTURE_TAGS:
            self._contexts[-1].box.pictures += 1
            self._after_picture = True

    def _context_in(
        self, element: Element, attributes: dict[str, str], role: Role | None
    ) -> _Context:
        tag, outer = str(element.tag), self._contexts[-1]
        if tag == "button" and (element.tail or "").strip():
            return outer
        if outer.box.tag in HEADINGS and tag in ("div", "p") and role is None:
            self._add_text(" ")
            return outer
        # A role on an inline element may be a name in mid-sentence, which must stay in place.
        if tag in _BOX_TAGS or role == "caption" or (role and "-" in tag):
            self._end_line()
            first_class = attributes.get("class", "").strip().partition(" ")[0]
            box = Box(element, tag, outer.box, role, first_class, len(self._blocks))
            return _Context(box, outer.in_link)
        is_link = tag == "a" and not attributes.get("href", "#").startswith("#")
        if is_link or role or tag in _MARKING_TAGS:
            return _Context(
                outer.box,
                outer.in_link or is_link,
                outer.in_aside
                or role not in (None, "story", "standfirst")
                or tag in _ASIDE_TYPE_TAGS,
                outer.in_time or tag == "time",
                outer.in_bold or tag in ("b", "strong"),
            )
        return outer

    def _leave(self) -> None:
        box, outer = self._contexts[-1].box, self._contexts[-2].box
        if box is not outer:
            self._end_line()
            box.end = len(self._blocks)
            outer.pictures += box.pictures
        self._contexts.pop()

    def _add_text(self, text: str) -> None:
        if self._contexts[-1].box.tag == "pre" and "\n\n" in text:
            for paragraph in text.split("\n\n"):
                self._add_text(paragraph)
                self._end_line()
            return
        length = len(text.strip())
        if not length:
            if self._line.pieces and self._line.pieces[-1] != " ":
                self._line.pieces.append(" ")
            return
        if self._line.after_break:
            self._resume_after_break(text)
        line, context = self._line, self._contexts[-1]
        if not line.pieces:
            line.opens_with_link, line.opens_with_time = context.in_link, context.in_time
            line.follows_picture, self._after_picture = self._after_picture, False
        elif _starts_new_sentence(line.pieces[-1], text):
            line.pieces.append(" ")
        line.pieces.append(text)
        if length > line.longest:
            line.longest, line.source = length, self._source
        line.length += length
        line.link_length += length * context.in_link
        line.aside_length += length * context.in_aside
        line.is_bold &= context.in_bold
        line.ends_with_link = context.in_link

    def _break_line(self) -> None:
        if self._line.after_break:
            self._end_line()
        elif self._line.pieces:
            self._line.after_break = True

    def _resume_after_break(self, text: str) -> None:
        """A single `<br>` ends a paragraph or a heading, unless it only wraps a sentence."""
        line = self._line
        before = "".join(line.pieces[-3:]).rstrip()
        is_wrap = text.lstrip()[0].islower() or (
            not ends_sentence(before) and (line.length > 60 or before.endswith((",", "、", "，")))
        )
        if is_wrap or self._contexts[-1].box.tag in HEADINGS:
            line.pieces.append(" ")
            line.after_break = False
        else:
            self._end_line()

    def _end_line(self) -> None:
        line = self._line
        if not line.pieces:
            return
        self._line = _Line(self._source)
        text, box = without_tex(clean_text("".join(line.pieces))), self._contexts[-1].box
        if not text:
            return
        if text[0].islower() and self._blocks and _DROP_CAP.fullmatch(self._blocks[-1].text):
            text = self._blocks[-1].text + text
        self._blocks.append(
            Block(
                index=len(self._blocks),
                text=text,
                size=size_of(text),
                box=box,
                source=line.source,
                is_prose=box.tag not in HEADINGS and is_prose(text),
                link_share=line.link_length / line.length,
                aside_share=line.aside_length / line.length,
                is_bold=line.is_bold,
                opens_with_link=line.opens_with_link,
                ends_with_link=line.ends_with_link,
                opens_with_time=line.opens_with_time,
                follows_picture=line.follows_picture,
                follows_embed=self._after_embed,
            )
        )
        self._after_embed = False

    def _note_player(self, tag: str, element: Element) -> None:
        name = element.get("src") or element.get("data-src", "") if tag == "iframe" else tag
        self._after_embed |= bool(_EMBEDDED_POST.search(name))
        if _AUDIO_PLAYER.search(name):
            self._players.add("audio")
        elif _VIDEO_PLAYER.search(name):
            self._players.add("video")

    def _note_hidden(self, element: Element) -> None:
        texts = ("".join(paragraph.itertext()).strip() for paragraph in element.iter("p"))
        if size := sum(size_of(text) for text in texts if is_prose(text)):
            index = len(self._blocks)
            self._hidden_sizes[index] = self._hidden_sizes.get(index, 0) + size


def _starts_new_sentence(before: str, text: str) -> bool:
    """Whether the texts of two touching elements are separate sentences or labels."""
    opens = text[0].isupper() or text[0] in "“„¿¡"
    return opens and bool(_SENTENCE_END.search(before[-4:]))
