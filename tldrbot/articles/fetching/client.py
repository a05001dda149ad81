"""One HTTP request, to a checked address, within limits of time and size."""

import asyncio
import os
import socket
import ssl
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import cached_property
from http.client import HTTPException, IncompleteRead
from http.cookiejar import CookieJar
from importlib.metadata import version
from typing import Any
from urllib.parse import quote
from urllib.request import Request

import certifi
from urllib3 import BaseHTTPResponse
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import DecodeError, HTTPError, ProtocolError
from urllib3.util import Url, create_urllib3_context

from tldrbot.articles.fetching.address_guard import Network, check_address
from tldrbot.articles.fetching.responses import Page, redirect_or_fault
from tldrbot.articles.fetching.threads import in_thread
from tldrbot.articles.urls import DEFAULT_PORTS
from tldrbot.articles.values import Moved
from tldrbot.clock import Clock
from tldrbot.errors import ReadFailed
from tldrbot.text import one_line

PRODUCT = "tldrbot"
_ACCEPT = "text/html,application/xhtml+xml,application/pdf;q=0.9,text/plain;q=0.8,*/*;q=0.1"
# How long a silent address is given when the host has another.
_CONNECT_SECONDS = 3.0
# By OpenSSL's X509_V_ERR codes. The others mean that no trusted authority vouches for it.
_CERTIFICATE_FAULTS = {
    9: "is not valid yet",
    10: "has expired",
    62: "is for another site",
    64: "is for another site",
}

BodyReader = Callable[[Url, BaseHTTPResponse], Page]


@dataclass
class Trip:
    """What the requests for one link share: their time on the network, and their cookies."""

    seconds_left: float
    cookies: CookieJar = field(default_factory=CookieJar)

    def cookie_header(self, address: Url) -> str | None:
        request = Request(address.url)
        self.cookies.add_cookie_header(request)
        return request.get_header("Cookie")


class Client:
    def __init__(self, *, clock: Clock, allow_networks: Sequence[Network], contact: str) -> None:
        self._clock = clock
        self._allow_networks = tuple(allow_networks)
        contact = quote(one_line(contact), safe=" !#$%&'*+,/:;<=>?@[]")
        about = f"summarizes links posted to forums{'; ' if contact else ''}{contact}"
        self._user_agent = f"{PRODUCT}/{version(PRODUCT)} ({about})"

    async def get(self, address: Url, trip: Trip, read_body: BodyReader) -> Page | Moved:
        """Raises `Skip` or `ReadFailed` for any other answer, and for none."""
        loop = asyncio.get_running_loop()
        started = loop.time()
        try:
            async with asyncio.timeout(trip.seconds_left):
                return await self._get(address, trip, read_body)
        except (OSError, HTTPError, HTTPException, ValueError) as error:
            raise _explain(address, error) from error
        finally:
            trip.seconds_left -= loop.time() - started

    async def _get(self, address: Url, trip: Trip, read_body: BodyReader) -> Page | Moved:
        host = (address.host or "").strip("[]")
        port = address.port or DEFAULT_PORTS[address.scheme or ""]
        # The name is resolved once, so it cannot change between the check and the connection.
        answers = await in_thread(lambda: socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        for *_, target in answers:
            check_address(host, str(target[0]), port, allow_networks=self._allow_networks)
        connected = await _connect_to_any(answers, seconds=trip.seconds_left)
        connection = (
            _SecureConnection(host, port, ssl_context=self._tls)
            if address.scheme == "https"
            else _Connection(host, port)
        )
        # The thread gets a copy of the socket. Shutting this one down ends its read at once.
        connection.checked_socket = connected.dup()
        try:
            return await in_thread(lambda: self._exchange(connection, address, trip, read_body))
        finally:
            with connected, suppress(OSError):
                connected.shutdown(socket.SHUT_RDWR)

    def _exchange(
        self, connection: "_Connection", address: Url, trip: Trip, read_body: BodyReader
    ) -> Page | Moved:
        headers = {
            "User-Agent": self._user_agent,
            "Accept": _ACCEPT,
            "Accept-Encoding": "gzip",
            "Connection": "close",
        }
        if cookies := trip.cookie_header(address):
            headers["Cookie"] = cookies
        with connection.checked_socket, closing(connection):
            connection.checked_socket.setblocking(True)
            connection.request("GET", address.request_uri, headers=headers, preload_content=False)
            with connection.getresponse() as response:
                trip.cookies.extract_cookies(response, Request(address.url))  # type: ignore[arg-type]
                if response.status in (200, 203):
                    return read_body(address, response)
                return redirect_or_fault(address, response, now=self._clock.now())

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        context = create_urllib3_context()
        context.load_default_certs()
        context.load_verify_locations(certifi.where())
        return context


class _Connection(HTTPConnection):
    """Uses a socket that is already connected; Host, SNI and the certificate keep the name."""

    checked_socket: socket.socket

    def _new_conn(self) -> socket.socket:
        return self.checked_socket


class _SecureConnection(_Connection, HTTPSConnection):
    pass


async def _connect_to_any(answers: Sequence[tuple[Any, ...]], *, seconds: float) -> socket.socket:
    for family, *_, target in answers[:-1]:
        with suppress(OSError):
            async with asyncio.timeout(min(_CONNECT_SECONDS, seconds / 2)):
                return await _connect(family, target)
    family, *_, target = answers[-1]
    return await _connect(family, target)


async def _connect(family: int, target: tuple[Any, ...]) -> socket.socket:
    with socket.socket(family, socket.SOCK_STREAM) as attempt:
        attempt.setblocking(False)
        await asyncio.get_running_loop().sock_connect(attempt, target)
        return attempt.dup()


def _explain(address: Url, error: Exception) -> ReadFailed:
    """In our own words: a library's text means little to those who see it."""
    host = address.netloc
    match error:
        case TimeoutError():
            fix = "fetch.timeout_seconds sets the limit"
            return ReadFailed("timeout", f"{host} did not finish answering in time; {fix}", 0)
        case socket.gaierror(errno=socket.EAI_AGAIN):
            return ReadFailed("dns", f"{host} could not be looked up; check the network", 0)
        case socket.gaierror():
            return ReadFailed("dns", f"there is no host named {address.host}; check the link")
        case ssl.SSLCertVerificationError():
            fault = _CERTIFICATE_FAULTS.get(error.verify_code, "is not from a trusted authority")
            return ReadFailed("tls", f"{host} has a bad certificate: it {fault}")
        case ssl.SSLError() if not isinstance(error, ssl.SSLEOFError):
            return ReadFailed("tls", f"{host} offers no secure connection that the bot can use")
        case DecodeError() | ValueError():
            return ReadFailed("bad-response", f"{host} sent a damaged answer")
        case ConnectionRefusedError():
            return ReadFailed("connection", f"{host} refused the connection; check the link", 0)
        case ConnectionError() | ssl.SSLError() | IncompleteRead() | ProtocolError():
            return ReadFailed("connection", f"{host} hung up before its answer was complete", 0)
        case OSError(errno=int(number)):
            cause = os.strerror(number).lower()
            return ReadFailed("connection", f"{host} could not be reached: {cause}", 0)
        case _:
            return ReadFailed("connection", f"{host} did not answer as a web server does", 0)
