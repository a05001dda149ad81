import pytest

from tests.forums.lemmy.rig import NEWS, reply
from tldrbot.forums.errors import CommunityClosed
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
