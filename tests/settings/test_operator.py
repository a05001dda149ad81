import traceback
from ipaddress import ip_network

import pytest
from pydantic import ValidationError

from tldrbot.cli.login import load_reddit_app
from tldrbot.errors import SettingsError
from tldrbot.forums.registry import LOGINS
from tldrbot.settings.community import clamped_keys, effective_settings
from tldrbot.settings.operator import load_operator_settings

LEMMY = "lemmy:\n  url: lemmy.example\n  username: bot\n"
APP = "reddit:\n  client_id: id\n  client_secret: hunter2\n"


@pytest.fixture
def load(tmp_path):
    def load(text="", logins=True, **variables):
        path = tmp_path / "tldrbot.yaml"
        path.write_bytes(text.encode())
        environ = {f"TLDRBOT_{name}": value for name, value in variables.items()}
        return load_operator_settings(path, environ, logins=logins, forums=LOGINS)

    return load


@pytest.fixture
def refusal(load):
    def refusal(text="", **variables):
        with pytest.raises(SettingsError) as caught:
            load(text, **variables)
        assert "hunter2" not in "".join(traceback.format_exception(caught.value, limit=0))
        assert "\n" not in str(caught.value)
        return str(caught.value)

    return refusal


def test_paths_start_at_the_file_or_else_the_working_folder(load, tmp_path, monkeypatch):
    assert load("database: state/a.db").database == tmp_path / "state/a.db"
    assert load().communities == tmp_path / "communities"
    monkeypatch.chdir(tmp_path.parent)
    assert (
        load_operator_settings(None, {}, forums=LOGINS).database == tmp_path.parent / "tldrbot.db"
    )


def test_blank_logins_mean_no_forum(load):
    settings = load("reddit: {username: , password: '', accept_invitations: no}\nlemmy:\nfetch:")
    assert (settings.reddit, settings.lemmy, settings.fetch.workers) == (None, None, 2)


def test_settings_are_frozen(load):
    with pytest.raises(ValidationError, match="frozen"):
        load().fetch.workers = 3


def test_the_way_the_file_was_saved_does_not_matter(load):
    typed = "\ufeffPoll-Seconds:\u00a00.5\r\nFETCH:\r\n\tworkers:\t4\r\n"
    assert load(typed) == load("poll_seconds: 0.5\nfetch: {workers: 4}")


@pytest.mark.parametrize("password", ["007", "yes", "1e3", "0x1F", "2024-01-01", "a#b", "a\u00a0b"])
def test_secrets_are_verbatim_and_hidden(load, password):
    for settings in load(f"{LEMMY}  password: {password}"), load(LEMMY, LEMMY__PASSWORD=password):
        assert settings.lemmy.password.get_secret_value() == password
        assert "password=SecretStr('**********')" in repr(settings)


@pytest.mark.parametrize(
    "text",
    [
        *(f"{LEMMY}  password: {start}hunter2" for start in "*&!@%\"'[{`|\x01"),
        f"{LEMMY}  password: a: hunter2",
        f"{LEMMY}  password: [hunter2]",
        f"{LEMMY}  password hunter2",
        f"{LEMMY}  pasword: hunter2",
        f"{LEMMY}  password: hunter2\n  password: hunter2",
        "lemmy: {password:hunter2}",
        "lemmy: {password: a,hunter2}",
        "lemmy: hunter2",
        "lemmy: {url: 'https://bot:hunter2@lemmy.example'}",
        "hunter2",
    ],
)
def test_an_error_names_the_line_but_never_the_secret(refusal, text):
    assert "tldrbot.yaml: line " in refusal(text)


def test_the_environment_overrides_the_file(load):
    settings = load(
        "poll_seconds: 5\nfetch: {workers: 3, timeout_seconds: 4}",
        POLL_SECONDS="0.25",
        FETCH__WORKERS="1",
        FETCH__TIMEOUT_SECONDS="",
        DEFAULTS__HEADER="[bot] {title}",
        DATA="/data",
        CONFIG="x.yaml",
        SERVICE_PORT="80",
    )
    assert settings.poll_seconds == 0.25
    assert (settings.fetch.workers, settings.fetch.timeout_seconds) == (1, 4)
    assert settings.defaults.header == "[bot] {title}"


