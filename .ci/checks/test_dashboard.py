"""The dashboard, in headless Chromium and over plain HTTP."""

import json
import os
import re
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from http.client import HTTPConnection, HTTPMessage
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import pytest
from playwright.sync_api import Browser, Locator, Page, Route, expect
from rcon.exceptions import WrongPassword
from rcon.source import Client as Rcon

from browser import until, visit
from lambeer import PATIENCE_S, Server, hosted

OWNER = "the owner's pässword & more"
VIEWER = "only-looking-1234"
API = ["/api/players", "/api/map/outline", "/api/map/heights", "/api/map/solids"]


@pytest.fixture
def server(tmp_path: Path) -> Iterator[Server]:
    accounts = tmp_path / "accounts.toml"
    accounts.touch(0o600)
    accounts.write_text(
        f'[boss]\nrole = "owner"\npassword = "{OWNER}"\n[guest]\nrole = "viewer"\npassword = "{VIEWER}"\n',
        "utf-8",
    )
    with hosted(folder=tmp_path) as running:
        yield running


def url_of(server: Server) -> str:
    return f"http://{server.run['http']}/"


def log_in(page: Page, password: str) -> None:
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Log in").click()


@contextmanager
def dashboard(browser: Browser, server: Server, password: str = OWNER) -> Iterator[Page]:
    with visit(browser, url_of(server)) as page:
        log_in(page, password)
        expect(page.locator("#state")).to_have_text("Live")
        # The scale appears with the terrain.
        expect(page.locator("#scale")).not_to_be_empty()
        yield page


def type_command(page: Page, line: str) -> Locator:
    """Returns where its reply will be."""
    page.get_by_role("tab", name="Console").click()
    page.get_by_label("Command").fill(line)
    page.keyboard.press("Enter")
    return page.locator("#output pre").last


def select(page: Page, name: str) -> None:
    page.locator("#players button", has_text=name).first.click()


def pixel(page: Page, canvas: str, x: float, z: float) -> list[int]:
    """The colour drawn at a place on the flat map, while all of it is shown."""
    colour: list[int] = page.locator(canvas).evaluate(
        """(canvas, [x, z]) => {
            const scale = Math.min(canvas.width, canvas.height) / 1000;
            const [left, top] = [canvas.width / 2 + x * scale, canvas.height / 2 + z * scale];
            return [...canvas.getContext("2d").getImageData(left, top, 1, 1).data];
        }""",
        [x, z],
    )
    return colour


class Answer(NamedTuple):
    status: int
    headers: HTTPMessage
    body: str


def ask(server: Server, path: str, body: str | None = None, headers: dict[str, str] | None = None) -> Answer:
    with closing(HTTPConnection(server.run["http"], timeout=PATIENCE_S)) as connection:
        connection.request("GET" if body is None else "POST", path, body, headers or {})
        response = connection.getresponse()
        return Answer(response.status, response.headers, response.read().decode(errors="replace"))


def post_password(server: Server, password: str, headers: dict[str, str] | None = None) -> Answer:
    return ask(server, "/", urlencode({"password": password}), headers)


def session(server: Server, password: str) -> dict[str, str]:
    """Logs in, and returns the headers that prove it."""
    answer = post_password(server, password)
    (key,) = re.findall(r'content="([0-9a-f]{64})"', answer.body)
    return {"Cookie": answer.headers["Set-Cookie"].split(";")[0], "X-Lambeer-Key": key}


def test_an_admin_logs_in_stays_in_across_a_reload_and_logs_out(browser: Browser, server: Server) -> None:
    with visit(browser, url_of(server)) as page:
        log_in(page, "not the password")
        expect(page.get_by_role("alert")).to_contain_text("Wrong password")
        log_in(page, OWNER)
        expect(page.locator("#state")).to_have_text("Live")
        reloaded = page.reload()
        assert reloaded and reloaded.request.method == "GET"
        expect(page.locator("#state")).to_have_text("Live")
        page.get_by_role("button", name="Log out").click()
        expect(page.get_by_label("Password")).to_be_visible()
        page.goto(url_of(server))
        expect(page.get_by_label("Password")).to_be_visible()


