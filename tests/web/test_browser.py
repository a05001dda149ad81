import shutil

import pytest

from tests.web.helper import ARTICLE, HOSTILE, TEXT
from tldrbot.values import Article

TOKEN = "secret"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="the browser extra is missing")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("there is no chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


def tab_to(page, selector):
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
    pytest.fail(f"the keyboard does not reach {selector}")


def press(page, selector):
    tab_to(page, selector)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


@pytest.mark.parametrize(("width", "scheme"), [(320, "dark"), (1280, "light")])
def test_an_operator_gets_everywhere_by_keyboard(browser, serve, width, scheme):
    site = serve(web={"token": TOKEN})
    site.add_forum(quota_remaining=600)
    site.add_community("a" * 60)
    site.add_entry("a", title=HOSTILE, url=f"https://news.example/{'a' * 200}", body="> Quoted.")
    site.services.corpus.add(ARTICLE)
    site.services.corpus.add(Article(title="", language="en", paragraphs=["The moth is back."]))
    page = browser.new_page(
        viewport={"width": width, "height": 700},
        color_scheme=scheme,
        http_credentials={"username": "operator", "password": TOKEN},
    )
    complaints, requested = [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("request", lambda request: requested.append(request.url))

    page.goto(site.url)
    red = page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
    assert (int(red) < 128) == (scheme == "dark")
    press(page, ".post a")
    assert page.inner_text("h1") == HOSTILE

    press(page, ".thread header a")
    assert page.inner_text("h1").startswith("reddit/harwick")
    press(page, "nav a[href='/report']")
    press(page, "nav a[href='/posts']")

    press(page, "nav a[href='/preview']")
    tab_to(page, "textarea")
    page.keyboard.insert_text(TEXT)
    press(page, "button")
    assert page.locator(".comment:visible").count() == 1
    assert page.locator("thead th.tfidf").is_hidden()
    tab_to(page, "#compare > summary")
    page.keyboard.press("Enter")
    tops = [comment.bounding_box()["y"] for comment in page.locator(".comment").all()]
    assert len(set(tops)) == (2 if width > 1000 else 3)
    assert page.locator("thead th.tfidf").is_visible()
    assert page.locator("mark").first.is_visible()
    assert not page.locator(".verdict").first.is_visible()
    tab_to(page, "#reasons")
    page.keyboard.press("Space")
    assert page.locator(".verdict").first.is_visible()

    page.goto(site.url + "preview")
    press(page, "nav a[href='/corpus']")
    assert page.locator(".labels:visible").count() == 1
    press(page, "nav a[href='/']")
    assert page.locator(".bar").bounding_box()["height"] > 100

    assert complaints == []
    assert all(url.startswith(site.url) for url in requested)


def test_a_form_error_takes_the_focus_and_back_returns_to_each_answer(browser, site):
    page = browser.new_page()
    page.goto(site.url + "preview")
    page.fill("[name=url]", "not a link")
    press(page, "button")
    page.locator("[name=url]:focus").wait_for()
    page.click("nav a[href='/']")
    page.go_back()
    assert "not a web address" in page.inner_text("#problem")

    page.fill("[name=url]", "")
    page.fill("textarea", TEXT)
    press(page, "button")
    comment = page.inner_text(".own")
    page.click("nav a[href='/']")
    page.go_back()
    assert page.inner_text(".own") == comment
