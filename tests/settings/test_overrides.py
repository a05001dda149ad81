import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tldrbot.domains import matching_domain
from tldrbot.errors import SettingsError
from tldrbot.settings.community import CommunitySettings
from tldrbot.settings.document import read_document
from tldrbot.settings.overrides import parse_overrides

PAGE = "sentences: 2\ndeny_domains:\n  - a.example\n  - b.example\nnsfw: true\n"
MEANT = {"sentences": 2, "deny_domains": ["a.example", "b.example"], "nsfw": True}
INDENTED = "".join(f"    {line}\n" for line in PAGE.splitlines())


def refusal(text):
    with pytest.raises(SettingsError) as caught:
        parse_overrides(text)
    return str(caught.value)


@pytest.mark.parametrize("text", ["", "\n \n", "# a note", "---\n", "{}", "```\n```", "sentences:"])
def test_a_page_without_settings_sets_nothing(text):
    assert parse_overrides(text) == {}


@pytest.mark.parametrize(
    "text",
    [
        PAGE.upper(),
        "\ufeff" + PAGE.replace("\n", "\r\n"),
        PAGE.replace("\n", "\r"),
        PAGE.replace(" ", "\u00a0"),
        PAGE.replace("  ", "&nbsp;&nbsp;"),
        PAGE.replace("  ", "\t").replace(": ", ":\t"),
        PAGE.replace("\n", "\n\n&#x200B;\n\n"),
        PAGE.replace("\n", "\\\n"),
        PAGE.replace("\n", "  # why\n"),
        PAGE.replace("_", "\\_").replace("-", "\\-"),
        PAGE.replace("_", "-"),
        PAGE.replace("_", " "),
        PAGE.replace(": ", ":").replace("- ", "-"),
        PAGE.replace(": ", " = "),
        PAGE.replace("  - ", "* "),
        PAGE.replace("- ", ""),
        PAGE.replace(": ", ": # why\n  "),
        PAGE.replace("  - ", "1. "),
        PAGE.replace("example\n", "example, # why\n"),
        PAGE.replace("a.example", "[a.example](https://a.example)"),
        PAGE.replace("  - b", " - b").replace("nsfw", "  nsfw"),
        PAGE.replace("nsfw", "---\nnsfw") + "---\n",
        "---\n" + PAGE + "...\n",
        INDENTED,
        INDENTED.strip(),
        f"Our settings. Ask before editing!\n\n{INDENTED}\nThanks, the mods",
        f"Languages: ask us first.\n\n```yaml\n{PAGE}```\nThanks!",
        f"::: spoiler Bot\n```tldrbot\n{PAGE}```\n:::",
        f"~~~\n{INDENTED}",
        "`sentences: 2`\n`deny_domains: a.example b.example`\n`nsfw: on`",
        "sentences: '2'\ndeny_domains: [\n  a.example # why\n  b.example,\n]\nnsfw: Yes",
        json.dumps(MEANT, indent=2),
    ],
)
def test_the_way_a_page_was_typed_or_saved_does_not_matter(text):
    assert parse_overrides(text) == MEANT


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("enabled: OFF", False),
        ("trigger: Mentions", "mention"),
        ("method: TF-IDF", "tfidf"),
        ("min_reduction: 50 %", 50),
        ("min_words: 0", 0),
        ("max_characters: 1,200", 1200),
        ("max_post_age_minutes: 2 hours", 120),
        ("delete_below_score: −5", -5),
        ("delete_below_score: 0", 0),
        ("delete_below_score: Never", None),
        ("languages: no", ["no"]),
        ("languages: [EN-us, German, nb, en]", ["en", "de", "no"]),
        ("deny_domains:", []),
        ("deny_domains: https://www.Example.com:8443/a?b=c", ["example.com"]),
        ("deny_domains: *.a.example, .b.example.", ["a.example", "b.example"]),
        ("deny_domains: [*.a.example, localhost, 1.2.3.4]", ["a.example", "localhost", "1.2.3.4"]),
        ("deny_authors: [u/Ann, /u/Bo_b, @Cy@Lemmy.example]", ["ann", "bo_b", "cy@lemmy.example"]),
        ("deny_authors: https://www.reddit.com/user/Ann/", ["ann"]),
        ("deny_authors: https://lemmy.example/u/Ann", ["ann@lemmy.example"]),
        ("deny_authors: 007", ["007"]),
        ("deny_flairs: Meta,  Off   Topic", ["meta", "off topic"]),
        ("deny_flairs: [“Law, Crime”, ‘Q&A’, Mod's pick]", ["law, crime", "q&a", "mod's pick"]),
        ("deny_flairs:\n- Law, Crime\n- Fix: old\n- [OC]", ["law, crime", "fix: old", "[oc]"]),
        ("deny_title_words: [true, 2024, null, 1.10, C#]", ["true", "2024", "null", "1.10", "c#"]),
        ("header: {title}", "{title}"),
        ("header: TL;DR: {Title} ({reduction}% less)", "TL;DR: {title} ({reduction}% less)"),
        ("header: “In short: {title}”", "In short: {title}"),
        ('header: "{title}" in short', '"{title}" in short'),
        ("header: 'We''re #1'", "We're #1"),
        ("header: In short,\n  {title}", "In short, {title}"),
        ("footer: >\n  Topics:\n  {keywords}\n", "Topics: {keywords}"),
        ("footer: default", None),
        ("footer: off", ""),
    ],
)  # fmt: skip
def test_values_mean_what_was_meant_and_survive_storage(line, value):
    overrides = parse_overrides(line)
    assert overrides == {line.partition(":")[0]: value}
    stored = CommunitySettings.model_validate(json.loads(json.dumps(overrides)))
    assert stored.model_dump(mode="json", exclude_unset=True) == overrides


