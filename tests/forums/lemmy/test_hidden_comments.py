"""The account's own comments are found, or the client says that it cannot see them."""

import pytest

from tests.forums.lemmy.rig import NEWS, reply
from tldrbot.forums.errors import Unavailable
from tldrbot.sandbox.server import json_response

SETTINGS = [("show_bot_accounts", False), ("account_languages", ["de"]), ("blocked", {NEWS})]


def find(forum, post):
    return forum.find_reply(post.id, parent_id=None, sent_at=0, comments_before=0)


def assert_blind(forum, post, cause):
    with pytest.raises(Unavailable, match=cause):
        forum.own_comments_under(post.id)
    with pytest.raises(Unavailable, match=cause):
        find(forum, post)


@pytest.mark.parametrize(("setting", "value"), SETTINGS)
def test_what_the_account_hides_is_read_as_a_visitor(rig, forum, post, setting, value):
    comment = reply(forum, post)
    setattr(rig.instance, setting, value)
    assert find(forum, post) == comment
    assert forum.own_comments_under(post.id) == forum.own_comments(since=0) == [comment]


@pytest.mark.parametrize(("setting", "value"), SETTINGS)
def test_a_visitor_is_no_help_under_an_nsfw_post(rig, forum, post, setting, value):
    reply(forum, post)
    setattr(rig.instance, setting, value)
    rig.world.posts[post.id].nsfw = True
    assert_blind(forum, post, "settings hide")


def test_show_nsfw_is_turned_on_again(rig, forum, post):
    comment = reply(forum, post)
    forum.own_comments(since=0)
    rig.instance.show_nsfw, rig.world.posts[post.id].nsfw = False, True
    assert forum.own_comments_under(post.id) == [comment]


def test_an_instance_that_forbids_nsfw_blinds_the_bot_only_there(rig, forum, post):
    comment = reply(forum, post)
    for route in ("PUT /user/save_user_settings", "PUT /account/settings/save"):
        rig.answer(route, json_response({"error": "nsfw_not_allowed"}, 400))
    assert forum.own_comments(since=0) == [comment]
    rig.world.posts[post.id].nsfw = True
    assert_blind(forum, post, "NSFW")


def test_a_dry_run_leaves_show_nsfw_alone(rig, post):
    rig.world.posts[post.id].nsfw = True
    assert_blind(rig.new_forum(read_only=True), post, "NSFW")
    assert not rig.instance.show_nsfw


def test_a_hidden_community_is_seen_only_while_followed(rig, forum, post):
    comment = reply(forum, post)
    rig.instance.hidden.add(NEWS)
    assert_blind(forum, post, "hidden")
    forum.confirm_open(NEWS)
    assert forum.own_comments_under(post.id) == [comment]


def test_the_check_reports_a_blocked_community(rig):
    rig.instance.blocked.add(NEWS)
    findings = rig.new_forum().check_community(NEWS, sticky=False)
    assert ["blocks" in each.text for each in findings if each.level == "error"] == [True]
