"""Settling a complaint on the dashboard, in headless Chromium."""

import re
from collections.abc import Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page, expect

from browser import until, visit
from lambeer import Player, Server, hosted, wait_until
from test_dashboard import ask, dashboard, log_in, pixel, select, session, type_command, url_of

STAFF = {"guest": "viewer", "night-shift": "moderator", "door": "kicker"}


def password_of(account: str) -> str:
    return f"the-password-of-{account}"


def write_accounts(folder: Path, staff: dict[str, str]) -> None:
    (folder / "roles.toml").write_text('kicker = ["kick"]\n')
    tables = (
        f'[{name}]\nrole = "{role}"\npassword = "{password_of(name)}"\n' for name, role in staff.items()
    )
    (folder / "accounts.toml").write_text("".join(tables))


@pytest.fixture
def server(tmp_path: Path) -> Iterator[Server]:
    write_accounts(tmp_path, STAFF)
    with hosted(folder=tmp_path) as running:
        yield running


def kill_and_loot(server: Server, killer: Player) -> None:
    """Eve stabs Bob, who carries a rifle, and takes that from his corpse."""
    for line in ("Teleport 200 0 100 Eve", "Teleport 200 0 99 Bob", "Give Rifle Bob", "Give Knife Eve"):
        server.command(line)

    def has(player: str, text: str, *lines: str) -> bool:
        for line in lines:
            killer.send(line)
        return text in server.command(f"inventory {player}")

    wait_until(lambda: has("Eve", "right_hand", "equip Knife right"), "the knife is in her hand")
    server.command("SetStat Health 1 Bob")
    wait_until(lambda: not has("Bob", "Item.Rifle ", "attack right"), "Bob is dead")
    wait_until(lambda: has("Eve", "Item.Rifle ", "interact", "take Rifle"), "she has the rifle")


def confirm(page: Page, reply: str) -> None:
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator("#action-reply")).to_contain_text(reply)
    page.get_by_role("button", name="Close").click()


def test_a_lost_rifle_is_followed_and_made_good_after_a_restart(browser: Browser, server: Server) -> None:
    server.join("Bob")
    kill_and_loot(server, server.join("Eve"))
    server.restart()
    with dashboard(browser, server, server.password) as page:
        page.get_by_label("Find a player").fill("bo")
        expect(page.locator("#offline button")).to_have_text(["Bob#1"])
        page.locator("#offline button").click()
        death = page.locator("#entries .entry", has_text="was killed by")
        expect(death).to_contain_text("Bob (#1) was killed by Eve (#2) with Item.Knife from 200 0 100")
        until(page, lambda: pixel(page, "#map-markers", 200, 99)[3])

        page.get_by_role("tab", name="Deaths").click()
        page.locator("#deaths").get_by_role("button", name="Rifle", exact=True).click()
        expect(page.locator("#whereabouts")).to_contain_text("with Eve (#2), who is offline")
        expect(page.locator("#entries .entry").first).to_contain_text("of Bob (#1) to Eve (#2)")

        page.get_by_role("button", name="Give all back").click()
        confirm(page, "given 1 x Item.Rifle")
        expect(page.locator("#deaths li").first).to_contain_text("Compensated")

        page.get_by_role("button", name="Show the holder").click()
        expect(page.locator("#player-name")).to_have_text("Eve")
        page.get_by_role("tab", name="State").click()
        expect(page.locator("#facts")).to_contain_text("DownedNo")
        expect(page.locator("#facts")).to_contain_text("TeamNone")
        page.get_by_title("Item.Rifle, id").get_by_text("Take").click()
        confirm(page, "count 1 -> 0")
        expect(page.locator("#whereabouts")).to_contain_text("is gone")
    assert [item["holder"] for item in server.json("find Rifle")["items"]] == [{"player": 1}]
    assert server.json("audit items")["balanced"]


