import pytest
from markdown_it import MarkdownIt

from tldrbot.bot.pipeline.comment import NOTICE, Quotation, percent_saved, summary_comment
from tldrbot.errors import Skip
from tldrbot.forums.lemmy.markdown import LemmyMarkdown
from tldrbot.forums.reddit.markdown import RedditMarkdown
from tldrbot.settings.community import CommunitySettings
from tldrbot.values import Article, Summary

TRICKY = "#1 band B*R*I*G [live] thanked u/ida_renn for 2^10 tickets."


def comment(markdown=None, *, sentences=("One.", "Two."), title="Bridge shuts", **settings):
    quotation = Quotation(
        title=title,
        url="https://news.example/Bridge_(2026)",
        summary=Summary(sentences=list(sentences), keywords=["bridge", "ferry"]),
        reduction=81,
    )
    return summary_comment(markdown or RedditMarkdown(), quotation, CommunitySettings(**settings))


def test_the_default_is_a_head_the_quotes_and_a_footer():
    assert comment().split("\n\n") == [
        "**TL;DR** of [Bridge shuts](https://news.example/Bridge_%282026%29) (81% shorter)",
        r"> One\.",
        r"> Two\.",
        f"Keywords: bridge, ferry · {NOTICE}",
    ]


@pytest.mark.parametrize("markdown", [RedditMarkdown(), LemmyMarkdown()])
def test_article_text_stays_text(markdown):
    html = MarkdownIt().render(comment(markdown, sentences=[TRICKY], title=TRICKY))
    assert html.count(TRICKY) == 2
    assert html.count("<a ") == 1


def test_templates_fill_their_fields_once_and_keep_the_notice():
    written = comment(title="*{url}*", header="[{title}]({url}) -{reduction}%", footer="{keywords}")
    html = MarkdownIt().render(written)
    assert '<a href="https://news.example/Bridge_%282026%29">*{url}*</a> -81%' in html
    assert written.endswith(f"bridge, ferry\n\n{NOTICE}")


@pytest.mark.parametrize("line", ["off", "```", "~~~", "<!-- hide", "<script>", "::: spoiler x"])
@pytest.mark.parametrize("key", ["header", "footer"])
def test_no_template_can_hide_the_notice(key, line):
    written = comment(**{key: line})
    assert MarkdownIt().parse(written)[-2].content.endswith(NOTICE)
    assert ":::" not in written


def test_a_spoiler_folds_the_quotes_but_not_the_notice():
    folded = comment(LemmyMarkdown(), spoiler=True)
    assert folded.index("::: spoiler") < folded.index("> One") < folded.rindex(":::")
    assert folded.rindex(":::") < folded.index(NOTICE)


def test_a_title_that_is_missing_or_endless_still_gives_a_short_link():
    assert r"[news\.example](" in comment(title="")
    assert len(comment(title="word " * 5000)) < 600
    assert "橋橋橋" in comment(title="橋" * 5000)


def test_a_comment_past_the_forums_limit_is_skipped_not_cut():
    with pytest.raises(Skip, match="comment-too-long"):
        comment(sentences=["*" * 6000])


def test_the_saving_is_never_overstated():
    article = Article(title="", language="en", paragraphs=["a" * 500, "b" * 500])
    assert percent_saved(article, Summary(sentences=["a" * 201], keywords=[])) == 79
