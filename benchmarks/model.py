"""Judge a language model's picks by labelled sentences: python -m benchmarks.model DATA

It replays the recorded answers and asks no server. To record another model, name a new
--recording, write the open requests with --requests, have the model answer them, and add the
answers with --answers. Repeat that until no request is open, which takes three rounds at most.
"""

import argparse
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.model_replay import RECORDING, Replay, read_recording, replay, write_recording
from benchmarks.quality import judge
from benchmarks.quality_systems import interval, opening, ours
from tldrbot import Corpus, Summary
from tldrbot.drafting.choosers.model.client import NoAnswer
from tldrbot.drafting.choosers.model.conversation import Pick
from tldrbot.drafting.choosers.model.excerpt import estimate_tokens
from tldrbot.settings.community import CommunitySettings
from training.labels import Labelled, read_labelled


@dataclass(frozen=True)
class Result:
    labelled: Labelled
    replay: Replay

    @property
    def sentences(self) -> list[str]:
        """What would be posted: the pick, nothing, or after a fault the built-in draft."""
        if isinstance(self.replay.outcome, Pick):
            return self.replay.outcome.sentences
        return built_in(self.labelled) if isinstance(self.replay.outcome, NoAnswer) else []

    @property
    def outcome(self) -> str:
        outcome = self.replay.outcome
        if isinstance(outcome, Pick):
            return "stood by" if outcome.objections else "no objection"
        return "fallback" if isinstance(outcome, NoAnswer) else "silent"


def built_in(labelled: Labelled) -> list[str]:
    summary = ours(labelled.article, Corpus())
    is_sure = 100 * (summary.confidence or 0) >= CommunitySettings().min_confidence
    return summary.sentences if is_sure else []


def is_sound(labelled: Labelled, sentences: list[str]) -> bool:
    return judge(labelled, Summary(sentences=sentences, keywords=[])).is_sound


def report(results: Sequence[Result]) -> None:
    systems = {
        "model": [each.sentences for each in results],
        "ranked": [built_in(each.labelled) for each in results],
        "opening": [opening(each.labelled.article).sentences for each in results],
    }
    for name, comments in systems.items():
        pairs = list(zip((each.labelled for each in results), comments, strict=True))
        sound = np.array([is_sound(each, comment) for each, comment in pairs if each.servable])
        others = [bool(comment) for each, comment in pairs if not each.servable]
        low, high = interval(sound)
        print(
            f"{name:8} sound on {sound.sum()} of {len(sound)} servable"
            f" ({sound.mean():.1%}, {low:.0%} to {high:.0%});"
            f" comments on {sum(others)} of {len(others)} others"
        )
    for outcome, count in Counter(each.outcome for each in results).most_common():
        group = [each for each in results if each.outcome == outcome]
        print(f"{outcome}: {count}, {sum(is_sound(e.labelled, e.sentences) for e in group)} sound")
    tokens = [
        sum(estimate_tokens(message["content"], each.labelled.article.language) for message in sent)
        for each in results
        for sent in each.replay.requests
    ]
    print(
        f"{len(tokens)} requests for {len(results)} articles, and about"
        f" {sum(tokens) // len(results):,} prompt tokens an article;"
        f" {sum(each.replay.exact for each in results)} requests are exactly as recorded, and"
        f" {sum(each.replay.unanswered is not None for each in results)} more are open"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=("test", "train"), default="test")
    parser.add_argument("--recording", type=Path, default=RECORDING)
    parser.add_argument("--requests", type=Path, help="write lines of {id, messages} here")
    parser.add_argument("--answers", type=Path, help="read lines of {id, sentences} from here")
    options = parser.parse_args()
    articles = read_labelled(options.data / "labelled" / f"{options.split}.jsonl.gz")
    recording = read_recording(options.recording)
    if options.answers:
        by_name = {each.name: each for each in articles}
        for row in map(json.loads, options.answers.read_text("utf-8").splitlines()):
            replay(by_name[row["id"]], recording).record(row["sentences"])
        write_recording(options.recording, recording)
    results = [Result(each, replay(each, recording)) for each in articles]
    if options.requests:
        rows = ({"id": e.labelled.name, "messages": e.replay.unanswered} for e in results)
        lines = (f"{json.dumps(row)}\n" for row in rows if row["messages"])
        options.requests.write_text("".join(lines), "utf-8")
    report(results)


if __name__ == "__main__":
    main()
