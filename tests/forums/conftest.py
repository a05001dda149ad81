import pytest

from tests.forums.backends import BACKENDS, open_backend
from tests.live.backend import open_live
from tests.live.world import SkippingClock


@pytest.fixture(params=[*BACKENDS, "live"])
def backend(request, clock, tmp_path, tmp_path_factory):
    if request.param == "live":
        opening = open_live(SkippingClock(), tmp_path_factory.getbasetemp())
    else:
        opening = open_backend(request.param, clock, tmp_path)
    with opening as opened:
        yield opened


@pytest.fixture
def world(backend):
    return backend.world


@pytest.fixture
def link(backend):
    return backend.link


@pytest.fixture
def stand_in(backend):
    """For a test that needs more control than a real server gives."""
    if backend.sandbox is None:
        pytest.skip("needs a stand-in")


@pytest.fixture
def news(backend):
    return backend.world.add_community(backend.community("news"))


@pytest.fixture
def forum(backend, news):
    client = backend.new_forum()
    client.log_in()
    return client


@pytest.fixture
def post(forum, world, news, link):
    """A link post, as the client sees it."""
    added = world.add_post(news.name, link)
    return forum.posts([added.id])[added.id]
