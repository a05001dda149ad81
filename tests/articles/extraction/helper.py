"""Fictional pages. A model wrote them all."""

import tomllib
from pathlib import Path

import pytest

from tldrbot import Skip, extract

P1 = (
    "The Harwick town council voted on Monday to close the Mill Lane bridge for two years while "
    "its rusted deck is replaced."
)
P2 = (
    "Engineers told councillors that three of the bridge's eight beams had lost a third of their "
    "strength since the last survey."
)
P3 = (
    "The repair will cost 14 million pounds, and a free ferry will carry people across the river "
    "until the work is finished."
)
P4 = (
    "Shop owners on the east bank said the closure could halve their trade and asked the council "
    "for relief from business rates."
)
PARAGRAPHS = [P1, P2, P3, P4]
HEADLINE = "Harwick bridge to close for two years"


def tagged(*paragraphs):
    return "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)


STORY = tagged(*PARAGRAPHS)


def in_site(content):
    """The content, among a site's menus, cookie banner, teasers and footer."""
    links = "".join(f'<li><a href="/s{n}">Section {n}</a></li>' for n in range(30))
    return f"""<!doctype html><html><body>
        <div id="cookie-bar"><p>We use cookies to count visits. <a href="/c">Settings</a></p></div>
        <header><a href="/">Harwick Post</a> <a href="/join">Subscribe</a>
        <a href="/in">Sign in</a><nav><ul>{links}</ul></nav></header>
        <div class="page">{content}</div>
        <aside><h3>Most read</h3>
        <div><h4><a href="/1">Otters born at the zoo</a></h4><p>The pups are doing well.</p></div>
        <div><h4><a href="/2">Bank lifts its rate</a></h4><p>It is the third rise.</p></div>
        </aside><footer><p>© Harwick Post. All rights reserved.</p></footer></body></html>"""


def read(html, **options):
    return extract(html.encode(), **options)


def reason_for(page, **options):
    with pytest.raises(Skip) as refusal:
        extract(page.encode() if isinstance(page, str) else page, **options)
    return refusal.value.reason


def samples(name):
    """`(group, name, html)` from a file of pages, in which `{P1}` and `{STORY}` stand for those."""
    groups = tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))
    parts = {"P1": P1, "P2": P2, "P3": P3, "P4": P4, "STORY": STORY, "HEADLINE": HEADLINE}
    for group, pages in groups.items():
        for key, html in pages.items():
            for part, text in parts.items():
                html = html.replace(f"{{{part}}}", text)
            yield pytest.param(group, html, id=f"{group}-{key}")
