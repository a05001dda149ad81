"""What a page says about itself, in its meta tags, structured data and address."""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any
from urllib.parse import urljoin, urlsplit

from tldrbot.articles.extraction.origin.archives import (
    is_archive,
    original_address,
    original_in_page,
)
from tldrbot.articles.extraction.origin.dates import first_published
from tldrbot.articles.extraction.parsing.formats import Element
from tldrbot.articles.extraction.prose import clean_text, size_of
from tldrbot.domains import host_of, is_ip_address
from tldrbot.plain_text.marks import unescaped

_ARTICLE_TYPE = re.compile(r"(?:article|posting|^report)$")
_REFRESH = re.compile(r"\s*(\d{1,9})(?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?(.+)", re.IGNORECASE)
# A longer wait is a page that keeps itself fresh, not one that has moved.
_MAX_REFRESH_SECONDS = 30
_MOST_SCRIPTS = 40
_PUBLISHED_TAGS = (
    "article:published_time",
    "og:article:published_time",
    "article.published",
    "datepublished",
    "pubdate",
    "publishdate",
    "publish-date",
    "parsely-pub-date",
    "dc.date.issued",
    "dcterms.issued",
    "citation_publication_date",
)
_NO_DATES = dict.fromkeys(_PUBLISHED_TAGS, "")
_MARKED_DATES = (
    "//meta[@itemprop='datePublished']/@content"
    " | //time[@itemprop='datePublished' or @pubdate or contains(@class, 'published')]/@datetime"
)
_SECTION_TAGS = ("article:section", "parsely-section", "section", "article.type", "article:type")


@dataclass(frozen=True, kw_only=True)
class Claims:
    """The page's statements about itself, any of which may be wrong."""

    # The headline as structured data and social cards give it, then the window's title.
    titles: list[str]
    site_name: str
    description: str
    canonical_url: str | None
    refresh_url: str | None
    published: date | None
    # The address that the publisher gave the page, which is `original_url` for an archive's copy.
    address: str
    original_url: str
    # The sections and genres that it files itself under.
    sections: list[str]
    # The lower-case path and query of the page, or None if no address says anything about it.
    path: str | None
    # Lower-case schema.org types of the page's main things, `og:TYPE`, `twitter:CARD`, and
    # `article:published_time` and `article:opinion` if it gives those.
    types: frozenset[str]
    # Its generator, the names on its root and body, and the addresses of its first scripts.
    software: str
    is_article: bool
    is_locked: bool
    has_scripts: bool
    # The length of the whole story in characters, or 0.
    full_size: int


def read_claims(root: Element, url: str | None) -> Claims:
    """Collect the claims. Malformed ones are passed over."""
    meta = _meta_tags(root)
    things = list(_structured_things(root))
    stories = [thing for thing in things if any(map(_ARTICLE_TYPE.search, _types_of(thing)))]
    types = {name for thing in things for name in _types_of(thing)}
    microdata = _strings(root, "//@itemtype[not(../@itemprop)]")
    types |= {address.strip().rpartition("/")[2].lower() for address in microdata}
    card = meta.get("og:type", "").lower().partition(".")[0]
    cards = {f"og:{card}", f"twitter:{meta.get('twitter:card', '').lower()}"}
    software = _strings(root, "/html/@id|/html/@class|/html/body/@id|/html/body/@class")
    software += [meta.get("generator", ""), *_strings(root, "//script/@src")[:_MOST_SCRIPTS]]
    links = (link for link in root.iter("link") if "canonical" in link.get("rel", "").lower())
    base = _absolute(next((tag.get("href") for tag in root.iter("base")), None), url) or url
    canonical = _absolute(next((link.get("href") for link in links), None), base)
    titles = [meta.get("og:title"), *(story.get("headline") for story in stories[:1])]
    titles += [meta.get("twitter:title"), *_strings(root, "//title[not(ancestor::svg)]/text()")[:1]]
    address = _telling_address(url, canonical, _absolute(meta.get("og:url"), base))
    original, site_name = "", _site_name(meta, stories)
    if is_archive(address):
        original = original_address(address) or original_in_page(root)
        if not site_name or is_archive(f"https://{site_name}") or "wayback" in site_name.lower():
            # These tags are the archive's own, and their date is that of the copy.
            site_name, meta = host_of(original).removeprefix("www."), meta | _NO_DATES
        address = original
    path = _path_of(address)
    if meta.get("article:opinion", "").lower() == "true":
        types.add("article:opinion")
    return Claims(
        titles=[text for title in titles if (text := _text_of(title))],
        site_name=site_name,
        description=_text_of(meta.get("og:description") or meta.get("description")),
        canonical_url=canonical,
        refresh_url=_refresh_url(meta.get("refresh", ""), base),
        published=_published(root, meta, stories, path or ""),
        address=address,
        original_url=original,
        sections=_sections(meta, stories) + _trail(things),
        path=path,
        types=frozenset(types | cards | meta.keys() & {"article:published_time"}),
        software=" ".join(text[:1000] for text in software).lower(),
        is_article=any(map(_ARTICLE_TYPE.search, types)) or "article:published_time" in meta,
        is_locked=meta.get("article:content_tier") == "locked"
        or any(str(thing.get("isAccessibleForFree")).lower() == "false" for thing in things),
        has_scripts=next(root.iter("script", "noscript"), None) is not None,
        full_size=_full_size(stories[0]) if stories else 0,
    )


