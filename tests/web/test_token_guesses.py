import pytest

from tldrbot.errors import SettingsError
from tldrbot.forums.registry import LOGINS
from tldrbot.settings.operator import load_operator_settings
from tldrbot.web.app import create_app

TOKEN = "a-long-enough-secret"
GUESSER, OPERATOR, PROXY = "192.0.2.1", "192.0.2.2", "127.0.0.1"


@pytest.fixture
def app(make_services, markdowns):
    """No socket is opened: the addresses are only fields of the test client's requests."""
    return create_app(make_services(web={"token": TOKEN}), markdowns)


def ask(client, token, address=GUESSER, *, path="/preview", claimed=""):
    headers = {"Authorization": f"Bearer {token}", "X-Forwarded-For": claimed}
    return client.get(path, headers=headers, environ_base={"REMOTE_ADDR": address})


def guess(app, count, address=GUESSER, **options):
    client = app.test_client()
    return [ask(client, f"guess{n}", address, **options).status_code for n in range(count)]


@pytest.mark.parametrize("token", ["1", "a" * 15, f"1{' ' * 20}"])
def test_a_short_token_is_refused_only_beyond_loopback(token):
    def load(listen):
        environ = {"TLDRBOT_WEB__LISTEN": listen, "TLDRBOT_WEB__TOKEN": token}
        return load_operator_settings(None, environ, forums=LOGINS)

    with pytest.raises(SettingsError, match="at least 16 characters; set TLDRBOT_WEB__TOKEN"):
        load("0.0.0.0:8080")
    assert load("127.0.0.1:8080").web.token


def test_guesses_are_slowed_and_logged_and_lock_out_nobody_else(app, clock, caplog):
    started_at = clock.now()
    assert guess(app, 50) == [401] * 5 + [429] * 45
    assert clock.now() == started_at
    assert caplog.text.count(f"wrong token from {GUESSER}") == 5
    assert "guess4" not in caplog.text
    assert ask(app.test_client(), TOKEN, OPERATOR).status_code == 200
    clock.sleep(45)
    lucky = ask(app.test_client(), TOKEN)
    assert (lucky.status_code, lucky.headers["Retry-After"]) == (429, "15")
    clock.sleep(15)
    assert ask(app.test_client(), TOKEN).status_code == 200


def test_a_browser_that_gave_the_token_is_spared_at_the_guessers_own_address(app):
    browser = app.test_client()
    assert ask(browser, TOKEN).status_code == 200
    assert guess(app, 6)[-1] == 429
    assert ask(browser, TOKEN).status_code == 200
    assert browser.get("/preview").status_code == 401
    assert [ask(browser, n).status_code for n in range(6)] == [401] * 5 + [429]


def test_a_monitor_with_an_old_token_locks_nobody_out(app, caplog):
    assert {ask(app.test_client(), "old").status_code for _ in range(20)} == {401}
    assert ask(app.test_client(), TOKEN).status_code == 200
    assert caplog.text.count("wrong token") == 1


def test_visitors_behind_a_proxy_are_told_apart_but_forged_addresses_gain_little(app):
    assert guess(app, 6, PROXY, claimed=f"{OPERATOR}, {GUESSER}")[-1] == 429
    assert ask(app.test_client(), TOKEN, PROXY, claimed=OPERATOR).status_code == 200
    answers = [guess(app, 1, PROXY, claimed=f"198.51.100.{n}")[0] for n in range(100)]
    assert answers.count(401) == 55
    assert ask(app.test_client(), TOKEN, PROXY).status_code == 200


def test_the_server_passes_on_the_proxys_header(serve, caplog):
    site = serve(web={"token": TOKEN})
    site.get(auth=("", "wrong"), headers={"X-Forwarded-For": GUESSER})
    assert f"from {GUESSER} via 127.0.0.1" in caplog.text


def test_one_ipv6_network_is_one_guesser(app):
    answers = [ask(app.test_client(), n, f"2001:db8::{n}").status_code for n in range(1, 7)]
    assert answers == [401] * 5 + [429]


def test_guesses_at_the_health_check_count_and_it_still_answers(app):
    assert set(guess(app, 10, path="/healthz")) == {200}
    assert ask(app.test_client(), TOKEN).status_code == 429
