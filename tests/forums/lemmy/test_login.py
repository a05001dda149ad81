import json
import traceback

import pytest

from tests.forums.lemmy.rig import NEWS, REMOTE, listed, open_rig, reply
from tldrbot.forums.errors import CommunityClosed, LoginRefused, Refused, Unavailable
from tldrbot.sandbox.faults import Fault
from tldrbot.sandbox.server import LoopbackServer, Response, json_response
from tldrbot.sandbox.world import BOT, PASSWORD

NODEINFO = "GET /.well-known/nodeinfo"


@pytest.mark.parametrize(
    ("name", "release"), [("piefed", "1.3.0"), ("lemmy", "0.18.5"), ("lemmy", "nightly")]
)
def test_other_software_is_named_and_gets_no_password(rig, name, release):
    rig.answer("GET /nodeinfo/2.1", json_response({"software": {"name": name, "version": release}}))
    with pytest.raises(LoginRefused, match=f"runs {name} {release}"):
        rig.new_forum().log_in()
    assert rig.writes() == []


def test_a_site_without_nodeinfo_is_not_lemmy(rig):
    rig.answer(NODEINFO, Response(404, b"<h1>Not found</h1>"))
    with pytest.raises(LoginRefused, match="not a Lemmy instance"):
        rig.new_forum().log_in()


def test_no_other_host_is_asked(rig):
    asked = []
    with LoopbackServer(lambda request: asked.append(request) or Response()) as other:
        rig.answer(NODEINFO, json_response({"links": [{"href": f"{other.url}/nodeinfo/2.1"}]}))
        rig.new_forum().log_in()
        rig.answer(NODEINFO, Response(301, headers={"Location": other.url}))
        with pytest.raises(LoginRefused, match="redirects"):
            rig.new_forum().log_in()
    assert asked == []


@pytest.mark.parametrize("name", ["TLDRbot", "@tldrbot@lemmy.example", "tldrbot@127.0.0.1"])
def test_the_name_may_be_typed_as_lemmy_shows_it(rig, name):
    assert rig.new_forum(username=name).log_in() == "tldrbot@lemmy.example"


def test_the_token_is_kept_privately_and_reused(rig, forum):
    assert rig.token_file.stat().st_mode & 0o777 == 0o600
    assert PASSWORD not in rig.token_file.read_text()
    rig.token_file.chmod(0o644)
    rig.new_forum().log_in()
    assert (rig.instance.logins, rig.token_file.stat().st_mode & 0o777) == (1, 0o600)
    assert list(rig.token_file.parent.iterdir()) == [rig.token_file]


def test_a_token_goes_only_to_its_own_instance_and_account(rig, forum, version, clock, tmp_path):
    [token] = rig.instance.tokens
    with pytest.raises(LoginRefused):
        rig.new_forum(username="another").log_in()
    with open_rig(version, clock, tmp_path) as other:
        other.new_forum().log_in()
    assert not any(token in str(request.headers) for request in other.requests)


@pytest.mark.parametrize("content", [b"", b"\xff\xfe{", b"[]", b'{"jwt": "two\\nlines"}'])
def test_a_damaged_token_file_is_replaced(rig, content):
    rig.token_file.write_bytes(content)
    rig.new_forum().log_in()
    assert json.loads(rig.token_file.read_text())["jwt"] in rig.instance.tokens


def test_a_token_that_cannot_be_kept_is_still_used(rig, caplog):
    rig.token_file.mkdir()
    assert listed(rig.new_forum()) == []
    assert "cannot keep the Lemmy token" in caplog.text


def test_a_stale_stored_token_is_replaced(rig, forum):
    rig.instance.tokens.clear()
    rig.new_forum().log_in()
    assert rig.instance.logins == 2


def test_an_anonymous_listing_does_not_count(rig, forum):
    rig.add_post()
    listed(forum)
    hidden = rig.add_post(nsfw=True)
    rig.instance.tokens.clear()
    assert hidden.id in [post.id for post in listed(forum)]
    assert rig.instance.logins == 2


