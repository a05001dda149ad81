import pytest

from tests.bot.rig import open_rig
from tests.forums.backends import BACKENDS


@pytest.fixture(params=BACKENDS)
def rig(request, clock, tmp_path):
    with open_rig(request.param, clock, tmp_path) as rig:
        yield rig


@pytest.fixture
def reddit(clock, tmp_path):
    with open_rig("reddit", clock, tmp_path) as rig:
        yield rig
