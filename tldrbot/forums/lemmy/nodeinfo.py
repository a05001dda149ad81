"""Which API an instance speaks, by its nodeinfo: PieFed answers on Lemmy's routes too."""

import re

from tldrbot.forums.errors import LoginRefused
from tldrbot.forums.lemmy.dialects import V3, V4, Dialect, Route
from tldrbot.forums.lemmy.shapes import Nodeinfo, NodeinfoLinks, parse
from tldrbot.forums.lemmy.transport import OddAnswer, Rejected, Transport
from tldrbot.text import one_line


def detect_dialect(transport: Transport) -> Dialect:
    software = read_software(transport)
    if dialect := dialect_of(software):
        return dialect
    raise LoginRefused(
        f"{transport.url} runs {one_line(f'{software.name} {software.version}')[:60]}, but the "
        "bot's account must be on Lemmy 0.19 or 1.x; from there it reaches communities elsewhere"
    )


def dialect_of(software: Nodeinfo) -> Dialect | None:
    found = re.match(r"v?(\d{1,4})\.(\d{1,4})", software.version)
    if software.name.lower() == "lemmy" and found:
        release = int(found[1]), int(found[2])
        if release == (0, 19):
            return V3
        if (0, 20) <= release < (2, 0):  # 1.0 was numbered 0.20 for a time.
            return V4
    return None


def read_software(transport: Transport) -> Nodeinfo:
    try:
        index = parse(
            NodeinfoLinks, transport.read(Route("GET", "/.well-known/nodeinfo"), {}, None)
        )
    except (OddAnswer, Rejected) as error:
        if error.status in (301, 308):
            raise LoginRefused(
                f"{transport.url} redirects; set lemmy.url to the address where a browser ends up"
            ) from None
        if error.status == 404:
            raise LoginRefused(
                f"{transport.url} is not a Lemmy instance (it has no nodeinfo); correct lemmy.url"
            ) from None
        raise
    # Only the link's path is used: it may name any host, and the operator chose this one.
    path = re.sub(r"^(\w+://[^/]*)?/*", "/", index.links[-1].href, count=1)
    return parse(Nodeinfo, transport.read(Route("GET", path), {}, None))
