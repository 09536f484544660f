"""The settings of the manual's page "Run a community server", and webhooks over HTTPS."""

import json
import queue
import re
import ssl
import subprocess
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import Browser, expect

from browser import until, visit
from lambeer import PATIENCE_S, ROOT, Json, hosted, tool, wait_until
from test_dashboard import dashboard, pixel
from test_play import HEIGHT, WIDTH, start, strongest_at

PAGE = (ROOT / "docs/hosts/community.md").read_text()


@contextmanager
def receiver(tls: ssl.SSLContext | None = None) -> Iterator[tuple[str, "queue.Queue[Json]"]]:
    """A stand-in for Discord on loopback: its URL, and the bodies that are posted to it."""
    bodies: queue.Queue[Json] = queue.Queue()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            bodies.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_: object) -> None:
            """Keeps the URL out of standard error, which is searched for it."""

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}/SECRET", bodies
        finally:
            server.shutdown()


def test_each_wish_of_the_page_comes_true(tmp_path: Path) -> None:
    first, *later = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)
    file = tmp_path / "server.toml"
    file.write_text(first)
    (tmp_path / "off-site").mkdir()
    with receiver() as (url, posted), hosted(f"--config={file}", "--set=world.map=island") as server:
        file.write_text(re.sub(r"https://discord.com[^\"]*", url, "\n".join([first, *later])))
        server.command("reload")
        alice = server.join("Alice")
        assert "Alice" in alice.next_event("chat")["text"]
        assert "Item.Knife" in server.command("inventory Alice")
        assert "protected" in server.try_command("Damage 10 Alice")

        server.advance("10s")
        server.command("Damage 10 Alice")
        server.command("Teleport 0 0 0 Alice")
        assert "protected" in server.try_command("Damage 10 Alice")
        server.command("Kill Alice")
        alice.send("respawn")
        assert alice.next_event("refused")["reason"] == "too_soon"
        assert "Alice died" in posted.get(timeout=PATIENCE_S)["content"]

        server.command("backup")
        wait_until(lambda: list(tmp_path.glob("off-site/*.db")), "the backup is copied")
        assert {job["run"].split()[0] for job in server.json("schedule")["jobs"]} == {"restart", "wipe"}


@pytest.mark.parametrize("is_trusted", [True, False])
def test_https_needs_a_certificate_that_the_system_trusts(
    is_trusted: bool, tmp_path: Path, monkeypatch: pytest.MonkeyPatch, capfd: pytest.CaptureFixture[str]
) -> None:
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = [tool("openssl"), "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=mock"]
    request += ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=critical,CA:FALSE"]
    subprocess.run([*request, "-out", certificate, "-keyout", key], check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    if is_trusted:
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))

    with receiver(tls) as (url, posted):
        webhook = [f"--set=webhooks.news.url={url}", "--set=webhooks.news.kinds=server"]
        with hosted(*webhook, "--set=log.level=trace") as server:
            if is_trusted:
                assert posted.get(timeout=PATIENCE_S)["content"] == "The server started"
            else:
                wait_until(lambda: server.json("status")["webhook_error"], "it fails")
                assert "certificate" in server.json("status")["webhook_error"] and posted.empty()
            assert "SECRET" not in server.command("status") + server.get("/metrics")
    assert "SECRET" not in capfd.readouterr().err


def test_both_pages_draw_a_zone_that_a_reload_adds(browser: Browser, tmp_path: Path) -> None:
    file = tmp_path / "server.toml"
    file.write_text("rules.spawning.delay_s = 600\n")
    with hosted(f"--config={file}") as server, ExitStack() as cleanup:
        game = cleanup.enter_context(
            visit(browser, start(cleanup, server, tmp_path, "--no-open"), WIDTH, HEIGHT)
        )
        until(game, lambda: strongest_at(game, 4, 0) == "green")
        with file.open("a") as more:
            print(
                "rules.zones.places.pit = { effect = 'danger_zone', center = [100, 0], radius_m = 96 }",
                file=more,
            )
        server.command("reload")
        until(game, lambda: strongest_at(game, 4, 0) == "red")
        server.command("Kill Alice")
        expect(game.locator("#curtain-text")).to_contain_text(re.compile(r"Respawn in \d+ s\."))

        with dashboard(browser, server, server.password) as page:
            until(page, lambda: pixel(page, "#map-markers", 150, 0)[3] > 0)
            assert pixel(page, "#map-markers", 250, 0)[3] == 0
