"""What `tldrbot check` finds out about the language model."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import typer

from tldrbot.bot.communities.files import read_layer
from tldrbot.clock import Clock
from tldrbot.drafting.choosers.model.client import NoAnswer
from tldrbot.drafting.choosers.model.exam import PASS_MARK, Mark, sit_exam, try_connection
from tldrbot.drafting.choosers.model.server import open_model_server
from tldrbot.errors import SettingsError, StorageError, TldrbotError
from tldrbot.forums.registry import FORUMS
from tldrbot.forums.values import Finding
from tldrbot.settings.community import effective_settings
from tldrbot.settings.community_files import community_files
from tldrbot.settings.model import NO_SERVER
from tldrbot.settings.operator import OperatorSettings
from tldrbot.workers.pool import Workers


def settings_findings(settings: OperatorSettings) -> Iterator[Finding]:
    if settings.model.url:
        return
    if settings.defaults.method == "model":
        yield Finding("error", f"defaults: {NO_SERVER}")
        return
    for forum in FORUMS.values():
        for path in community_files(settings.communities, forum).files.values():
            with suppress(SettingsError):  # The check of the files reports it.
                if effective_settings(settings, read_layer(path)).method == "model":
                    yield Finding("error", f"{path}: {NO_SERVER}")


def connection_findings(settings: OperatorSettings, clock: Clock) -> Iterator[Finding]:
    if not settings.model.url:
        return
    try:
        with open_model_server(settings, clock, recalls=False) as server:
            try_connection(server)
    except NoAnswer as failure:
        yield Finding("warning" if failure.cause == "daily-limit" else "error", str(failure))
    except StorageError:
        yield Finding("warning", "the model was not tried, as the request could not be counted")
    else:
        advice = "`tldrbot check --model` tells whether it picks well"
        yield Finding("ok", f"the model at {settings.model.url} answers; {advice}")


def set_exam(settings: OperatorSettings, clock: Clock) -> None:
    if not settings.model.url:
        raise SettingsError("there is no model to examine; set model.url")
    marks = []
    with open_model_server(settings, clock, recalls=False) as server, Workers(1) as workers:
        typer.echo(f"{'Article':12}{'Model':8}{'Built-in':10}Seconds")
        for mark in sit_exam(server, workers, clock):
            marks.append(mark)
            model, built_in = _word(mark.model_is_right), _word(mark.built_in_is_right)
            row = f"{mark.name:12}{model:8}{built_in:10}{mark.seconds:7.1f}  {mark.failure or ''}"
            typer.echo(row.rstrip())
            if mark.failure and mark.failure.cause in ("error", "daily-limit") and len(marks) == 1:
                raise TldrbotError(f"the exam could not begin: {mark.failure}")
    seconds = sum(mark.seconds for mark in marks) / len(marks)
    tokens = f"{server.tokens_used // len(marks):,}" if server.tokens_used else "unreported"
    typer.echo(f"\nAn article took {seconds:.1f} seconds and {tokens} tokens on average.")
    typer.echo(_verdict(marks))


def _verdict(marks: Sequence[Mark]) -> str:
    model = sum(mark.model_is_right for mark in marks)
    built_in = sum(mark.built_in_is_right for mark in marks)
    scores = f"The model got {model} of {len(marks)} right, and the built-in method {built_in}."
    if model > built_in and model >= PASS_MARK * len(marks):
        return f"{scores}\nUse this model: set `method: model`."
    causes = {mark.failure.cause for mark in marks if mark.failure}
    if causes & {"timeout", "error", "daily-limit"}:
        return f"{scores}\nDo not use this model yet: mend the failures above, and try again."
    return f"{scores}\nDo not use this model: keep `method: ranked`, or try a stronger one."


def _word(is_right: bool) -> str:
    return "right" if is_right else "wrong"
