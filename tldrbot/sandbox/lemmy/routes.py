"""Which handler answers which request, in each version."""

from collections.abc import Callable, Mapping
from functools import partial

from tldrbot.sandbox.faults import Operation
from tldrbot.sandbox.lemmy import account, reads, writes
from tldrbot.sandbox.lemmy.instance import Call, Json

Routes = dict[str, tuple[Operation, Callable[[Call], Json]]]

_BOTH: Routes = {
    "GET /community": ("community", reads.community),
    "GET /community/list": ("community", reads.communities),
    "GET /resolve_object": ("community", reads.resolve),
    "POST /community/follow": ("community", writes.follow),
    "GET /post/list": ("list", reads.posts),
    "GET /post": ("lookup", reads.post),
    "GET /comment": ("lookup", reads.comment),
    "GET /comment/list": ("history", reads.comments),
    "POST /comment": ("reply", writes.reply),
    "PUT /comment": ("edit", writes.edit),
    "POST /comment/distinguish": ("pin", writes.distinguish),
    "POST /private_message": ("message", writes.private_message),
}
V3: Routes = {
    **_BOTH,
    "POST /user/login": ("login", account.log_in),
    "GET /user/validate_auth": ("login", account.validate),
    "PUT /user/save_user_settings": ("login", account.save_settings),
    "GET /user": ("history", reads.person),
    "POST /comment/delete": ("delete", writes.delete),
    "GET /user/mention": ("inbox", reads.mentions),
    "GET /user/replies": ("inbox", reads.replies),
    "GET /private_message/list": ("inbox", reads.private_messages),
    "POST /user/mention/mark_as_read": (
        "inbox",
        partial(writes.mark_read, key="person_mention_id", kind="mention"),
    ),
    "POST /comment/mark_as_read": (
        "inbox",
        partial(writes.mark_read, key="comment_reply_id", kind="reply"),
    ),
    "POST /private_message/mark_as_read": (
        "inbox",
        partial(writes.mark_read, key="private_message_id", kind="private"),
    ),
}
V4: Routes = {
    **_BOTH,
    "POST /account/auth/login": ("login", account.log_in),
    "GET /account/validate_auth": ("login", account.validate),
    "GET /account": ("login", account.account),
    "PUT /account/settings/save": ("login", account.save_settings),
    "GET /person": ("lookup", reads.person),
    "DELETE /comment": ("delete", writes.delete),
    "GET /account/notification/list": ("inbox", reads.notifications),
    "POST /account/notification/mark_as_read": (
        "inbox",
        partial(writes.mark_read, key="notification_id"),
    ),
}
# All other routes share the general limit, which Lemmy calls "message".
BUCKETS = {
    "POST /comment": "comment",
    "POST /user/login": "register",
    "POST /account/auth/login": "register",
}


def operation_of(route: str, query: Mapping[str, str]) -> Operation:
    """What a request such as "GET /post" counts as, for faults. The site's facts are "login"."""
    if route == "GET /comment/list" and "post_id" in query:
        return "thread"
    found = V3.get(route) or V4.get(route)
    return found[0] if found else "login"