def _site_name(meta: dict[str, str], stories: list[dict[str, Any]]) -> str:
    publishers = (thing for story in stories[:1] for thing in _objects(story.get("publisher")))
    names = (meta.get("og:site_name"), *(publisher.get("name") for publisher in publishers))
    name = next(filter(None, map(_text_of, names)), "").removeprefix("@")
    return host_of(name).removeprefix("www.") if name.startswith(("http://", "https://")) else name


def _published(
    root: Element, meta: dict[str, str], stories: list[dict[str, Any]], path: str
) -> date | None:
    stated = [str(story.get("datePublished")) for story in stories[:1]]
    stated += [meta[name] for name in _PUBLISHED_TAGS if name in meta]
    modified = [str(story.get("dateModified")) for story in stories[:1]]
    modified.append(meta.get("article:modified_time", ""))
    if not any(text[:1].isdigit() for text in stated):
        # Teasers and readers' comments carry these too, and then the days disagree.
        stated += _strings(root, _MARKED_DATES)
    return first_published(stated, modified=modified, path=path)


def _sections(meta: dict[str, str], stories: list[dict[str, Any]]) -> list[str]:
    given: list[object] = [meta.get(name) for name in _SECTION_TAGS]
    for value in (story.get(key) for story in stories[:1] for key in ("articleSection", "genre")):
        given += value[:10] if isinstance(value, list) else [value]
    return list(filter(None, map(_text_of, given)))


def _trail(things: list[dict[str, Any]]) -> list[str]:
    """The short names in the page's trail of links. A longer one is the headline."""
    trails = [thing for thing in things if "breadcrumblist" in _types_of(thing)]
    steps = [step for trail in trails[:1] for step in _objects(trail.get("itemListElement"))[:10]]
    named = (thing for step in steps for thing in (step, *_objects(step.get("item"))))
    return [name for thing in named if 0 < len((name := _text_of(thing.get("name"))).split()) <= 3]


def _meta_tags(root: Element) -> dict[str, str]:
    tags: dict[str, str] = {}
    for tag in root.iter("meta"):
        if name := tag.get("property") or tag.get("name") or tag.get("http-equiv"):
            tags.setdefault(name.strip().lower(), tag.get("content", "").strip())
    return tags


def _strings(root: Element, path: str) -> list[str]:
    return list(root.xpath(path, smart_strings=False))


def _structured_things(root: Element) -> Iterator[dict[str, Any]]:
    """The top-level JSON-LD objects. Those nested in them, such as a story's video, are parts."""
    for script in root.iter("script"):
        if "ld+json" not in script.get("type", "").lower():
            continue
        try:
            document = json.loads(script.text or "", strict=False)
        except (ValueError, RecursionError):
            continue
        for thing in _objects(document):
            yield thing
            yield from _objects(thing.get("@graph"))
            yield from _objects(thing.get("mainEntity"))


def _objects(value: object) -> list[dict[str, Any]]:
    values = value if isinstance(value, list) else [value]
    return [item for item in values if isinstance(item, dict)]


def _types_of(thing: dict[str, Any]) -> list[str]:
    names = thing.get("@type")
    names = names if isinstance(names, list) else [names]
    return [name.rpartition("/")[2].lower() for name in names if isinstance(name, str)]


def _full_size(story: dict[str, Any]) -> int:
    words, body = str(story.get("wordCount")), story.get("articleBody")
    if words.isdecimal() and len(words) < 7:
        return int(words) * 6
    return size_of(body) if isinstance(body, str) and "<" not in body else 0


def _text_of(value: object) -> str:
    return clean_text(unescaped(html.unescape(value[:1000]))) if isinstance(value, str) else ""


def _refresh_url(content: str, base: str | None) -> str | None:
    match = _REFRESH.match(content)
    if not match or int(match[1]) > _MAX_REFRESH_SECONDS:
        return None
    target = match[2].strip("'\" ")
    return _absolute(target, base) if base else target


def _absolute(link: str | None, base: str | None) -> str | None:
    """The link as a web address, or None if it is not one."""
    if not link or not link.strip():
        return None
    try:
        address = urljoin(base or "", link.strip())
        return address if urlsplit(address).scheme in ("http", "https") else None
    except ValueError:
        return None


def _telling_address(*addresses: str | None) -> str:
    """An IP address or `localhost` serves a copy, at a path that the publisher did not choose."""
    for address in addresses:
        if address and "." in (host := host_of(address)) and not is_ip_address(host):
            return address.strip()
    return ""


def _path_of(address: str) -> str | None:
    parts = urlsplit(address.lower())
    return f"{parts.path or '/'}?{parts.query}".removesuffix("?") if address else None
