"""Comments, tables and progress bars. Other people's text is never read as markup or as codes."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

from tldrbot.text import one_line

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.progress import Progress

_READING_WIDTH = 100
_SPOILER_FENCE = re.compile(r"^:::(?: spoiler .*)?$", re.MULTILINE)


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def say(text: str, *, indent: int = 0) -> None:
    typer.echo(" " * indent + one_line(text))


def warn(text: str) -> None:
    typer.echo(one_line(text), err=True)


def counted(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items()) or "none"


def percent(confidence: float) -> str:
    """Rounded down, as it is for `min_confidence`."""
    return f"{int(confidence * 100)}%"


def print_comment(heading: str, markup: str) -> None:
    """As a reader would see it on a terminal, and as the exact Markdown in a pipe."""
    lines = [one_line(line) for line in markup.splitlines()]
    if sys.stdout.isatty():
        _print_panel(heading, _rendered("\n".join(lines)), "green")
    else:
        typer.echo("\n".join([f"--- {one_line(heading)} ---", *lines, ""] if heading else lines))


def print_silence(heading: str, text: str, explanation: str) -> None:
    """A post without a comment. Only a terminal gets the explanation."""
    from rich.text import Text

    if sys.stdout.isatty():
        _print_panel(heading, Text(f"{one_line(text)}\n{one_line(explanation)}"), "yellow")
    else:
        typer.echo(f"--- {one_line(heading)} ---\n{one_line(text)}\n")


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], *, numbers: Sequence[str] = ()
) -> None:
    """The columns that `numbers` names are set to the right."""
    from rich.table import Column, Table

    columns = [
        Column(name, justify="right" if name in numbers else "left", overflow="fold")
        for name in headings
    ]
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(one_line, row))
    output = console()
    if not sys.stdout.isatty():
        output.width = 1000  # So that each row is one line for grep.
    output.print(table)


class ProgressBar:
    def __init__(self, bar: "Progress") -> None:
        self._bar = bar
        self._task = bar.add_task("", total=None)

    def show(self, activity: str, done: int = 0, total: int | None = None) -> None:
        self._bar.update(self._task, description=activity, completed=done, total=total)

    def tell(self, news: str) -> None:
        self._bar.console.print(one_line(news), soft_wrap=True)

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Take the bar down while results are printed to the same terminal."""
        is_shared = sys.stdout.isatty()
        if is_shared:
            self._bar.stop()
        yield
        if is_shared:
            self._bar.start()


@contextmanager
def progress_bar(*, stays: bool = False) -> Iterator[ProgressBar]:
    """On standard error, if that is a terminal. One that `stays` leaves its last state anywhere."""
    from rich import progress

    with progress.Progress(
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=console(stderr=True),
        transient=not stays,
        redirect_stdout=False,
        disable=not (stays or sys.stderr.isatty()),
    ) as bar:
        yield ProgressBar(bar)


def _rendered(markup: str) -> "RenderableType":
    from rich.markdown import Markdown

    rendered = Markdown(_SPOILER_FENCE.sub("", markup))
    for token in rendered.parsed:
        for part in token.children or ():
            # A character reference can spell a control code. The bars keep the outer spaces.
            part.content = one_line(f"|{part.content}|")[1:-1]
    return rendered


def _print_panel(heading: str, content: "RenderableType", colour: str) -> None:
    from rich.panel import Panel
    from rich.text import Text
    from rich.theme import Theme

    output = console()
    output.push_theme(Theme({"markdown.block_quote": "default"}))
    panel = Panel(
        content,
        title=Text(one_line(heading)),
        title_align="left",
        border_style=colour,
        width=min(output.width, _READING_WIDTH),
    )
    output.print(panel)
