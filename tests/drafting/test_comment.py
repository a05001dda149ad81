from datetime import UTC, date, datetime

import pytest
from markdown_it import MarkdownIt

from tldrbot.bot.pipeline.own_comments import linked_source, quoted_hashes
from tldrbot.drafting.choosers.task import Chosen, sentence_hash
from tldrbot.drafting.comment import percent_saved, summary_comment
from tldrbot.drafting.request import Request, Venue
from tldrbot.errors import Skip
from tldrbot.forums.lemmy.markdown import LemmyMarkdown
from tldrbot.forums.reddit.markdown import RedditMarkdown
from tldrbot.forums.values import Comment
from tldrbot.settings.community import CommunitySettings
from tldrbot.values import Article, Summary

TRICKY = "#1 band B*R*I*G [live] thanked u/ida_renn for 2^10 tickets."
NOTICE = 'I am a bot, and I only quote. The poster or a moderator can reply "delete".'
URL = "https://news.example/Bridge_(2026)"
NOW = datetime(2026, 6, 15, tzinfo=UTC).timestamp()


def comment(
    markdown=None,
    *,
    sentences=("One.", "Two."),
    title="Bridge shuts",
    account="",
    by="ranked",
    article=None,
    **settings,
):
    venue = Venue(
        settings=CommunitySettings(**settings),
        markdown=markdown or RedditMarkdown(),
        account=account,
    )
    described = {"title": title, "language": "en", "paragraphs": ["x" * 43], **(article or {})}
    summary = Summary(sentences=list(sentences), keywords=["bridge", "ferry"])
    request = Request(venue=venue, now=NOW, url=URL)
    return summary_comment(request, Article(**described), Chosen(summary=summary, by=by))


def posted(body):
    return Comment(
        id="c", post_id="p", parent_id=None, community="n", created=0, permalink="", body=body
    )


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


@pytest.mark.parametrize("header", ["default", "off", "In short"])
@pytest.mark.parametrize(
    ("article", "label"),
    [
        ({"kind": "opinion"}, "<em>Opinion</em>"),
        ({"kind": "satire"}, "<em>Satire</em>"),
        ({"kind": "press-release"}, "<em>Press release</em>"),
        ({"published": date(2026, 5, 15)}, "<em>Published on 15 May 2026</em>"),
        ({"original_url": "https://a.example/1", "site": "*A* Post"}, "by *A* Post</em>"),
        ({"original_url": "https://www.a.example/1"}, "by a.example</em>"),
    ],
)
def test_the_comment_says_what_it_quotes_under_any_header(article, label, header):
    html = MarkdownIt().render(comment(article=article, header=header))
    assert html.index(label) < html.index("<blockquote>")


def test_a_recent_report_has_no_label():
    assert comment(article={"published": date(2026, 5, 16), "site": "A Post"}) == comment()


@pytest.mark.parametrize("language", ["de", "fr", "es", "it", "nl", "pt"])
def test_the_comments_own_words_follow_the_articles_language(language):
    article = {"language": language, "kind": "press-release", "published": date(2020, 3, 1)}
    written = comment(LemmyMarkdown(), article=article, spoiler=True, by="model")
    for english in (
        "shorter",
        "Keywords",
        "I am a bot",
        "Summary",
        "Press release",
        "March",
        "chose",
    ):
        assert english not in written
    assert '"delete"' in written
    assert linked_source(posted(written)) == "https://news.example/Bridge_%282026%29"


def test_the_notice_says_when_a_model_chose_and_teaches_the_mention():
    assert "language model" not in comment()
    written = comment(LemmyMarkdown(), by="model", account="tldrbot@lemmy.example")
    assert "A language model chose the quotes." in written
    assert "@tldrbot@lemmy.example delete" in written


@pytest.mark.parametrize("markdown", [RedditMarkdown(), LemmyMarkdown()])
def test_the_quotes_can_be_read_back_whatever_the_header_and_the_escapes(markdown):
    sentences = ["R&D &not AT&T said &amp; so.", "Mail a@b.example or see C:\\new.", TRICKY]
    settings = {"header": "> In short", "footer": "> Thanks"}
    written = posted(comment(markdown, sentences=sentences, **settings))
    hashes = quoted_hashes(written, CommunitySettings(**settings))
    assert hashes == list(map(sentence_hash, sentences))
