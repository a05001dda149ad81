import pytest

from tests.forums.lemmy.rig import open_rig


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
