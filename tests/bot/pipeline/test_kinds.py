from dataclasses import replace

import pytest

from tests.bot.rig import sample_article
from tldrbot.articles.reader import Story


@pytest.mark.parametrize(
    ("described", "settings", "reason"),
    [
        ({"kind": "satire"}, "", "kind-denied"),
        ({"kind": "satire"}, "deny_kinds: []", ""),
        ({"kind": "opinion"}, "", ""),
        ({"kind": "opinion"}, "deny_kinds: Opinion, press release", "kind-denied"),
        ({"kind": "interview"}, "", "interview"),
        ({"kind": "round-up"}, "method: tfidf", "round-up"),
        (
            {"original_url": "https://www.rag.example/1"},
            "deny_domains: rag.example",
            "domain-denied",
        ),
        ({"original_url": "https://rag.example/gossip/1"}, "deny_urls: '*/gossip/*'", "url-denied"),
    ],
)
def test_what_an_article_is_decides_whether_it_is_summarized(reddit, described, settings, reason):
    reddit.opt_in("news", settings)
    post = reddit.post()
    reddit.links.answers[post.url] = [Story(replace(sample_article(), **described), post.url, ())]
    reddit.run()
    assert reddit.outcome(post) == ("skipped" if reason else "replied", reason)
