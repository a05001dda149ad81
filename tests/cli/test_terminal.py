import re

import pytest

from tldrbot.cli.terminal import print_comment
from tldrbot.forums.registry import FORUMS

SENTENCE = "AT&T's [bold]cable[/bold] :smile: came *from* the sea."


@pytest.mark.parametrize("forum", FORUMS)
def test_a_terminal_shows_a_comment_as_it_reads_and_a_pipe_as_it_is_sent(
    forum, capsys, monkeypatch
):
    markdown = FORUMS[forum].markdown()
    markup = "**TL;DR** &#8238;here\n\n" + markdown.fold(f"> {markdown.escape(SENTENCE)}")
    print_comment("post 1", markup)
    assert capsys.readouterr().out == f"--- post 1 ---\n{markup}\n\n"
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    print_comment("post \x1b[2J1", markup)
    shown = re.sub(r"\x1b\[[\d;]*m", "", capsys.readouterr().out)
    assert SENTENCE in shown
    assert "TL;DR here" in shown
    assert not re.search("[\x1b\\\\]|:::", shown)
