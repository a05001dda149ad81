"""The real Lemmy that the environment names, as a back end. See docs/architecture.md."""

import os
from contextlib import contextmanager
from functools import cache, partial
from ipaddress import ip_network

import pytest

from tests.forums.backends import Backend
from tests.live.instance import Instance
from tests.live.world import LiveWorld
from tldrbot.forums.lemmy.client import LemmyForum
from tldrbot.sandbox.news import NewsSite
from tldrbot.sandbox.server import LoopbackServer
from tldrbot.sandbox.world import BOT, PASSWORD

LOOPBACK = ip_network("127.0.0.0/8")


def variable(name):
    if not (value := os.environ.get(name)):
        pytest.skip(f"{name} is not set; see docs/architecture.md for the tests on a real Lemmy")
    return value


@cache
def instance_at(url):
    return Instance(url, variable("LEMMY_LIVE_ADMIN"))


@cache
def _front():
    """The bot's way to Lemmy, where faults are made. It keeps its address, and so the token."""
    return LoopbackServer(lambda request: None).__enter__()


@contextmanager
def open_live(clock, token_folder, *, federated=False):
    home = instance_at(variable("LEMMY_LIVE_URL"))
    server = instance_at(variable("LEMMY_LIVE_REMOTE_URL")) if federated else home
    world, front = LiveWorld(home, server, clock), _front()
    front.respond = world.respond
    login = {"url": front.url, "username": home.person(BOT).name, "password": PASSWORD}
    with world, NewsSite() as site:
        yield Backend(
            name=home.pick("lemmy-0.19", "lemmy-1.0"),
            world=world,
            sandbox=None,
            new_forum=partial(
                LemmyForum,
                clock=clock,
                allow_networks=[LOOPBACK],
                token_file=token_folder / "lemmy-token.json",
                **login,
            ),
            mention=f"@{world.user(BOT)}",
            link=site.add("/story", "<title>A story</title>"),
            community=world.community,
            user=world.user,
        )
