import pytest

from tests.forums.backends import BACKENDS, open_backend


@pytest.fixture(params=BACKENDS)
def backend(request, clock, tmp_path):
    with open_backend(request.param, clock, tmp_path) as opened:
        yield opened


@pytest.fixture
def world(backend):
    return backend.world


@pytest.fixture
def news(backend):
    return backend.world.add_community(backend.community("news"))


@pytest.fixture
def forum(backend, news):
    client = backend.new_forum()
    client.log_in()
    return client


@pytest.fixture
def post(forum, world, news):
    """A link post, as the client sees it."""
    added = world.add_post(news.name, "https://paper.example/story")
    return forum.posts([added.id])[added.id]
