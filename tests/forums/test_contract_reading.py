"""What every forum promises about logging in, posts and communities."""

import pickle

import pytest

from tldrbot.forums.errors import CommunityClosed, LoginRefused, RateLimited, Unavailable
from tldrbot.sandbox.faults import Fault
from tldrbot.sandbox.world import BOT, MODERATOR, PASSWORD

OUTAGES = ["server-error", "drop", "truncate", "html", "empty"]


def listed(forum, community, *, since=0, known=()):
    return forum.new_posts([community.name], since=since, is_known=set(known).__contains__)


def test_building_a_client_makes_no_request(backend, world):
    assert backend.new_forum().quota() is None
    assert world.requests == []


def test_the_account_is_named_as_authors_are(backend, world, news, link):
    forum = backend.new_forum()
    world.add_post(news.name, link, author=BOT)
    assert forum.log_in() == backend.user(BOT) == listed(forum, news)[0].author


def test_a_wrong_password_is_refused_and_not_shown(backend, tmp_path):
    no_token = {} if backend.name == "reddit" else {"token_file": tmp_path / "none"}
    with pytest.raises(LoginRefused) as raised:
        backend.new_forum(password="wrong-secret", **no_token).log_in()
    assert "wrong-secret" not in str(raised.value)


def test_withdrawn_credentials_are_noticed(stand_in, forum, world, news):
    world.login_valid = False
    with pytest.raises(LoginRefused):
        listed(forum, news)


@pytest.mark.parametrize("kind", OUTAGES)
def test_an_outage_at_login_is_not_a_refusal(backend, world, kind):
    forum = backend.new_forum()
    world.faults.always = lambda _: Fault(kind)
    with pytest.raises(Unavailable) as raised:
        forum.log_in()
    assert PASSWORD not in str(raised.value)
    world.faults.clear()
    assert forum.log_in() == backend.user(BOT)


def test_a_link_post_is_described(backend, forum, world, news, link):
    added = world.add_post(news.name, link, title="Q&A: <b>", author="ada", nsfw=True)
    world.add_comment(added.id, "bob", "First")
    world.clock.sleep(90)
    [post] = listed(forum, news)
    assert (post.id, post.community, post.kind, post.url) == (added.id, news.name, "link", link)
    assert (post.title, post.author) == ("Q&A: <b>", backend.user("ada"))
    assert (post.created, post.comment_count, post.nsfw) == (added.created, 1, True)
    assert added.id in post.permalink
    assert forum.posts([added.id]) == {added.id: post}


def test_a_link_post_carries_its_own_text(forum, world, news, link):
    world.add_post(news.name, link, text="> From the article.")
    [post] = listed(forum, news)
    assert (post.kind, post.text) == ("link", "> From the article.")


def test_a_deleted_comment_is_not_counted(forum, world, news, post):
    world.add_comment(post.id, "ada", "Stays")
    world.add_comment(post.id, "bob", "Goes").deleted = True
    assert [each.comment_count for each in listed(forum, news)] == [1]


def test_a_self_post_carries_its_authors_prose(forum, world, news):
    world.add_post(news.name, None, text="My **own** words.\n\n> Not mine.\n\nMore.")
    [post] = listed(forum, news)
    assert (post.kind, post.text) == ("self", "My **own** words.\n\n> Not mine.\n\nMore.")
    markdown = pickle.loads(pickle.dumps(forum.markdown))
    assert markdown.prose(post.text) == "My own words.\n\nMore."


def test_a_crosspost_carries_its_originals_link(backend, forum, world, news, link):
    original = world.add_post(world.add_community(backend.community("other")).name, link)
    world.add_post(news.name, None, crosspost_of=original.id)
    [post] = listed(forum, news)
    assert (post.kind, post.url, post.community) == ("link", link, news.name)


def test_an_empty_community_has_no_posts(forum, news):
    assert listed(forum, news) == []


