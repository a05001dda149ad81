"""Many communities on a real Lemmy, with its default limits and the bot's default settings."""

import random
import statistics
import time
from collections import Counter

from tests.live.backend import variable

COMMUNITIES = 100
POSTS_AN_HOUR = 30


def test_every_post_of_a_hundred_communities_is_answered(request):
    hours = float(variable("LEMMY_LIVE_HOURS"))
    stage, chance = request.getfixturevalue("local"), random.Random(1)
    world = stage.world
    del stage.settings["poll_seconds"]
    stage.opt_in(world, stage.news.name, "repeats: yes", gap=60)
    for number in range(1, COMMUNITIES):
        stage.opt_in(world, world.community(f"town{number}"), "repeats: yes", gap=60)
    stage.run_daemon()
    started, posts = time.monotonic(), []
    moments = sorted(chance.uniform(0, hours * 3600) for _ in range(round(hours * POSTS_AN_HOUR)))
    for moment in moments:
        time.sleep(max(0, started + moment - time.monotonic()))
        posts.append(world.add_post(chance.choice(list(world.communities)), stage.link()))
    # Posts that came in a cluster wait for the limit on comments.
    stage.until(lambda: len(world.bot_comments()) >= len(posts), seconds=1800)
    comments = world.bot_comments()
    assert Counter(each.post_id for each in comments) == Counter(post.id for post in posts)
    waits = [each.created - world.posts[each.post_id].created for each in comments]
    minutes = Counter(when // 60 for when, _ in world.requests).values()
    statuses = Counter(response.status for _, response in world.exchanges)
    print(f"seconds to a reply: median {statistics.median(waits):.0f}, most {max(waits):.0f}")
    print(f"requests a minute: median {statistics.median(minutes):.0f}, most {max(minutes)}")
    print(f"answers by status: {dict(statuses)}")
