"""Reposts, related threads and the gap between comments, on a real Lemmy."""

import json

from tldrbot.sandbox.news import earlier_news, related_page


def test_a_repost_is_skipped_and_a_later_story_is_linked_after_the_gap(stage):
    world, other = stage.world, related_page()
    corpus = stage.folder / "earlier.jsonl"
    corpus.write_text("\n".join(json.dumps({"text": text}) for text in earlier_news()))
    assert stage.run("corpus", "import", str(corpus)).returncode == 0
    stage.opt_in(world, stage.news.name, gap=30)
    stage.run_daemon()
    link = stage.link()
    first = stage.summary(world.add_post(stage.news.name, link))
    repost = world.add_post(stage.news.name, f"{link}?ref=feed")
    later = world.add_post(
        stage.news.name, stage.site.add(other.path, other.body), title=other.title
    )
    second = stage.summary(later)
    assert second.created - first.created >= 29
    assert f"{world.home.host}/post/" in second.body
    assert world.bot_comments(repost.id) == []
    world.add_comment(repost.id, "ada", stage.mention)
    assert "I already posted" in stage.summary(repost).body
