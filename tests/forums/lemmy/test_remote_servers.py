"""Communities on other servers: their sidebars, their moderators and their history."""

import pytest

from tests.forums.lemmy.rig import NEWS, REMOTE, items_in
from tldrbot.forums.errors import OutcomeUnknown, Unavailable
from tldrbot.sandbox.faults import Fault
from tldrbot.sandbox.lemmy.remote import RemoteServer
from tldrbot.sandbox.server import Response, json_response


def told(rig):
    return [letter.recipient for letter in rig.world.letters]


def answer_for(far, path, response):
    far.respond = lambda request: response if request.path == path else far.answer(request)


@pytest.mark.parametrize("software", ["lemmy", "piefed"])
def test_an_edit_that_the_instance_dropped_is_obeyed(rig, forum, software):
    with RemoteServer(rig.world, software=software) as far:
        name = far.add_community("world").name
        forum.moderators(name)
        rig.world.edit_settings(name, "enabled: no")
        assert name not in forum.settings_pages([name])
        assert forum.settings_page(name).text == "enabled: no"
    assert rig.instance.sidebar_copies[name] == ("enabled: no", None)
    assert not any("Authorization" in request.headers for request in far.requests)


def test_a_server_that_closes_its_api_is_asked_through_activitypub(rig, forum, far, far_name):
    rig.world.edit_settings(far_name, "review: all")
    answer_for(far, "/api/v3/community", json_response({"error": "instance_is_private"}, 400))
    assert forum.settings_page(far_name).text == "review: all"


@pytest.mark.parametrize(
    "response",
    [
        Response(503),
        Response(429),
        Response(302, headers={"Location": "/elsewhere"}),
        Response(delivery="drop"),
        json_response({}),
        json_response({"type": "Group", "summary": "<code>tldrbot enabled: no</code>"}),
    ],
)
def test_an_unconfirmed_sidebar_is_an_outage_of_that_community(forum, far, far_name, response):
    far.respond = lambda _: response
    with pytest.raises(Unavailable, match="cannot be confirmed"):
        forum.settings_page(far_name)
    assert forum.settings_page(NEWS) is None


def test_a_server_that_does_not_answer_is_left_alone_for_a_while(forum, far, far_name, clock):
    far.respond = lambda _: Response(delivery="drop")
    with pytest.raises(Unavailable):
        forum.settings_page(far_name)
    far.respond = far.answer
    with pytest.raises(Unavailable):
        forum.settings_page(far_name)
    clock.sleep(60)
    assert forum.settings_page(far_name) is None


def test_a_server_in_a_private_network_is_not_asked(rig, far, far_name):
    forum = rig.new_forum(allow_networks=[])
    with pytest.raises(Unavailable, match=r"fetch\.allow_networks"):
        forum.settings_page(far_name)
    assert (forum.would_alter(far_name, "Summary"), far.requests) == (False, [])


def test_each_moderator_is_told_where_a_message_can_be_dropped(rig, forum, far, far_name):
    rig.world.communities[far_name].moderators = ["ada", "bob"]
    rig.news.moderators = [f"cy@{far.host}", "dee", "eve"]
    for name in (far_name, NEWS):
        forum.tell_moderators(name, "Settings", "Line 2 is wrong")
    assert told(rig) == ["ada", "bob", f"cy@{far.host}", "dee"]


def test_bots_and_banned_moderators_are_passed_over(rig, forum, version):
    rig.news.moderators = ["automod", "outcast", "ada"]
    rig.world.bots.add("automod")
    rig.instance.banned_people.add("outcast")
    forum.tell_moderators(NEWS, "A draft", "Approve it?", everyone=True)
    # 1.0's list of moderators does not say who is banned.
    assert told(rig) == {"0.19": ["ada"], "1.0": ["outcast", "ada"]}[version]


def test_an_unclear_send_does_not_keep_the_others_from_being_told(rig, forum):
    rig.news.moderators = ["ada", "bob", "cy"]
    rig.world.faults.inject("message", Fault("server-error"))
    forum.tell_moderators(NEWS, "Settings", "Line 2 is wrong")
    assert told(rig) == ["bob"]
    rig.world.faults.inject("message", Fault("server-error"), Fault("rate-limit"))
    with pytest.raises(OutcomeUnknown):
        forum.tell_moderators(NEWS, "Settings", "Line 2 is wrong")


def test_moderators_on_piefed_are_told_once_the_account_is_a_day_old(rig, clock):
    rig.instance.account_created = clock.now()
    forum = rig.new_forum()
    with RemoteServer(rig.world, software="piefed") as far:
        rig.news.moderators = [f"ada@{far.host}"]
        with pytest.raises(Unavailable, match="day old"):
            forum.tell_moderators(NEWS, "Settings", "Line 2 is wrong")
        clock.sleep(24 * 3600)
        forum.tell_moderators(NEWS, "Settings", "Line 2 is wrong")
    assert told(rig) == rig.news.moderators


def test_a_full_notice_goes_without_its_subject(rig, forum):
    forum.tell_moderators(NEWS, "A draft", "x" * 10_000)
    assert [letter.body for letter in rig.world.letters] == ["x" * 10_000]


def pages_of(forum, name):
    pages = [forum.listing(name, after=None)]
    while pages[-1].after:
        pages.append(forum.listing(name, after=pages[-1].after))
    return pages


@pytest.mark.parametrize("posts", [3, 60])
def test_a_listing_says_what_the_instance_may_lack(rig, forum, posts):
    rig.world.add_community(REMOTE)
    for _ in range(posts):
        rig.add_post(REMOTE)
    pages = pages_of(forum, REMOTE)
    assert sum(len(page.posts) for page in pages) == min(posts, 50)
    assert ("nobody" in pages[0].gap, pages[-1].is_cut) == (True, True)
    assert rig.instance.followed == set()
    forum.confirm_open(REMOTE)
    last = pages_of(forum, REMOTE)[-1]
    assert (last.gap, last.is_cut) == ("", posts >= 50)


def test_a_listing_waits_for_posts_that_load_in_the_background(rig, forum, clock):
    def load_slowly(body):
        del items_in(body)[max(int(clock.monotonic()) - 7, 0) :]

    rig.world.add_community(REMOTE)
    for _ in range(10):
        rig.add_post(REMOTE)
    rig.edit("GET /post/list", load_slowly)
    assert len(forum.listing(REMOTE, after=None).posts) == 10
