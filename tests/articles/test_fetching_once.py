import threading

import pytest

from tests.articles.helper import (
    BARRIER,
    FERRY,
    MOTH,
    WAIT,
    fault_of,
    page,
    read,
    redirect,
    with_canonical,
)
from tldrbot.articles.urls import story_key
from tldrbot.sandbox.server import LoopbackServer, Response


def test_editions_posted_at_once_or_within_the_hour_are_one_fetch(reader, resolver, site, clock):
    resolver.names.update({"news.test": ["127.0.0.1"], "m.news.test": ["127.0.0.1"]})
    site.add("/story", BARRIER.body)
    site.add("/story/amp", BARRIER.body)
    url = f"http://news.test:{site.server_port}/story"
    links = [url, url, f"{url}?utm_source=a", f"{url}/amp", url.replace("//", "//m."), f"{url}#top"]
    stories = [future.result(WAIT) for future in [reader.submit(link) for link in links]]
    clock.sleep(3500)
    stories += [read(reader, link) for link in links]
    assert all(story == stories[0] for story in stories)
    assert site.hits("/story") + site.hits("/story/amp") == 1
    clock.sleep(200)
    read(reader, url)
    assert site.hits("/story") + site.hits("/story/amp") == 2


def test_a_remembered_story_does_not_carry_the_first_readers_address(reader, site):
    url = site.add("/story", BARRIER.body)
    short = site.add_response("/short", redirect(url))
    read(reader, site.add("/story/amp", BARRIER.body))
    viewer = url.replace("http://", "https://www.google.com/amp/")
    assert [read(reader, link).url for link in (url, short, short)] == [url] * 3
    assert read(reader, viewer).url.startswith(url)
    assert site.hits("/story") == 0


def test_short_links_to_one_story_share_its_fetch(reader, site, other_site):
    url = site.add("/story", BARRIER.body)
    links = [other_site.add_response(f"/{number}", redirect(url)) for number in range(3)]
    futures = [reader.submit(link) for link in links]
    for link, future in zip(links, futures, strict=True):
        assert future.result(WAIT).keys[:2] == (story_key(link), story_key(url))
    assert site.hits("/story") == 1


def test_one_caller_cannot_cancel_a_shared_read(reader, site):
    url = site.add("/story", BARRIER.body)
    first, second = reader.submit(url), reader.submit(url)
    assert not first.cancel()
    assert second.result(WAIT).url == url


def test_a_cancelled_link_is_not_fetched_unless_another_caller_waits(reader):
    asked, go_on = [], threading.Event()

    def respond(request):
        asked.append(request.path)
        go_on.wait(WAIT)
        return Response(404)

    with LoopbackServer(respond) as server:
        dropped, shared, again = (f"{server.url}/{name}" for name in ("dropped", "shared", "again"))
        futures = [reader.submit(url) for url in (dropped, shared, shared, again)]
        for url in (dropped, f"{shared}?utm_source=a", again, "no link", f"{server.url}/unknown"):
            reader.cancel(url)
        futures.append(reader.submit(again))
        go_on.set()
        reasons = [future.exception(WAIT).reason for future in futures]
    assert reasons == ["stopped", "dead-link", "dead-link", "stopped", "dead-link"]
    assert sorted(asked) == ["/again", "/robots.txt", "/shared"]


@pytest.mark.parametrize(("status", "fetches"), [(402, 1), (404, 1), (503, 2)])
def test_only_lasting_faults_are_remembered(reader, site, status, fetches):
    url = site.add_response("/story", Response(status))
    assert fault_of(reader, url).reason == fault_of(reader, f"{url}?utm_source=a").reason
    assert site.hits("/story") == fetches


def test_a_fresh_reading_replaces_what_is_remembered(reader, site):
    url = f"{site.url}/story"
    short = site.add_response("/short", redirect(url))
    assert fault_of(reader, url).reason == "dead-link"
    for sample in (BARRIER, MOTH):
        site.add("/story", sample.body)
        assert reader.submit(url, fresh=True).result(WAIT).article.title == sample.title
        assert {read(reader, link).article.title for link in (url, short)} == {sample.title}
    assert site.hits("/story") == 3


def test_a_dead_amp_link_does_not_condemn_the_story(reader, site):
    url = site.add("/story", BARRIER.body)
    assert fault_of(reader, f"{url}/amp").reason == "dead-link"
    assert read(reader, url).article.title == BARRIER.title


def test_a_trusted_canonical_address_needs_no_fetch(reader, site):
    lite = read(reader, site.add(f"/lite{BARRIER.path}", BARRIER.body))
    assert story_key(site.url + BARRIER.path) in lite.keys
    assert read(reader, site.url + BARRIER.path).article == lite.article


@pytest.mark.parametrize("shared", ["/", "/news", FERRY.path])
def test_a_shared_canonical_address_never_swaps_stories(reader, site, shared):
    barrier = read(reader, site.add("/news/1", with_canonical(BARRIER, shared)))
    moth = read(reader, site.add("/news/2", with_canonical(MOTH, shared)))
    assert (barrier.article.title, moth.article.title) == (BARRIER.title, MOTH.title)
    assert set(barrier.keys).isdisjoint(moth.keys)
    assert fault_of(reader, site.url + shared).reason == "dead-link"


def test_an_address_that_shows_the_story_named_in_a_cookie_never_swaps_stories(reader):
    def respond(request):
        if request.path != "/view":
            return redirect("/view", **{"Set-Cookie": f"story={request.path[1:]}"})
        return page(MOTH if request.headers["Cookie"] == "story=moth" else BARRIER)

    with LoopbackServer(respond) as server:
        barrier, moth = (read(reader, f"{server.url}/{name}") for name in ("barrier", "moth"))
    assert (barrier.article.title, moth.article.title) == (BARRIER.title, MOTH.title)
    assert set(barrier.keys).isdisjoint(moth.keys)
