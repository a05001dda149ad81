import pytest

from tests.forums.lemmy.rig import NEWS, reply
from tldrbot.forums.errors import CommunityClosed, Unavailable
from tldrbot.sandbox.server import json_response


def test_a_ban_from_a_communitys_server_closes_it_and_costs_no_login(rig, forum, post):
    rig.answer("POST /comment", json_response({"error": "site_ban"}, 400))
    with pytest.raises(CommunityClosed):
        reply(forum, post)
    assert (rig.instance.logins, len(rig.sent("POST /comment"))) == (1, 1)


def test_a_moderator_who_blocks_the_bot_is_passed_over(rig, forum):
    rig.news.moderators.append("deputy")

    def block_once(_):
        del rig.overrides["POST /private_message"]
        return json_response({"error": "person_is_blocked"}, 400)

    rig.overrides["POST /private_message"] = block_once
    forum.tell_moderators(NEWS, "Subject", "Text")
    assert [letter.recipient for letter in rig.world.letters] == ["deputy"]


def test_a_moderator_who_accepts_no_messages_is_passed_over(rig, forum, version):
    rig.news.moderators.append("deputy")
    rig.instance.messages_off.add("moderator")
    forum.tell_moderators(NEWS, "Subject", "Text")
    told = {"0.19": "moderator", "1.0": "deputy"}[version]
    assert [letter.recipient for letter in rig.world.letters] == [told]


def test_a_misspelt_remote_community_is_missing_and_an_outage_is_not(rig, forum):
    with pytest.raises(CommunityClosed, match="misspelt"):
        forum.confirm_open("wrold@far.example")
    assert len(rig.sent("GET /community")) == 1
    fault = json_response({"error": "unknown", "message": "Pool timed out"}, 400)
    rig.answer("GET /community", fault)
    rig.answer("GET /resolve_object", fault)
    with pytest.raises(Unavailable):
        forum.confirm_open("world@far.example")


def test_the_check_says_that_downvotes_are_ignored(rig):
    rig.instance.downvotes = "disable"
    assert "delete_below_score" in rig.new_forum().check_account()[-1].text


def test_the_check_says_that_only_local_downvotes_count(rig, version):
    rig.instance.downvotes = "local"
    findings = rig.new_forum().check_account()
    assert any("own users' downvotes" in each.text for each in findings) == (version == "1.0")
