"""A stand-in for another server, as far as the bot asks it directly and without a login."""

from typing import Literal

from tldrbot.sandbox.lemmy.instance import Json
from tldrbot.sandbox.lemmy.shapes import sidebar_with
from tldrbot.sandbox.server import LoopbackServer, Request, Response, json_response
from tldrbot.sandbox.world import Community, World


class RemoteServer(LoopbackServer):
    """Serves the current sidebar of each of the world's communities that is named after it."""

    def __init__(self, world: World, *, software: Literal["lemmy", "piefed"] = "lemmy") -> None:
        super().__init__(self.answer)
        self.host = self.url.removeprefix("http://")
        self.slur_filter = ""
        self.requests: list[Request] = []
        self._world = world
        self._software = software

    def add_community(self, short_name: str) -> Community:
        return self._world.add_community(f"{short_name}@{self.host}")

    def answer(self, request: Request) -> Response:
        self.requests.append(request)
        document = self._document(request)
        return json_response(document) if document else Response(404)

    def _document(self, request: Request) -> Json | None:
        name = request.query.get("name") or request.path.removeprefix("/c/")
        community = self._world.communities.get(f"{name}@{self.host}")
        sidebar = sidebar_with(community.settings if community else None)
        address = f"{self.url}/c/{name}"
        match request.path:
            case "/.well-known/nodeinfo":
                return {"links": [{"href": f"{self.url}/nodeinfo/2.1"}]}
            case "/nodeinfo/2.1":
                version = "0.19.20" if self._software == "lemmy" else "1.6.27"
                return {"software": {"name": self._software, "version": version}}
            case "/api/v3/site" if self._software == "lemmy":
                return {"site_view": {"local_site": {"slur_filter_regex": self.slur_filter}}}
            case "/api/v3/community" if community and self._software == "lemmy":
                shown = {"id": 1, "name": name, "actor_id": address, "description": sidebar}
                return {"community_view": {"community": shown}}
            case _ if community and request.headers["Accept"] == "application/activity+json":
                source = {"content": sidebar, "mediaType": "text/markdown"}
                return {"type": "Group", "id": address, "source": source}
            case _:
                return None
