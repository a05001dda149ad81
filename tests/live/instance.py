"""A real, disposable Lemmy, and the people whom the tests create on it."""

import ipaddress
import itertools
import secrets
import socket
import time
from dataclasses import dataclass
from urllib.parse import urlsplit

import requests

from tldrbot.sandbox.world import BOT, MODERATOR, PASSWORD

DEFAULT_LIMITS = {
    "message": (180, 60),
    "comment": (6, 600),
    "post": (6, 600),
    "register": (10, 3600),
    "search": (60, 600),
}
_SITE_CACHE_SECONDS = 1.1
_V4_ROUTES = {
    "POST /user/login": "POST /account/auth/login",
    "POST /user/register": "POST /account/auth/register",
    "PUT /user/save_user_settings": "PUT /account/settings/save",
    "POST /user/block": "POST /account/block/person",
    "GET /user": "GET /person",
    **{
        f"POST /{kind}/delete": f"DELETE /{kind}"
        for kind in ("community", "post", "comment", "private_message")
    },
}
_addresses = itertools.count(int(ipaddress.ip_address("127.1.0.0")) + secrets.randbelow(2**23))


def new_address():
    """Lemmy limits requests by the address that its proxy forwards, so each gets its own limits."""
    return str(ipaddress.ip_address(next(_addresses)))


def require_loopback(url):
    found = socket.getaddrinfo(urlsplit(url).hostname, None)
    if not all(ipaddress.ip_address(answer[4][0]).is_loopback for answer in found):
        raise ValueError(f"{url} is not on loopback; the live tests rewrite the server's settings")


@dataclass(frozen=True)
class Person:
    name: str
    id: int
    token: str


class Instance:
    def __init__(self, url, admin_login):
        require_loopback(url)
        self.url = url.rstrip("/")
        self.http = requests.Session()
        self.http.trust_env = False
        self.version = self.http.get(f"{self.url}/nodeinfo/2.1").json()["software"]["version"]
        self.is_v4 = not self.version.startswith("0.19")
        self.prefix = self.pick("/api/v3", "/api/v4")
        self.suffix = secrets.token_hex(3)
        self.people, self.community_ids = {}, {}
        name, _, password = admin_login.partition(":")
        login = self.call(None, "POST /user/login", username_or_email=name, password=password)
        self.admin = Person(name, 0, login["jwt"])
        limits = {}
        for bucket, (count, seconds) in DEFAULT_LIMITS.items():
            limits[f"rate_limit_{bucket}{self.pick('', '_max_requests')}"] = count
            limits[f"rate_limit_{bucket}_{self.pick('per_second', 'interval_seconds')}"] = seconds
        site = self.set(
            registration_mode=self.pick("Open", "open"), slur_filter_regex="", **limits
        )["site_view"]["site"]
        self.host = urlsplit(site[self.pick("actor_id", "ap_id")]).netloc

    def pick(self, v3, v4):
        return v4 if self.is_v4 else v3

    def call(self, person, route, **values):
        """`route` is spelled as in 0.19, unless only 1.0 has it."""
        method, path = self.pick(route, _V4_ROUTES.get(route, route)).split()
        headers = {"X-Forwarded-For": new_address(), "Connection": "close"}
        if person:
            headers["Authorization"] = f"Bearer {person.token}"
        values = {key: value for key, value in values.items() if value is not None}
        response = self.http.request(
            method,
            self.url + self.prefix + path,
            headers=headers,
            timeout=60,
            allow_redirects=False,
            **{"params" if method == "GET" else "json": values},
        )
        assert response.status_code == 200, (route, response.text)
        return response.json()

    def every(self, person, route, key, **query):
        """The items of all the pages of a list."""
        for page in itertools.count(1):
            answer = self.call(person, route, limit=50, page=self.pick(page, None), **query)
            items = answer[self.pick(key, "items")]
            yield from items
            query["page_cursor"] = self.pick(None, answer.get("next_page"))
            if len(items) < 50:
                return

    def set(self, **settings):
        answer = self.call(self.admin, "PUT /site", **settings)
        time.sleep(_SITE_CACHE_SECONDS)  # Or the next test would meet this one's settings.
        return answer

    def community_view(self, person, name):
        """With federation off, Lemmy cannot find even its own community as `name@host:port`."""
        name = name.removesuffix(f"@{self.host}")
        return self.call(person, "GET /community", name=name)["community_view"]

    def name(self, short):
        return f"{short}_{self.suffix}"

    def person(self, short):
        """Registered on first use."""
        if short not in self.people:
            name = self.name(short)
            details = {"username": name, "password": PASSWORD, "password_verify": PASSWORD}
            token = self.call(None, "POST /user/register", **details)["jwt"]
            self.people[short] = person = Person(name, self.person_id(name), token)
            if short == BOT:
                self.call(person, "PUT /user/save_user_settings", bio="A bot under test.")
        return self.people[short]

    def community_id(self, name):
        """Created on first use, and then kept: a debug build takes seconds to make its key."""
        if name not in self.community_ids:
            made = self.call(self.person(MODERATOR), "POST /community", name=name, title=name)
            self.community_ids[name] = made["community_view"]["community"]["id"]
        return self.community_ids[name]

    def person_id(self, name):
        return self.call(self.admin, "GET /user", username=name)["person_view"]["person"]["id"]
