"""The sets of saved pages under `pages/` in the folder of data, and their held-out thirds."""

import gzip
import json
import zlib
from dataclasses import dataclass
from pathlib import Path

import tldrbot
from tldrbot.domains import host_of

# They were saved as UTF-8, whatever they declare.
_RECODED_SETS = ("fundus", "wcxb")


@dataclass(frozen=True)
class SavedPage:
    """A page, and what its set says is true of it."""

    path: Path
    url: str
    kind: str
    body: str
    language: str | None
    standfirst: tuple[str, ...] = ()

    @property
    def set_name(self) -> str:
        return self.path.parent.name

    @property
    def content(self) -> bytes:
        return gzip.decompress(self.path.read_bytes())

    @property
    def content_type(self) -> str | None:
        return "text/html; charset=utf-8" if self.set_name in _RECODED_SETS else None

    @property
    def site(self) -> str:
        """The name that a publisher registered: `bbc` for `news.bbc.co.uk`."""
        *labels, _ = host_of(self.url).split(".")
        names = [label for label in labels if label not in ("co", "com", "org", "gov", "ac", "net")]
        return names[-1] if names else ""

    @property
    def is_held_out(self) -> bool:
        """A third of the sites are never trained or tuned on."""
        return zlib.crc32(self.site.encode()) % 3 == 0

    def extract(self) -> tldrbot.Article | None:
        """None stands for a refusal."""
        try:
            return tldrbot.extract(self.content, url=self.url, content_type=self.content_type)
        except tldrbot.Skip:
            return None


def read_pages(data: Path, *sets: str) -> list[SavedPage]:
    """The pages of these sets, in order of name."""
    pages = []
    for folder in (data / "pages" / name for name in sets):
        truth = json.loads((folder / "truth.json").read_text(encoding="utf-8"))
        pages += [
            SavedPage(
                path=folder / f"{name}.html.gz",
                url=facts["url"] or "",
                kind=facts.get("kind", "article"),
                body=facts.get("body") or "",
                language=facts.get("lang"),
                standfirst=tuple(facts.get("summary", ())),
            )
            for name, facts in sorted(truth.items())
        ]
    return pages