def test_bots_move_on_the_map_and_show_in_the_graphs(browser: Browser, server: Server) -> None:
    with dashboard(browser, server) as page:
        server.add_bots(6, "roamer")
        expect(page.locator("#players button")).to_have_count(6)
        pictures = set()

        def has_kept_changing() -> bool:
            pictures.add(page.locator("#map-markers").evaluate("canvas => canvas.toDataURL()"))
            return len(pictures) > 10

        until(page, has_kept_changing)
        select(page, "bot-")
        position = page.locator("dt:text('Position') + dd")
        expect(position).not_to_have_text(position.inner_text())
        for graph, figure in [("Tick", r"p99 [\d.]*[1-9][\d.]* ms"), ("Traffic", r"out [1-9][\d.]* kB/s")]:
            expect(page.get_by_role("figure", name=graph)).to_contain_text(re.compile(figure))
        server.program.kill()
        expect(page.locator("#state")).to_have_text("Offline")


def test_the_cpu_graph_shows_what_is_measured_and_a_dash_for_what_is_not(
    browser: Browser, server: Server
) -> None:
    with dashboard(browser, server) as page:
        graph = page.get_by_role("figure", name="Process")
        expect(graph).to_contain_text(re.compile(r"CPU [\d.]*[1-9][\d.]*%"))
        page.route("**/metrics", lambda route: route.fulfill(body="lambeer_players 7\n"))
        expect(page.get_by_role("figure", name="Players")).to_contain_text("online 7")
        expect(graph).to_have_text("ProcessCPU –– MB")


def test_a_frozen_server_is_not_shown_as_live(browser: Browser, server: Server) -> None:
    with dashboard(browser, server) as page:
        os.kill(server.program.pid, signal.SIGSTOP)
        # Well short of the 30 s after which a command is given up.
        expect(page.locator("#state")).to_have_text("Not responding", timeout=20_000)
        expect(page.locator("#graphs")).to_have_css("opacity", "0.45")
        os.kill(server.program.pid, signal.SIGCONT)
        expect(page.locator("#state")).to_have_text("Live")
        expect(page.locator("#graphs")).to_have_css("opacity", "1")


def test_the_form_says_why_a_login_has_ended(browser: Browser, tmp_path: Path) -> None:
    with hosted(folder=tmp_path) as first:
        same_port = f"--set=http.bind={first.run['http']}"
    with hosted(same_port, folder=tmp_path) as server, dashboard(browser, server, server.password) as page:
        server.restart()
        expect(page.locator("form [role=alert]")).to_contain_text("The server has restarted")
        log_in(page, server.password)
        expect(page.locator("#state")).to_have_text("Live")
        for _ in range(16):
            session(server, server.password)
        expect(page.locator("form [role=alert]")).to_contain_text("Your login has ended")
        log_in(page, server.password)
        expect(page.locator("#state")).to_have_text("Live")

        # The answer to the logout is held back until a poll has been turned away.
        def answer_late(route: Route) -> None:
            with page.expect_response(lambda response: response.status == 401):
                answer = route.fetch()
            route.fulfill(response=answer)

        page.route("**/api/logout", answer_late)
        page.get_by_role("button", name="Log out").click()
        expect(page.locator("form [role=alert]")).to_have_text("")


def test_whatever_cannot_be_written_is_shown_until_it_can(browser: Browser, server: Server) -> None:
    """The faults are put into a real reply. `test_page_names.py` checks that the server has these keys."""
    status = server.json("status")
    faults: dict[str, str] = {}

    def answer(route: Route) -> None:
        if route.request.post_data == "status --json":
            route.fulfill(json=status | faults)
        else:
            route.fallback()

    with dashboard(browser, server) as page:
        page.route("**/api/command", answer)
        lines: list[str] = []
        for key, title in [
            ("backup_error", "Cannot back up"),
            ("access_error", "Cannot save the access lists"),
            ("save_error", "Cannot save"),
        ]:
            faults[key] = f"<b>{key}"
            lines.insert(0, f"{title}: <b>{key}")
            expect(page.locator("#state")).to_have_text(title)
            expect(page.locator("#faults p")).to_have_text(lines)
        faults.clear()
        expect(page.locator("#state")).to_have_text("Live")
        expect(page.locator("#faults p")).to_have_count(0)


