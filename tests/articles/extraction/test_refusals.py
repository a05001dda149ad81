import pytest

from tests.articles.extraction.helper import HEADLINE, STORY, in_site, read, reason_for, samples


@pytest.mark.parametrize(("reason", "html"), list(samples("non_articles.toml")))
@pytest.mark.parametrize("frame", [str, in_site], ids=["bare", "in-site"])
def test_a_non_article_is_refused_by_name(reason, html, frame):
    assert reason_for(frame(html)) == reason


@pytest.mark.parametrize(("language", "html"), list(samples("stories.toml")))
@pytest.mark.parametrize("frame", [str, in_site], ids=["bare", "in-site"])
def test_a_story_that_resembles_one_is_read(language, html, frame):
    article = read(frame(html))
    assert article.language == language
    assert len(article.paragraphs) >= 3


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        ('<div id="root"></div><script src="/app.js"></script>', "script-only"),
        ("<noscript>You need to enable JavaScript to run this app.</noscript>", "script-only"),
        (f'<script>window.story = "{STORY}"</script><div id="root"></div>', "script-only"),
        ("<title>Just a moment...</title><script src='/check.js'></script>", "robot-check"),
        ("<h1>404</h1>", "not-found"),
        ("<h1>The last bus</h1><video></video>", "video"),
        ("<table><tr><td>Renn</td><td>12.4</td></tr></table>", "no-text"),
    ],
)
def test_a_page_without_prose_gets_its_likeliest_reason(html, reason):
    assert reason_for(html) == reason


@pytest.mark.parametrize(
    "url", ["http://127.0.0.1:8000/", "http://localhost/video/1", "http://[::1]/tag/x", "http://["]
)
def test_an_address_without_a_site_name_says_nothing(url):
    assert read(f"<h1>{HEADLINE}</h1>{STORY}", url=url).title == HEADLINE


def test_the_address_of_a_real_site_is_evidence():
    assert reason_for(STORY, url="https://post.example/video/last-bus") == "video"
    assert reason_for(STORY, url="https://post.example/tag/bridges/") == "front-page"
