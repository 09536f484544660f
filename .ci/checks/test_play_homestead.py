"""On the page, a player chooses a look and grows a potato, and two form a team and get each other up."""

from pathlib import Path

from playwright.sync_api import Browser, expect

from browser import until
from lambeer import hosted
from test_play import choose
from test_play_bases import Person, playing

APPEARANCE = """async () => (await import("./state.js")).game.me.appearance"""


def choose_a_look(person: Person, *presses: str) -> None:
    card = person.page.locator("#barber")
    for label in presses:
        card.get_by_role("button", name=label).click()
    person.look("look")
    card.get_by_role("button", name="Keep it").click()
    expect(card).to_be_hidden()


def grow_a_potato(person: Person) -> None:
    """They carry a shovel, a potato seed and water. Their `origin` is open ground 1 m away."""
    page = person.page
    page.keyboard.press("Tab")
    choose(page, "Shovel", "Hold")
    page.keyboard.press("Escape")
    person.use("Dig a plot", 0, 0)
    person.use("Plant a seed", 0, 0)
    for stage in range(1, 4):
        person.use("Water it", 0, 0)
        until(page, lambda: any(plot["water_s"] > 0 for plot in person.server.json("plots")["plots"]))
        person.look(f"stage {stage}")
        person.server.command("Advance 601s")
    expect(page.locator("#prompt")).to_contain_text("Harvest")
    person.look("ripe")
    person.use("Harvest", 0, 0)
    expect(page.locator("#carried")).to_contain_text("Raw potato ×3")


def team_up(host: Person, guest: Person) -> None:
    for person, button in ((host, "Invite"), (guest, "Accept")):
        person.page.keyboard.press("o")
        expect(person.page.locator("#team").get_by_role("button", name=button)).to_be_visible()
        person.look(button)
        person.page.locator("#team").get_by_role("button", name=button).click()
    for person in (host, guest):
        expect(person.page.locator("#team")).to_contain_text("leader")
        person.look("team")
        person.page.keyboard.press("Escape")


def revive(helper: Person, fallen: Person) -> None:
    expect(fallen.page.get_by_role("button", name="Give up")).to_be_visible()
    fallen.look("down")
    helper.origin = tuple(fallen.state()["at"][::2])
    helper.use("Revive", 0, 0)
    expect(fallen.page.locator("#progress")).to_contain_text(f"{helper.name} is reviving you")
    helper.look("reviving")
    helper.server.command("Advance 6s")
    expect(fallen.page.get_by_role("button", name="Give up")).to_be_hidden()
    # One hit in four leaves a wound, which goes on bleeding 5 Health a minute.
    assert 18 < fallen.server.json(f"stats {fallen.name}")["health"] < 22


def test_a_look_a_crop_a_team_and_a_revive(browser: Browser, tmp_path: Path) -> None:
    with (
        hosted("--preset=approved") as server,
        playing(browser, server, tmp_path, "Alice") as first,
        playing(browser, server, tmp_path, "Bob") as second,
    ):
        alice, bob = Person(first, server, "Alice"), Person(second, server, "Bob")
        choose_a_look(alice, "Male", "Hair", "Hair")
        until(first, lambda: first.evaluate(APPEARANCE) == {"female": True, "hair": 2, "skin": 0, "eyes": 0})
        for line in ("Teleport 0 0 60 Bob", "Spawn barber Bob", "Teleport 9 0 60 Alice"):
            server.command(line)
        second.keyboard.press("Escape")
        bob.use("Change your look", 0, 60)
        choose_a_look(bob, "Skin")
        until(second, lambda: second.evaluate(APPEARANCE)["skin"] == 1)

        alice.give("Shovel 1", "PotatoSeed 1", "Waterskin 1")
        alice.origin = (9, 59)
        grow_a_potato(alice)
        server.command("SetStat Thirst 95 Alice")
        first.keyboard.press("Tab")
        choose(first, "Waterskin", "Drink your fill")
        until(first, lambda: server.json("stats Alice")["thirst"] == 100)

        team_up(alice, bob)
        first.keyboard.press("m")
        first.locator("#chart").click(modifiers=["Shift"], position={"x": 100, "y": 100})
        until(
            second, lambda: "Alice's mark" in str(second.evaluate(APPEARANCE.replace("appearance", "fields")))
        )
        alice.look("map")
        first.keyboard.press("Escape")
        for line in ("Teleport 10 0 60 Bob", "Damage 200 Bob"):
            server.command(line)
        revive(alice, bob)