def test_a_cheat_changes_the_bars_of_a_player_picked_on_the_map(browser: Browser, server: Server) -> None:
    server.join("Bob")
    server.join("Alice")
    server.command("Teleport 300 0 -200 Alice")
    with dashboard(browser, server) as page:
        # The timeline marks that place too, and may do so first.
        expect(page.locator("#players button")).to_have_count(2)
        until(page, lambda: pixel(page, "#map-markers", 300, -200)[3])
        box = page.locator("#map-markers").bounding_box()
        assert box
        scale = box["height"] / 1000
        page.mouse.click(
            box["x"] + box["width"] / 2 + 300 * scale, box["y"] + box["height"] / 2 - 200 * scale
        )
        expect(page.locator("#player-name")).to_have_text("Alice")
        health = page.get_by_role("meter", name="Health")
        expect(health).to_have_attribute("aria-valuenow", "100")

        expect(type_command(page, "Pause")).to_contain_text("true")
        type_command(page, "SetStat health 40 Alice")
        expect(health).to_have_attribute("aria-valuenow", "40")
        expect(health.locator("i")).to_have_attribute("style", "width: 40%;")
        type_command(page, "Survival Fracture Alice")
        expect(page.locator("#effects")).to_contain_text("Fracture")
        type_command(page, "Give Bandage 2 Alice")
        expect(page.locator("#inventory")).to_contain_text("Bandage×2")
        page.get_by_role("tab", name="Audit log").click()
        expect(page.locator("#audit tr", has_text="SetStat health 40 Alice")).to_contain_text("boss")


def test_the_map_shows_creatures_and_names_the_one_pointed_at(browser: Browser, server: Server) -> None:
    made = server.json("Creature brute 0 0 0")["id"]
    with dashboard(browser, server, VIEWER) as page:
        until(page, lambda: pixel(page, "#map-markers", 0, 0)[:3] == [0xA0, 0x58, 0x4A])
        page.locator("#map-markers").hover()
        expect(page.locator("#pointer")).to_have_text(f"Brute #{made} · dormant")
        server.command("ClearCreatures")
        until(page, lambda: not pixel(page, "#map-markers", 0, 0)[3])


def test_the_map_shows_vehicles_and_describes_the_one_pointed_at(browser: Browser) -> None:
    with hosted() as server:
        server.join("Alice")
        server.command("Teleport -1.8 0 0 Alice")
        made = server.json("Vehicle pickup Alice")["vehicle"]
        server.command("Teleport 200 0 0 Alice")
        with dashboard(browser, server, server.password) as page:
            # The timeline's marks for those commands would cover it.
            page.get_by_placeholder("Words").fill("nothing")
            page.keyboard.press("Enter")
            until(page, lambda: pixel(page, "#map-markers", 0, 0)[:3] == [0xB5, 0x47, 0x3A])
            page.locator("#map-markers").hover()
            expect(page.locator("#pointer")).to_have_text(
                f"Pickup {made} · 40 L · 600 of 600 Health · 0 kg of cargo"
            )


def test_the_map_pans_and_zooms(browser: Browser, server: Server) -> None:
    server.join("Alice")
    server.command("Teleport 0 0 0")
    with dashboard(browser, server) as page:
        box = page.locator("#map-markers").bounding_box()
        assert box
        left, top = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.mouse.move(left, top)
        page.mouse.down()
        page.mouse.move(left + box["height"] / 5, top, steps=4)
        page.mouse.up()
        until(page, lambda: pixel(page, "#map-markers", 200, 0)[3])
        before = page.locator("#scale").inner_text()
        page.mouse.wheel(0, -800)
        expect(page.locator("#scale")).not_to_have_text(before)
        page.get_by_role("button", name="Fit").click()
        until(page, lambda: pixel(page, "#map-markers", 0, 0)[3])


