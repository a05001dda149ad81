import pytest

from tests.forums.lemmy.rig import NEWS, REMOTE, items_in, listed, open_rig, reply
from tldrbot.forums.errors import CommunityClosed, Unavailable
from tldrbot.sandbox.faults import Fault
from tldrbot.sandbox.server import Response, json_response
from tldrbot.sandbox.world import BOT


def test_a_remote_community_is_followed_once(rig, forum, clock):
    rig.world.add_community(REMOTE)
    rig.add_post(REMOTE, age=86_400)
    forum.check_community(REMOTE, sticky=False)
    assert rig.instance.followed == set()
    [post] = listed(forum, REMOTE)
    assert (post.community, post.created) == (REMOTE, clock.now() - 86_400)
    listed(rig.new_forum(), REMOTE)
    assert len(rig.sent("POST /community/follow")) == 1


def test_a_lost_follow_is_made_again(rig, forum):
    rig.world.add_community(REMOTE)
    listed(forum, REMOTE)
    rig.instance.followed.clear()
    forum.confirm_open(REMOTE)
    assert rig.instance.followed == {REMOTE}


def test_a_refused_follow_closes_that_community_alone(rig, forum):
    rig.world.add_community(REMOTE)
    rig.answer("POST /community/follow", json_response({"error": "instance_is_blocked"}, 400))
    with pytest.raises(CommunityClosed, match="instance_is_blocked"):
        listed(forum, REMOTE)


def test_a_community_that_is_not_found_by_name_is_resolved(rig, forum):
    rig.world.add_community(REMOTE)
    rig.add_post(REMOTE)
    unknown = json_response({"error": "couldnt_find_community"}, 400)
    rig.overrides["GET /community"] = lambda request: (
        unknown if "name" in request.query else rig.sandbox.respond(request)
    )
    assert len(listed(forum, REMOTE)) == 1
    with pytest.raises(CommunityClosed, match="misspelt"):
        listed(forum, "wrold@far.example")


def test_a_poll_costs_one_request(rig, forum):
    rig.world.add_community(REMOTE)
    for name in (REMOTE, NEWS):
        rig.add_post(name)
        listed(forum, name)
        rig.requests.clear()
        forum.new_posts([name], since=0, is_known=lambda _: True)
        assert len(rig.requests) == 1


def test_a_community_keeps_the_name_that_it_was_asked_by(rig, forum):
    for name in ("news", f"news@{rig.front.url.removeprefix('http://')}"):
        added = rig.add_post()
        rig.world.add_comment(added.id, "ada", "@tldrbot@lemmy.example")
        assert listed(forum, name)[0].community == name
        assert forum.posts([added.id])[added.id].community == name
        assert forum.inbox(since=0)[-1].community == name


def test_a_page_of_pinned_posts_does_not_stop_the_paging(rig, forum):
    pinned = {rig.add_post(pinned=True).id for _ in range(50)}
    fresh = rig.add_post()
    posts = forum.new_posts([NEWS], since=0, is_known=pinned.__contains__)
    assert fresh.id in [post.id for post in posts]


def test_pictures_and_films_are_media(rig, forum):
    for name in ("a.png", "b.mp4", "c.pdf"):
        rig.add_post(url=f"https://paper.example/{name}")
    assert [post.kind for post in listed(forum)] == ["link", "media", "media"]


def test_a_spoiler_is_not_part_of_a_self_posts_prose(rig, forum):
    rig.add_post(url=None, text="Seen.\n::: spoiler End\nHidden.\n\nAlso hidden.\n:::\nAfter.")
    assert forum.markdown.prose(listed(forum)[0].text) == "Seen.\n\nAfter."


def test_malformed_items_lose_nothing_else(rig, forum):
    def spoil(body):
        if items := items_in(body):
            items[0]["post"]["id"] = "x"
            items[1]["post"] |= {"body": None, "url_content_type": None, "nsfw": None}
            items[:0] = [None, 7, {}]

    ids = [rig.add_post().id for _ in range(3)]
    rig.edit("GET /post/list", spoil)
    assert [post.id for post in listed(forum)] == [ids[1], ids[0]]


def test_a_time_without_a_zone_is_utc(rig, forum, version):
    added = rig.add_post()
    key = "published" if version == "0.19" else "published_at"
    rig.edit("GET /post", lambda body: body["post_view"]["post"].update({key: "1970-01-02T00:00"}))
    assert forum.posts([added.id])[added.id].created == 86_400


