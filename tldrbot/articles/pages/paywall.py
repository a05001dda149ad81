"""Stubs: the opening of a story whose rest is kept for those who pay or register."""

from tldrbot.articles.pages.layout import Block
from tldrbot.articles.pages.page import Page
from tldrbot.articles.pages.phrases import own_words
from tldrbot.articles.pages.prose import ends_sentence, is_cut_off
from tldrbot.errors import Skip
from tldrbot.language import NO_LANGUAGE, detect_language

# Free openings in the benchmark pages run to 900 characters. Whole stories often carry the
# markup of a gate that only a script would show, so the longer the text, the more proof is asked.
_STUB_SIZE = 1500
_LONG_STUB_SIZE = 3000
_BLOCKS_AFTER = 8
_MAX_GATE_SIZE = 500
_LEAST_SCRAMBLED_SIZE = 200


def check_paywall(page: Page) -> Skip | None:
    """Refuse a story that the page shows only in part."""
    detail = _scrambling(page) or _gate(page) or _missing_rest(page)
    return Skip("paywall", detail) if detail else None


def _scrambling(page: Page) -> str | None:
    tail = " ".join(block.text for block in page.paragraphs[len(page.paragraphs) // 2 :])
    is_filler = "lorem ipsum dolor" in " ".join(b.text[:40] for b in page.paragraphs).lower()
    if len(tail) >= _LEAST_SCRAMBLED_SIZE and detect_language([tail]) in (
        (NO_LANGUAGE, "la") if is_filler else (NO_LANGUAGE,)
    ):
        return "the text is scrambled, or in no known language"
    return None


def _gate(page: Page) -> str | None:
    """A call to pay in order to read on, within the story or right after it."""
    members = set(page.body.blocks)
    shown = 0
    story = set(page.paragraphs)
    for block, words, following in _around_the_end(page):
        if _is_gate(words, following, page):
            is_firm = block in members or page.claims.is_locked
            if shown < (_LONG_STUB_SIZE if is_firm else _STUB_SIZE) and (shown or block in members):
                return "the page asks its visitor to pay or sign in to read on"
            if not shown and page.size < _STUB_SIZE:
                return "the story is marked as being for subscribers"
        shown += block.size * (block in story)
        if shown >= _LONG_STUB_SIZE:
            break
    return None


def _around_the_end(page: Page) -> list[tuple[Block, str, str]]:
    """The short blocks near the story, each with its own words and those of the next two."""
    first = page.body.blocks[0].index
    if page.headline.block and 0 < first - page.headline.block.index <= _BLOCKS_AFTER:
        first = page.headline.block.index + 1
    last = page.body.blocks[-1].index + _BLOCKS_AFTER
    blocks = page.layout.blocks[first : min(last, first + 60) + 1]
    words = [own_words(block.text) if block.size <= _MAX_GATE_SIZE else "" for block in blocks]
    return [(block, words[n], " ".join(words[n : n + 3])) for n, block in enumerate(blocks)]


def _is_gate(words: str, following: str, page: Page) -> bool:
    find = page.phrases.find
    is_gate = find("gate", words) or (find("read_on", words) and find("pay", following))
    return bool(is_gate) and not find("reporting", words)


def _missing_rest(page: Page) -> str | None:
    """Signs that a short text is only an opening. None is trusted alone but an ellipsis."""
    if not page.paragraphs or page.size >= _LONG_STUB_SIZE:
        return None
    last = page.paragraphs[-1]
    is_short = page.size < _STUB_SIZE
    if is_short and is_cut_off(last.text):
        return "the text breaks off with an ellipsis"
    after = page.layout.blocks[last.index + 1 : last.index + 1 + _BLOCKS_AFTER // 2]
    has_offer = any(_is_offer(block, page) for block in after)
    hidden = sum(page.layout.hidden_sizes.get(last.index + n, 0) for n in range(1, 5))
    signs = (
        page.claims.is_locked,
        has_offer and is_short,
        hidden > page.size / 2,
        page.claims.full_size > 2 * page.size + 500,
        is_cut_off(last.text) or not ends_sentence(last.text),
        len(page.paragraphs) <= 2 and is_short,
    )
    if any(signs[:2]) and sum(signs) >= 2:
        return "the page shows only the opening of the story"
    return None


def _is_offer(block: Block, page: Page) -> bool:
    """Whether the block sells access: it has two words of payment, where a menu has one."""
    words = own_words(block.text[:_MAX_GATE_SIZE])
    first = page.phrases.find("pay", words)
    if not first or page.phrases.find("promotion_topic", words):
        return False
    return bool(page.phrases.find("pay", words[first.end() :]))
