"""On the page, two players fuel, load and drive a pickup, and find it with its cargo after a SIGKILL."""

import math
from pathlib import Path

import pytest
from playwright.sync_api import Browser, expect

from browser import until
from lambeer import Json, Server, hosted
from test_play import choose
from test_play_bases import Person, playing

VEHICLE = """async () => {
    const [{ game }, { mySeat }] = await Promise.all([import("./state.js"), import("./vehicles.js")]);
    return game.things.find(({ id }) => id === mySeat()?.vehicle);
}"""


def listed(server: Server, vehicle: int) -> Json:
    rows: list[Json] = server.json("vehicles")["vehicles"]
    return next(row for row in rows if row["id"] == vehicle)


def work_on_it(person: Person, label: str) -> None:
    person.page.keyboard.press("Tab")
    person.page.locator("#within-reach").get_by_role("button", name=label).click()


def fuel_and_load(fueller: Person, loader: Person, vehicle: int) -> None:
    """They stand by it. One carries a can of fuel, and the other some Scrap."""
    server = fueller.server
    work_on_it(fueller, "Pour in a can of fuel")
    until(fueller.page, lambda: listed(server, vehicle)["fuel_litres"] == 10)
    fueller.look("fuelled")
    work_on_it(loader, "Open the cargo")
    expect(loader.page.locator("#loot")).to_be_visible()
    choose(loader.page, "Scrap", "Put")
    expect(loader.page.locator("#loot")).to_contain_text("Scrap")
    loader.look("loaded")
    for person in (fueller, loader):
        person.page.keyboard.press("Escape")


def get_in(person: Person, prompt: str) -> None:
    expect(person.page.locator("#prompt")).to_contain_text(prompt)
    person.page.keyboard.press("e")
    expect(person.page.locator("#prompt")).to_contain_text("Get out")


def drive_to(driver: Person, x: float, z: float, within_m: float) -> None:
    """Steers with the keys, and leaves the throttle down."""
    keyboard = driver.page.keyboard

    def steer() -> bool:
        vehicle = driver.page.evaluate(VEHICLE)
        east, south = x - vehicle["position"][0], z - vehicle["position"][2]
        left = (math.degrees(math.atan2(-east, -south)) - vehicle["yaw"] + 180) % 360 - 180
        has_arrived = math.hypot(east, south) < within_m
        for key, is_down in (
            ("w", True),
            ("a", left > 4 and not has_arrived),
            ("d", left < -4 and not has_arrived),
        ):
            (keyboard.down if is_down else keyboard.up)(key)
        return has_arrived

    until(driver.page, steer)


def stop(driver: Person, vehicle: int) -> Json:
    driver.page.keyboard.up("w")
    until(driver.page, lambda: listed(driver.server, vehicle)["m_per_s"] == 0)
    return listed(driver.server, vehicle)


def check_cargo(person: Person) -> None:
    work_on_it(person, "Open the cargo")
    expect(person.page.locator("#loot")).to_contain_text("×6")
    person.look("found")
    assert person.server.json("audit items")["balanced"]


def test_two_players_drive_a_loaded_pickup_and_find_it_after_a_kill(browser: Browser, tmp_path: Path) -> None:
    folder = tmp_path / "data"
    # The cheat fills the tank, so it is made while tanks hold only 5 L.
    with hosted("--set=rules.vehicles.kinds.pickup.tank_litres=5", folder=folder) as server:
        server.join("Carol")
        server.command("Teleport 0 0 0")
        vehicle = server.json("Vehicle pickup")["vehicle"]
        server.command("save")

    with (
        hosted("--preset=approved", folder=folder) as server,
        playing(browser, server, tmp_path, "Alice", logs_out=False) as first,
        playing(browser, server, tmp_path, "Bob", logs_out=False) as second,
    ):
        alice, bob = Person(first, server, "Alice"), Person(second, server, "Bob")
        server.command("Teleport 0 0 0 @all")
        alice.give("FuelCan 1")
        bob.give("Scrap 6")
        fuel_and_load(alice, bob, vehicle)
        get_in(alice, "Drive the pickup")
        get_in(bob, "Ride in the pickup")
        expect(bob.page.locator("#panel")).to_be_hidden()
        drive_to(alice, 25, -35, 15)
        parked = stop(alice, vehicle)
        assert [rider["name"] for rider in parked["riders"]] == ["Alice", "Bob"]
        server.command("save")
        server.program.kill()

    with (
        hosted("--preset=approved", folder=folder) as server,
        playing(browser, server, tmp_path, "Bob") as page,
    ):
        found = listed(server, vehicle)
        assert found["position"] == parked["position"] and found["position"][0] > 15
        assert found["fuel_litres"] == pytest.approx(9.85, abs=0.1)
        check_cargo(Person(page, server, "Bob"))
        assert sum(item["count"] for item in server.json("find Scrap")["items"]) == 6
