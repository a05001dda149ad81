"""The stand-in Lemmy behind a front that records requests and can alter answers."""

import json
import re
from contextlib import contextmanager
from ipaddress import ip_network

from tldrbot.forums.lemmy.client import LemmyForum
from tldrbot.sandbox.lemmy.server import LemmySandbox
from tldrbot.sandbox.server import LoopbackServer, json_response
from tldrbot.sandbox.world import World

NEWS = "news@lemmy.example"
REMOTE = "world@far.example"


class Rig:
    def __init__(self, sandbox, folder):
        self.sandbox, self.world, self.instance = sandbox, sandbox.world, sandbox.instance
        self.news = self.world.add_community(NEWS)
        self.token_file = folder / "token.json"
        self.front = LoopbackServer(self._respond)
        self.requests = []
        self.overrides = {}  # By route, such as "GET /post": a function of the request.

    def new_forum(self, **options):
        usual = {**self.sandbox.settings, "url": self.front.url, "token_file": self.token_file}
        usual["allow_networks"] = [ip_network("127.0.0.0/8")]
        return LemmyForum(clock=self.world.clock, **usual | options)

    def add_post(self, community=NEWS, url="https://paper.example/story", **details):
        return self.world.add_post(community, url, **details)

    def answer(self, route, response):
        self.overrides[route] = lambda _: response

    def edit(self, route, change):
        """`change` alters the JSON of each good answer in place."""

        def edited(request):
            response = self.sandbox.respond(request)
            body = json.loads(response.body)
            if response.status == 200:
                change(body)
            return json_response(body, response.status)

        self.overrides[route] = edited

    def sent(self, route):
        return [request for request in self.requests if route_of(request) == route]

    def writes(self):
        return [route_of(request) for request in self.requests if request.method != "GET"]

    def _respond(self, request):
        self.requests.append(request)
        return self.overrides.get(route_of(request), self.sandbox.respond)(request)


def route_of(request):
    return f"{request.method} {re.sub('^/api/v[34]', '', request.path)}"


def items_in(body):
    return next(body[key] for key in ("items", "posts", "comments", "mentions") if key in body)


def listed(forum, community=NEWS):
    return forum.new_posts([community], since=0, is_known=lambda _: False)


def reply(forum, post, language="en"):
    return forum.reply(post, "Summary", parent_id=None, language=language)


@contextmanager
def open_rig(version, clock, folder, comment_limit=None):
    with LemmySandbox(World(clock), version=version, comment_limit=comment_limit) as sandbox:
        rig = Rig(sandbox, folder)
        with rig.front:
            yield rig
