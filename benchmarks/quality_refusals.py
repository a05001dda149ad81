"""How often the bot keeps silent for safety: python -m benchmarks.quality_refusals DATA

It reads each servable article of `labelled/` from its saved page, or from its text if it has none.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

import tldrbot
from tldrbot.articles.extraction.structure.describe import describe
from tldrbot.settings.community import CommunitySettings
from training.labels import Labelled, read_labelled
from training.saved_pages import SavedPage

REASONS = ("fact-check", "interview", "round-up", "rejected-view", "retracted", "kind-denied")


def refusal(labelled: Labelled, data: Path) -> str | None:
    """Which of `REASONS` stops the comment under the default settings, if one does."""
    try:
        if labelled.page:
            page = SavedPage(data / "pages" / labelled.page, labelled.url, "article", "", None)
            article = tldrbot.extract(page.content, url=page.url, content_type=page.content_type)
        else:
            article = describe(labelled.article, labelled.url)
        if article.kind in CommunitySettings().deny_kinds:
            return "kind-denied"
        tldrbot.summarize(article)
    except tldrbot.Skip as skip:
        return skip.reason if skip.reason in REASONS else None
    return None


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.quality_refusals", description=__doc__
    )
    parser.add_argument("data", type=Path, help="laid out as docs/quality.md describes")
    data = parser.parse_args().data
    outcomes: dict[str, Counter[str | None]] = defaultdict(Counter)
    for part in ("train", "test"):
        for labelled in read_labelled(data / "labelled" / f"{part}.jsonl.gz"):
            if labelled.servable:
                outcomes[labelled.genre][refusal(labelled, data)] += 1
    print("| Genre | Servable articles | Refused | Reasons |\n|---|--:|--:|---|")
    for genre, counts in sorted(outcomes.items(), key=lambda item: -item[1].total()):
        reasons = ", ".join(f"`{code}` {count}" for code, count in counts.most_common() if code)
        refused = 1 - counts[None] / counts.total()
        print(f"| {genre} | {counts.total()} | {refused:.1%} | {reasons} |")


if __name__ == "__main__":
    main()
