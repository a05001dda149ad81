"""A page with its story picked out: everything that the checks look at."""

from datetime import date
from functools import cached_property

from tldrbot.articles.extraction.body.boilerplate import boilerplate_among
from tldrbot.articles.extraction.body.headline import (
    find_headline,
    label_below,
    labels_above,
    without_site_name,
)
from tldrbot.articles.extraction.body.main_text import main_text
from tldrbot.articles.extraction.body.story import Body, count_standfirst, find_gaps, openings
from tldrbot.articles.extraction.origin.dates import shown_day
from tldrbot.articles.extraction.parsing.formats import Source
from tldrbot.articles.extraction.parsing.layout import Block, total_size
from tldrbot.articles.extraction.parsing.metadata import read_claims
from tldrbot.articles.extraction.parsing.walk import lay_out
from tldrbot.articles.extraction.phrases import Phrases
from tldrbot.articles.extraction.prose import stems_of
from tldrbot.articles.extraction.structure.describe import Outline, outline
from tldrbot.articles.extraction.structure.inserts import find_inserts
from tldrbot.articles.extraction.structure.labels import Signs
from tldrbot.articles.extraction.structure.lines import Line, lines_of_blocks
from tldrbot.errors import Skip
from tldrbot.language import detect_language
from tldrbot.text import fold

MAX_PROSE_SIZE = 500_000
# A notice or a label may stand this many blocks above the headline, or below the story.
_MARGIN = 5
_MOST_ABOVE = 40
_MOST_DATE_LINES = 8


class Page:
    """`body` is the main text, and `paragraphs` are that without its boilerplate.

    Both are empty if the page has no prose. `left_out` has a word for each block of boilerplate.
    `lines` are the paragraphs together with the headings and notices around them.
    """

    def __init__(self, source: Source, url: str | None) -> None:
        self.claims, self.layout = read_claims(source.root, url), lay_out(source.root)
        self.blocks = blocks = self.layout.blocks
        self.title, self.headline = find_headline(blocks, self.claims)
        self.prose = [b for b in blocks if b.is_prose and b.is_text and b is not self.headline]
        if total_size(self.prose) > MAX_PROSE_SIZE:
            raise Skip("too-large", f"the page has over {MAX_PROSE_SIZE:,} characters of prose")
        chosen = main_text(source.root, self.layout, self.headline) if source.is_web_page else []
        # A wall or a thread may be all the prose that there is, and the checks must see it.
        body = Body(chosen, self.headline)
        body = body if body.blocks else Body(self.prose, self.headline)
        self.body, self.role = body.blocks, body.role
        self.language = detect_language([block.text for block in self.body or blocks])
        self.phrases = Phrases(self.language)
        story = (
            self.body and openings(body, blocks, self.headline, self.claims.description) + self.body
        )
        kinds = boilerplate_among(story, blocks, self.title, self.phrases)
        self.left_out = kinds
        self.lines = self._lines(story, body, kinds)
        self.paragraphs = [block for block in story if block not in kinds]
        self.gaps = find_gaps(self.paragraphs, blocks, body, kinds)
        self.size = total_size(self.paragraphs)
        self.titles = [fold(title) for title in (self.title, *self.claims.titles) if title]
        # The menus, sidebars and footer around the story, as a count of blocks and links.
        self.surroundings = len(blocks) - len(self.body) + self.layout.menu_links

    def _lines(self, story: list[Block], body: Body, kinds: dict[Block, str]) -> list[Line]:
        """The story and what stands around it. Inserts among them are added to `kinds`."""
        if not story:
            return []
        first = story[0].index
        top = self.headline.index if self.headline else first
        if top + 1 < first and self.blocks[top + 1].text.endswith(f" {self.title}"):
            # A page may repeat its headline with a kicker, and that heads no section.
            top += 1
        start = top if 0 < first - top <= _MOST_ABOVE else first
        blocks = self.blocks[max(start - _MARGIN, 0) : story[-1].index + 1 + _MARGIN]
        kept = {block for block in story if block not in kinds}
        asides = {
            block
            for block in blocks
            if block not in kept
            and (
                block.index <= top
                or block.index > story[-1].index
                or (block.is_link and not block.is_heading)
                or kinds.get(block) == "caption"
                or body.role_around(block)
            )
        }
        lines = lines_of_blocks(blocks, story=kept, asides=asides)
        for insert in list(find_inserts(lines, self.phrases)):
            for place in range(insert.start, insert.end):
                lines[place].is_story, lines[place].is_aside, lines[place].rank = False, True, 0
                kinds[blocks[place]] = "advert"
        return lines

    @cached_property
    def outline(self) -> Outline:
        """Raises `Skip` if a notice on the page retracts or overturns the story."""
        claims, headline = self.claims, self.headline
        # The headline's block still has the label that the title lacks.
        given = [*claims.titles, *([headline.text] if headline else [])]
        titles = [self.title, *(without_site_name(t, claims.site_name, guess=False) for t in given)]
        edges = (*self.blocks[:_MARGIN], *self.blocks[-_MARGIN:])
        about = (
            b.text for b in edges if b not in self.body and b is not headline and not b.is_link
        )
        signs = Signs(
            titles=titles,
            address=claims.address,
            types=claims.types,
            sections=[*claims.sections, *labels_above(headline, self.blocks)],
            byline=label_below(headline, self.blocks),
            about_site=[claims.site_name, *about],
        )
        return outline(self.lines, signs, self.phrases)

    @property
    def published(self) -> date | None:
        """The declared day, or else the one that is shown between the headline and the story."""
        if self.claims.published or not (self.headline and self.paragraphs):
            return self.claims.published
        end = self.paragraphs[count_standfirst(self.paragraphs)].index
        between = self.blocks[self.headline.index + 1 : end]
        lines = [
            block.text
            for block in between[:_MOST_DATE_LINES]
            if not (block.is_heading or block.box.role == "caption" or block in self.paragraphs)
        ]
        return shown_day(lines, self.phrases)

    @cached_property
    def span(self) -> list[Block]:
        """Every block from just above the body to its end, headings and boilerplate included."""
        return self.blocks[max(self.body[0].index - 2, 0) : self.body[-1].index + 1]

    @cached_property
    def title_agreement(self) -> float:
        """The share of the headline's words that the story uses."""
        wanted = stems_of(self.title)
        used = stems_of(" ".join(block.text for block in self.paragraphs[:30]))
        return len(wanted & used) / len(wanted) if wanted else 0

    @property
    def has_subject(self) -> bool:
        """Whether the headline has three or more words, and the story uses many of them."""
        return len(stems_of(self.title)) >= 3 and self.title_agreement >= 0.4

    def is_labelled(self, key: str) -> bool:
        """Whether a title labels the page as being of this kind."""
        return any(self.phrases.labels(key, title) for title in self.titles)
