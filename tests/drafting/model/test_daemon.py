"""The real daemon with a model."""

import signal
import threading

from tests.daemon.stage import PATIENCE, ended, trap
from tldrbot.sandbox.server import Response


def test_a_pick_is_posted_with_its_notice_unless_it_is_disputed(stage, stand_in):
    world = stage.forum()
    stand_in.usual = lambda chat: [1]
    stage.opt_in(world, "news", "method: model\nreview: unsure")
    stage.opt_in(world, "plain")
    picked, plain = stage.post_sample(world, "news"), stage.post_sample(world, "plain", 1)
    assert stage.run("run", "--once").returncode == 0
    assert "language model" in world.bot_comments(picked.id)[0].body
    assert "language model" not in world.bot_comments(plain.id)[0].body
    assert len(stand_in.chats) == 1

    stand_in.usual = lambda chat: [
        next(n for n, text in chat.sentences.items() if text.startswith(("It ", "She ", "He ")))
    ]
    disputed = stage.post_sample(world, "news", 2)
    assert stage.run("run", "--once").returncode == 0
    assert (world.bot_comments(disputed.id), len(stand_in.chats)) == ([], 3)
    assert "approve" in world.letters[-1].body


def test_a_server_that_hangs_holds_up_neither_other_communities_nor_a_stop(stage, stand_in):
    world, asked = stage.forum(), threading.Event()
    stand_in.usual = lambda _: asked.set() or Response(delivery="hang")
    stage.settings["model"]["timeout_seconds"] = 10 * PATIENCE
    stage.settings["poll_seconds"] = 0.5
    stage.opt_in(world, "news", "method: model")
    stage.opt_in(world, "plain")
    for index in range(3):
        stage.post_sample(world, "news", index)
    daemon = stage.start("run")
    assert asked.wait(PATIENCE)
    replying = trap(world, "reply")
    plain = stage.post_sample(world, "plain", 3)
    assert replying.wait(PATIENCE)
    daemon.send_signal(signal.SIGTERM)
    done = ended(daemon)
    assert done.returncode == 0
    assert [comment.post_id for comment in world.bot_comments()] == [plain.id]
    assert "secret" not in done.stderr
    assert "Traceback" not in done.stderr