def test_a_malformed_comment_that_may_be_the_bots_proves_nothing(rig, forum, post):
    rig.world.add_comment(post.id, "ada", "First")
    rig.edit("GET /comment/list", lambda body: [each.pop("comment") for each in items_in(body)])
    assert forum.own_comments_under(post.id) == []
    reply(forum, post)
    with pytest.raises(Unavailable):
        forum.own_comments_under(post.id)


def test_a_proxys_404_is_not_a_deleted_post(rig, forum, post):
    rig.answer("GET /post", Response(404, b"<h1>Not found</h1>"))
    with pytest.raises(Unavailable):
        forum.posts([post.id])


def test_a_failed_read_is_tried_three_times_quickly(rig, forum, post, clock):
    started = clock.now()
    rig.world.faults.inject("lookup", Fault("drop"), Fault("server-error"))
    assert forum.posts([post.id]) == {post.id: post}
    assert 0 < clock.now() - started < 1.5
    rig.world.faults.inject("lookup", *[Fault("html")] * 3)
    with pytest.raises(Unavailable):
        forum.posts([post.id])


def test_without_a_thread_route_the_history_is_used(clock, tmp_path):
    with open_rig("0.19", clock, tmp_path) as rig:
        rig.answer("GET /comment/list", Response(404))
        rig.news.moderators.append(BOT)
        rig.world.add_comment(rig.add_post().id, BOT, "Elsewhere")
        rig.add_post()
        forum = rig.new_forum()
        comment = reply(forum, listed(forum)[0])
        assert forum.own_comments_under(comment.post_id) == [comment]
        forum.pin(comment)
        assert rig.world.comments[comment.id].pinned


def test_a_moderators_removal_is_seen(rig, forum, post):
    comment = reply(forum, post)
    rig.world.comments[comment.id].removed = True
    assert forum.comments([comment.id])[comment.id].removed
    assert forum.own_comments_under(post.id)[0].removed


@pytest.mark.parametrize("kinds", [["mention"], ["mention", "reply"]])
def test_a_reply_that_lemmy_reports_as_a_mention_is_one_reply(rig, forum, post, kinds):
    own = rig.world.add_comment(post.id, BOT, "Summary")
    answer = rig.world.add_comment(post.id, "ada", "@tldrbot delete", parent_id=own.id)
    rig.world.inbox.clear()
    for kind in kinds:
        rig.world.notify(kind, "ada", comment_id=answer.id)
    [message] = forum.inbox(since=0)
    assert message.kind == "reply"
    forum.mark_read([message])
    assert all(notice.read for notice in rig.world.inbox)


def test_a_mention_under_anothers_comment_is_a_mention(rig, forum, post):
    top = rig.world.add_comment(post.id, "bob", "Too long")
    rig.world.add_comment(post.id, "ada", "@tldrbot", parent_id=top.id)
    assert [forum.inbox(since=0)[0].kind for _ in range(2)] == ["mention"] * 2
    assert len(rig.sent("GET /comment")) == 1


def test_the_inbox_ignores_own_messages_and_deleted_summons(rig, forum, post):
    rig.world.notify("private", BOT, body="Done")
    rig.world.add_comment(post.id, "ada", "@tldrbot").deleted = True
    assert [message.kind for message in forum.inbox(since=0)] == ["other"]


def test_the_sites_default_time_range_hides_nothing(rig, forum, post, clock):
    comment = reply(forum, post)
    rig.instance.default_time_range = 60
    clock.sleep(120)
    assert forum.own_comments(since=0) == forum.own_comments_under(post.id) == [comment]
    assert [each.id for each in listed(forum)] == [post.id]


def test_a_post_from_another_server_is_found_by_its_own_address(rig, forum):
    rig.world.add_community(REMOTE)
    rig.add_post(REMOTE)
    rig.add_post()
    [post] = listed(forum, REMOTE)
    assert post.origin.startswith("https://far.example/post/")
    assert (forum.post_id_at(post.origin), listed(forum)[0].origin) == (post.id, "")


def test_a_post_carries_lemmys_description_of_its_link(rig, forum):
    rig.add_post(blurb="The barrier opens in May.")
    assert listed(forum)[0].blurb == "The barrier opens in May."


def test_votes_that_cancel_out_are_still_seen(rig, forum, post):
    comment = rig.world.add_comment(post.id, "tldrbot", "Summary")
    comment.downvotes = 3
    seen = forum.comments([comment.id])[comment.id]
    assert (seen.score, seen.upvotes, seen.downvotes) == (1, 3, 3)


def test_the_link_for_readers_names_the_instance_as_they_know_it(rig, forum, post):
    assert post.link_for_readers == f"https://lemmy.example/post/{post.id}"
    assert (forum.post_id_at(post.link_for_readers), rig.sent("GET /resolve_object")) == (
        post.id,
        [],
    )
