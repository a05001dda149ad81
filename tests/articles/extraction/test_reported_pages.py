"""Fictional pages, each with a kind of markup or layout that has misled other bots."""

import json
from pathlib import Path

import pytest

from tldrbot import extract
from tldrbot.values import NOT_TEXT

FOLDER = Path(__file__).with_name("reported")
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_the_text_says_what_the_page_says(case):
    article = extract((FOLDER / case["file"]).read_bytes(), url=case["url"])
    text = "\n".join(article.paragraphs)
    assert [part for part in case["text_has"] if part not in text] == []
    assert [part for part in case["text_lacks"] + case["summary_lacks"] if part in text] == []
    assert NOT_TEXT not in text