def test_a_log_of_many_pages_is_shown_whole(browser: Browser, server: Server) -> None:
    for number in range(60):
        server.command(f"say {number} {'x' * 100}")
    assert server.json("audit log")["pages"] > 2
    with dashboard(browser, server) as page:
        page.get_by_role("tab", name="Audit log").click()
        expect(page.locator("#audit tbody tr")).to_have_count(60)


def test_markup_in_a_name_stays_text(browser: Browser, server: Server) -> None:
    name = "<img src=x>"
    player = server.join(name)
    server.command(f'Give Knife "{name}"')
    with dashboard(browser, server) as page:
        player.send("equip Knife right")
        player.send("attack right")
        select(page, name)
        expect(page.locator("#player-name")).to_have_text(name)
        expect(type_command(page, "players")).to_contain_text(name)
        for tab, panel in [("Combat log", "#combat"), ("Audit log", "#audit")]:
            page.get_by_role("tab", name=tab).click()
            expect(page.locator(panel)).to_contain_text(name)
        expect(page.locator("main img")).to_have_count(0)


def test_a_viewer_looks_but_cannot_cheat_or_ban(browser: Browser, server: Server) -> None:
    server.join("Alice")
    with dashboard(browser, server, VIEWER) as page:
        select(page, "Alice")
        expect(page.get_by_role("meter", name="Health")).to_have_attribute("aria-valuenow", "100")
        for line in ("Kill Alice", "ban Alice"):
            expect(type_command(page, line)).to_contain_text(re.compile("^error:.*(owner|moderator)"))
        page.get_by_role("tab", name="Audit log").click()
        expect(page.locator("#audit")).to_contain_text("moderator")
    assert server.json("stats Alice")["alive"]
    assert "Alice" not in server.command("bans")
    assert [entry["account"] for entry in server.json("audit log")["entries"]] == ["guest", "guest"]


def test_a_layer_is_painted_whole_or_as_a_player_knows_it(browser: Browser, server: Server) -> None:
    """The layer's replies are canned, so that the picture does not depend on any module's rules."""
    server.join("Alice")
    player = f"#{server.json('stats Alice')['id']}"
    page_of = {"name": "water", "side": 2, "pages": 2}
    replies = {
        "layers --json": {"layers": [{"name": "water"}]},
        "layer water --json": page_of | {"rows": [{"z": 0, "hex": "0000"}]},
        "layer water --json --page 2": page_of | {"rows": [{"z": 1, "hex": "ff00"}]},
        f"layer water {player} --json": {"side": 2, "rows": [{"z": 1, "hex": "--00"}]},
    }

    def answer(route: Route) -> None:
        line = route.request.post_data or ""
        if line.startswith("layer"):
            route.fulfill(body=json.dumps(replies[line]))
        else:
            route.fallback()

    with dashboard(browser, server) as page:
        page.route("**/api/command", answer)
        page.reload()
        page.get_by_label("Layer", exact=True).select_option("water")
        until(page, lambda: pixel(page, "#map-ground", -250, 250)[0] > 200)
        assert pixel(page, "#map-ground", 250, -250)[0] < 100
        select(page, "Alice")
        page.get_by_label("Whose knowledge").select_option("player")
        until(page, lambda: max(pixel(page, "#map-ground", -250, 250)[:3]) < 40)


def test_only_health_and_metrics_answer_without_a_login(server: Server) -> None:
    server.join("Alice")
    assert [ask(server, path).status for path in ("/healthz", "/readyz", "/metrics")] == [200] * 3
    for path in ["/", "/login", "/assets/main.js", "/api/command", "/api/logout", "/nothing", *API]:
        for body in (None, "Kill Alice"):
            answer = ask(server, path, body)
            assert answer.status == 401, path
            assert "Alice" not in answer.body
            assert answer.headers["Cache-Control"] == "no-store"
    assert server.json("stats Alice")["alive"]


