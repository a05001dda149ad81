import pytest

from tldrbot.forums.lemmy.sidebar import settings_in

YAML = "sentences: 2\ndeny_domains:\n  - a.example"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "block",
    [
        "```tldrbot\n{}\n```",
        "``` TLDRbot \n{}\n```",
        "```yaml\xa0tldrbot\n{}\n```",
        "~~~tldrbot\n{}\n~~~",
        "::: spoiler Bot settings\n```tldrbot\n{}\n```\n:::",
        "::: spoiler tldrbot\n{}\n:::",
        ":::spoiler TLDRBOT\nDo not edit:\n```yaml\n{}\n```\n:::",
        "::: spoiler tldrbot\n```tldrbot\n{}\n```\n:::",
    ],
)
def test_every_way_of_marking_gives_the_same_page(block, newline):
    sidebar = f"# Rules\n```\nother: code\n```\nBe kind.\n{block.format(YAML)}\nThanks!"
    page = settings_in(sidebar.replace("\n", newline))
    assert (page.text, page) == (YAML, settings_in(f"```tldrbot\n{YAML}\n```"))


def test_a_first_line_comment_marks_a_fence():
    assert settings_in(f"```yaml\n# TLDRbot\n{YAML}\n```").text == f"# TLDRbot\n{YAML}"


def test_an_indented_fence_is_found():
    assert settings_in("Rules\n\n    ```tldrbot\n    sticky: yes\n    ```").text == "sticky: yes"


@pytest.mark.parametrize(
    "sidebar",
    [
        "",
        "We use tldrbot here.\n```yaml\nsentences: 2\n```",
        "```nottldrbot\nsentences: 2\n```",
        "::: spoiler About tldrbot\nIt quotes.\n:::",
        "````\n```tldrbot\nan: example\n```\n::: spoiler tldrbot\n````",
    ],
)
def test_nothing_else_is_taken_for_settings(sidebar):
    assert settings_in(sidebar) is None


def test_a_second_block_is_not_passed_over():
    assert settings_in("```tldrbot\na: 1\n```\n\n```tldrbot\na: 2\n```").text == "a: 1\na: 2"
