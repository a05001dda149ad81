"""What Lemmy's objections to a write mean."""

from tldrbot.forums.errors import ForumError, Refused
from tldrbot.forums.lemmy.communities import closure_of
from tldrbot.forums.lemmy.transport import Rejected

_REASONS = {
    "locked": "locked",
    "deleted": "deleted",
    "not_found": "deleted",
    "couldnt_find_post": "deleted",
    "person_is_blocked": "blocked",
    "instance_is_blocked": "blocked",
    "community_is_blocked": "blocked",
    "invalid_body_field": "text-refused",
    "blocked_url": "text-refused",
    "slurs": "text-refused",
    "language_not_allowed": "text-refused",
    "not_a_mod_or_admin": "not-moderator",
    "not_a_moderator": "not-moderator",
    "no_comment_edit_allowed": "forbidden",
    "private_community": "forbidden",
}


def refusal_of(rejected: Rejected, community: str | None = None) -> ForumError:
    if community and (closure := closure_of(rejected, community)):
        return closure
    fallback = "forbidden" if rejected.status == 403 else "refused"
    return Refused(_REASONS.get(rejected.code, fallback), str(rejected))
