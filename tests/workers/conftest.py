import pytest

from tldrbot.sandbox.news import NewsSite


@pytest.fixture
def site():
    with NewsSite() as site:
        yield site


@pytest.fixture
def other_site():
    with NewsSite() as site:
        yield site
