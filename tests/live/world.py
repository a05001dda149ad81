"""The stand-ins' `World`, on a real Lemmy: each read and each change is a request.

A test that asks for what no user of a real server can do, such as backdating a post, is skipped.
"""

import re
from contextlib import ExitStack
from datetime import datetime
from functools import cached_property, partial

import pytest
import requests

from tests.live.instance import new_address
from tldrbot.clock import SystemClock
from tldrbot.sandbox.faults import Faults
from tldrbot.sandbox.lemmy.routes import operation_of
from tldrbot.sandbox.lemmy.server import refusal
from tldrbot.sandbox.lemmy.shapes import sidebar_with
from tldrbot.sandbox.server import Response
from tldrbot.sandbox.world import BOT, MODERATOR, Letter

_VOTERS = ("ada", "bob", "cy", "poster", MODERATOR)
_WHY = {"reason": "A test"}


class SkippingClock(SystemClock):
    """The real time, plus all that was slept."""

    skipped = 0.0

    def now(self):
        return super().now() + self.skipped

    def monotonic(self):
        return super().monotonic() + self.skipped

    def sleep(self, seconds):
        self.skipped += seconds


class Thing:
    """Reading an attribute fetches it, and setting `x` calls `set_x`."""

    def __init__(self, world, **known):
        vars(self).update(world=world, **known)

    def __getattr__(self, name):
        return self.fetch()[name]

    def __setattr__(self, name, value):
        getattr(type(self), f"set_{name}")(self, value)

    def act(self, who, route, **values):
        return self.world.act(who, route, **{self.key: int(self.id)}, **values)


class Moderators(list):
    def __init__(self, community):
        super().__init__([MODERATOR])
        self._community = community

    def append(self, short):
        person_id = self._community.world.person_id(short)
        appoint = partial(
            self._community.act, MODERATOR, "POST /community/mod", person_id=person_id
        )
        appoint(added=True)
        self._community.world.callback(appoint, added=False)
        super().append(short)


class Bots:
    def __init__(self, world):
        self._world = world

    def add(self, short):
        self._world.act(short, "PUT /user/save_user_settings", bot_account=True)


class Community(Thing):
    key = "community_id"

    def set_bot_banned(self, ban):
        bot = self.world.person_id(BOT)
        send = partial(self.act, MODERATOR, "POST /community/ban_user", person_id=bot, **_WHY)
        send(ban=ban)
        if ban:
            self.world.callback(lambda: self.bot_banned and send(ban=False))
        vars(self)["bot_banned"] = ban

    def set_deleted(self, deleted):
        self.closed = "missing" if deleted else None

    def set_closed(self, how):
        if "missing" in (how, vars(self).get("closed")):
            self.act(MODERATOR, "POST /community/delete", deleted=bool(how))
        else:
            pytest.skip("a real community that turns private keeps its followers")
        vars(self)["closed"] = how
        self.world.callback(lambda: self.closed and self.set_closed(None))


class Post(Thing):
    key = "post_id"

    def set_url(self, url):
        self.act(self.author, "PUT /post", url=url)

    def set_nsfw(self, nsfw):
        self.act(self.author, "PUT /post", nsfw=nsfw)

    def set_locked(self, locked):
        self.act(MODERATOR, "POST /post/lock", locked=locked, **_WHY)

    def set_removed(self, removed):
        self.act(MODERATOR, "POST /post/remove", removed=removed, **_WHY)

    def set_deleted(self, deleted):
        self.act(self.author, "POST /post/delete", deleted=deleted)

    def set_pinned(self, pinned):
        kind = self.world.server.pick("Community", "community")
        self.act(MODERATOR, "POST /post/feature", featured=pinned, feature_type=kind)

    def set_blocks_bot(self, _):
        pytest.skip("Lemmy accepts a comment although the post's author blocks the account")


class Comment(Thing):
    key = "comment_id"

    def fetch(self):
        comment = self.world.act("cy", "GET /comment", id=self.id)["comment_view"]["comment"]
        return {**comment, "body": comment["content"], "pinned": comment["distinguished"]}

    def vote(self, voter, score):
        vote = self.world.server.pick({"score": score}, {"is_upvote": score > 0})
        self.act(voter, "POST /comment/like", **vote)

    def set_score(self, score):
        for voter in _VOTERS[: 1 - score]:
            self.vote(voter, -1)

    def set_pinned(self, pinned):
        self.act(self.author, "POST /comment/distinguish", distinguished=pinned)

    def set_removed(self, removed):
        self.act(MODERATOR, "POST /comment/remove", removed=removed, **_WHY)

    def set_deleted(self, deleted):
        self.act(self.author, "POST /comment/delete", deleted=deleted)


