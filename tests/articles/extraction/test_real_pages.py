import gzip
import json

from tldrbot import Skip, extract
from tldrbot.articles.extraction.prose import letters_of


def pages(data, name):
    folder = data / "pages" / name
    for key, facts in sorted(json.loads((folder / "truth.json").read_text("utf-8")).items()):
        try:
            article = extract(
                gzip.decompress((folder / f"{key}.html.gz").read_bytes()), url=facts["url"]
            )
        except Skip:
            article = None
        yield article, facts


def test_real_articles_are_read_cleanly(data):
    long = [
        pair
        for name in ("aeb", "fundus")
        for pair in pages(data, name)
        if len(pair[1]["body"]) > 1200
    ]
    read = [(article, facts) for article, facts in long if article]
    assert len(read) >= 0.97 * len(long)
    assert all(article.language == facts["lang"] for article, facts in read)
    openings = [
        letters_of(paragraph)[:40] in letters_of(facts["body"])
        for article, facts in read
        for paragraph in article.paragraphs[:3]
    ]
    assert sum(openings) >= 0.98 * len(openings)


def test_real_non_articles_are_refused(data):
    assert [facts["title"] for article, facts in pages(data, "not-articles") if article] == []