def test_a_burst_is_read_whole_despite_old_pinned_posts(backend, forum, world, news, link):
    pinned = [world.add_post(news.name, link, pinned=True).id for _ in range(2)]
    world.clock.sleep(9000)
    burst = {world.add_post(news.name, link).id for _ in range(2 * backend.page_size + 10)}
    since = min(world.posts[each].created for each in burst)
    ids = [post.id for post in listed(forum, news, since=since, known=pinned)]
    assert burst <= set(ids)
    assert len(ids) == len(set(ids))


@pytest.mark.parametrize("settled", ["known", "old"])
def test_paging_stops_at_settled_posts(backend, forum, world, news, settled, link):
    earlier = [world.add_post(news.name, link).id for _ in range(backend.page_size + 10)]
    world.clock.sleep(9000)
    fresh = world.add_post(news.name, link)
    known, since = (earlier, 0) if settled == "known" else ((), fresh.created)
    assert fresh.id in {post.id for post in listed(forum, news, since=since, known=known)}
    assert [operation for _, operation in world.requests].count("list") == 1


def test_a_late_post_is_found_among_known_ones(forum, world, news, link):
    known = [world.add_post(news.name, link).id for _ in range(20)]
    late = world.add_post(news.name, link, age=600)
    assert late.id in {post.id for post in listed(forum, news, known=known)}


@pytest.mark.parametrize("kind", OUTAGES)
def test_a_listing_is_whole_or_an_error(stand_in, forum, world, news, kind, link):
    for _ in range(101):
        world.add_post(news.name, link)
    pages = iter([None])
    world.faults.always = lambda op: next(pages, Fault(kind)) if op == "list" else None
    with pytest.raises(Unavailable):
        listed(forum, news)


def test_a_read_that_hangs_ends_at_the_deadline(backend, world, news):
    forum = backend.new_forum(timeout_seconds=0.5)
    forum.log_in()
    world.faults.inject("list", Fault("hang"))
    with pytest.raises(Unavailable):
        listed(forum, news)
    assert listed(forum, news) == []


def test_a_general_rate_limit_is_neither_slept_nor_pressed(forum, world, news):
    world.faults.inject("list", Fault("rate-limit"))
    started = world.clock.monotonic()
    with pytest.raises(RateLimited) as raised:
        listed(forum, news)
    assert not raised.value.writes_only
    assert world.clock.monotonic() == pytest.approx(started, abs=raised.value.seconds / 2)
    world.requests.clear()
    with pytest.raises(RateLimited):
        forum.inbox(since=0)
    assert world.requests == []
    world.clock.sleep(raised.value.seconds)
    assert listed(forum, news) == []


def test_a_look_up_shows_a_lock(forum, world, post):
    world.posts[post.id].locked = True
    assert forum.posts([post.id])[post.id].locked


@pytest.mark.parametrize("fate", ["removed", "deleted"])
def test_a_look_up_shows_that_a_post_is_gone(forum, world, post, fate):
    setattr(world.posts[post.id], fate, True)
    now = forum.posts([post.id])[post.id]
    assert now is None or getattr(now, fate)


def test_unknown_ids_give_nothing(forum, post):
    found = forum.posts(["99999999", post.id])
    assert (found.get("99999999"), found[post.id]) == (None, post)
    assert forum.comments(["99999999"]) == {}


@pytest.mark.parametrize("kind", OUTAGES)
def test_an_outage_does_not_look_like_a_deletion(forum, world, post, kind):
    comment = world.add_comment(post.id, BOT, "Summary")
    world.faults.always = lambda _: Fault(kind)
    with pytest.raises(Unavailable):
        forum.posts([post.id])
    with pytest.raises(Unavailable):
        forum.comments([comment.id])


@pytest.mark.parametrize("closed", ["private", "missing"])
def test_a_community_that_closes_is_reported(backend, forum, world, news, closed, link):
    world.add_post(news.name, link)
    assert listed(forum, news)
    news.closed = closed
    # Lemmy 0.19 has no private communities, and cannot fetch one from a newer server.
    reason = "missing" if backend.name == "lemmy-0.19" else closed
    for call in (lambda: listed(forum, news), lambda: forum.confirm_open(news.name)):
        with pytest.raises(CommunityClosed) as raised:
            call()
        assert raised.value.reason == reason
    news.closed = None
    assert listed(forum, news)