@pytest.mark.parametrize("value", ['["10.0.0.0/8", "::1"]', "10.0.0.0/8, ::1"])
def test_lists_come_from_the_environment_as_json_or_with_commas(load, value):
    networks = load(FETCH__ALLOW_NETWORKS=value).fetch.allow_networks
    assert networks == (ip_network("10.0.0.0/8"), ip_network("::1/128"))


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("POLL_SECONDS", "0", "above 0"),
        ("FETCH__WORKER", "1", "did you mean workers?"),
        ("FETCH__ALLOW_NETWORKS", "lan", "like 10.1.0.0/16"),
        ("FETCH__ALLOW_NETWORKS", "[10", "not a JSON list"),
        ("REDDIT", "hunter2", "like TLDRBOT_REDDIT__USERNAME"),
        ("DATABASE__PATH", "a", "like TLDRBOT_DATABASE"),
    ],
)
def test_a_bad_variable_is_named(refusal, name, value, advice):
    message = refusal("fetch: {allow_networks: [10.0.0.0/8]}", **{name: value})
    assert f"TLDRBOT_{name}: " in message
    assert advice in message


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("poll_second: 5", 'line 1: unknown key "poll_second"; did you mean poll_seconds?'),
        ("\nsentences: 2", "line 2: unknown key \"sentences\"; did you mean defaults.sentences?"),
        ("poll_seconds: .inf", "number of seconds"),
        ("resend_after_seconds: -1", "from 0"),
        ("keep_outcomes_days: 7", "from 8"),
        ("log_format: jsn", "did you mean json?"),
        ("web: off", "web is a section"),
        ("web: {listen: 'localhost:99999'}", "like 127.0.0.1:8080"),
        ("web: {listen: '0.0.0.0:80', token: ''}", "set TLDRBOT_WEB__TOKEN"),
        ("defaults:\n  deny_domains:\n  - a.example\n  - b", "line 4: defaults.deny_domains"),
        ("ceilings: {min_words: 5}", "unknown key"),
        (LEMMY, "lacks password; set TLDRBOT_LEMMY__PASSWORD"),
        ("lemmy: {url: 'http://lemmy.example'}", "use https://"),
        ("lemmy: {url: 'lemmy.example/c/news'}", "only the server"),
        (f"{APP}  username: bot", "lacks password; set TLDRBOT_REDDIT__PASSWORD"),
        ("reddit: {refresh_token: hunter2, client_id: a}", "TLDRBOT_REDDIT__CLIENT_SECRET"),
        (f"{APP}  refresh_token: t\n  oauth_url: http://127.0.0.1:1", "without reddit_url"),
    ],
)  # fmt: skip
def test_a_wrong_setting_is_explained(refusal, text, advice):
    assert advice in refusal(text)


def test_a_missing_file_points_to_init(tmp_path):
    with pytest.raises(SettingsError, match=r"no such file.*tldrbot init"):
        load_operator_settings(tmp_path / "absent.yaml", {}, forums=LOGINS)


def test_a_refresh_token_needs_no_username(load):
    assert load(APP, REDDIT__REFRESH_TOKEN="t").reddit.username is None


@pytest.mark.parametrize(
    ("typed", "url"),
    [("Lemmy.Example/", "https://lemmy.example"), ("http://[::1]:85/", "http://[::1]:85")],
)
def test_a_servers_address_is_normalised(load, typed, url):
    assert load(LEMMY, LEMMY__URL=typed, LEMMY__PASSWORD="p").lemmy.url == url


@pytest.mark.parametrize(
    ("listen", "address"),
    [("localhost:0", ("localhost", 0)), ("[::1]:81", ("::1", 81)), ("82", ("127.0.0.1", 82))],
)
def test_loopback_needs_no_token(load, listen, address):
    web = load(WEB__LISTEN=listen).web
    assert (web.enabled, web.host, web.port, web.token) == (True, *address, None)


def test_the_page_can_be_off_or_public(load):
    assert not load("web: {listen: off}").web.enabled
    token = "0070000000000007"
    assert load(WEB__LISTEN="0.0.0.0:80", WEB__TOKEN=token).web.token.get_secret_value() == token


def test_commands_that_need_no_login_need_no_secrets(load):
    settings = load(f"{LEMMY}{APP}web: {{listen: '0.0.0.0:80'}}\ndatabase: a.db", logins=False)
    assert (settings.reddit, settings.lemmy, settings.database.name) == (None, None, "a.db")


def test_obtaining_a_token_needs_only_the_application(tmp_path):
    path = tmp_path / "tldrbot.yaml"
    path.write_text(f"{APP}{LEMMY}web: {{listen: '0.0.0.0:80'}}")
    assert load_reddit_app(path, {}).client_id == "id"
    with pytest.raises(SettingsError, match="TLDRBOT_REDDIT__CLIENT_ID"):
        load_reddit_app(None, {})


def test_each_layer_overrides_the_last_key_by_key(load):
    operator = load("defaults: {sentences: 2, min_words: 10, deny_flairs: a, header: Hi}")
    file, wiki = {"sentences": 4, "nsfw": True}, {"sentences": 5, "deny_flairs": [], "header": None}
    settings = effective_settings(operator, file, wiki)
    assert (settings.sentences, settings.min_words, settings.nsfw) == (5, 10, True)
    assert (settings.deny_flairs, settings.header, settings.max_characters) == ((), None, 900)
    assert clamped_keys(operator, file, wiki) == []


def test_moderators_cannot_pass_a_ceiling(load):
    operator = load(
        "ceilings: {sentences: 4, max_characters: 500, max_comments_per_hour: 9, nsfw: no,"
        " sticky: yes, deny_domains: a.example}"
    )
    wiki = {"sentences": 9, "max_characters": 400, "nsfw": True, "deny_domains": ["b.example"]}
    settings = effective_settings(operator, wiki)
    assert (settings.sentences, settings.max_characters) == (4, 400)
    assert (settings.max_comments_per_hour, settings.nsfw, settings.sticky) == (9, False, False)
    assert settings.deny_domains == ("b.example", "a.example")
    assert clamped_keys(operator, wiki) == ["sentences", "nsfw"]


def test_a_bad_layer_is_a_settings_error(load):
    with pytest.raises(SettingsError, match="sentences"):
        effective_settings(load(), {"sentences": 0})
