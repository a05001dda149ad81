from collections import defaultdict, deque

from tldrbot.sandbox.server import Response, json_response

TOKEN = "/api/v1/access_token"


class Script:
    def __init__(self, otherwise):
        self.requests = []
        self._otherwise = otherwise
        self._answers = defaultdict(deque)

    def answer(self, path, *answers):
        """Each is a Response, or JSON for a 200."""
        self._answers[path].extend(
            each if isinstance(each, Response) else json_response(each) for each in answers
        )

    def count(self, path):
        return sum(request.path.rstrip("/") == path for request in self.requests)

    def __call__(self, request):
        self.requests.append(request)
        queued = self._answers[request.path.rstrip("/")]
        return queued.popleft() if queued else self._otherwise(request)


def web_page(status):
    return Response(status, b"<html>Blocked</html>", {"Content-Type": "text/html"})


def operations(world):
    return [operation for _, operation in world.requests]


def new_posts(forum, *communities, since=0, known=()):
    return forum.new_posts(communities or ["news"], since=since, is_known=known.__contains__)


def reply(forum, post, text="A summary", parent_id=None):
    return forum.reply(post, text, parent_id=parent_id, language=None)
