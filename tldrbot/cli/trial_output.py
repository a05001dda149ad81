"""A trial's result for the terminal, and as JSON."""

from typing import TYPE_CHECKING

import typer

from tldrbot.cli.terminal import percent, print_comment, print_table, say
from tldrbot.clock import utc_text

if TYPE_CHECKING:
    from tldrbot.bot.trial.results import Trial, Verdict


def trial_as_json(result: "Trial") -> dict[str, object]:
    return {
        "forum": result.forum,
        "community": result.community,
        "since": result.since,
        "until": result.until,
        "complete": not result.gap,
        "incomplete_because": result.gap,
        "notes": result.notes,
        "settings": result.settings.model_dump(mode="json"),
        "settings_block": result.settings_block,
        "other_method": result.other_method,
        "totals": result.totals,
        "comments_kept": result.comments_kept,
        "reasons": {reason.code: len(group) for reason, group in result.silences.items()},
        "failing_sites": {each.site: each.unread for each in result.failing_sites},
        "posts": [_post_as_json(verdict) for verdict in result.verdicts],
    }


def _post_as_json(verdict: "Verdict") -> dict[str, object]:
    post = verdict.post
    return {
        "id": post.id,
        "title": post.title,
        "url": post.url,
        "permalink": post.permalink,
        "created": post.created,
        **_outcome_as_json(verdict),
        "comment_at": verdict.comment_at,
        "related": [thread.id for thread in verdict.related],
        "repeat_of": verdict.repeat_of and verdict.repeat_of.post.id,
        "other": verdict.other and _outcome_as_json(verdict.other),
    }


def _outcome_as_json(verdict: "Verdict") -> dict[str, object]:
    draft = verdict.draft
    return {
        "outcome": verdict.outcome,
        "reason": verdict.reason.code if verdict.reason else "",
        "detail": verdict.detail,
        "comment": draft and draft.body,
        "sentences": draft.summary.sentences if draft else [],
        "confidence": draft and draft.summary.confidence,
        "chosen_by": draft and draft.chosen.by,
    }


def _print_draft(verdict: "Verdict", *facts: str) -> None:
    if draft := verdict.draft:
        heading = [verdict.post.permalink, *facts, f"chosen by {draft.chosen.by}"]
        if verdict.confidence is not None:
            heading.append(f"{percent(verdict.confidence)} sure")
        if verdict.outcome == "review":
            heading.append("held for review")
        print_comment(", ".join(heading), draft.body)


def print_posts(result: "Trial") -> None:
    for verdict in reversed(result.verdicts):
        _print_draft(verdict)
        if verdict.other:
            _print_draft(verdict.other, "for comparison")
    for reason, verdicts in result.silences.items():
        typer.secho(f"\n{len(verdicts)} × {reason.code}: {reason.sentence}", bold=True)
        for verdict in verdicts:
            say(f"{verdict.post.title} {verdict.post.permalink}", indent=2)
    if sites := result.failing_sites:
        typer.echo()
        rows = [
            (each.site, f"{each.unread} of {each.posts}", ", ".join(r.code for r in each.reasons))
            for each in sites
        ]
        print_table(("site", "no article", "reasons"), rows, numbers=["no article"])
    typer.echo()


def print_totals(result: "Trial") -> None:
    say(
        f"{result.forum}/{result.community} since {utc_text(result.since)},"
        f" under {result.settings_source}:"
    )
    replied, review, skipped, failed = result.totals.values()
    say(
        f"{len(result.verdicts)} post(s): {replied} would get a comment, {review} would wait for"
        f" review, {skipped} skipped, {failed} failed. Nothing was posted."
    )
    if result.comments_kept and result.comments_kept[0]:
        kept = ", ".join(f"{count} at {least}" for least, count in result.comments_kept.items())
        say(f"Comments by min_confidence: {kept}.")
    for note in result.notes:
        say(note)
