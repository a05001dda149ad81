import re
from pathlib import Path

import pytest

from tldrbot.reasons import Stage, all_reasons, reason_for_readers, reason_of
from tldrbot.settings.community import CommunitySettings

ROOT = Path(__file__).parents[1]


def test_the_manual_lists_each_reason_under_its_stage():
    sections = (ROOT / "docs/reasons.md").read_text("utf-8").split("\n## ")[1:]
    listed = [
        (code, section.split()[0].lower(), sentence)
        for section in sections
        for code, sentence in re.findall(r"(?m)^\| `(.+?)` \| (.+) \|$", section)
    ]
    assert listed == [(each.code, each.stage, each.sentence) for each in all_reasons()]


def test_every_reason_that_the_source_gives_is_in_the_table():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "tldrbot").rglob("*.py"))
    given = set(re.findall(r'\b(?:Skip|ReadFailed|Expired)\(\s*"([a-z-]+)"', source))
    assert len(given) > 40
    assert given - {reason.code for reason in all_reasons()} == set()


def test_a_sites_refusal_is_not_the_forums():
    assert reason_of("forbidden").stage is Stage.FETCHING
    assert reason_of("forbidden", by_forum=True).stage is Stage.FORUM


@pytest.mark.parametrize("code", ["timeout", "dns", "worker-crash", "a-code-of-a-later-release"])
def test_a_reader_is_not_told_that_a_fault_means_no_article(code):
    assert "article" not in reason_for_readers(code)


def test_each_setting_that_a_reason_names_exists():
    named = {reason.setting for reason in all_reasons()} - {""}
    assert "deny_urls" in named
    assert named <= CommunitySettings.model_fields.keys()
