"""Everything that the checks look at."""

from dataclasses import dataclass
from functools import cached_property

from tldrbot.articles.extraction.body.finder import Body
from tldrbot.articles.extraction.body.headline import Headline
from tldrbot.articles.extraction.parsing.layout import Block, Layout
from tldrbot.articles.extraction.parsing.metadata import Claims
from tldrbot.articles.extraction.phrases import Phrases
from tldrbot.articles.extraction.prose import stems_of
from tldrbot.text import fold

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