def test_a_ban_and_its_end_are_noticed(forum, news):
    forum.confirm_open(news.name)
    news.bot_banned = True
    with pytest.raises(CommunityClosed) as raised:
        forum.confirm_open(news.name)
    assert raised.value.reason == "banned"
    news.bot_banned = False
    forum.confirm_open(news.name)


def test_moderators_are_named_as_authors_are(backend, forum, news):
    news.moderators.append("ada")
    assert forum.moderators(news.name) == [backend.user(MODERATOR), backend.user("ada")]


def test_the_settings_page_follows_edits(forum, world, news):
    assert forum.settings_page(news.name) is None
    world.edit_settings(news.name, "sentences: 2")
    first = forum.settings_page(news.name)
    assert (first.text.strip(), first.trusted) == ("sentences: 2", True)
    assert forum.settings_page(news.name) == first
    world.edit_settings(news.name, "sentences: 4")
    assert forum.settings_page(news.name).revision != first.revision


@pytest.mark.parametrize("kind", OUTAGES)
def test_an_outage_does_not_look_like_no_settings(forum, world, news, kind):
    world.edit_settings(news.name, "enabled: false")
    world.faults.always = lambda _: Fault(kind)
    with pytest.raises(Unavailable):
        forum.settings_page(news.name)


def test_checks_find_what_is_wrong(forum, news):
    def levels(*, sticky=False):
        return {finding.level for finding in forum.check_community(news.name, sticky=sticky)}

    assert "error" not in {finding.level for finding in forum.check_account()} | levels()
    assert levels(sticky=True) - {"ok"}
    news.bot_banned = True
    assert "error" in levels()


def test_there_is_no_invitation_to_accept_unasked(forum, news):
    assert forum.accept_invitation(news.name) is False
    assert forum.moderated() == []


def test_a_listing_gives_each_post_once_page_by_page(backend, world, news, link):
    added = [world.add_post(news.name, link).id for _ in range(backend.page_size + 1)]
    forum = backend.new_forum()
    forum.log_in()
    pages = [forum.listing(news.name, after=None)]
    while pages[-1].after:
        pages.append(forum.listing(news.name, after=pages[-1].after))
    assert [post.id for page in pages for post in page.posts] == added[::-1]
    assert (len(pages) > 1, pages[-1].is_cut) == (True, False)


def test_the_listing_of_an_unknown_community_says_so(backend, forum):
    with pytest.raises(CommunityClosed):
        forum.listing(backend.community("nowhere"), after=None)


def test_a_link_to_something_else_names_no_post(forum, link):
    assert forum.post_id_at(link) is None


def test_several_communities_are_listed_together(backend, forum, world, news, link):
    sport, other = (world.add_community(backend.community(name)) for name in ("sport", "other"))
    wanted = {world.add_post(each.name, link).id: each.name for each in (news, sport, news)}
    world.add_post(other.name, link)
    listed(forum, other)
    for _ in range(2):
        posts = forum.new_posts([news.name, sport.name], since=0, is_known=lambda _: False)
        assert {post.id: post.community for post in posts} == wanted


def test_pages_read_together_are_those_read_singly(forum, world, news):
    forum.settings_page(news.name)
    world.edit_settings(news.name, "enabled: no")
    page = forum.settings_page(news.name)
    assert forum.settings_pages([news.name]).get(news.name, page) == page
    news.bot_banned = True
    assert news.name not in forum.settings_pages([news.name])


def test_the_capacity_check_objects_only_to_too_many(forum):
    def levels(communities):
        return {finding.level for finding in forum.check_capacity(communities, poll_seconds=30)}

    assert levels(2) == {"ok"}
    assert levels(100_000) - {"ok"}
