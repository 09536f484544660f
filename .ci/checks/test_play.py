"""`lambeer-client --play`, with real keys and a real mouse in headless Chromium."""

import math
import re
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import combinations
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Locator, Page, Route, expect

from browser import until, visit
from lambeer import BINARIES, Json, Player, Program, Server, hosted

WIDTH, HEIGHT = 1100, 700
PX_PER_M = 32
STATS = ["Health", "Stamina", "Hunger", "Thirst", "Temperature", "Energy", "Sleep", "Immunity"]
MARKUP = "<img src=x><b>hi</b>"


@pytest.fixture
def server() -> Iterator[Server]:
    # The hour stands still, so that the page's words change only with what happens.
    with hosted("--set=rules.daylight.day_s=0") as running:
        yield running


def start(cleanup: ExitStack, server: Server, home: Path, *arguments: str) -> str:
    """Starts Alice's client, puts her in the middle of the map, and gives her page's address."""
    common = ["--play", "--json", "--name=Alice", f"--server={server.run['game']}"]
    client = Player(Program(cleanup, BINARIES / "lambeer-client", home, *common, *arguments))
    url: str = client.next_event("play")["url"]
    server.command("Teleport 0 0 0 Alice")
    return url


@pytest.fixture
def url(server: Server, tmp_path: Path) -> Iterator[str]:
    with ExitStack() as cleanup:
        yield start(cleanup, server, tmp_path, "--no-open")


@pytest.fixture
def page(browser: Browser, url: str) -> Iterator[Page]:
    with visit(browser, url, WIDTH, HEIGHT) as opened:
        expect(opened.locator("#curtain")).to_be_hidden()
        yield opened


def alice(server: Server) -> Json:
    return server.json("stats Alice")


def point_at(page: Page, east_m: float, south_m: float) -> None:
    """Puts the cursor that far from the player, who is in the middle."""
    page.mouse.move(WIDTH / 2 + east_m * PX_PER_M, HEIGHT / 2 + south_m * PX_PER_M)


def strongest_at(page: Page, east_m: float, south_m: float) -> str:
    """The strongest channel of what is drawn there: green for grass, and red for hair."""
    colour: list[int] = page.locator("#scene").evaluate(
        "(canvas, [x, y]) => [...canvas.getContext('2d').getImageData(x, y, 1, 1).data]",
        [WIDTH / 2 + east_m * PX_PER_M, HEIGHT / 2 + south_m * PX_PER_M],
    )
    return max(zip(colour, ["red", "green", "blue"], strict=False))[1] if any(colour) else "none"


def badge(page: Page, label: str) -> Locator:
    return page.locator(".badge", has=page.locator(f"b:text-is('{label}')"))


def choose(page: Page, item: str, choice: str) -> None:
    """Picks one of an item's choices in the open inventory."""
    row = page.locator("#carried .item", has=page.locator("b", has_text=re.compile(f"^{item}"))).first
    if row.locator(".head").get_attribute("aria-expanded") == "false":
        row.locator(".head").click()
    row.locator(".choices").get_by_role("button", name=choice).first.click()


