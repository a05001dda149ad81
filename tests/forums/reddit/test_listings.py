import pytest

from tests.forums.reddit.helper import new_posts, operations, reply, web_page
from tldrbot.forums.errors import CommunityClosed, Refused, Unavailable
from tldrbot.forums.reddit.links import post_id_in
from tldrbot.sandbox.faults import Fault
from tldrbot.sandbox.reddit.answers import http_error
from tldrbot.sandbox.reddit.shapes import listing
from tldrbot.sandbox.world import BOT

NEW = "/r/news/new"
URL = "https://news.example/story?a=1&amp;b=2"


def thing(post_id="a", **fields):
    least = {"id": post_id, "subreddit": "News", "created_utc": 5, "url": URL}
    return {"kind": "t3", "data": least | fields}


def add_posts(world, count, community="news", **details):
    return {world.add_post(community, URL, **details).id for _ in range(count)}


def ids(things):
    return {each.id for each in things}


@pytest.fixture
def read(forum, script):
    def read(**fields):
        script.answer(NEW, listing([thing(**fields)]))
        return new_posts(forum)[0]

    return read


def test_a_burst_is_paged_back_to_what_is_known(forum, world):
    known, burst = add_posts(world, 300), add_posts(world, 250)
    assert ids(new_posts(forum, known=known)) >= burst
    assert operations(world) == ["list"] * 3


def test_old_posts_end_the_paging_but_one_late_approval_does_not(forum, world, clock):
    add_posts(world, 300, age=9000)
    fresh = add_posts(world, 50) | add_posts(world, 1, age=9000) | add_posts(world, 99)
    assert ids(new_posts(forum, since=clock.now() - 3600)) >= fresh
    assert len(world.requests) == 2


def test_short_and_empty_pages_are_not_the_end(forum, script):
    script.answer(NEW, listing([], "t3_x"), listing([thing("a")], "t3_a"), listing([thing("b")]))
    assert ids(new_posts(forum)) == {"a", "b"}


def test_a_listing_that_goes_in_circles_ends(forum, script):
    script.answer(NEW, *[listing([thing()], "t3_a")] * 5)
    assert ids(new_posts(forum)) == {"a"}
    assert script.count(NEW) == 2


def test_a_post_that_vanishes_between_pages_hides_no_others(forum, world):
    older = add_posts(world, 50)
    anchor = world.add_post("news", URL)
    newer = add_posts(world, 99)

    def remove_anchor(_):
        anchor.removed = len(world.requests) > 1

    world.faults.always = remove_anchor
    assert ids(new_posts(forum)) >= older | newer


def test_a_busy_subreddit_hides_no_quiet_one(forum, world):
    names = [world.add_community(f"quiet{number}").name for number in range(49)]
    quiet = {world.add_post(name, URL).id for name in names}
    add_posts(world, 1200)
    found = ids(new_posts(forum, *names, "news"))
    assert found >= quiet
    assert len(found) == 1049
    assert len(world.requests) <= 21


def test_a_failed_page_gives_an_error_and_not_a_part(forum, world):
    add_posts(world, 150)
    world.faults.always = lambda _: Fault("empty") if len(world.requests) > 1 else None
    with pytest.raises(Unavailable):
        new_posts(forum)


def test_a_combined_listing_is_refused_only_as_a_whole(forum, world):
    world.add_community("secret", closed="private")
    wanted = add_posts(world, 1)
    assert ids(new_posts(forum, "secret", "absent", "news")) == wanted
    with pytest.raises(CommunityClosed):
        new_posts(forum, "secret", "absent")


def test_a_network_block_closes_no_subreddit(forum, script):
    script.answer(NEW, web_page(403))
    with pytest.raises(Unavailable, match="blocking this network"):
        new_posts(forum)


def test_malformed_posts_lose_no_others(forum, script):
    odd = thing("odd", title="half \ud83d", url=7, num_comments=float("nan"), author=[])
    broken = [None, 3, {"kind": "t3"}, {"kind": "t3", "data": []}, thing(created_utc="soon")]
    script.answer(NEW, listing([*broken, odd, thing("whole", url="http://[")]))
    assert ids(new_posts(forum)) == {"odd", "whole"}


def test_absent_fields_cost_no_request(read, script):
    post = read(selftext="A link post can have a body.", author="Ida_Renn")
    assert (post.kind, post.url, post.text) == ("link", URL, "A link post can have a body.")
    assert (post.community, post.author) == ("news", "Ida_Renn")
    assert len(script.requests) == 1


@pytest.mark.parametrize(
    "fields",
    [
        {"is_gallery": True},
        {"is_self": True, "poll_data": {"options": []}},
        {"is_video": True},
        {"url": "https://i.redd.it/a.png"},
        {"url": "https://old.reddit.com/r/harwick/comments/abc/x/"},
        {"url": "/r/harwick/comments/abc/x/"},
        {"url": "/r/harwick/comments/abc/x/", "crosspost_parent_list": []},
        {"crosspost_parent_list": [{"is_gallery": True}]},
    ],
)
def test_what_stays_on_reddit_is_media(read, fields):
    assert read(**fields).kind == "media"


def test_a_crosspost_takes_its_parents_link_and_adult_flag(forum, world):
    world.add_community("other")
    world.add_post("news", None, crosspost_of=world.add_post("other", URL, nsfw=True).id)
    [post] = new_posts(forum)
    assert (post.community, post.kind, post.url, post.nsfw) == ("news", "link", URL, True)


