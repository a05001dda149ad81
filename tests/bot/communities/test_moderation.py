import pytest

from tests.bot.rig import quotes
from tldrbot.forums.errors import Unavailable
from tldrbot.sandbox.faults import Fault
from tldrbot.sandbox.world import BOT

LATER = 241  # The settings page is read again.


def sentences_now(rig, after=LATER):
    """How many sentences a new post gets."""
    rig.run(after)
    post = rig.post()
    rig.run()
    return sum(len(quotes(comment)) for comment in rig.comments(post))


def test_files_take_effect_at_the_next_poll(rig):
    assert sentences_now(rig) == 3
    rig.opt_in("news", "\ufeffSentences: 1\r\n")
    assert sentences_now(rig, after=0) == 1
    rig.file(rig.news).unlink()
    assert sentences_now(rig, after=0) == 0
    added = rig.post(rig.opt_in("added"))
    rig.run()
    assert len(rig.comments(added)) == 1


def test_the_page_overrides_the_file_key_by_key_within_the_ceilings(rig):
    rig.operator = {"ceilings": {"sentences": 2}}
    rig.opt_in("news", "sentences: 1\nkeywords: no")
    rig.world.edit_settings(rig.news, "sentences: 5")
    assert sentences_now(rig) == 2
    assert "Keywords" not in rig.comments()[0].body
    rig.world.edit_settings(rig.news, None)
    assert sentences_now(rig) == 1


def test_the_page_is_read_before_the_first_reply(rig):
    rig.world.edit_settings(rig.news, "enabled: off")
    post = rig.post()
    rig.run()
    rig.run(after=3600)
    assert not rig.comments()
    assert "disabled" in rig.ledger.get(post.id).detail


def test_a_broken_page_keeps_the_last_good_one_and_sends_one_message(rig):
    rig.world.edit_settings(rig.news, "sentences: 1")
    rig.run()
    rig.world.edit_settings(rig.news, "sentences: 2\ndeny_flair: x")
    assert sentences_now(rig) == 1
    rig.bot = None
    assert sentences_now(rig) == 1
    [letter] = rig.world.letters
    assert "did you mean deny_flairs" in letter.body.replace("\\", "")
    rig.world.edit_settings(rig.news, "sentences: many")
    rig.run(LATER)
    assert len(rig.world.letters) == 2


@pytest.mark.parametrize("url", ["", "http://localhost:9931/v1"])
def test_moderators_are_told_once_if_their_page_asks_for_a_model_that_is_not_there(rig, url):
    rig.operator["model"] = {"url": url}
    rig.world.edit_settings(rig.news, "method: model")
    assert sentences_now(rig) == 3
    rig.restart(LATER)
    assert sum("has set none up" in letter.body for letter in rig.world.letters) == (not url)


def test_a_message_that_may_have_arrived_is_not_repeated(rig):
    rig.world.edit_settings(rig.news, "sentences: many")
    rig.world.faults.inject("message", Fault("server-error", stored=True))
    rig.run()
    rig.restart(LATER)
    assert len(rig.world.letters) == 1


def test_a_broken_file_keeps_the_last_good_one_across_restarts(rig):
    rig.opt_in("news", "sentences: 1")
    rig.run()
    rig.opt_in("news", "sentences: [")
    rig.bot = None
    assert sentences_now(rig) == 1


@pytest.mark.parametrize("broken", ["file", "page"])
def test_without_good_settings_the_community_waits(rig, broken):
    rig.opt_in("news", "nonsense: 1" if broken == "file" else "")
    rig.world.edit_settings(rig.news, "nonsense: 1" if broken == "page" else None)
    post = rig.post()
    rig.run()
    assert not rig.comments()
    rig.opt_in("news")
    rig.world.edit_settings(rig.news, "sentences: 2")
    rig.run(LATER)
    assert len(rig.comments(post)) == 1


def test_a_stranger_can_restrain_the_bot_until_a_moderator_saves_but_never_free_it(reddit):
    reddit.world.edit_settings("news", "sentences: 1")
    assert sentences_now(reddit) == 1
    reddit.world.edit_settings("news", "sentences: 2", editor="vandal")
    assert sentences_now(reddit) == 1
    reddit.world.edit_settings("news", "enabled: no", editor="vandal")
    assert sentences_now(reddit) == 0
    reddit.world.edit_settings("news", "enabled: yes", editor="vandal")
    assert sentences_now(reddit) == 0
    reddit.world.edit_settings("news", "sentences: 2")
    assert sentences_now(reddit) == 2
    [letter] = reddit.world.letters
    assert "is not a moderator" in letter.body


@pytest.mark.parametrize("memory", ["of the page", "of no page", "lost"])
@pytest.mark.parametrize("page", ["review: all", "enabled: no"])
def test_a_page_whose_editor_has_left_the_team_does_not_fall_to_the_defaults(reddit, page, memory):
    moderators = reddit.world.communities["news"].moderators
    moderators.append("ada")
    reddit.run()
    reddit.world.edit_settings("news", page, editor="ada")
    if memory != "of no page":
        reddit.run(LATER)
    moderators.remove("ada")
    if memory == "lost":
        reddit.lose_database()
    assert sentences_now(reddit) == 0
    assert "is not a moderator" in reddit.world.letters[0].body


def test_a_file_that_is_absent_for_a_while_keeps_its_pause_and_last_good_settings(rig):
    rig.opt_in("news", "sentences: 1")
    rig.write("moderator", "pause news")
    rig.run()
    rig.file(rig.news).unlink()
    rig.restart()
    rig.opt_in("news", "sentences: [")
    assert sentences_now(rig) == 0
    rig.write("moderator", "resume news")
    assert sentences_now(rig) == 1


