"""A page with its story picked out: everything that the checks look at."""

from functools import cached_property

from tldrbot.articles.extraction.body.boilerplate import boilerplate_among
from tldrbot.articles.extraction.body.headline import find_headline
from tldrbot.articles.extraction.body.main_text import main_text
from tldrbot.articles.extraction.body.story import Body, find_gaps, openings
from tldrbot.articles.extraction.parsing.formats import Source
from tldrbot.articles.extraction.parsing.layout import Block, total_size
from tldrbot.articles.extraction.parsing.metadata import read_claims
from tldrbot.articles.extraction.parsing.walk import lay_out
from tldrbot.articles.extraction.phrases import Phrases
from tldrbot.articles.extraction.prose import stems_of
from tldrbot.errors import Skip
from tldrbot.language import detect_language
from tldrbot.text import fold

MAX_PROSE_SIZE = 500_000


class Page:
    """`body` is the main text, and `paragraphs` are that without its boilerplate.

    Both are empty if the page has no prose.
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
        self.paragraphs = [block for block in story if block not in kinds]
        self.gaps = find_gaps(self.paragraphs, blocks, body, kinds)
        self.size = total_size(self.paragraphs)
        self.titles = [fold(title) for title in (self.title, *self.claims.titles) if title]
        # The menus, sidebars and footer around the story, as a count of blocks and links.
        self.surroundings = len(blocks) - len(self.body) + self.layout.menu_links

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
