import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from tests.web.helper import Site
from tldrbot.errors import Skip, TldrbotError
from tldrbot.web.server import serving


@pytest.mark.parametrize("path", ["", "preview", "corpus", "healthz", "metrics"])
def test_every_route_works_on_an_empty_database(site, path):
    assert site.get(path).status_code == 200


def test_a_port_in_use_names_the_setting_and_the_fix(serve):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        listen = f"127.0.0.1:{taken.getsockname()[1]}"
        with pytest.raises(TldrbotError, match=rf"{listen}.*in use.*another port.*web\.listen"):
            serve(web={"listen": listen})


def test_an_address_that_cannot_be_bound_names_the_setting(serve):
    # A link-local address means nothing without its interface.
    with pytest.raises(TldrbotError, match=r"not an address of this machine.*web\.listen"):
        serve(web={"listen": "[fe80::1]:0", "token": "a-long-enough-secret"})


def test_the_stop_waits_for_no_preview_and_frees_the_port(make_services, markdowns, serve):
    services = make_services()
    with ThreadPoolExecutor() as pool:
        with serving(services, markdowns) as url:
            answer = pool.submit(Site(url, services).preview, url="https://news.example/a")
            reading = services.reader.submitted.get(timeout=10)
        assert isinstance(answer.exception(timeout=10), requests.ConnectionError)
        reading.set_exception(Skip("paywall"))
    assert serve(web={"listen": url}).get("healthz").text == "ok\n"


def test_an_unknown_path_gets_a_page_with_the_way_back(site):
    answer = site.get("nowhere")
    assert answer.status_code == 404
    assert "Back to the status page" in answer.text


def test_a_database_that_cannot_be_read_is_named(site):
    site.services.database.execute("DROP TABLE pulses")
    for path in ("", "healthz", "metrics"):
        answer = site.get(path)
        assert answer.status_code == 503
        assert "cannot use the database" in answer.text
