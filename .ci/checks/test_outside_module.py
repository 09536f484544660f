"""The example module's tablets and shower, in front ends that have never heard of either."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page, expect

import test_capi
import test_dashboard
import test_play
from browser import until, visit
from lambeer import BINARIES, ROOT, Program, Server, wait_until

TABLETS = "Swallow it to shed some of your dose."
SHOWER = "It washes off your whole dose, and then needs time to refill."
TURQUOISE = [0x4F, 0xD1, 0xC5, 0xFF]


@pytest.fixture
def server() -> Iterator[Server]:
    with ExitStack() as cleanup:
        yield Server(cleanup, "--set=rules.radiation.decay_per_minute=0", program="lambeer-radiation")


def supply(server: Server) -> None:
    for line in ("Dose 60", "Give Iodine 1", "Give ShowerKit 1"):
        server.command(f"{line} Alice")


def dose(server: Server) -> float:
    points: float = server.json("stats Alice")["dose"]
    return points


def colour_at(page: Page, canvas: str, right_px: float, down_px: float) -> list[int]:
    """What is drawn that far from the middle of a canvas."""
    colour: list[int] = page.locator(canvas).evaluate(
        """(canvas, [right, down]) => {
            const middle = [canvas.width / 2 + right, canvas.height / 2 + down];
            return [...canvas.getContext("2d").getImageData(...middle, 1, 1).data];
        }""",
        [right_px, down_px],
    )
    return colour


def test_nothing_outside_its_crate_names_them() -> None:
    sources = [
        file
        for folder in ("configs", "loadtest", "modules", "protocol", "server")
        for file in (ROOT / folder).glob("**/src/**/*")
        if file.suffix in (".rs", ".js", ".html", ".css")
    ]
    named = [
        file for file in sources if any(word in file.read_text().lower() for word in ("shower", "iodine"))
    ]
    assert len(sources) > 400 and named == []


def test_on_the_page(server: Server, browser: Browser, tmp_path: Path) -> None:
    with (
        ExitStack() as cleanup,
        visit(browser, test_play.start(cleanup, server, tmp_path, "--no-open"), 1100, 700) as page,
    ):
        expect(page.locator("#curtain")).to_be_hidden()
        test_play.point_at(page, 0, -6)
        supply(server)
        expect(page.locator("#readings").get_by_text("Dose 60", exact=True)).to_be_visible()
        expect(test_play.badge(page, "Irradiated")).to_have_attribute("style", "--tone: #a3e635;")

        page.keyboard.press("Tab")
        page.get_by_role("button", name="Iodine tablet").click()
        expect(page.locator("#carried .about")).to_have_text(TABLETS)
        test_play.choose(page, "Iodine", "Swallow")
        expect(page.locator("#readings").get_by_text("Dose 45", exact=True)).to_be_visible()

        test_play.point_at(page, 0, -6)
        page.get_by_role("button", name="Shower kit").focus()
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Place").press("Enter")
        expect(page.locator("#prompt")).to_have_text(f"ETake a shower{SHOWER}")
        page.keyboard.press("Escape")
        (shower,) = server.json("things near 0 0 5")["things"]
        x, _, z = (metres * test_play.PX_PER_M for metres in shower["position"])
        until(page, lambda: colour_at(page, "#scene", x, z) == TURQUOISE)

        page.keyboard.press("e")
        expect(page.locator("#readings")).not_to_contain_text("Dose")
        expect(page.locator("#lines")).to_contain_text("The water carries the dust away.")
        server.command("Dose 10 Alice")
        expect(page.locator("#prompt")).to_contain_text("The shower is refilling.")


def test_in_the_terminal(server: Server) -> None:
    alice = server.join("Alice")
    supply(server)
    alice.send("wait 1")
    alice.send("verbs")
    tablets = next(line for line in alice.events() if line.get("label") == "Iodine tablet" and "can" in line)
    assert tablets["can"]["swallow"] == "Swallow"
    alice.send("do swallow")
    wait_until(lambda: dose(server) == 45, "a tablet takes off 15")

    for line in ("do place showerkit", "wait 1", "nearby"):
        alice.send(line)
    shower = alice.next_event("nearby")
    assert (shower["label"], shower["description"]) == ("Decontamination shower", SHOWER)
    assert (shower["verbs"], shower["notes"]) == (["wash"], "showers taken: 0")
    alice.send("do wash")
    wait_until(lambda: dose(server) == 0, "the shower takes off the rest")
    alice.send("do wash")
    assert alice.next_event("refused")["text"] == "You have no dose to get rid of."
    wait_until(lambda: "lambeer_radiation_showers_total 1" in server.get("/metrics"), "the shower is counted")


def test_bots_use_them(server: Server, tmp_path: Path) -> None:
    (tmp_path / "tinker.toml").write_text('groups = [{ behaviour = "tinker" }]')
    arguments = [f"--server={server.run['game']}", f"--scenario={tmp_path / 'tinker.toml'}"]
    with ExitStack() as cleanup:
        Program(cleanup, BINARIES / "lambeer-loadtest", tmp_path, *arguments, "--players=8", "--ramp=0s")
        wait_until(lambda: server.json("status")["players"] == 8, "they have joined")
        server.command("Dose 60 @all")
        server.command("Give Iodine 1 @all")
        wait_until(
            lambda: re.search(r'"dose": ?45\b', server.command("stats @all --json")), "one swallows a tablet"
        )


def test_from_c(server: Server, tmp_path: Path) -> None:
    binary = test_capi.build(tmp_path, test_capi.AS_C, test_capi.CAPI / "checks/verbs.c", test_capi.SHARED)
    with ExitStack() as cleanup:
        arguments = [server.run["game"], str(tmp_path / "key"), "swallow", "place", "wash"]
        program = test_capi.leak_checked(cleanup, binary, *arguments)
        test_capi.until(program, "playing")
        supply(server)
        assert test_capi.until(program, "Swallow") == f"Swallow | Iodine tablet | {TABLETS}"
        assert test_capi.until(program, "Take") == (
            f"Take a shower | showers taken: 0 | Decontamination shower | {SHOWER} | round 2.2 #4fd1c5"
        )
        wait_until(lambda: dose(server) == 0, "she is washed")
        assert server.json("inventory Alice")["items"] == []
        server.command("kick Alice")
        assert program.wait() == 0


def test_on_the_dashboard(server: Server, browser: Browser) -> None:
    server.join("Alice")
    for line in ("Teleport 0 0 1", "Spawn shower", "Teleport 0 0 20"):
        server.command(f"{line} Alice")
    supply(server)
    with test_dashboard.dashboard(browser, server, server.password) as page:
        expect(page.locator("#map-markers")).to_be_visible()
        box = page.locator("#map-markers").bounding_box()
        assert box
        middle = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

        def shows_the_shower() -> bool:
            # The page fits the whole map when its terrain arrives, which undoes any zoom before that.
            page.locator("#zoom-in").click()
            return colour_at(page, "#map-markers", 0, 0) == TURQUOISE

        until(page, shows_the_shower)
        page.mouse.move(middle[0] + 1, middle[1])
        expect(page.locator("#pointer")).to_contain_text(f"showers taken: 0 · {SHOWER}")

        test_dashboard.select(page, "Alice")
        for shown in ("Irradiated", "Iodine", "Shower"):
            expect(page.locator("#player")).to_contain_text(shown)