def test_a_person_plays(server: Server, page: Page) -> None:
    # The keys go by the compass, wherever the cursor is.
    point_at(page, 3, 4)
    page.keyboard.down("w")
    until(page, lambda: alice(server)["position"][2] < -2)
    page.keyboard.up("w")
    until(page, lambda: alice(server)["gait"] == "still")
    x, _, z = alice(server)["position"]
    assert abs(x) < abs(z) / 4

    server.command("Spawn Pistol Alice")
    expect(page.locator("#prompt")).to_contain_text("Take Pistol")
    page.keyboard.press("e")
    page.keyboard.press("Tab")
    choose(page, "Pistol", "Hold")
    expect(page.locator("#right-hand")).to_contain_text("Pistol15/15")
    page.keyboard.press("Escape")

    # A body lying down is hit only if the view dips to it.
    bot = server.join("Bot")
    bot.send("stance prone")
    until(page, lambda: server.json("stats Bot")["stance"] == "prone")
    server.command(f"Teleport {x - 6} 0 {z - 3} Bot")
    until(page, lambda: strongest_at(page, -6, -3) == "red")
    point_at(page, -6, -3)
    page.mouse.down(button="right")
    until(page, lambda: alice(server)["aim"] == "shoulder")
    page.mouse.up(button="right")
    until(page, lambda: alice(server)["aim"] == "hip")
    page.mouse.click(WIDTH / 2 - 6 * PX_PER_M, HEIGHT / 2 - 3 * PX_PER_M, button="right")
    until(page, lambda: alice(server)["aim"] == "ads")
    words = page.locator("body").inner_text()
    page.mouse.down()
    page.mouse.up()
    until(page, lambda: server.json("stats Bot")["health"] < 90)
    expect(page.locator("#right-hand")).to_contain_text("14/15")
    assert page.locator("body").inner_text() == words.replace("15/15", "14/15"), "a hit was announced"

    server.command("Damage 30 Alice")
    server.command("Survival Bleed Alice")
    server.command("Give Bandage 1 Alice")
    expect(badge(page, "Bleeding")).to_be_visible()
    expect(page.locator(".bar.health i")).to_have_attribute("style", re.compile(r"width: (6\d|70)"))
    page.keyboard.press("Tab")
    choose(page, "Bandage", "Use")
    expect(badge(page, "Bleeding")).to_have_count(0)
    page.keyboard.press("Escape")

    server.command("Spawn bed Alice")
    expect(page.locator("#prompt")).to_contain_text("Sleep")
    page.keyboard.press("e")
    expect(page.locator("#dim")).to_have_css("opacity", "0.22")
    assert alice(server)["activity"] == "sleep"
    page.keyboard.down("d")
    expect(page.locator("#dim")).to_have_css("opacity", "0")
    assert alice(server)["activity"] == "idle"


def test_the_hud_keeps_the_contract(server: Server, page: Page) -> None:
    expect(page.locator("#bars .bar")).to_have_text(STATS)
    server.command("Pause")
    server.command("SetStat energy 42 Alice")
    expect(page.locator(".bar.energy i")).to_have_attribute("style", "width: 42%;")
    assert not re.search(r"\d", page.locator("#bars").aria_snapshot())

    edges = set()
    for health, tier in [(30, "1"), (20, "2"), (10, "3"), (31, "0")]:
        server.command(f"SetStat health {health} Alice")
        expect(page.locator("#edge")).to_have_attribute("data-tier", tier)
        edges.add(page.locator("#edge").evaluate("edge => getComputedStyle(edge).backgroundImage"))
    assert len(edges) == 4

    server.command("Survival Bleed Alice")
    badge(page, "Bleeding").hover()
    expect(page.get_by_role("tooltip").locator("p")).to_have_text(
        ["An open wound.", "You lose Health quickly.", "Use a bandage or a medkit."]
    )
    expect(page.locator(".badge")).to_have_count(len(alice(server)["effects"]))


def test_a_trip_is_previewed_and_made(server: Server, page: Page) -> None:
    page.keyboard.press("j")
    page.get_by_role("button", name="Choose a place").click()
    page.locator("#chart").click(position={"x": 20, "y": 20})
    expect(page.locator("#trip dt")).to_have_text(["Distance", "Time", "Hunger", "Thirst", "Energy"])
    expect(page.locator("#trip dd")).to_have_text(
        [re.compile(r"6\d\d m"), re.compile(r"\d min")] + [re.compile(r"−[1-9]")] * 3
    )
    assert alice(server)["activity"] == "idle"
    page.keyboard.press("Escape")
    expect(page.locator("#trip")).to_be_hidden()

    point_at(page, 4, 3)
    page.keyboard.press("t")
    expect(page.locator("#trip dd").first).to_have_text("5 m")
    page.keyboard.press("y")
    until(page, lambda: math.dist(alice(server)["position"], [4, 0, 3]) < 0.5)


def test_a_preview_follows_the_player_and_ends_with_their_life(server: Server, page: Page) -> None:
    distance = page.locator("#trip dd").first
    point_at(page, 3, 0)
    page.keyboard.press("t")
    expect(distance).to_have_text("3 m")
    for x, left in [(-2, "5 m"), (-263, "266 m")]:
        server.command(f"Teleport {x} 0 0 Alice")
        expect(distance).to_have_text(left)
    server.command("Kill Alice")
    page.get_by_role("button", name="Respawn").click()
    expect(page.locator("#curtain")).to_be_hidden()
    expect(page.locator("#trip")).to_be_hidden()


