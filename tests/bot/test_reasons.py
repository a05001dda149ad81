from pathlib import Path

from tldrbot import reasons

DOCS = Path(__file__).parents[2] / "docs"


def test_every_reason_is_in_the_manual():
    pages = ("operating.md", "fetching.md", "articles.md")
    manual = "".join((DOCS / page).read_text("utf-8") for page in pages)
    assert [name for name in (*reasons._RULES, *reasons._EVENTS) if f"`{name}`" not in manual] == []
