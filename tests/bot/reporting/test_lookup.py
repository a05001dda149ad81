from dataclasses import replace

import pytest

from tests.bot.rig import open_rig
from tldrbot.bot.reporting.lookup import find_posts

LINK = "https://www.news.example/2026/barrier?id=7"


@pytest.fixture
def lemmy(clock, tmp_path):
    with open_rig("lemmy-0.19", clock, tmp_path) as rig:
        yield rig


def found(rig, typed):
    return [post.post_id for post in find_posts(rig.database, rig.services.settings, typed)]


def test_a_post_is_found_by_its_id_its_link_and_its_comment(rig):
    post, _ = rig.post(), rig.post()
    rig.run()
    entry = rig.ledger.get(post.id)
    comment_link = {
        "reddit": f"{entry.post.permalink.rstrip('/')}/{entry.comment_id}/?context=3",
        "lemmy": f"{entry.post.permalink.partition('/post/')[0]}/comment/{entry.comment_id}",
    }[rig.forum_name]
    for typed in (f" {post.id}\r\n", f"<{entry.post.permalink}>", comment_link):
        assert found(rig, typed) == [post.id], typed
    for typed in ("", "not a link", "99999999", "https://", "https://[", "%", "\0", "a" * 9000):
        assert found(rig, typed) == []


@pytest.mark.parametrize("hours", [0, 49], ids=["with its text", "once that is erased"])
def test_an_articles_address_finds_every_post_of_it(reddit, hours):
    posts = [reddit.post(url=LINK), reddit.post(url=f"{LINK}&utm_source=feed")]
    reddit.post(url=LINK.replace("7", "8"))
    reddit.run()
    reddit.clock.sleep(hours * 3600)
    reddit.services.forget_old()
    for typed in (LINK, "news.example/2026/barrier/?id=7", f"HTTP{LINK[5:]}&fbclid=1#top"):
        assert sorted(found(reddit, typed)) == [post.id for post in posts], typed


def test_an_articles_other_editions_find_it_while_its_link_is_kept(reddit):
    post = reddit.post(url="https://m.bücher.example/Größe/amp")
    reddit.run()
    assert found(reddit, "https://xn--bcher-kva.example/Gr%C3%B6%C3%9Fe") == [post.id]


def test_a_link_to_another_instance_finds_the_copy_and_never_the_same_number(lemmy):
    copy, other = lemmy.post(), lemmy.post()
    lemmy.run()
    entry = lemmy.ledger.get(copy.id)
    origin = f"https://far.example/post/{other.id}"
    lemmy.ledger.note(entry, post=replace(entry.post, origin=origin))
    assert found(lemmy, origin) == found(lemmy, f"{origin}?scrollToComments=true") == [copy.id]
    assert found(lemmy, f"https://third.example/post/{other.id}") == []


def test_a_drafts_id_finds_its_post_and_is_passed_on(reddit):
    reddit.opt_in("news", "review: all")
    post = reddit.post()
    reddit.run()
    draft_id = reddit.ledger.get(post.id).draft_id
    [match] = find_posts(reddit.database, reddit.services.settings, draft_id.upper())
    assert (match.post_id, match.draft_id, match.community) == (post.id, draft_id, "news")


def test_a_withdrawal_is_found_without_any_entry(reddit):
    reddit.run()
    reddit.ledger.withdrawals.add("abc", "asked-by-operator", delete=True)
    assert found(reddit, "https://redd.it/abc") == ["abc"]
