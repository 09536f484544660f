"""Hiding, sounds and suspects, in the terminal, on the play page and on the dashboard."""

from collections.abc import Callable
from itertools import takewhile
from pathlib import Path

from playwright.sync_api import Browser, Page, expect

from browser import until
from lambeer import Player, Server, hosted, wait_until
from test_dashboard import dashboard
from test_play_bases import playing

BODIES = """async () => (await import("./state.js")).game.bodies.map((body) => body.name)"""
# Keeps every caption that the page draws.
WATCH_CAPTIONS = """() => {
    const captions = (window.captions = new Set());
    const fillText = CanvasRenderingContext2D.prototype.fillText;
    CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
        captions.add(text);
        return fillText.call(this, text, ...rest);
    };
}"""

Look = Callable[[Page, str], object]


def bob_in_a_hut(server: Server) -> Player:
    """Bob is armed, and shut in a hut 12 m from Alice."""
    bob = server.join("Bob")
    for line in ("Base hut 100 0", "Teleport 100 0.2 0", "Give Pistol 1"):
        server.command(f"{line} Bob")
    server.command("Teleport 100 0 -12 Alice")
    bob.send("wait 1\nequip Pistol right\nwait 1\nwhere")
    bob.next_event("where")
    return bob


def sees_bob(player: Player) -> bool:
    player.send("nearby\nwhere")
    listed = takewhile(lambda event: event["event"] != "where", player.events())
    return "Bob" in [event.get("name") for event in listed]


def check_that_the_hut_hides_bob(server: Server, alice: Player) -> Player:
    bob = bob_in_a_hut(server)
    wait_until(lambda: not sees_bob(alice), "he is hidden")
    bob.send("interact")
    wait_until(lambda: sees_bob(alice), "the door has opened on him")
    bob.send("wait 0.5\ninteract")
    wait_until(lambda: not sees_bob(alice), "he is hidden again")
    return bob


def test_the_terminal_lists_no_hidden_body_and_prints_its_shot_as_a_sound() -> None:
    with hosted() as server:
        alice = server.join("Alice")
        check_that_the_hut_hides_bob(server, alice).send("attack right\nwait 0.5\n" * 4)
        heard = next(it for it in alice.events() if it["event"] == "seen" or it.get("kind") == "shot")
        assert heard == {"event": "sound", "kind": "shot", "position": [100, 0, 0], "within_m": 2}


def hear_bob(page: Page, server: Server, look: Look) -> None:
    bob = bob_in_a_hut(server)
    page.evaluate(WATCH_CAPTIONS)
    until(page, lambda: page.evaluate(BODIES) == [])
    for x, caption in ((89, "shot"), (40, "shot · about 60 m")):
        server.command(f"Teleport {x} 0 0 Alice")

        def is_drawn(caption: str = caption) -> bool:
            bob.send("attack right")
            page.wait_for_timeout(400)
            return caption in page.evaluate("[...window.captions]")

        until(page, is_drawn)
        look(page, caption)


def test_the_page_draws_a_hidden_shot_where_it_roughly_was(browser: Browser, tmp_path: Path) -> None:
    with hosted() as server, playing(browser, server, tmp_path, "Alice") as page:
        hear_bob(page, server, lambda *_: None)


def test_the_dashboard_ranks_a_speed_cheat_first_and_can_clear_it(browser: Browser) -> None:
    with hosted() as server, dashboard(browser, server, server.password) as page:
        server.join("Alice").send("look 10 0\nwait 1\nlook 50 0")
        (cheat,) = server.add_bots(1, "fast", "speed")
        page.get_by_role("tab", name="Suspects").click()
        first = page.locator("#suspects tbody tr").first
        for words in (cheat, "flagged", "datagrams ran ahead of the server's clock"):
            expect(first).to_contain_text(words)
        server.command(f"kick {cheat}")
        expect(first).to_contain_text("offline")
        first.get_by_role("button", name="Clear").click()
        page.get_by_role("button", name="Confirm").click()
        expect(page.locator("#suspects")).not_to_contain_text(cheat)
