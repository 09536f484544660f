"""A base is built, locked, left and raided on the page, with no cheat but `Give`."""

import math
import os
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, expect

from browser import until, visit
from lambeer import Json, Player, Program, Server, hosted
from test_play import HEIGHT, WIDTH, choose

STATE = """async () => {
    const [{ game }, { camera }] = await Promise.all([import("./state.js"), import("./camera.js")]);
    const carried = game.inventory.carried.length;
    return { at: game.me.position, px: camera.pxPerM, carried, ...game.building };
}"""
# Each piece of the house, and how far east and south of its first foundation the builder points.
GROUND_FLOOR = [
    ("Doorway", 0, -1.4),
    ("Door", 0, -1.4),
    ("Wall", -1.4, 0),
    ("Wall", 1.4, 0),
    ("Wall", -1.4, 3),
]
GROUND_FLOOR += [("Wall", 1.4, 3), ("Wall", 0, 4.4), ("Stairs", 0, 3), ("Claim post", 1, -1), ("Floor", 0, 0)]
UPPER_FLOOR = [("Window", 0, -1.4), ("Wall", -1.4, 0), ("Wall", 1.4, 0), ("Box", -1, -1), ("Floor", 0, 0)]
UPPER_FLOOR += [("Wall", -1.4, 3), ("Wall", 1.4, 3), ("Wall", 0, 4.4), ("Floor", 0, 3)]
UP_THE_STAIRS = [(-0.6, 1), (-0.6, 3.9), (0.8, 4), (0.8, 0.5), (0, 0)]


class Person:
    """Somebody at a page. Places are east and south of `origin`."""

    def __init__(self, page: Page, server: Server, name: str) -> None:
        self.page, self.server, self.name = page, server, name
        self.origin = (0.0, 0.0)

    def state(self) -> Json:
        state: Json = self.page.evaluate(STATE)
        return state

    def offset(self, east: float, south: float) -> tuple[float, float]:
        x, _, z = self.state()["at"]
        return self.origin[0] + east - x, self.origin[1] + south - z

    def point(self, east: float, south: float) -> None:
        x, z = self.offset(east, south)
        px = self.state()["px"]
        self.page.mouse.move(WIDTH / 2 + x * px, HEIGHT / 2 + z * px)

    def walk(self, *places: tuple[float, float]) -> None:
        for place in places:

            def step(place: tuple[float, float] = place) -> bool:
                x, z = self.offset(*place)
                keys = [key for key, on in zip("dasw", (x, -x, z, -z), strict=True) if on > 0.18]
                for key in keys:
                    self.page.keyboard.down(key)
                away = min((abs(on) for on in (x, z) if abs(on) > 0.18), default=0)
                self.page.wait_for_timeout(min(away * 150, 3000))
                for key in keys:
                    self.page.keyboard.up(key)
                self.page.wait_for_timeout(60)
                return not keys

            until(self.page, step)

    def give(self, *gifts: str) -> None:
        for gift in gifts:
            self.server.command(f"Give {gift} {self.name}")

    def pieces(self) -> int:
        return sum(base["pieces"] for base in self.server.json("structures")["structures"])

    def aim(self, piece: str, east: float, south: float) -> None:
        """Picks a piece, and waits until its ghost is there."""
        self.page.locator("#build-tools").get_by_role("button", name=piece).filter(
            has_not_text="Doorway" if piece == "Door" else "\0"
        ).click()
        kind = piece.lower().replace(" ", "_")

        def is_there() -> bool:
            self.point(east, south)
            ghost = (self.state()["preview"] or {}).get("piece", {})
            wanted = (self.origin[0] + east, self.origin[1] + south)
            return ghost.get("kind") == kind and math.dist(ghost["position"][::2], wanted) < 0.3

        until(self.page, is_there)

    def build(self, piece: str, east: float, south: float) -> None:
        before = self.pieces()
        self.give("Wood 5")
        self.aim(piece, east, south)
        expect(self.page.locator("#build-advice")).to_contain_text("Click to build")
        self.page.mouse.down()
        self.page.mouse.up()
        until(self.page, lambda: self.pieces() == before + 1)

    def use(self, prompt: str, east: float, south: float, key: str = "e") -> None:
        self.point(east, south)
        expect(self.page.locator("#prompt")).to_contain_text(prompt)
        self.page.keyboard.press(key)

    def look(self, scene: str) -> None:
        """Marks a moment that is worth a picture."""

    def type_code(self, code: str) -> None:
        self.page.keyboard.type(code[:2])
        self.look("keypad")
        for digit in code[2:]:
            self.page.locator("#keypad").get_by_role("button", name=digit).click()
        expect(self.page.locator("#keypad")).to_be_hidden()


