"""Which posts, articles and summaries are left alone. Each check raises `Skip`."""

import html
import re

from tldrbot.articles.urls import is_media
from tldrbot.domains import host_of, matching_domain, matching_pattern
from tldrbot.drafting.comment import percent_saved
from tldrbot.drafting.request import Draft, Request
from tldrbot.errors import Skip
from tldrbot.forums.values import Post
from tldrbot.settings.community import CommunitySettings
from tldrbot.settings.lists import language_name
from tldrbot.summarizer.terms import count_words
from tldrbot.text import one_line
from tldrbot.values import Article, Summary

# Scripts that put spaces between words. In the others a word may start anywhere.
_SPACED_LETTER = r"[^\W\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]"
_LINK_TARGET = re.compile(r"\]\([^()\s]{0,2000}\)")
# A post holds a sentence if it has this share of the sentence's runs of letters. That allows for a
# sentence that the bot has shortened, and for a poster's small cuts.
_RUN_LETTERS = 10
_QUOTED_SHARE = 0.8


def check_open(post: Post) -> None:
    """The forum lets a moderator comment on a locked post, so the bot has to look for itself."""
    for reason in ("deleted", "removed", "locked", "archived"):
        if getattr(post, reason):
            raise Skip(reason)


def check_post(post: Post, settings: CommunitySettings, *, is_asked: bool = False) -> None:
    if settings.trigger == "mention" and not is_asked:
        raise Skip("mention-only")
    if post.kind == "media" or (post.kind == "link" and is_media(post.url)):
        raise Skip("media")
    if post.kind == "self" and not settings.self_posts:
        raise Skip("self-post")
    if post.nsfw and not settings.nsfw:
        raise Skip("nsfw")
    _check_flair(_folded(post.flair), settings)
    author = (post.author or "").casefold()
    # A name without a host stands for that name on any server.
    if {author, author.partition("@")[0]} & set(settings.deny_authors):
        raise Skip("author-denied")
    for phrase in settings.deny_title_words:
        if _has_phrase(_folded(post.title), _folded(phrase)):
            raise Skip("title-word-denied", f"the title has {phrase!r}")
    if post.kind == "link":
        check_link(post.url, settings)


def check_link(url: str, settings: CommunitySettings) -> None:
    _check_not_denied(url, settings)
    if matching_domain(url, settings.allow_domains) or matching_pattern(url, settings.allow_urls):
        return
    if settings.allow_urls:
        raise Skip("url-not-allowed")
    if settings.allow_domains:
        raise Skip("domain-not-allowed", f"the site is {host_of(url)}")


def check_article(article: Article, settings: CommunitySettings) -> None:
    if settings.languages and article.language not in settings.languages:
        raise Skip("language-not-allowed", f"it is in {language_name(article.language)}")
    if article.kind in settings.deny_kinds:
        raise Skip("kind-denied", f"its kind is {article.kind}")
    if article.original_url:
        _check_not_denied(article.original_url, settings)
    words = count_words(" ".join(article.paragraphs), article.language)
    if words < settings.min_words:
        raise Skip("too-short", f"{words} words, and the least is {settings.min_words}")


def check_summary(summary: Summary, article: Article, request: Request) -> None:
    saved, least = percent_saved(article, summary), request.venue.settings.min_reduction
    if saved < least:
        raise Skip("little-saved", f"{saved}% shorter, and the least is {least}%")
    may_repeat = request.is_asked or request.is_text_post
    if request.text and not may_repeat and _is_quoted_in(request.text, summary.sentences):
        raise Skip("already-quoted")


def is_held(draft: Draft, settings: CommunitySettings) -> bool:
    """`needs_review`, for a draft that nobody asked for."""
    return needs_review(draft.summary.confidence, settings, is_disputed=draft.chosen.is_disputed)


def needs_review(
    confidence: float | None,
    settings: CommunitySettings,
    *,
    is_asked: bool = False,
    is_disputed: bool = False,
) -> bool:
    """Raises `Skip` for a summary that is neither sure enough nor to be reviewed.

    `min_confidence` does not apply to a summary that someone asked for, or to `tfidf` and `ridf`,
    which have no confidence. A disputed choice is for `review: unsure` whatever its confidence.
    """
    if is_asked or confidence is None or int(confidence * 100) >= settings.min_confidence:
        return settings.review == "all" or (is_disputed and settings.review == "unsure")
    if settings.review == "off":
        percent, least = int(confidence * 100), settings.min_confidence
        raise Skip("unsure", f"its confidence is {percent}%, and the least is {least}%")
    return True


def _check_not_denied(url: str, settings: CommunitySettings) -> None:
    if denied := matching_domain(url, settings.deny_domains):
        raise Skip("domain-denied", f"the community excludes {denied}")
    if denied := matching_pattern(url, settings.deny_urls):
        raise Skip("url-denied", f"the community excludes {denied}")


def _is_quoted_in(markup: str, sentences: list[str]) -> bool:
    present = _runs(html.unescape(_LINK_TARGET.sub("]", markup)))
    return all(len(runs & present) >= _QUOTED_SHARE * len(runs) for runs in map(_runs, sentences))


def _runs(text: str) -> set[str]:
    letters = "".join(filter(str.isalnum, text.casefold()))
    starts = range(max(len(letters) - _RUN_LETTERS, 0) + 1)
    return {letters[start : start + _RUN_LETTERS] for start in starts}


def _check_flair(flair: str, settings: CommunitySettings) -> None:
    if flair in map(_folded, settings.deny_flairs):
        raise Skip("flair-denied", f"the flair is {flair!r}")
    if settings.allow_flairs and flair not in map(_folded, settings.allow_flairs):
        raise Skip("flair-not-allowed", f"the flair is {flair!r}" if flair else "it has no flair")


def _folded(text: str) -> str:
    return one_line(text).casefold().replace("’", "'")


def _has_phrase(title: str, phrase: str) -> bool:
    before = f"(?<!{_SPACED_LETTER})" if re.match(_SPACED_LETTER, phrase) else ""
    after = f"(?!{_SPACED_LETTER})" if re.match(_SPACED_LETTER, phrase[-1:]) else ""
    return re.search(f"{before}{re.escape(phrase)}{after}", title) is not None