@pytest.mark.parametrize(
    ("domain", "link"),
    [("Bücher.example", "https://shop.bücher.example/a"), ("::1", "http://[::1]:80/")],
)
def test_domains_match_the_links_that_they_name(domain, link):
    assert matching_domain(link, parse_overrides(f"deny_domains: {domain}")["deny_domains"])


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("deny_flair: Meta", "did you mean deny_flairs?"),
        ("    sentenses: 2", "did you mean sentences?"),
        ("Enabled: no", "enabled is repeated (first on line 4)"),
        ("sentences: 0", "from 1 to 10"),
        ("sentences: true", "from 1 to 10"),
        ("sentences: [1, 2]", "takes one value"),
        ("sentences 2", "`sentences: value`"),
        ("max_characters: 1.200", "whole number"),
        ("min_reduction: 0.5", "from 0 to 100"),
        ("max_post_age_minutes: 8 days", "to 10080"),
        ("delete_below_score: 3", "to 1, or off"),
        ("nsfw: maybe", "neither yes nor no"),
        ("trigger: mentoin", "did you mean mention?"),
        ("languages: Englsh", "did you mean en (English)?"),
        ("languages: jp", "two-letter code"),
        ("deny_domains: youtube", "like example.com"),
        ("deny_authors: r/news", "like u/name"),
        ("deny_domains: [a.example", "close each quote and bracket"),
        ('deny_flairs: "Meta', "not closed"),
        ("header: {titel}", "did you mean {title}?"),
        ("header: {title.__class__}", "not a field"),
        ("header: {title[0]}", "not a field"),
        ("header: {title:>9999}", "not a field"),
        ("header: {title!r}", "not a field"),
        ("header: {title", "not a field"),
        ("header: {{title}}", "not a field"),
        ('header: "a\\nb"', "write it on one"),
        ("footer: " + "x" * 301, "300 characters"),
        ("deny_flairs: &a [x]", "aliases"),
        ("deny_flairs: [*a, *a]", "aliases"),
        ("header: !!python/name:os.system", "tags"),
        ("deny_flairs: [[[[[[x]]]]]]", "nested more than"),
    ],
)
def test_a_problem_is_reported_with_the_line_of_the_page_and_a_fix(line, advice):
    message = refusal(f"Our settings\r\n\r\n```\r\nenabled: yes\r\n{line}\r\nsticky: no\r\n```")
    assert message.startswith("line 5: ")
    assert advice in message


