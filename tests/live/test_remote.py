"""What federation loses, between two real servers."""

import json

from tldrbot.sandbox.world import BOT, MODERATOR


def test_a_trial_waits_for_the_posts_and_says_that_some_may_be_missing(federated):
    federated.move_to("unseen")
    federated.post()
    trial = federated.run("trial", f"lemmy/{federated.news.name}", "--json")
    assert len(json.loads(trial.stdout)["posts"]) == 1, trial.stderr
    assert "nobody on the bot's instance follows" in trial.stdout


def test_a_sidebar_edit_that_federation_dropped_is_obeyed(federated):
    stage, world = federated, federated.world

    def copy():
        return json.dumps(world.home.community_view(world.home.person(BOT), stage.news.name))

    stage.move_to("unfollowed")
    stage.post()
    # The edit follows the look-up at once, because a debug build renews its copy after 20 seconds.
    copy()
    world.edit_settings(stage.news.name, "enabled: no")
    dry_run = stage.run("run", "--once", "--dry-run")
    assert (dry_run.returncode, "TL;DR" in dry_run.stdout) == (0, False)
    assert "enabled: no" not in copy()
    world.edit_settings(stage.news.name, None)
    assert "TL;DR" in stage.run("run", "--once", "--dry-run").stdout


def test_a_notice_gets_past_a_moderator_who_blocks_the_bot(federated):
    stage, world = federated, federated.world
    stage.move_to("team")
    world.bots.add("reminder")
    stage.news.moderators.append("reminder")
    stage.news.moderators.append("ada")
    world.block_bot(MODERATOR)
    stage.run_daemon()
    world.edit_settings(stage.news.name, "sentences: many")
    assert "many" in stage.until(lambda: stage.letters("ada"))[0]
    assert stage.letters(MODERATOR) == stage.letters("reminder") == []


def test_no_draft_is_offered_that_the_slur_filter_would_stop(federated):
    stage, world = federated, federated.world
    world.set_site(world.server, slur_filter_regex=(r"\bbarrier\b", ""))
    stage.opt_in(world, stage.news.name, "review: all")
    stage.run_daemon()
    world.add_post(stage.news.name, stage.link(0))
    stage.logs("slur-filter")
    stage.post(1)
    assert len(stage.until(stage.drafts_sent)) == 1
    assert "*removed*" not in "".join(stage.letters(MODERATOR))
