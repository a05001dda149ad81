from contextlib import ExitStack

import pytest

from tests.daemon.stage import Stage
from tldrbot.drafting.choosers.model.server import ModelServer
from tldrbot.sandbox.model import ModelStandIn
from tldrbot.settings.model import ModelSettings
from tldrbot.store.database import Database
from tldrbot.store.model_usage import ModelRecords


@pytest.fixture
def stand_in():
    with ModelStandIn() as server:
        yield server


@pytest.fixture
def database(tmp_path):
    with Database(tmp_path / "tldrbot.db") as opened:
        yield opened


@pytest.fixture
def start(stand_in, database, clock):
    """Starts a `ModelServer` with these settings. A second call stands for a restart."""
    with ExitStack() as stack:

        def start(**settings):
            settings = ModelSettings(**{"url": stand_in.base, "name": "m", **settings})
            return stack.enter_context(ModelServer(settings, ModelRecords(database, clock), clock))

        yield start


@pytest.fixture
def stage(tmp_path, stand_in):
    with Stage(tmp_path) as stage:
        stage.settings["model"] = {"url": stand_in.base, "key": "sk-very-secret"}
        yield stage
