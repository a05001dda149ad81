"""The table that `tldrbot summarize --explain` prints."""

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from tldrbot.summarizer.summary import Explanation


def print_explanation(explanation: Explanation) -> None:
    table = Table(
        Column("#", justify="right"),
        Column("score", justify="right"),
        Column("sentence, leading words and verdict", overflow="fold"),
        box=None,
        pad_edge=False,
    )
    for number, sentence in enumerate(explanation.sentences, start=1):
        # Text objects, so that nothing in the article is read as markup.
        cell = Text.assemble(
            (sentence.text, "bold" if sentence.chosen else ""),
            (f"\n[{', '.join(sentence.terms)}] ", "dim"),
            (f"{sentence.verdict}\n", "green" if sentence.chosen else "dim"),
        )
        table.add_row(f"{'*' if sentence.chosen else ''}{number}", f"{sentence.score:.2f}", cell)
    Console(highlight=False).print(table)