def test_a_session_needs_both_its_halves_and_ends_on_logging_out(server: Server) -> None:
    server.join("Alice")
    whole, other = session(server, OWNER), session(server, VIEWER)
    cookie, key = ({name: value} for name, value in whole.items())
    for path in API:
        statuses = [ask(server, path, None, proof).status for proof in (whole, cookie, key, other | cookie)]
        assert statuses == [200, 401, 401, 401], path
    assert key["X-Lambeer-Key"] not in ask(server, "/", None, cookie).body
    assert ask(server, "/api/command", "say " + "x" * 5000, whole).status == 413
    ask(server, "/api/logout", "", whole)
    assert [ask(server, API[0], None, proof).status for proof in (whole, other)] == [401, 200]


def test_a_login_works_behind_tls_but_not_under_a_rebound_name(server: Server) -> None:
    proxied = post_password(
        server, OWNER, {"Origin": "https://admin.example", "Sec-Fetch-Site": "same-origin"}
    )
    assert {"HttpOnly", "SameSite=Strict", "Secure"} <= set(proxied.headers["Set-Cookie"].split("; "))
    assert post_password(server, OWNER, {"Origin": "http://x.example", "Host": "x.example"}).status == 401


def test_wrong_passwords_count_against_rcon_too(server: Server) -> None:
    host, port = server.run["rcon"].rsplit(":", 1)
    with Rcon(host, int(port), passwd=VIEWER, timeout=PATIENCE_S):
        assert [post_password(server, "a wrong guess").status for _ in range(10)] == [401] * 10
    assert post_password(server, VIEWER).status == 401
    with pytest.raises(WrongPassword), Rcon(host, int(port), passwd=VIEWER, timeout=PATIENCE_S):
        pass


def test_a_page_on_another_port_cannot_command_frame_or_lock_out(
    browser: Browser, server: Server, tmp_path: Path
) -> None:
    """That is the closest that another site can be: the browser sends the cookie with its requests."""
    server.join("Alice")
    site = tmp_path / "site"
    site.mkdir()
    (site / "index.html").write_text(f'<iframe src="{url_of(server)}"></iframe>')
    handler = partial(SimpleHTTPRequestHandler, directory=str(site))
    with ExitStack() as cleanup, dashboard(browser, server) as page:
        neighbour = cleanup.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=neighbour.serve_forever, daemon=True).start()
        cleanup.callback(neighbour.shutdown)
        other = page.context.new_page()
        other.goto(f"http://127.0.0.1:{neighbour.server_port}/")
        assert other.frames[1].url != url_of(server)
        for path, body in [("api/command", "Kill Alice")] + [("", "password=guess")] * 10:
            other.evaluate(
                """([url, body]) =>
                    fetch(url, {method: "POST", body, mode: "no-cors", credentials: "include"})
                        .catch(() => {})""",
                [url_of(server) + path, body],
            )
    assert server.json("stats Alice")["alive"]
    assert post_password(server, OWNER).status == 200


def test_no_secret_reaches_a_log_or_a_reply(tmp_path: Path, capfd: pytest.CaptureFixture[str]) -> None:
    with hosted("--set=log.level=trace", folder=tmp_path) as server:
        password, guess = (tmp_path / "rcon.password").read_text().strip(), "nearly-the-password"
        seen = post_password(server, guess).body
        proof = session(server, password)
        for line in (f"say {password}", "say hello", "audit log", "status", "stop"):
            seen += ask(server, "/api/command", line, proof).body
        with pytest.raises(AssertionError, match="exited with 0"):
            for line in server.program.lines():
                seen += line
    seen += capfd.readouterr().err + (tmp_path / "audit.log").read_text()
    assert "failed admin login" in seen and "say hello" in seen
    for secret in (password, guess, proof["X-Lambeer-Key"], proof["Cookie"].split("=")[1]):
        assert secret not in seen
