"""Whole fictional pages, in which something governs the text, and ordinary reports beside them."""

import json
from pathlib import Path

import pytest

from tests.articles.extraction.helper import reason_for
from tldrbot import extract

FOLDER = Path(__file__).with_name("governed")
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_nothing_stands_as_plain_story_that_the_page_does_not_assert(case):
    page = (FOLDER / case["file"]).read_bytes()
    if case["outcome"] == "retracted":
        assert reason_for(page) == "retracted"
        return
    article = extract(page)
    passages = [passage for passage in article.passages if passage.role != "section"]
    governed = {place for passage in passages for place in range(passage.start, passage.end)}
    plain = " ".join(text for at, text in enumerate(article.paragraphs) if at not in governed)
    assert article.kind == case["outcome"]
    assert [part for part in case["has"] if part not in " ".join(article.paragraphs)] == []
    assert [part for part in case["unasserted"] if part in plain] == []
