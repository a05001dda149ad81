import shutil

import pytest

from tests.web.helper import ARTICLE, HOSTILE, TEXT
from tldrbot.articles.story_cache import Story
from tldrbot.bot.reporting.reception import read_reception
from tldrbot.bot.reporting.report import period, read_report
from tldrbot.store.entries import State
from tldrbot.values import Article
from tldrbot.web.report_pages import report_file

TOKEN = "secret"
LINK = "https://news.example/a"
# The options that are wider than their list, less its padding and its arrow.
CLIPPED_OPTIONS = """lists => lists.flatMap(list => {
    const pen = document.createElement("canvas").getContext("2d");
    const style = getComputedStyle(list);
    const room = list.clientWidth - 2 * parseFloat(style.paddingLeft) - 20;
    pen.font = style.font;
    return [...list.options].map(option => option.text)
        .filter(text => pen.measureText(text).width > room);
})"""

pytestmark = pytest.mark.slow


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


def test_back_never_puts_one_text_above_the_result_of_another(browser, site):
    page = browser.new_page()
    page.goto(site.url + "preview")
    for text in (TEXT, "Too short to summarize."):
        page.fill("textarea", text)
        press(page, "button")
    page.go_back()
    assert page.locator(".own blockquote").count() > 0
    assert page.input_value("textarea") == TEXT
    assert TEXT[:40] in page.inner_text("#subject")


def test_a_slow_link_shows_work_then_its_result_and_later_a_filled_form(browser, site, clock):
    page = browser.new_page()
    page.goto(site.url + "preview")
    page.fill("textarea", LINK)
    page.fill("[name=title]", "A title")
    page.click("button")
    page.get_by_text(f"Working on {LINK}").wait_for()
    assert site.get("healthz").status_code == 200
    site.services.reader.submitted.get(timeout=10).set_result(Story(ARTICLE, LINK, ()))
    page.locator(".own blockquote").first.wait_for()
    assert page.url.endswith("#result")
    clock.sleep(3601)
    page.reload()
    assert "send the form again" in page.inner_text("#problem")
    assert [page.input_value(f"[name={name}]") for name in ("url", "title")] == [LINK, "A title"]


def test_a_phone_shows_reasons_filters_and_languages_whole_and_the_way_back(browser, site):
    site.add_forum("lemmy")
    site.add_community("worldnews@lemmy.example", "lemmy")
    site.add_entry("a", state=State.SKIPPED, reason="language-not-allowed")
    for language in ("pt", "id"):
        site.services.corpus.add(Article(title="", language=language, paragraphs=["Porto novo."]))
    page = browser.new_page(viewport={"width": 320, "height": 700})
    page.goto(site.url + "posts?outcome=skipped")
    assert "is not one that the community allows" in page.inner_text(".post")
    assert page.eval_on_selector_all("select", CLIPPED_OPTIONS) == []
    assert len({each.bounding_box()["y"] for each in page.locator(".masthead a").all()}) == 1
    press(page, ".post a")
    press(page, ".back")
    assert page.url == site.url + "posts?outcome=skipped"
    press(page, "nav a[href='/corpus']")
    assert max(each.bounding_box()["height"] for each in page.locator(".choice").all()) < 30


def test_the_pages_that_load_nothing_are_styled_and_say_what_they_are(browser, serve, tmp_path):
    site = serve(web={"token": TOKEN})
    site.add_entry("a", score=-2)
    database, now = site.services.database, site.services.clock.now()
    file = tmp_path / "report.html"
    file.write_text(
        report_file(
            report=read_report(database, now, days=7),
            reception=read_reception(database, period(now, days=7)),
            usage=None,
            place="",
            now=now,
            kept_days=30,
        ),
        "utf-8",
    )
    page = browser.new_page(viewport={"width": 320, "height": 700})
    # A browser shows this page once its user cancels the prompt, which a headless one cannot do.
    locked = site.get(headers={"Accept": "text/html"})
    headers = {name: locked.headers[name] for name in ("Content-Type", "Content-Security-Policy")}
    page.route(site.url, lambda route: route.fulfill(body=locked.text, headers=headers))
    for url, heading in ((site.url, "tldrbot’s status page"), (file.as_uri(), "tldrbot in all")):
        page.goto(url)
        assert heading in page.inner_text("h1")
        assert page.evaluate("getComputedStyle(document.body).margin") == "0px"
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
