import pytest

from tests.forums.reddit.helper import new_posts
from tldrbot.forums.errors import CommunityClosed, Refused, Unavailable
from tldrbot.sandbox.faults import Fault
from tldrbot.sandbox.reddit.answers import http_error
from tldrbot.sandbox.server import Response
from tldrbot.sandbox.world import BOT

WIKI = "/r/news/wiki/tldrbot"


def problems(findings):
    return [(finding.level, finding.text) for finding in findings if finding.level != "ok"]


def test_no_page_costs_one_request_and_a_page_two(forum, world):
    assert forum.settings_page("news") is None
    assert len(world.requests) == 1
    world.edit_settings("news", "sentences: 2")
    first = forum.settings_page("news")
    assert (first.text, first.trusted, len(world.requests)) == ("sentences: 2", True, 3)
    world.edit_settings("news", "")
    assert forum.settings_page("news").revision != first.revision


@pytest.mark.parametrize(("editor", "trusted"), [("MODERATOR", True), ("x", False), (None, False)])
def test_only_a_current_moderators_revision_is_trusted(forum, world, editor, trusted):
    world.edit_settings("news", "sentences: 2", editor)
    assert forum.settings_page("news").trusted is trusted


@pytest.mark.parametrize(
    ("state", "reason"),
    [({"wiki_disabled": True}, "disabled"), ({"settings_readable": False}, "unreadable")],
)
def test_a_page_that_cannot_be_read_is_not_no_page(forum, world, state, reason):
    world.add_community("news", **state)
    with pytest.raises(Refused) as raised:
        forum.settings_page("news")
    assert raised.value.reason == reason


def test_an_odd_answer_is_not_no_page(forum, world):
    world.faults.inject("community", Fault("empty"))
    with pytest.raises(Unavailable):
        forum.settings_page("news")


def test_a_bare_404_is_no_page_only_if_the_subreddit_exists(forum, script):
    script.answer(WIKI, http_error(404), http_error(404))
    assert forum.settings_page("news") is None
    script.answer("/r/news/new", http_error(404))
    with pytest.raises(CommunityClosed):
        forum.settings_page("news")


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (http_error(403, "private"), "private"),
        (http_error(403, "quarantined"), "private"),
        (http_error(403, "gated"), "private"),
        (http_error(404, "banned"), "missing"),
        (Response(302, headers={"location": "/subreddits/search?q=news"}), "missing"),
    ],
)
def test_every_route_names_a_closed_subreddit_alike(forum, script, answer, reason):
    calls = {
        WIKI: forum.settings_page,
        "/r/news/about": forum.confirm_open,
        "/r/news/about/moderators": forum.moderators,
        "/r/news/new": lambda name: new_posts(forum, name),
    }
    for path, call in calls.items():
        script.answer(path, answer)
        with pytest.raises(CommunityClosed) as raised:
            call("news")
        assert raised.value.reason == reason


def test_a_ban_is_noticed(forum, world):
    world.add_community("news", bot_banned=True, settings="")
    for call in (forum.confirm_open, forum.moderators, forum.settings_page):
        with pytest.raises(CommunityClosed) as raised:
            call("news")
        assert raised.value.reason == "banned"


def test_a_subreddit_for_approved_commenters_is_closed_to_others(forum, script):
    restricted = {"subreddit_type": "restricted", "restrict_commenting": True}
    approved = restricted | {"user_is_contributor": True}
    script.answer("/r/news/about", {"data": approved}, {"data": restricted})
    forum.confirm_open("news")
    with pytest.raises(CommunityClosed, match="approved users"):
        forum.confirm_open("news")


def test_an_invitation_counts_only_if_reddit_agrees(forum, world):
    assert not forum.accept_invitation("news")
    assert not forum.accept_invitation("absent")
    world.invite_bot("news")
    assert forum.accept_invitation("news")
    assert forum.accept_invitation("news")
    assert forum.moderators("news") == ["moderator", BOT]
    world.add_community("other")
    world.add_community(f"u_{BOT}", moderators=[BOT])
    assert forum.moderated() == ["news"]