@contextmanager
def playing(browser: Browser, server: Server, home: Path, name: str, logs_out: bool = True) -> Iterator[Page]:
    arguments = ["--play", "--json", "--no-open", f"--name={name}", f"--server={server.run['game']}"]
    with ExitStack() as cleanup:
        client = Program(cleanup, server.clients / "lambeer-client", home, *arguments)
        with visit(browser, Player(client).next_event("play")["url"], WIDTH, HEIGHT) as page:
            expect(page.locator("#curtain")).to_be_hidden()
            yield page
        if logs_out:
            # Ctrl-C is how a player logs out.
            os.kill(client.pid, signal.SIGINT)
            assert client.wait() == 0


def build_and_lock(alice: Person) -> None:
    """She is in build mode, just north of her origin."""
    page = alice.page
    alice.build("Foundation", 0, 0)
    alice.origin = tuple(alice.server.json("structures")["structures"][0]["position"][::2])
    alice.walk((0, 0))
    alice.build("Foundation", 0, 3)
    for piece in GROUND_FLOOR:
        alice.build(*piece)
    # A charge on the door would also break a wooden foundation, and bring the house down.
    alice.give("Stone 8")
    page.keyboard.press("f")
    alice.point(0, 0.3)
    expect(page.locator("#build-advice")).to_contain_text("make it stone")
    page.mouse.down()
    page.mouse.up()
    expect(page.locator("#build-advice")).to_contain_text("make it metal")

    alice.give("CodeLock 1")
    alice.walk((-0.3, -0.6))
    alice.use("door", 0, -1.5, "l")
    alice.type_code("0451")
    alice.walk(*UP_THE_STAIRS)
    expect(page.locator("#storey")).to_have_text("Storey 2")
    for piece in UPPER_FLOOR:
        alice.build(*piece)
    alice.aim("Wall", 0, 1.4)
    alice.look("upstairs")

    page.keyboard.press("p")
    alice.give("Rifle 1")
    alice.use("Open the box", -1, -1)
    expect(page.locator("#loot")).to_contain_text("Box · empty")
    choose(page, "Rifle", "Put")
    expect(page.locator("#loot")).to_contain_text("Rifle")
    alice.look("box")


def raid(bob: Person) -> None:
    page = bob.page
    bob.walk((0, -2.4))
    bob.use("Enter the code", 0, -1.5)
    bob.type_code("1234")
    expect(page.get_by_text("That is the wrong code.")).to_be_visible()
    bob.look("locked")
    bob.give("TimedCharge 1")
    bob.point(0, -1.5)
    page.keyboard.press("Tab")
    choose(page, "Timed charge", "Stick")
    page.keyboard.press("Escape")
    bob.walk((0, -6))
    bob.look("charge")
    until(page, lambda: bob.pieces() < 21)
    bob.look("blast")
    bob.walk((0, 0), *UP_THE_STAIRS)
    bob.use("Open the box", -1, -1)
    expect(page.locator("#loot")).to_contain_text("Rifle")
    bob.look("loot")
    page.locator("#loot").get_by_role("button", name="Take all").click()
    until(page, lambda: f"with {bob.name}" in bob.server.command("find Rifle"))


def test_a_locked_house_outlasts_a_restart_and_is_raided(browser: Browser, tmp_path: Path) -> None:
    with hosted(folder=tmp_path) as server:
        with playing(browser, server, tmp_path, "Alice") as page:
            alice = Person(page, server, "Alice")
            alice.give("Hammer 1")
            # The key draws a hammer only if the client has heard of one.
            until(page, lambda: alice.state()["carried"] > 0)
            page.keyboard.press("p")
            x, _, z = alice.state()["at"]
            alice.aim("Foundation", x, z + 3)
            expect(page.locator("#build-advice")).to_contain_text("too near a place where players arrive")
            alice.origin = (0, 45)
            alice.walk((0, -3))
            build_and_lock(alice)
        server.restart()
        with playing(browser, server, tmp_path, "Bob") as page:
            bob = Person(page, server, "Bob")
            bob.origin = alice.origin
            bob.walk((0, -8))
            raid(bob)
        assert [raider["name"] for raider in server.json("structures show 1")["raiders"]] == ["Bob"]
