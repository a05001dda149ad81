import pytest

from tldrbot.bot.inbox import commands
from tldrbot.store.communities import EVERYWHERE, Communities
from tldrbot.store.figures import add_up, read_subtotals
from tldrbot.store.forum_status import load_forum_records
from tldrbot.store.reports import Selection


def answers(rig):
    return [letter.body.replace("\\", "") for letter in rig.world.letters]


def unread(rig):
    return load_forum_records(rig.database)[rig.forum_name].unread_messages


def test_anyone_gets_help_but_an_echo_soon_gets_silence(rig):
    for _ in range(6):
        rig.write("echo", "Help")
        rig.run()
    assert ["opt out" in answer for answer in answers(rig)] == [True] * 3


def test_a_moderator_gets_the_settings_in_force_and_the_weeks_figures(rig):
    rig.world.edit_settings(rig.news, "sentences: 2")
    rig.post(), rig.post(nsfw=True)
    rig.run()
    rig.write("moderator", f"status {rig.news}")
    rig.write("stranger", f"status {rig.news}")
    rig.run()
    told, refused = answers(rig)
    assert "sentences: 2" in told
    assert "2 posts, 1 summaries" in told
    assert "sentences" not in refused


def test_moderators_pause_and_resume_but_cannot_lift_the_operators_pause(rig):
    post = rig.post()
    rig.write("moderator", "pause news")
    rig.write("stranger", "resume news")
    rig.run()
    rig.restart()
    assert not rig.comments()
    Communities(rig.database).pause(EVERYWHERE)
    rig.write("moderator", f"resume {rig.news}")
    rig.run()
    assert (rig.comments(), "operator" in answers(rig)[-1]) == ([], True)
    Communities(rig.database).resume(EVERYWHERE)
    rig.run()
    assert len(rig.comments(post)) == 1


def test_a_stranger_cannot_pause(rig):
    rig.post()
    rig.write("stranger", f"pause {rig.news}")
    rig.run()
    assert len(rig.comments()) == 1


def test_what_is_not_understood_stays_unread_and_a_moderator_is_told_once(rig):
    rig.post()
    rig.run()
    [comment] = rig.comments()
    rig.write("journalist", "Your bot misquoted my article")
    rig.answer(comment, "moderator", "Please delete this, it's misleading")
    rig.write("moderator", "Are you there?")
    rig.run()
    rig.restart()
    assert (unread(rig), [each.read for each in rig.world.inbox]) == (3, [False] * 3)
    [hint] = answers(rig)
    assert "redo" in hint
    assert not comment.deleted
    rig.world.inbox[0].read = True
    rig.run()
    assert unread(rig) == 2


def test_a_pile_of_unread_messages_hides_no_command(rig):
    for number in range(130):
        rig.write(f"reader{number}", "Hello there, who runs this?")
    rig.run()
    rig.write("poster", "opt out")
    post = rig.post()
    rig.run()
    assert rig.outcome(post) == ("skipped", "opted-out")


def test_a_subject_is_a_command_but_not_when_a_chat_repeats_it(reddit):
    reddit.write("poster", "I do not want these", subject="Opt out")
    first = reddit.post()
    reddit.run()
    reddit.write("poster", "opt in", subject="re: Opt out")
    reddit.write("poster", "Cheers", subject="re: Opt out")
    second = reddit.post()
    reddit.run()
    assert [len(reddit.comments(post)) for post in (first, second)] == [0, 1]


def test_the_readers_response_outlasts_the_text_as_numbers(rig):
    rig.post(), rig.post()
    rig.run()
    liked, disliked = rig.comments()
    liked.score, disliked.score = 12, -8
    rig.answer(liked, "ann", "Good bot!")
    rig.answer(liked, "bob", "Bad bot, it left the verdict out")
    rig.answer(liked, "cem", "Not a good bot")
    rig.run()
    rig.restart(after=3 * 86400)
    rig.services.forget_old()
    site = add_up(read_subtotals(rig.database, Selection(since=0, site="news.example")))
    assert (site.summaries, site.retracted, site.mean_score) == (2, 1, 2)
    assert (site.good_bot, site.bad_bot, unread(rig)) == (1, 1, 2)


@pytest.mark.parametrize(
    ("body", "meant"),
    [
        ("Pause r/News.", ("pause", "r/news")),
        ("u/tldrbot please resume my\\_sub, thanks", ("resume", "my_sub")),
        ("!status [!news@a.example](https://a.example/c/news)", ("status", "!news@a.example")),
        ("pause\r\nnews@a.example", ("pause", "news@a.example")),
        ("status please", ("status", "")),
        ("do not pause news", None),
        ("pause news until Monday", None),
    ],
)
def test_a_community_is_named_as_people_type_it(body, meant):
    assert commands.about_community(body) == meant


@pytest.mark.parametrize(
    ("body", "meant"),
    [("!redo", []), ("Redo without #1 and 3", [1, 3]), ("redo without", None), ("no redo", None)],
)
def test_redo_is_the_word_alone_or_with_numbers(body, meant):
    assert commands.redo_without(body) == meant


def test_a_complaint_under_a_subject_that_is_a_command_stays_unread(reddit):
    reddit.write("journalist", "Your bot misquoted my article", subject="Help")
    reddit.run()
    assert (len(answers(reddit)), unread(reddit)) == (1, 1)