def test_every_problem_is_reported_in_order():
    message = refusal("nsfw: 7\n" + "\n" * 7 + "deny_domains:\n- a.example\n- b\n- c\nmin_word: 1")
    assert [part.split(":")[0] for part in message.split(" | ")] == [
        f"line {number}" for number in (1, 11, 12, 13)
    ]


def test_a_setting_beside_the_code_block_is_not_passed_over():
    assert refusal("```\nsentences: 2\n```\nenabled: no").startswith("line 4: this setting is out")
    assert "did you mean enabled?" in refusal("    sentences: 2\nenabeld: no")


def test_an_ambiguous_list_is_not_guessed_at():
    assert refusal("deny_flairs:\n  Law, Crime").startswith("line 2: this could be one entry or")


def test_oversized_settings_are_refused():
    assert "100,000 characters" in refusal("#" * 100_001)
    assert "10,000 values" in refusal("deny_flairs: [" + "a," * 10_001 + "]")


def test_a_message_is_short_and_printable_whatever_the_page_holds():
    message = refusal("".join(f'key{n}: 1\nnsfw: "\\e[2J{"x" * 99}"\n' for n in range(500)))
    assert len(message) < 1500
    assert message.isprintable()


PIECES = st.sampled_from(
    [*CommunitySettings.model_fields, *"\n\n\n:,[]{}\"'“”#-*&!|>\\`\t %@?\x00\ud800İß", ": ",
     "\n  ", "www.", "a.example", "u/", "1", "no", "{title}", "```", "\\U99999999",
     "\\ud800", "://"]
)  # fmt: skip


@given(st.sampled_from(list(CommunitySettings.model_fields)), st.lists(PIECES, max_size=12))
def test_any_text_is_either_refused_or_gives_settings_that_can_be_stored(key, pieces):
    try:
        overrides = parse_overrides(f"{key}: {''.join(pieces)}")
    except SettingsError as error:
        message = str(error)
    else:
        stored = CommunitySettings.model_validate(json.loads(json.dumps(overrides)))
        assert stored.model_dump(mode="json", exclude_unset=True) == overrides
        return
    assert message.startswith("line ")
    assert message.isprintable()


@pytest.mark.parametrize("text", ["See rule #4", "## Summary", "#news {title}"])
def test_a_hash_in_a_header_or_footer_is_text(text):
    assert parse_overrides(f"header: {text}\nfooter: {text}") == {"header": text, "footer": text}


@pytest.mark.parametrize("line", ["footer: Rule # 4", "header: # Summary", "deny_flairs: Rule #4"])
def test_a_hash_that_could_be_text_or_a_note_is_refused(line):
    with pytest.raises(SettingsError, match=r"line 1: .* in quotes"):
        parse_overrides(line)


@pytest.mark.parametrize("text", ["See rule #4", "## Summary"])
def test_the_operators_footer_is_not_cut_in_silence(text):
    with pytest.raises(SettingsError, match=r"line 2: footer: .* in quotes"):
        read_document(f"defaults:\n  footer: {text}\n")


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("deny_kinds: Opinion, press release", ["opinion", "press-release"]),
        ("deny_kinds: []", []),
        ("deny_kinds: none", []),
        ("comment_gap_seconds: default", None),
        ("comment_gap_seconds: 2 minutes", 120),
    ],
)
def test_kinds_and_gaps_are_read_as_people_type_them(line, value):
    assert list(parse_overrides(line).values()) == [value]