def test_the_buttons_sanction_a_player_and_markup_stays_text(browser: Browser, server: Server) -> None:
    name, reason = "<img src=x>", '<b>7d</b> "wall" --json'
    player = server.join(name)
    player.send("say <script>alert(1)</script>")
    with dashboard(browser, server, password_of("night-shift")) as page:
        page.get_by_role("tab", name="Chat").click()
        expect(page.locator("#lines")).to_contain_text(f"{name} (#1) said: <script>alert(1)</script>")
        select(page, name)
        actions = page.locator("#actions")
        actions.get_by_text("Mute", exact=True).click()
        confirm(page, "muted false -> true")
        expect(actions.get_by_text("Unmute")).to_be_visible()
        actions.get_by_text("Ban", exact=True).click()
        page.get_by_label("Reason").fill(reason)
        confirm(page, "is banned for")

        page.get_by_role("tab", name="Record").click()
        expect(page.locator("#record")).to_contain_text("<b>7d</b> 'wall' --json (by night-shift)")
        expect(page.locator("#record")).to_contain_text("127.0.0.1")
        page.get_by_role("tab", name="Bans").click()
        page.locator("#bans").get_by_role("button", name="Unban").click()
        confirm(page, "no longer banned")
        expect(page.locator("#bans")).to_have_text(re.compile("Nobody is banned."))
        expect(page.locator("main img, main script, .entry span b")).to_have_count(0)


def test_rows_hold_still_while_they_are_read(browser: Browser, server: Server) -> None:
    server.command("say first")
    with dashboard(browser, server, server.password) as page:
        top = page.locator("#entries .entry").first
        expect(top).to_contain_text("say first")
        top.hover()
        server.command("say second")
        newer = page.locator("#entries").get_by_role("button", name="Show newer")
        expect(newer).to_be_visible()
        expect(top).to_contain_text("say first")
        page.mouse.move(0, 0)
        expect(top).to_contain_text("say second")
        expect(newer).to_be_hidden()


def test_the_timeline_searches_and_goes_back_on_a_phone(browser: Browser, server: Server) -> None:
    for number in range(50):
        server.command(f"say line {number}")
    with visit(browser, url_of(server), 390, 844) as page:
        log_in(page, server.password)
        page.get_by_label("Kind", exact=True).select_option("chat")
        rows = page.locator("#entries .entry")
        expect(rows.last).to_contain_text("line 10")
        page.get_by_role("button", name="Show older").click()
        expect(rows).to_have_count(50)
        page.get_by_label("Words").fill("LINE 7")
        page.keyboard.press("Enter")
        expect(rows).to_have_count(1)
        page.get_by_label("Item", exact=True).fill("rifel")
        page.keyboard.press("Enter")
        expect(page.locator("#entries")).to_contain_text("did you mean `Rifle`?")
        assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_console_defaults_to_the_selected_player(browser: Browser, server: Server) -> None:
    for name in ("Alice", "Bob"):
        server.join(name)
    with dashboard(browser, server, server.password) as page:
        select(page, "Bob")
        expect(type_command(page, "Give Stone 2")).to_have_text("Bob (#2): Item.Stone 0 -> 2")
        expect(type_command(page, "say hello")).to_have_text("said to 2 players")
    assert [entry["command"] for entry in server.json("audit log")["entries"]] == [
        "say hello",
        "Give Stone 2 #2",
    ]


def test_a_role_sees_only_its_own_and_a_deleted_account_is_logged_out(
    browser: Browser, server: Server, tmp_path: Path
) -> None:
    server.join("Alice")
    with dashboard(browser, server, password_of("guest")) as page:
        select(page, "Alice")
        page.get_by_role("tab", name="Record").click()
        expect(page.locator("#record")).to_contain_text("Online now")
        expect(page.locator("#record")).not_to_contain_text("127.0.0.1")
        expect(page.locator("#actions button")).to_have_count(0)
        assert ask(server, "/api/players", None, session(server, password_of("door"))).body == "null"

        write_accounts(tmp_path, {"door": "kicker"})
        server.command("reload")
        expect(page.locator("form [role=alert]")).to_contain_text("Your login has ended")