def test_an_anonymous_look_at_own_comments_does_not_count(rig, forum, post):
    rig.instance.tokens.clear()
    forum.own_comments_under(post.id)
    [token] = rig.instance.tokens
    assert rig.sent("GET /comment/list")[-1].headers["Authorization"] == f"Bearer {token}"


def test_a_bad_token_hides_no_ban_and_loses_no_remote_community(rig, forum):
    rig.world.add_community(REMOTE)
    rig.news.bot_banned = True
    rig.instance.tokens.clear()
    with pytest.raises(CommunityClosed, match="banned"):
        forum.settings_page(NEWS)
    rig.instance.tokens.clear()
    forum.confirm_open(REMOTE)


def test_a_write_is_repeated_after_its_token_is_refused(rig, forum, post):
    rig.instance.tokens.clear()
    reply(forum, post, language=None)
    assert (len(rig.sent("POST /comment")), len(rig.world.bot_comments())) == (2, 1)


def test_a_server_that_refuses_every_token_gets_one_more_login(rig, forum, post):
    rig.answer("POST /comment", json_response({"error": "incorrect_login"}, 401))
    with pytest.raises(Unavailable):
        reply(forum, post)
    assert rig.instance.logins == 2


def test_a_site_ban_is_a_refused_login(rig, forum):
    rig.instance.site_banned = True
    with pytest.raises(LoginRefused, match="banned"):
        listed(forum)


def test_an_outage_while_logging_in_again_passes(rig, forum):
    rig.instance.tokens.clear()
    rig.world.faults.inject("login", Fault("server-error"))
    with pytest.raises(Unavailable):
        forum.inbox(since=0)
    assert forum.inbox(since=0) == []


def test_a_server_that_echoes_secrets_gets_them_into_no_error(rig):
    def echo(request):
        return json_response({"error": request.body.decode(), "message": PASSWORD}, 400)

    rig.overrides |= {"POST /user/login": echo, "POST /account/auth/login": echo}
    with pytest.raises(Unavailable) as raised:
        rig.new_forum().log_in()
    assert PASSWORD not in "".join(traceback.format_exception(raised.value))


def test_the_bot_flag_alone_is_set_and_only_once(rig, forum):
    rig.new_forum().log_in()
    saved = [json.loads(request.body) for request in rig.requests if request.method == "PUT"]
    assert (saved, rig.instance.bot_account) == ([{"bot_account": True}], True)


def test_a_read_only_client_writes_nothing_but_the_login(rig):
    rig.world.add_community(REMOTE)
    own = rig.world.add_comment(rig.add_post().id, BOT, "Summary")
    rig.world.notify("private", "ada", body="Hello")
    forum = rig.new_forum(read_only=True)
    listed(forum, REMOTE)
    forum.mark_read(forum.inbox(since=0))
    with pytest.raises(Refused):
        reply(forum, listed(forum)[0])
    with pytest.raises(Refused):
        forum.delete(own.id)
    assert [route.rpartition("/")[2] for route in rig.writes()] == ["login"]


def test_an_upgrade_to_the_new_api_is_noticed(clock, tmp_path):
    with open_rig("0.19", clock, tmp_path) as rig, open_rig("1.0", clock, tmp_path) as upgraded:
        forum = rig.new_forum()
        forum.log_in()
        rig.sandbox = upgraded.sandbox
        upgraded.world.notify("private", "ada", body="Hello")
        clock.sleep(3600)
        assert [message.body for message in forum.inbox(since=0)] == ["Hello"]


def test_a_passing_404_does_not_end_a_running_bot(rig, forum, clock):
    rig.answer(NODEINFO, Response(404))
    clock.sleep(3600)
    assert listed(forum) == []


def test_the_check_warns_of_settings_that_hide_things(rig):
    def warnings():
        findings = rig.new_forum(read_only=True).check_account()
        return [finding.text for finding in findings if finding.level == "warning"]

    rig.instance.bio, rig.instance.show_bot_accounts = "", False
    rig.instance.account_languages = ["en"]
    for text, word in zip(warnings(), ["marked", "bio", "Show Bot", "languages"], strict=True):
        assert word in text
