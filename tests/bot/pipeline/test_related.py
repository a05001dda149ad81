"""Which threads are linked, and when. Whether two articles tell one story has its own tests."""

import pytest

from tests.bot.rig import other_story
from tldrbot.store.stories import StoryRecords

LINE = "Also here on this story"


@pytest.fixture(autouse=True)
def every_article_tells_one_story(monkeypatch):
    def others(self, post_id):
        rows = self._database.query("SELECT post_id FROM stories WHERE post_id != ?", [post_id])
        return [other for (other,) in rows]

    monkeypatch.setattr(StoryRecords, "same_story", others)


def earlier(rig, number=1, **details):
    url = f"https://www.outlet{number}.example/story"
    rig.links.answers[url] = [other_story(url)]
    post = rig.post(url=url, **details)
    rig.run()
    return post


def later_comment(rig):
    post = rig.post()
    rig.run()
    return rig.comments(post)[0].body


def test_one_line_names_up_to_three_threads_by_their_outlets(rig):
    posts = [earlier(rig, number) for number in range(4)]
    *_, line, notice = later_comment(rig).split("\n\n")
    assert (line.startswith(LINE), line.count("]("), "I am a bot" in notice) == (True, 3, True)
    assert all(each in line for each in ("[outlet0", posts[0].id, "[outlet2"))


@pytest.mark.parametrize("case", ["removed", "deleted", "nsfw", "edited", "opted out", "off"])
def test_what_is_never_linked(rig, case):
    post = earlier(rig, author="shy")
    if case == "opted out":
        rig.write("shy", "opt out")
    elif case == "off":
        rig.opt_in("news", "related: no")
    elif case == "edited":
        post.url += "-edited"
        rig.opt_in("news", "deny_urls: '*/story-edited'")
    else:
        setattr(post, case, True)
    assert LINE not in later_comment(rig)


def test_a_thread_in_another_community_is_never_linked(reddit):
    earlier(reddit, community=reddit.opt_in("other"))
    assert LINE not in later_comment(reddit)


@pytest.mark.parametrize("is_removed", [False, True])
def test_an_approved_draft_gains_no_link_and_loses_only_a_removed_one(reddit, is_removed):
    first = earlier(reddit)
    reddit.opt_in("news", "review: all")
    post = reddit.post()
    reddit.run()
    draft = reddit.ledger.get(post.id)
    assert LINE in draft.body
    earlier(reddit, 2)
    first.removed = is_removed
    reddit.write("moderator", f"approve {draft.draft_id}")
    reddit.run()
    blocks = [each for each in draft.body.split("\n\n") if not (is_removed and LINE in each)]
    assert reddit.comments(post)[0].body == "\n\n".join(blocks)