def test_a_container_opens_again_after_its_panel_was_closed(server: Server, page: Page) -> None:
    server.join("Bob")
    for line in ("Give Knife 1", "Teleport 1 0 0", "Kill"):
        server.command(f"{line} Bob")
    expect(page.locator("#prompt")).to_contain_text("Search the corpse")
    for leave in ("Escape", "k", "Tab"):
        page.keyboard.press("e")
        expect(page.get_by_role("button", name="Take all")).to_be_in_viewport()
        page.keyboard.press(leave)
        expect(page.get_by_role("button", name="Take all")).to_be_hidden()


def test_each_panel_keeps_its_own_scroll_position(page: Page) -> None:
    page.set_viewport_size({"width": WIDTH, "height": 350})
    panel = page.locator("#panel")
    page.keyboard.press("/")
    panel.hover()
    page.mouse.wheel(0, 100)
    expect(panel).to_have_js_property("scrollTop", 100)
    page.keyboard.press("k")
    assert panel.evaluate("panel => panel.scrollHeight - panel.clientHeight") > 100
    expect(panel).to_have_js_property("scrollTop", 0)
    page.keyboard.press("Escape")
    page.keyboard.press("/")
    expect(panel).to_have_js_property("scrollTop", 100)


def test_a_preview_warns_of_new_effects(server: Server, page: Page) -> None:
    server.command("SetStat hunger 32 Alice")
    page.keyboard.press("m")
    page.locator("#chart").click(position={"x": 20, "y": 20})
    expect(page.locator("#trip .bad")).to_have_text("New effects: Hungry")


def test_inspecting_reads_the_land_and_shades_it(server: Server, page: Page) -> None:
    point_at(page, 2, 2)
    page.keyboard.press("j")
    page.locator("#activities .item", has_text="Inspect").get_by_role("button").click()
    expect(page.locator("#readout dt:text('Height') + dd")).to_have_text("0.0 m")
    until(page, lambda: strongest_at(page, 2, 2) == "green")
    page.get_by_role("button", name="Slope").click()
    until(page, lambda: strongest_at(page, 2, 2) == "blue")

    # The page asks for readouts by itself, which must not wake the player.
    server.command("Spawn bed Alice")
    expect(page.locator("#prompt")).to_contain_text("Sleep")
    server.command("SetStat sleep 50 Alice")
    page.keyboard.press("e")
    until(page, lambda: alice(server)["sleep"] > 50.3)
    assert alice(server)["activity"] == "sleep"


def test_magazines_and_crafting(server: Server, page: Page) -> None:
    for gift in ["Pistol 1", "PistolRound 5", "Cloth 2"]:
        server.command(f"Give {gift} Alice")
    page.keyboard.press("Tab")
    choose(page, "Pistol", "Hold")
    choose(page, "Pistol", "Charge")
    expect(page.locator("#right-hand")).to_contain_text("14/15")
    choose(page, "Pistol", "Remove magazine")
    expect(page.locator("#right-hand")).to_contain_text("no magazine")
    choose(page, "9 mm magazine", "Load 9 mm round")
    expect(page.locator("#carried")).to_contain_text("15/15")
    choose(page, "Pistol", "Insert magazine")
    expect(page.locator("#right-hand")).to_contain_text("15/15")
    page.keyboard.press("h")
    expect(page.locator("#toasts")).to_contain_text("15 loaded, and one in the chamber")

    page.keyboard.press("k")
    page.locator("#crafting .item", has_text="Bandage").get_by_role("button").click()
    expect(page.locator("#carried")).to_contain_text("Bandage")


def test_the_page_says_what_things_weigh_and_why_they_fail(server: Server, page: Page) -> None:
    for line in ("Give Pistol 1", "Give Bandage 2", "Give Cloth 2", "Survival Fracture"):
        server.command(f"{line} Alice")
    page.keyboard.down("Shift")
    page.keyboard.down("w")
    expect(page.locator("#hindrance")).to_contain_text("splint")
    page.keyboard.up("w")
    page.keyboard.up("Shift")
    expect(page.locator("#hindrance")).to_be_empty()

    page.keyboard.press("Tab")
    weight_kg = server.json("inventory Alice")["weight_kg"]
    expect(page.locator("#load")).to_have_text(re.compile(rf"^Load {weight_kg:.1f} kg.*\d+ kg"))
    page.get_by_role("button", name="Bandage").click()
    bandages = page.locator("#carried .item", has_text="Bandage")
    expect(bandages.locator(".head")).to_contain_text(re.compile(r"\d+ g"))
    expect(bandages.get_by_role("button", name="Drop").first).to_be_visible()
    # She is neither hurt nor bleeding, so a bandage would be refused.
    expect(bandages.get_by_role("button", name="Use")).to_have_count(0)
    expect(bandages.locator(".why")).not_to_be_empty()

    choose(page, "Pistol", "Hold")
    expect(page.locator("#right-hand")).to_contain_text("Pistol")
    page.keyboard.press("k")
    page.locator("#crafting .item", has_text="Bandage").get_by_role("button").click()
    expect(page.get_by_role("progressbar")).to_have_text("Making: Bandage")
    server.command("Pause")
    expect(page.locator("#paused")).to_be_visible()


