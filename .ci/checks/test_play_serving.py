"""Who can reach the page of `lambeer-client --play`, and how it is opened."""

import json
import re
import socket
import stat
from collections.abc import Iterator
from contextlib import ExitStack, closing
from http.client import HTTPConnection, HTTPResponse
from os import environ, pathsep
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Browser, expect

from lambeer import PATIENCE_S, Server, hosted, wait_until
from test_play import start


@pytest.fixture
def server() -> Iterator[Server]:
    with hosted() as running:
        yield running


@pytest.fixture
def url(server: Server, tmp_path: Path) -> Iterator[str]:
    with ExitStack() as cleanup:
        yield start(cleanup, server, tmp_path, "--no-open")


def fetch(url: str, method: str = "GET", body: str | None = None, **headers: str) -> HTTPResponse:
    parts = urlsplit(url)
    with closing(HTTPConnection(parts.netloc, timeout=PATIENCE_S)) as connection:
        connection.request(method, parts.path, body, headers)
        return connection.getresponse()


def test_only_the_page_itself_is_served(url: str) -> None:
    origin, token, _ = url.rsplit("/", 2)
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[0-9a-f]{32}/", url)
    assert "default-src 'none'" in fetch(url).headers["Content-Security-Policy"]
    for method, route in [("GET", ""), ("GET", "main.js"), ("GET", "known"), ("POST", "claim")]:
        assert fetch(url + route, method, Origin=origin).status == 200
        for wrong in ["", "/", f"{token[:-1]}/", f"{'0' * 32}/"]:
            assert fetch(f"{origin}/{wrong}{route}", method, Origin=origin).status == 403
        for other in ["http://example.test", "http://127.0.0.1:1", "null"]:
            assert fetch(url + route, method, Origin=other).status == 403
        assert fetch(url + route, method, Origin=origin, Host="example.test").status == 403
    assert fetch(url + "claim", "POST").status == 403


def test_bodies_and_connections_are_bounded(url: str) -> None:
    parts = urlsplit(url)
    origin = f"http://{parts.netloc}"
    poll = json.dumps({"page": 0, "held": None, "actions": []})
    assert fetch(url + "poll", "POST", poll, Origin=origin).status == 200
    assert fetch(url + "poll", "POST", poll[:-1], Origin=origin).status == 400
    assert fetch(url + "poll", "POST", poll.ljust(33_000), Origin=origin).status == 413

    with ExitStack() as cleanup:
        own = cleanup.enter_context(closing(HTTPConnection(parts.netloc, timeout=PATIENCE_S)))
        own.request("GET", parts.path)
        own.getresponse().read()
        address = (parts.hostname, parts.port or 0)
        idle = [cleanup.enter_context(socket.create_connection(address, PATIENCE_S)) for _ in range(40)]
        assert idle[0].recv(1) == b""
        own.request("GET", parts.path)
        assert own.getresponse().status == 200


def test_the_browser_is_opened_without_the_token_on_a_command_line(
    server: Server, browser: Browser, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    opener, told = tmp_path / "xdg-open", tmp_path / "told"
    opener.write_text(f'#!/bin/sh\necho "$@" > "{told}.part" && mv "{told}.part" "{told}"\n')
    opener.chmod(0o700)
    monkeypatch.setenv("PATH", f"{tmp_path}{pathsep}{environ['PATH']}")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with ExitStack() as cleanup:
        url = start(cleanup, server, tmp_path)
        wait_until(told.exists, "the browser is opened")
        signpost = Path(told.read_text().strip())
        assert urlsplit(url).path.strip("/") not in str(signpost)
        assert stat.S_IMODE(signpost.stat().st_mode) == 0o600
        page = cleanup.enter_context(browser.new_page())
        page.goto(signpost.as_uri(), wait_until="commit")
        expect(page.locator("#right-hand")).to_be_visible()
