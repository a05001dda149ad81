"""Links to posts and comments, and the ids in those that an operator types."""

import re

SITE = "https://www.reddit.com"
_FORMS = re.compile(
    r"""
      (?:\S*?/)? (?:comments|gallery) / (?P<permalink>[a-z0-9]+) (?:[/?\#.]\S*)?
    | (?:https?://)? (?:www\.)? redd\.it / (?P<short>[a-z0-9]+) (?:[/?\#]\S*)?
    | (?:t3_)? (?P<bare>[a-z0-9]+)
    """,
    re.VERBOSE,
)
# A subreddit may itself be called "comments" or "gallery".
_OWNER = re.compile(r"(?:^|/)(?:r|u|user)/[\w-]+(?=/)")


def post_id_in(text: str) -> str | None:
    """The post that a permalink, a short link, a `t3_` name or a bare id stands for."""
    match = _FORMS.fullmatch(_OWNER.sub("", text.strip().strip("<>").lower(), count=1))
    return match and (match["permalink"] or match["short"] or match["bare"])


def comment_id_in(text: str) -> str | None:
    match = re.search(r"/comments/[a-z0-9]+/[^/\s]*/([a-z0-9]+)", text.lower())
    return match and match[1]


def post_url(post_id: str) -> str:
    return f"{SITE}/comments/{post_id}/"


def comment_url(post_id: str, comment_id: str) -> str:
    return f"{post_url(post_id)}_/{comment_id}/"
