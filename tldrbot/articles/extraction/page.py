"""Everything that the checks look at."""

from dataclasses import dataclass
from functools import cached_property

from tldrbot.articles.extraction.body.headline import Headline, find_headline
from tldrbot.articles.extraction.body.main_text import is_running_text, main_text
from tldrbot.articles.extraction.body.story import Body, body_of, story_of
from tldrbot.articles.extraction.parsing.formats import Source
from tldrbot.articles.extraction.parsing.layout import Block, Layout
from tldrbot.articles.extraction.parsing.metadata import Claims
from tldrbot.articles.extraction.phrases import Phrases
from tldrbot.articles.extraction.prose import stems_of
from tldrbot.errors import Skip
from tldrbot.language import detect_language
from tldrbot.text import fold

MAX_STORY_SIZE = 500_000
# From this many blocks on, a page has a site's menus and footer around its content.
_FULL_SITE_BLOCKS = 30


@dataclass(frozen=True, kw_only=True)
class Page:
    """A page with a likely body. `paragraphs` are what is left of that without the furniture."""

    layout: Layout
    claims: Claims
    headline: Headline
    body: Body
    paragraphs: list[Block]
    gaps: tuple[int, ...]
    language: str
    phrases: Phrases

    @cached_property
    def size(self) -> int:
        """The amount of story."""
        return sum(block.size for block in self.paragraphs)

    @cached_property
    def span(self) -> list[Block]:
        """Every block from just above the body to its end, headings and furniture included."""
        first, last = self.body.blocks[0].index, self.body.blocks[-1].index
        return self.layout.blocks[max(first - 2, 0) : last + 1]

    @cached_property
    def titles(self) -> list[str]:
        """The headline and the other titles, folded."""
        return [fold(title) for title in (self.headline.text, *self.claims.titles) if title]

    @cached_property
    def title_agreement(self) -> float:
        """The share of the headline's words that the story uses."""
        wanted = stems_of(self.headline.text)
        used = stems_of(" ".join(block.text for block in self.paragraphs[:30]))
        return len(wanted & used) / len(wanted) if wanted else 0

    @property
    def has_subject(self) -> bool:
        """Whether the headline says something, and the story takes it up."""
        return len(stems_of(self.headline.text)) >= 3 and self.title_agreement >= 0.4

    @property
    def is_full_site(self) -> bool:
        """Whether there is much more on the page than a story would need."""
        others = len(self.layout.blocks) - len(self.body.blocks)
        return others + self.layout.menu_links >= _FULL_SITE_BLOCKS

    def is_labelled(self, key: str) -> bool:
        """Whether a title labels the page as being of this kind."""
        return any(self.phrases.labels(key, title) for title in self.titles)


def page_of(source: Source, layout: Layout, claims: Claims) -> Page | None:
    """The page with its story picked out, or None if it has no prose."""
    blocks = layout.blocks
    headline = find_headline(blocks, claims)
    prose = [b for b in blocks if b.is_prose and is_running_text(b) and b is not headline.block]
    if sum(block.size for block in prose) > MAX_STORY_SIZE:
        raise Skip("too-large", f"the page has more than {MAX_STORY_SIZE:,} characters of prose")
    chosen = main_text(source.root, layout, headline.block) if source.is_web_page else prose
    # A wall or a thread may be all the prose that there is, and the checks must see it.
    body = body_of(chosen, headline.block) or body_of(prose, headline.block)
    if body is None:
        return None
    language = detect_language([block.text for block in body.blocks])
    phrases = Phrases(language)
    paragraphs, gaps = story_of(body, blocks, headline, claims.description, phrases)
    return Page(
        layout=layout,
        claims=claims,
        headline=headline,
        body=body,
        paragraphs=paragraphs,
        gaps=gaps,
        language=language,
        phrases=phrases,
    )
