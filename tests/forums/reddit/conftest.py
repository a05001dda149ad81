import pytest

from tests.forums.reddit.helper import Script
from tldrbot.forums.reddit.client import RedditForum
from tldrbot.sandbox.reddit.server import RedditSandbox
from tldrbot.sandbox.world import World


@pytest.fixture(autouse=True)
def praw_never_sleeps(monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: pytest.fail(f"slept for {seconds} s"))


@pytest.fixture
def world(clock):
    world = World(clock)
    world.add_community("news")
    return world


@pytest.fixture
def sandbox(world):
    with RedditSandbox(world) as sandbox:
        yield sandbox


@pytest.fixture
def script(sandbox):
    """Answers that take the place of the sandbox's own."""
    sandbox.respond = Script(sandbox.respond)
    return sandbox.respond


@pytest.fixture
def connect(sandbox, clock):
    return lambda **changes: RedditForum(clock=clock, **sandbox.settings | changes)


@pytest.fixture
def forum(connect, world):
    """Logged in, with the requests for that forgotten."""
    forum = connect()
    forum.log_in()
    world.requests.clear()
    return forum


@pytest.fixture
def post(forum, world):
    post_id = world.add_post("news", "https://news.example/story").id
    post = forum.posts([post_id])[post_id]
    world.requests.clear()
    return post