def test_an_invited_community_keeps_the_settings_of_a_file_that_is_absent(reddit):
    reddit.accept_invitations = True
    reddit.opt_in("news", "sentences: 1")
    reddit.world.invite_bot("news")
    reddit.run()
    reddit.file("news").unlink()
    assert sentences_now(reddit) == 1
    reddit.opt_in("news")
    assert sentences_now(reddit) == 3


def test_a_digest_comes_once_a_week_and_only_if_it_is_wanted(rig):
    rig.opt_in("news", "digest: weekly")
    rig.opt_in("quiet")
    counts = []
    for _ in range(5):
        rig.restart(after=4 * 86400)
        rig.restart()
        counts.append(len(rig.world.letters))
    assert counts == [0, 0, 1, 1, 2]


def test_a_digest_that_cannot_be_sent_follows_later(rig):
    rig.opt_in("news", "digest: weekly")
    rig.run()
    rig.world.faults.inject("message", Fault("write-limit"))
    rig.run(after=7 * 86400)
    rig.run(after=600)
    rig.run(after=600)
    assert len(rig.world.letters) == 1


def test_an_unreadable_page_is_not_a_missing_page(reddit):
    community = reddit.world.communities["news"]
    reddit.world.edit_settings("news", "sentences: 1")
    community.settings_readable = False
    assert sentences_now(reddit) == 0
    community.settings_readable = True
    assert sentences_now(reddit) == 1
    community.settings_readable = False
    assert sentences_now(reddit) == 1


def test_a_subreddit_without_a_wiki_follows_its_file(reddit):
    reddit.world.communities["news"].wiki_disabled = True
    assert sentences_now(reddit) == 3


def test_fifty_pages_are_each_read_within_five_minutes(reddit):
    names = [reddit.news, *(reddit.opt_in(f"sub{number}") for number in range(49))]
    reddit.run()
    for _ in range(2):
        for name in names:
            reddit.world.edit_settings(name, "sentences: many")
        reddit.world.letters.clear()
        for _ in range(300 // 15 - 1):
            reddit.run(after=15)
        assert len(reddit.world.letters) == 50


def test_five_hundred_subreddits_stay_within_the_quota_from_the_start(reddit):
    for number in range(499):
        name = reddit.opt_in(f"sub{number}")
        reddit.world.edit_settings(name, "sentences: 2")
        reddit.post(name, age=86400)
    fresh = reddit.post("sub498")
    reddit.run()
    reddit.run()
    assert len(reddit.world.requests) < 100
    assert len(quotes(reddit.comments(fresh)[0])) == 2


@pytest.mark.parametrize("allowed", [True, False])
def test_an_invitation_opts_in_if_allowed_and_removal_opts_out(reddit, allowed):
    reddit.accept_invitations = allowed
    community = reddit.world.add_community("inviting")
    reddit.world.invite_bot("inviting")
    first = reddit.post("inviting")
    reddit.run()
    assert (len(reddit.comments(first)), BOT in community.moderators) == (allowed, allowed)
    community.moderators[:] = ["moderator"]
    reddit.run(LATER)
    second = reddit.post("inviting")
    reddit.run()
    assert not reddit.comments(second)


def test_a_forged_invitation_opts_nothing_in(reddit):
    reddit.accept_invitations = True
    reddit.world.add_community("unwilling")
    reddit.world.notify("invitation", "prankster", community="unwilling")
    reddit.post("unwilling")
    reddit.run()
    assert not reddit.comments()


def test_sticky_pins_but_displaces_nothing_and_never_causes_a_second_reply(rig):
    rig.opt_in("news", "sticky: yes")
    rig.world.communities[rig.news].moderators.append(BOT)
    failing, free, taken = rig.post(age=3), rig.post(age=2), rig.post(age=1)
    notice = rig.world.add_comment(taken.id, "moderator", "Rules")
    notice.pinned = True
    rig.world.faults.inject("pin", Fault("server-error"))
    rig.run()
    rig.run(after=600)
    pins = [[comment.pinned for comment in rig.comments(post)] for post in (failing, free, taken)]
    assert pins == [[False], [True], [False]]
    assert notice.pinned


def test_no_comment_goes_out_on_settings_over_a_minute_old(rig):
    rig.run()
    rig.world.edit_settings(rig.news, "enabled: no")
    rig.post()
    rig.run(after=61)
    assert not rig.comments()


def test_a_comment_waits_while_an_outage_hides_the_settings(rig):
    rig.run()
    post = rig.post()
    rig.world.faults.always = lambda asked: Fault("server-error") if asked == "community" else None
    rig.run(after=61)
    assert rig.outcome(post) == ("ready", "")
    rig.world.faults.clear()
    rig.run()
    assert len(rig.comments(post)) == 1


def test_moderators_who_list_a_path_as_a_domain_hear_once_of_the_key_for_it(rig):
    for sentences in (1, 2):
        page = f"deny_domains: [example.com/opinion]\nsentences: {sentences}"
        rig.world.edit_settings(rig.news, page)
        assert sentences_now(rig) == sentences
    [letter] = rig.world.letters
    assert "deny_urls" in letter.body.replace("\\", "")


def test_a_sidebar_that_its_own_server_does_not_confirm_keeps_the_bot_silent(rig):
    def unconfirmed(forum):
        def settings_page(_):
            raise Unavailable("its server does not answer")

        forum.settings_page, forum.settings_pages = settings_page, lambda _: {}
        return forum

    assert sentences_now(rig) == 3
    rig.wrap_forum, rig.bot = unconfirmed, None
    assert sentences_now(rig) == 0
