import pytest

from tldrbot.text import is_html, with_true_stops


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\ufeff\n<!DOCTYPE html><title>Bridge</title>", True),
        ("<P>The bridge will shut.<P>A ferry will run.", True),
        ("Bridge<p>One.</p>\n<p>Two.</p>\n<p>Three.</p>\n<p>Four.</p>", True),
        ("The <p> element marks a paragraph, and </p> ends it.", False),
        ("<p> is the tag for a paragraph.", False),
        ("<ida> the bridge is shut\n<tom> since when?", False),
        ("Warning: no cache<br>\n<html><body>Bridge", True),
        ("<b>Bridge to shut</b>\n\nIt is <i>very</i> old.", False),
        ('<div align="center"><img src="a.png"></div>\n\n# Bridge\n\nIt is old.', False),
        ("Every page has an <html> element and a <body> element.", False),
        ("", False),
    ],
)
def test_html_is_told_from_text_about_it(text, expected):
    assert is_html(text) is expected


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Կամուրջը կփակվի ժամը 10:30-ին: Վերջ 2031:", "Կամուրջը կփակվի ժամը 10:30-ին։ Վերջ 2031։"),
        ("पुल बंद रहेगा | काम शुरू होगा|", "पुल बंद रहेगा । काम शुरू होगा।"),
        ("Café news | Sport: results", "Café news | Sport: results"),
    ],
)
def test_a_typed_stop_counts_only_in_its_script(typed, meant):
    assert with_true_stops(typed) == meant