@pytest.mark.parametrize("width", [760, WIDTH])
def test_the_panels_fit_and_work_by_keyboard(server: Server, page: Page, width: int) -> None:
    def press_until_on(label: str) -> None:
        def is_reached() -> bool:
            page.keyboard.press("ArrowDown")
            return page.locator("button:focus", has_text=label).count() == 1

        until(page, is_reached)
        page.keyboard.press("Enter")

    page.set_viewport_size({"width": width, "height": HEIGHT})
    for gift in ("Knife 1", "Cloth 2"):
        server.command(f"Give {gift} Alice")
    page.keyboard.press("Tab")
    press_until_on("Knife")
    press_until_on("Hold")
    expect(page.locator("#right-hand")).to_contain_text("Knife")
    page.keyboard.press("k")
    press_until_on("Craft")
    expect(page.locator("#carried")).to_contain_text("Bandage")
    assert alice(server)["position"] == [0, 0, 0], "the arrows moved her"
    # Its button has gone, but the keyboard is still in the panel.
    page.keyboard.press("Enter")
    expect(page.locator("#say")).to_be_hidden()

    boxes = [page.locator(part).bounding_box() for part in ("#panel", "#bars", "#hands", "nav")]
    edges = [(box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"]) for box in boxes if box]
    assert len(edges) == 4
    assert all(left >= 0 and top >= 0 and right <= width and low <= HEIGHT for left, top, right, low in edges)
    for one, other in combinations(edges, 2):
        assert one[2] <= other[0] or other[2] <= one[0] or one[3] <= other[1] or other[3] <= one[1]


def test_melee_placing_and_gathering(server: Server, page: Page) -> None:
    for gift in ["Knife", "Campfire"]:
        server.command(f"Give {gift} 1 Alice")
    page.keyboard.press("Tab")
    choose(page, "Knife", "Hold")
    expect(page.locator("#right-hand")).to_contain_text("Knife")
    page.keyboard.press("Escape")
    server.join("Bot")
    server.command("Teleport 1.2 0 0 Bot")
    until(page, lambda: strongest_at(page, 1.2, 0) == "red")
    page.mouse.click(WIDTH / 2 + 1.2 * PX_PER_M, HEIGHT / 2)
    until(page, lambda: server.json("stats Bot")["health"] < 95)
    server.command("Teleport 20 0 0 Bot")

    page.keyboard.press("Tab")
    choose(page, "Campfire", "Place")
    expect(page.locator("#prompt")).to_contain_text("You have nothing to burn")
    server.command("Give Wood 1 Alice")
    expect(page.locator("#prompt")).to_contain_text("Feed the fire")

    page.keyboard.press("j")
    page.locator("#activities .item", has_text="Gather plants").get_by_role("button").click()
    expect(page.locator("#doing")).to_have_text("Gathering plants")
    expect(page.locator("#toasts")).to_contain_text("Found")
    page.keyboard.down("w")
    until(page, lambda: alice(server)["activity"] == "idle")


def test_death_looting_and_disconnection(server: Server, page: Page) -> None:
    server.command("Give Knife 1 Alice")
    server.command("Kill Alice")
    expect(page.locator("#curtain-title")).to_have_text("You died")
    page.keyboard.press("Enter")
    expect(page.locator("#curtain")).to_be_hidden()
    server.command("Teleport 1 0 0 Alice")
    expect(page.locator("#prompt")).to_contain_text("Search the corpse")
    page.keyboard.press("e")
    page.get_by_role("button", name="Take all").click()
    expect(page.locator("#carried")).to_contain_text("Knife")

    server.command("kick Alice")
    expect(page.locator("#curtain-title")).to_have_text("Disconnected")
    page.get_by_role("button", name="Join again").click()
    expect(page.locator("#curtain")).to_be_hidden()
    assert alice(server)["alive"]


def test_a_click_on_a_badge_leaves_the_keys_to_the_game(server: Server, page: Page) -> None:
    server.command("Survival Bleed Alice")
    badge(page, "Bleeding").click()
    page.keyboard.press("Enter")
    expect(page.locator("#say")).to_be_visible()


def test_a_key_works_on_a_weapon_that_was_drawn_just_before(server: Server, page: Page) -> None:
    server.command("Give Pistol 1 Alice")
    page.keyboard.press("Tab")
    choose(page, "Pistol", "Quick slot")
    expect(page.locator("#slots")).to_contain_text("Pistol")

    # The link stalls for five seconds, so the verbs of the drawn weapon come long after the key.
    page.clock.install()
    stalled: list[Route] = []
    page.route("**/poll", lambda route: stalled.append(route), times=1)
    until(page, lambda: stalled)
    page.keyboard.press("1")
    page.keyboard.press("h")
    page.clock.fast_forward(5000)
    stalled[0].continue_()
    expect(page.locator("#toasts")).to_contain_text("15 loaded")

    page.keyboard.press("0")
    expect(page.locator("#right-hand")).to_contain_text("Empty")
    page.keyboard.press("h")
    expect(page.locator("#toasts")).to_contain_text("Your hands are empty.")


def test_chat_is_only_text_and_moves_nobody(server: Server, page: Page) -> None:
    bob = server.join("<i>Bob")
    bob.send(f"say {MARKUP}")
    expect(page.locator("#lines p").last).to_have_text(f"<i>Bob{MARKUP}")
    page.keyboard.press("Enter")
    page.keyboard.type("was it wasd")
    page.keyboard.press("Enter")
    assert next(e for e in bob.events() if e.get("from") == "Alice")["text"] == "was it wasd"
    assert alice(server)["position"] == [0, 0, 0]


def test_keys_are_let_go_with_the_focus_and_with_the_page(
    server: Server, browser: Browser, url: str, page: Page
) -> None:
    page.keyboard.down("w")
    until(page, lambda: alice(server)["gait"] == "jog")
    page.evaluate("dispatchEvent(new Event('blur'))")
    until(page, lambda: alice(server)["gait"] == "still")

    with visit(browser, url, WIDTH, HEIGHT) as second:
        expect(page.locator("#curtain-title")).to_have_text("Playing elsewhere")
        expect(second.locator("#curtain")).to_be_hidden()
        second.keyboard.down("w")
        until(second, lambda: alice(server)["gait"] == "jog")
        # It goes without a word, as a browser that has crashed does.
        second.route("**/poll", lambda route: route.abort())
        until(second, lambda: alice(server)["gait"] == "still")


def test_a_creature_is_drawn_and_aiming_high_hits_its_head(server: Server, page: Page) -> None:
    server.command("Give Pistol 1")
    page.keyboard.press("Tab")
    choose(page, "Pistol", "Hold")
    page.keyboard.press("Escape")
    expect(page.locator("#right-hand")).to_contain_text("15/15")
    server.command("God")
    server.command("Pause")
    server.command("Creature brute 4 0 0")
    until(page, lambda: strongest_at(page, 4.3, 0) == "red")
    server.command("ClearCreatures")
    # It is within reach of her, so it stays where it is.
    server.command("Creature walker 1.1 0 0")
    server.command("Resume")
    page.keyboard.press("u")
    expect(page.locator("#high-aim")).to_be_visible()
    point_at(page, 1.1, 0)

    def has_hit_the_head() -> bool:
        page.mouse.down()
        page.mouse.up()
        return any(entry.get("zone") == "head" for entry in server.json("combatlog")["entries"])

    until(page, has_hit_the_head)


def test_an_arrow_points_to_a_zombie_that_is_off_the_screen(server: Server, page: Page) -> None:
    tip_m = (HEIGHT / 2 - 120) / PX_PER_M
    server.command("Pause")
    server.command("Creature deer 0 0 -25")
    server.command("Creature walker 0 0 25")
    until(page, lambda: server.command("Advance 100ms") != "" and strongest_at(page, 0, tip_m) == "red")
    assert strongest_at(page, 0, -tip_m) == "green"


def test_the_page_shows_the_hour_and_darkens_at_night(server: Server, page: Page) -> None:
    until(page, lambda: strongest_at(page, 15, 8) == "green")
    server.command("Time 23:00")
    expect(page.locator("#readings")).to_contain_text("23:")
    until(page, lambda: strongest_at(page, 15, 8) == "blue")
