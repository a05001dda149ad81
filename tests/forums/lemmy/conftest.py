import pytest

from tests.forums.lemmy.rig import open_rig
from tldrbot.sandbox.lemmy.remote import RemoteServer


@pytest.fixture(params=["0.19", "1.0"])
def version(request):
    return request.param


@pytest.fixture
def rig(version, clock, tmp_path):
    with open_rig(version, clock, tmp_path) as opened:
        yield opened


@pytest.fixture
def forum(rig):
    client = rig.new_forum()
    client.log_in()
    return client


@pytest.fixture
def post(rig, forum):
    added = rig.add_post()
    return forum.posts([added.id])[added.id]


@pytest.fixture
def far(rig):
    with RemoteServer(rig.world) as server:
        yield server


@pytest.fixture
def far_name(far):
    """A community on that other server."""
    return far.add_community("world").name