class Notice(Thing):
    def set_read(self, read):
        self.world.home.call(self.world.home.person(BOT), self.route, read=read, **self.key)


class LiveWorld(ExitStack):
    """The bot's account is on `home`. Communities and people are on `server`, as are all ids.

    What a test has done is undone at its end, as the next has the same people and communities.
    """

    def __init__(self, home, server, clock):
        super().__init__()
        self.home, self.server, self.clock = home, server, clock
        self.faults, self.bots = Faults(), Bots(self)
        self.requests = []
        self.exchanges = []  # Each request of the bot that reached Lemmy, with its answer.
        self.communities, self.posts, self._comments = {}, {}, {}
        self._address = new_address()
        self._started = clock.now()

    def user(self, short):
        instance = self.home if short == BOT else self.server
        return f"{instance.person(short).name}@{instance.host}"

    def community(self, short):
        return f"{self.server.name(short)}@{self.server.host}"

    def person_id(self, short):
        return self._bot_id if short == BOT else self.server.person(short).id

    def act(self, who, route, **values):
        return self.server.call(self.server.person(who), route, **values)

    def add_community(self, name):
        number = self.server.community_id(name.partition("@")[0])
        community = self.communities[name] = Community(self, name=name, id=number)
        vars(community)["moderators"] = Moderators(community)
        return community

    def follow(self, short, name):
        """As somebody on the bot's instance."""
        call = partial(self.home.call, self.home.person(short))
        number = self.home.community_view(self.home.person(short), name)["community"]["id"]
        call("POST /community/follow", community_id=number, follow=True)
        self.callback(call, "POST /community/follow", community_id=number, follow=False)

    def block_bot(self, short):
        block = partial(self.act, short, "POST /user/block", person_id=self._bot_id)
        block(block=True)
        self.callback(block, block=False)

    def edit_settings(self, name, text):
        sidebar = {self.server.pick("description", "sidebar"): sidebar_with(text)}
        edit = partial(self.communities[name].act, MODERATOR, "PUT /community")
        edit(**sidebar)
        self.callback(edit, **dict.fromkeys(sidebar, sidebar_with(None)))

    def add_post(self, community, url, *, title="A story", author="poster", text=None, **details):
        if details.pop("age", 0) or details.pop("crosspost_of", None):
            pytest.skip("a real server dates its posts itself, and has no crossposts")
        made = self.communities[community].act(
            author, "POST /post", name=title, url=url, body=text, nsfw=details.pop("nsfw", None)
        )["post_view"]["post"]
        known = {"id": str(made["id"]), "created": _time_of(made), "address": made["ap_id"]}
        post = self.posts[known["id"]] = Post(self, author=author, **known)
        self.callback(self.purge, post.id)
        for name, value in details.items():
            setattr(post, name, value)
        return post

    def purge(self, post_id):
        if self.posts.pop(post_id, None):
            server = self.server
            server.call(server.admin, "POST /admin/purge/post", post_id=int(post_id), **_WHY)

    def add_comment(self, post_id, author, body, *, parent_id=None):
        parent = parent_id and int(parent_id)
        made = self.posts[post_id].act(author, "POST /comment", content=body, parent_id=parent)
        return self._comment(made["comment_view"]["comment"], author)

    def notify(self, kind, author, *, body):
        assert kind == "private"
        made = self.act(author, "POST /private_message", content=body, recipient_id=self._bot_id)
        number = made["private_message_view"]["private_message"]["id"]
        deletion = {"private_message_id": number, "deleted": True}
        self.callback(self.act, author, "POST /private_message/delete", **deletion)

    def bot_comments(self, post_id=None):
        server = self.server
        query = {"sort": server.pick("Old", "old"), "type_": server.pick("All", "all")}
        query["time_range_seconds"] = server.pick(None, 0)
        return [
            self._comment(view["comment"], BOT)
            for each in ([post_id] if post_id else list(self.posts))
            for view in server.every(None, "GET /comment/list", "comments", post_id=each, **query)
            if view["creator"]["id"] == self._bot_id
        ]

    @property
    def comments(self):
        self.bot_comments()
        return self._comments

    @property
    def letters(self):
        found = [each for short in list(self.server.people) for each in self._letters(short)]
        return [letter for _, letter in sorted(found, key=_first)]

    def letters_to(self, short):
        return [letter.body for _, letter in sorted(self._letters(short), key=_first)]

    @property
    def inbox(self):
        home, bot, found = self.home, self.home.person(BOT), []
        for kind, (_, _, v3_key, v3_route) in _MAILBOXES.items():
            key, route = home.pick((v3_key, v3_route), ("notification", _MARK_NOTIFICATION))
            for view in _notices(home, bot, kind):
                if view["creator"]["id"] != bot.id:
                    known = {"key": {f"{key}_id": view[key]["id"]}, "read": view[key]["read"]}
                    body = view.get("comment", view.get("private_message"))["content"]
                    found.append(
                        (_time_of(view[key]), Notice(self, route=route, body=body, **known))
                    )
        return [notice for _, notice in sorted(found, key=_first)]

    def respond(self, request):
        """Pass the bot's request on, unless a fault is due."""
        operation = operation_of(route_of(request), request.query)
        self.requests.append((self.clock.now(), operation))
        refuse = partial(refusal, is_v4=self.home.is_v4)
        return self.faults.apply(operation, partial(self._forward, request), refuse)

    def set_site(self, server, **settings):
        """Each setting is a pair: its value for this test, and its usual one."""
        server.set(**{key: value for key, (value, _) in settings.items()})
        self.callback(server.set, **{key: usual for key, (_, usual) in settings.items()})

    def __exit__(self, *error):
        super().__exit__(*error)
        bot, followed = self.home.person(BOT), self.home.pick("Subscribed", "subscribed")
        for view in list(
            self.home.every(bot, "GET /community/list", "communities", type_=followed)
        ):
            number = view["community"]["id"]
            self.home.call(bot, "POST /community/follow", community_id=number, follow=False)

    @cached_property
    def _bot_id(self):
        if self.server is self.home:
            return self.home.person(BOT).id
        return self.server.person_id(self.user(BOT))

    def _letters(self, short):
        for view in _notices(self.server, self.server.person(short), "private_message"):
            message = view["private_message"]
            is_new = _time_of(message) >= self._started
            if is_new and message["creator_id"] == self._bot_id and short != BOT:
                yield _time_of(message), Letter(recipient=short, body=message["content"])

    def _comment(self, made, author):
        *_, parent, number = made["path"].split(".")
        known = {"post_id": str(made["post_id"]), "parent_id": None if parent == "0" else parent}
        self._comments[number] = Comment(
            self, id=number, author=author, created=_time_of(made), **known
        )
        return self._comments[number]

    def _forward(self, request):
        names = ("Authorization", "Content-Type", "User-Agent")
        headers = {name: request.headers[name] for name in names if name in request.headers}
        try:
            answer = self.home.http.request(
                request.method,
                self.home.url + request.path,
                params=request.query,
                data=request.body,
                headers={**headers, "X-Forwarded-For": self._address, "Connection": "close"},
                allow_redirects=False,
                timeout=60,
            )
        except requests.RequestException:
            return Response(502, b"<h1>Bad Gateway</h1>")
        kept = {
            name: value
            for name, value in answer.headers.items()
            if re.match("content-type|retry-after|x-ratelimit", name.lower())
        }
        response = Response(answer.status_code, answer.content, kept)
        self.exchanges.append((request, response))
        return response


_MARK_NOTIFICATION = "POST /account/notification/mark_as_read"
_MAILBOXES = {  # 0.19's list, the key of its items, that of their notices, and how to mark one.
    "mention": (
        "GET /user/mention",
        "mentions",
        "person_mention",
        "POST /user/mention/mark_as_read",
    ),
    "reply": ("GET /user/replies", "replies", "comment_reply", "POST /comment/mark_as_read"),
    "private_message": (
        "GET /private_message/list",
        "private_messages",
        "private_message",
        "POST /private_message/mark_as_read",
    ),
}


def route_of(request):
    return f"{request.method} {re.sub('^/api/v[34]', '', request.path)}"


def _notices(instance, person, kind):
    if not instance.is_v4:
        return list(instance.every(person, *_MAILBOXES[kind][:2]))
    items = instance.every(person, "GET /account/notification/list", "", type_=kind)
    return [{**item["data"], "notification": item["notification"]} for item in items]


def _time_of(made):
    return datetime.fromisoformat(made.get("published") or made["published_at"]).timestamp()


def _first(pair):
    return pair[0]
