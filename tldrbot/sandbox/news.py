"""A news site on loopback, and the fictional pages that the demo reads from it."""

from html import unescape
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import NamedTuple

from tldrbot.sandbox.server import LoopbackServer, Request, Response

HTML = "text/html; charset=utf-8"


class SamplePage(NamedTuple):
    title: str
    path: str
    body: bytes


def sample_pages() -> list[SamplePage]:
    """Five articles, one of them in German, and a paywall stub that the bot skips."""
    samples = sorted(_folder().iterdir(), key=lambda file: file.name)
    return [_sample(file) for file in samples if file.name.endswith(".html")]


def related_page() -> SamplePage:
    """Another outlet's article on the story of the first sample page."""
    return _sample(_folder() / "stories" / "7-flood-gates-for-harwick.html")


def earlier_news() -> list[str]:
    """Short English items on other stories, enough for a corpus that can find related threads."""
    return (_folder() / "stories" / "earlier-news.txt").read_text("utf-8").splitlines()


def _folder() -> Traversable:
    return files("tldrbot.sandbox") / "samples"


def _sample(file: Traversable) -> SamplePage:
    body = file.read_bytes()
    # Files are numbered, to give the demo its order.
    slug = file.name.partition("-")[2].removesuffix(".html")
    headline = body.decode().partition("<h1>")[2].partition("</h1>")[0]
    return SamplePage(unescape(headline), f"/news/{slug}", body)


class NewsSite(LoopbackServer):
    """Serves what is added to it, whatever the query, and records each request."""

    def __init__(self, host: str = "127.0.0.1") -> None:
        super().__init__(self._answer, host)
        self.requests: list[Request] = []
        self._responses: dict[str, Response] = {}
        self.add("/robots.txt", "User-agent: *\nDisallow: /private/\n", content_type="text/plain")

    def add(self, path: str, body: bytes | str, content_type: str = HTML) -> str:
        """Serve a page at `path`, in place of any earlier one, and return its address."""
        content = body.encode() if isinstance(body, str) else body
        return self.add_response(path, Response(200, content, {"Content-Type": content_type}))

    def add_response(self, path: str, response: Response) -> str:
        """Like `add`, for a redirect, an error or a broken delivery."""
        self._responses[path] = response
        return self.url + path

    def hits(self, path: str) -> int:
        return sum(request.path == path for request in self.requests)

    def _answer(self, request: Request) -> Response:
        self.requests.append(request)
        return self._responses.get(request.path, Response(404, b"Not found"))
