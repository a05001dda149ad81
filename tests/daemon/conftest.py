import pytest

from tests.daemon.stage import Stage


@pytest.fixture
def stage(tmp_path):
    with Stage(tmp_path) as stage:
        yield stage


@pytest.fixture
def world(stage):
    """A stand-in Reddit on which r/news has opted in."""
    world = stage.forum()
    stage.opt_in(world, "news")
    return world