def test_the_account_check_grades_missing_scopes(connect, sandbox):
    assert problems(connect().check_account()) == []
    sandbox.authority.scopes = {"identity", "read", "history"}
    found = problems(connect().check_account())
    assert [level for level, _ in found] == ["error"] + ["warning"] * 7
    assert all("tldrbot login" in text for _, text in found)


@pytest.mark.parametrize(
    ("state", "level", "words"),
    [
        ({"closed": "missing"}, "error", "spelling"),
        ({"bot_banned": True}, "error", "lift the ban"),
        ({"settings_readable": False}, "error", "wiki permission"),
        ({"settings": "", "settings_editor": "stranger"}, "warning", "save it again"),
        ({"settings": "", "settings_open": True}, "warning", "may edit"),
        (
            {"settings": "", "settings_open": True, "moderators": ["moderator", BOT]},
            "warning",
            "may edit",
        ),
    ],
)
def test_the_community_check_names_each_fix(forum, world, state, level, words):
    world.add_community("news", **state)
    [(found, text)] = problems(forum.check_community("news", sticky=False))
    assert found == level
    assert words in text


def test_sticky_needs_a_moderator(forum, world):
    world.edit_settings("news", "")
    assert "posts permission" in problems(forum.check_community("news", sticky=True))[0][1]
    world.communities["news"].moderators.append(BOT)
    assert problems(forum.check_community("news", sticky=True)) == []


def test_the_account_check_notices_that_mentions_are_off(forum, world, post, script):
    world.mentions_notified = False
    world.add_comment(post.id, "reader", "u/tldrbot")
    assert forum.inbox(since=0) == []
    script.answer("/api/v1/me/prefs", http_error(404))
    for words in ("cannot see whether", "no summons arrives; turn on"):
        [(level, text)] = problems(forum.check_account())
        assert (level, words in text) == ("warning", True)


@pytest.mark.parametrize(
    ("permlevel", "editors", "wiki_open", "warned"),
    [
        (0, [], False, False),
        (0, [], True, True),
        (0, ["stranger"], False, True),
        (1, [], True, False),
        (1, ["moderator"], True, False),
        (1, ["stranger"], False, True),
        (2, ["stranger"], True, False),
    ],
)
def test_only_a_page_that_others_may_edit_gets_a_warning(
    forum, world, script, permlevel, editors, wiki_open, warned
):
    world.add_community("news", settings="", settings_open=wiki_open, moderators=["moderator", BOT])
    listed = [{"kind": "t2", "data": {"name": name}} for name in editors]
    settings = {"data": {"permlevel": permlevel, "editors": listed}}
    script.answer("/r/news/wiki/settings/tldrbot", settings)
    found = problems(forum.check_community("news", sticky=False))
    assert ["only approved wiki contributors" in text for _, text in found] == [True] * warned


@pytest.mark.parametrize("scopes", [{"modwiki"}, set()])
def test_a_rule_that_the_token_cannot_see_is_no_cause_for_a_warning(
    connect, sandbox, world, scopes
):
    world.add_community("news", settings="", moderators=["moderator", BOT])
    sandbox.authority.scopes = {"identity", "read", "wikiread", *scopes}
    findings = connect().check_community("news", sticky=False)
    assert problems(findings) == []
    assert ("cannot see" in findings[-1].text) == bool(scopes)


def test_the_capacity_check_warns_when_polling_takes_the_quota(forum):
    [roomy] = forum.check_capacity(50, poll_seconds=30)
    assert roomy.level == "ok"
    assert "33 of the 100" in roomy.text
    assert [each.level for each in forum.check_capacity(50, poll_seconds=2)] == ["warning"]
    assert [each.level for each in forum.check_capacity(1500, poll_seconds=30)] == ["warning"]
