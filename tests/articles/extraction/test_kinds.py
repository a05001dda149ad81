"""The fitted model, on fictional pages that declare nothing."""

import gzip
import json

import pytest

from tests.articles.extraction.helper import HEADLINE, STORY, in_site, read, reason_for
from training.pages import PACKAGED, examples_of, fit
from training.saved_pages import SavedPage

FOOTER = "".join(f'<div><a href="/more/{n}">More pages, part {n}</a></div>' for n in range(30))
POSTS = "".join(
    f"<div class='entry'><div>rider{n}</div><div>{n} May 2026</div><div class='text'>I crossed "
    f"the bridge {n} times last week, and I think it is fine as it is.</div><div>Reply</div></div>"
    for n in range(2, 12)
)
GOODS = "".join(
    f"<div><h3>Oak bench {n}</h3><div>£{n}49.00</div><p>Our oak garden bench seats {n} and keeps "
    "its colour for years if you oil it.</p><div>In stock</div></div>"
    for n in range(2, 12)
)


@pytest.mark.parametrize(
    ("content", "path", "reason"),
    [
        (f"<h1>Is the bridge fine to cross?</h1>{POSTS}", "threads/bridge.41/", "discussion"),
        (f"<h1>Oak garden benches</h1>{GOODS}", "collections/benches", "listing"),
    ],
)
def test_a_thread_or_a_shop_is_refused_by_its_shape(content, path, reason):
    assert reason_for(in_site(content + FOOTER), url=f"https://post.example/{path}") == reason


@pytest.mark.parametrize("url", [None, "https://post.example/4711"])
def test_a_short_story_needs_no_metadata(url):
    html = in_site(f"<h1>{HEADLINE}</h1><div>{STORY}</div>{FOOTER}")
    assert read(html, url=url).title == HEADLINE


def test_training_gives_weights_like_the_packaged_ones(tmp_path):
    examples = []
    for kind, content in (("article", STORY), ("forum", POSTS)):
        path = tmp_path / f"{kind}.html.gz"
        path.write_bytes(gzip.compress(in_site(f"<h1>{HEADLINE}</h1>{content}").encode()))
        examples += examples_of(SavedPage(path, "https://post.example/1", kind, "", "en", ()))
    weights, packaged = fit(examples), json.loads(PACKAGED.read_bytes())
    assert {kind: list(row) for kind, row in weights.items()} == {
        kind: list(row) for kind, row in packaged.items()
    }
    assert weights["discussion"]["repeated labels"] > 0 > weights["article"]["repeated labels"]