def test_a_self_post_gives_its_prose(forum, read):
    post = read(is_self=True, selftext="My *own* words.\n\n> Someone else's.")
    assert (post.kind, post.url) == ("self", "")
    assert post.text == "My *own* words.\n\n> Someone else's."
    assert forum.markdown.prose(post.text) == "My own words."


@pytest.mark.parametrize(
    ("category", "removed", "deleted"),
    [(None, False, False), ("author", False, True), ("automod_filtered", True, False)],
)
def test_removal_is_told_from_deletion(read, category, removed, deleted):
    post = read(removed_by_category=category, author="[deleted]")
    assert (post.removed, post.deleted, post.author) == (removed, deleted, None)


def test_look_ups_are_batched_and_leave_out_the_unknown(forum, world):
    wanted = add_posts(world, 150, removed=True)
    assert set(forum.posts(["absent", *wanted])) == wanted
    assert forum.posts([]) == forum.comments([]) == {}
    assert operations(world) == ["lookup"] * 2


def test_the_history_is_read_only_as_far_as_needed(forum, world, post, clock):
    comments = []
    for _ in range(350):
        clock.sleep(1)
        comments.append(world.add_comment(post.id, BOT, "A summary"))
    assert ids(forum.own_comments(since=comments[200].created)) == ids(comments[200:])
    assert len(world.requests) == 2


def test_a_new_comment_can_lag(forum, world, post, clock):
    world.history_lag = 60
    comment = reply(forum, post)
    assert forum.own_comments(since=0) == forum.own_comments_under(post.id) == []
    clock.sleep(60)
    assert forum.own_comments(since=0) == forum.own_comments_under(post.id) == [comment]


def test_a_comment_that_the_thread_folds_away_is_found(forum, script, post):
    comment = reply(forum, post)
    stub = {"kind": "more", "data": {"children": [comment.id]}}
    script.answer(f"/comments/{post.id}", [listing([], None), listing([stub], None)])
    assert forum.own_comments_under(post.id) == [comment]


def test_only_a_thread_that_is_gone_passes_for_an_empty_one(forum, world, script, post):
    assert forum.own_comments_under("absent") == []
    script.answer(f"/comments/{post.id}", {}, http_error(403))
    with pytest.raises(Unavailable):
        forum.own_comments_under(post.id)
    with pytest.raises(Refused):
        forum.own_comments_under(post.id)
    world.faults.inject("history", Fault("empty"))
    with pytest.raises(Unavailable):
        forum.own_comments(since=0)


@pytest.mark.parametrize(
    "text",
    [
        "1abc2d",
        " T3_1ABC2D\n",
        "https://www.reddit.com/r/news/comments/1abc2d/a_story/",
        "<https://old.reddit.com/r/news/comments/1abc2d/comments/xyz/?context=3>",
        "np.reddit.com/r/comments/comments/1abc2d",
        "http://127.0.0.1:8000/comments/1abc2d.json",
        "/r/gallery/comments/1abc2d/",
        "https://www.reddit.com/user/ida-renn/comments/1abc2d/story/",
        "https://redd.it/1abc2d?share=1",
    ],
)
def test_a_post_is_recognised_however_it_is_named(text):
    assert post_id_in(text) == "1abc2d"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "t1_abc",
        "two words",
        "r/news",
        "https://i.redd.it/abc",
        "https://www.reddit.com/r/news/s/AbC123",
        "https://lemmy.example/post/12",
    ],
)
def test_other_text_names_no_post(text):
    assert post_id_in(text) is None


def whole_listing(forum, between_pages=lambda page: None):
    page = forum.listing("news", after=None)
    ids = [post.id for post in page.posts]
    while page.after:
        assert not page.is_cut
        between_pages(page)
        page = forum.listing("news", after=page.after)
        ids += [post.id for post in page.posts]
    return ids, page.is_cut


@pytest.mark.parametrize(("count", "is_cut"), [(0, False), (200, False), (1001, True)])
def test_a_listing_says_when_it_ends_at_reddits_limit(forum, world, count, is_cut):
    ids = [world.add_post("news", URL).id for _ in range(count)]
    assert whole_listing(forum) == (ids[::-1][:1000], is_cut)


@pytest.mark.parametrize(("removed", "listed", "is_cut"), [(1, 250, False), (2, 100, True)])
def test_a_listing_whose_anchor_goes_is_continued_or_cut(forum, world, removed, listed, is_cut):
    ids = [world.add_post("news", URL).id for _ in range(250)]

    def remove_last(page):
        for post in page.posts[-removed:]:
            world.posts[post.id].removed = True

    assert whole_listing(forum, remove_last) == (ids[::-1][:listed], is_cut)


def test_a_listing_that_repeats_itself_is_cut(forum, script):
    script.answer(NEW, *[listing([thing("a")], "t3_a")] * 5)
    assert whole_listing(forum) == (["a"], True)


@pytest.mark.parametrize("step", [-86_400, 86_400])
def test_an_interrupted_search_outlasts_a_setting_of_the_clock(forum, world, script, clock, step):
    script.answer(NEW, listing([thing("a")], "t3_a"), web_page(403), listing([thing("b")]))
    with pytest.raises(Unavailable):
        new_posts(forum)
    clock.step(step)
    assert [post.id for post in new_posts(forum)] == ["a", "b"]
