import pytest

from tests.forums.lemmy.rig import NEWS, listed, reply
from tldrbot.forums.errors import Refused
from tldrbot.sandbox.server import Response


def refusal(call):
    with pytest.raises(Refused) as raised:
        call()
    return raised.value.reason


def test_a_comment_that_would_be_altered_is_neither_sent_nor_edited_in(rig, forum, post):
    comment = reply(forum, post)
    rig.instance.slur_filter = r"\bsumm(ary|it)\b"
    assert refusal(lambda: reply(forum, post)) == "slur-filter"
    assert refusal(lambda: forum.edit(comment.id, "The Summit", language="en")) == "slur-filter"
    assert [each.body for each in rig.world.bot_comments()] == ["Summary"]
    forum.edit(comment.id, "The summits", language="en")


def test_the_pattern_is_read_as_rust_reads_it_and_cannot_stall(rig, forum, post):
    rig.instance.slur_filter = r"(x+x+)+y|\b{start}[[:alpha:]&&[^a-r]]umm\x{61}ry"
    text = "x" * 5000 + " Summary"
    assert refusal(lambda: forum.reply(post, text, parent_id=None, language=None)) == "slur-filter"


def test_a_pattern_that_makes_no_sense_stops_the_comment(rig, forum, post):
    rig.instance.slur_filter = "("
    assert refusal(lambda: reply(forum, post)) == "slur-filter"
    assert rig.sent("POST /comment") == []


def test_a_comment_that_was_altered_all_the_same_is_deleted(rig, forum, post):
    rig.instance.slur_filter = "summary"
    rig.edit("GET /site", lambda body: body["site_view"]["local_site"].pop("slur_filter_regex"))
    assert refusal(lambda: reply(forum, post)) == "slur-filter"
    assert [each.deleted for each in rig.world.bot_comments()] == [True]


def test_the_filter_can_be_asked_beforehand(rig, forum):
    rig.instance.slur_filter = "summit"
    assert [forum.would_alter(NEWS, text) for text in ("The Summit", "The top")] == [True, False]


def test_the_filter_of_the_communitys_server_counts_too(far, far_name, rig, forum, clock):
    far.slur_filter = "summary"
    rig.add_post(far_name)
    [post] = listed(forum, far_name)
    assert refusal(lambda: reply(forum, post)) == "slur-filter"
    assert not any("Authorization" in request.headers for request in far.requests)
    far.respond = lambda _: Response(503)
    clock.sleep(600)
    assert forum.would_alter(far_name, "Summary")


def test_the_communitys_server_is_seldom_asked_for_its_filter(far, far_name, rig, forum):
    rig.add_post(far_name)
    [post] = listed(forum, far_name)
    reply(forum, post)
    far.requests.clear()
    reply(forum, post)
    assert (len(rig.world.bot_comments()), far.requests) == (2, [])
