import pytest

from tldrbot.drafting.rules import check_link
from tldrbot.errors import SettingsError, Skip
from tldrbot.settings.community import CommunitySettings
from tldrbot.settings.overrides import advice_on, parse_overrides


def reason(url, page):
    try:
        check_link(url, CommunitySettings.model_validate(parse_overrides(page)))
    except Skip as skip:
        return skip.reason
    return None


@pytest.mark.parametrize(
    ("pattern", "url", "matches"),
    [
        ("example.com/opinion/*", "https://www.example.com/opinion/a", True),
        ("example.com/opinion/*", "http://m.example.com/OPINION?page=2", True),
        ("HTTPS://www.Example.com/Opinion", "https://example.com/%6Fpinion/a/b", True),
        ("example.com/opinion", "https://example.com/news/../opinion/a", True),
        ("example.com/opinion", "https://example.com/opinionated", False),
        ("example.com/opinion*", "https://example.com/opinionated", True),
        ("example.com/opinion/*", "https://example.com/news/opinion/a", False),
        ("example.com/opinion/*", "https://notexample.com/opinion/a", False),
        ("example.com/opinion/*", "https://evil.example/example.com/opinion/a", False),
        ("*.example.com/*/live/*", "https://example.com/sport/live/final", True),
        ("*/opinion/*", "https://any.example/opinion/a", True),
        ("*/opinion/*", "https://any.example/2026/opinion/a", True),
        ("*sponsored*", "https://any.example/a/sponsored-post", True),
        ("*.example.com", "https://other.example/see.example.com", False),
        ("example.com/*.pdf", "https://example.com/files/a.pdf?download=1", True),
        ("example.com/story?id=5", "https://example.com/story?id=55", False),
        ("example.com/story?id=5", "https://example.com/story?id=5", True),
        ("example.com/münchen/*", "https://example.com/m%C3%BCnchen/a", True),
        ("example.com/" + "*a" * 100 + "b", "https://example.com/" + "a" * 2000, False),
    ],
)
def test_a_pattern_covers_what_it_reads_as(pattern, url, matches):
    assert reason(url, f"deny_urls: {pattern}") == ("url-denied" if matches else None)
    assert reason(url, f"allow_urls:\n- {pattern}") == (None if matches else "url-not-allowed")


def test_either_list_can_allow_a_link_and_a_denial_wins():
    page = "allow_domains: a.example\nallow_urls: b.example/news\ndeny_urls: a.example/ads"
    urls = ("a.example/x", "b.example/news/x", "b.example/x", "a.example/ads/x")
    found = [reason(f"https://{url}", page) for url in urls]
    assert found == [None, None, "url-not-allowed", "url-denied"]


def test_a_path_without_a_site_is_refused_with_the_way_to_write_it():
    with pytest.raises(SettingsError, match=r"\*/opinion"):
        parse_overrides("deny_urls: /opinion")


@pytest.mark.parametrize(
    ("page", "has_advice"),
    [
        ("Deny Domains: a.example, https://example.com/opinion", True),
        ("allow_domains:\n- example.com/news/", True),
        ("deny_domains: [https://example.com/, example.org]", False),
    ],
)
def test_a_path_among_the_domains_brings_advice(page, has_advice):
    assert ("_urls" in advice_on(page)) == has_advice
