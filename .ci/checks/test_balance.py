"""The balance simulator agrees with a duel between real clients on a live server."""

import json
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest

from lambeer import BINARIES, PATIENCE_S, Json, Server, hosted, wait_until

RANGE_M = 3
TICK_S = 1 / 30
PLAN = f'[duels]\nweapons = ["Rifle"]\ntargets = ["player"]\nzones = ["torso"]\nranges_m = [{RANGE_M}]\n'


def simulated(folder: Path) -> dict[str | None, Json]:
    """The rifle's duels, by the victim's armour."""
    (folder / "plan.toml").write_text(PLAN)
    arguments = ["simulate", "--only=duels", "--plan=plan.toml", "--json=report.json", "--set=world.map=flat"]
    subprocess.run([BINARIES / "lambeer-server", *arguments], cwd=folder, check=True, timeout=PATIENCE_S)
    return {
        duel["armour"]: duel for duel in json.loads((folder / "report.json").read_text())["sets"][0]["duels"]
    }


def fought(server: Server, armour: str | None) -> tuple[int, float]:
    """Alice holds the trigger until Bob is dead. Gives her hits, and the seconds that they span."""
    alice = server.join("Alice")
    server.join("Bob")
    for line in ("Teleport 0 0 0 Alice", f"Teleport 0 0 {-RANGE_M} Bob", "Give Rifle 1 Alice"):
        server.command(line)
    if armour:
        server.command(f"Give {armour} 1 Bob")

    def is_ready() -> bool:
        alice.send("equip Rifle right")
        return "right_hand" in server.command("inventory Alice --json")

    wait_until(is_ready, "she holds the rifle")
    # This is low on the torso, so that the recoil does not carry her last shots off it.
    alice.send("aim ads\nlook 0 -10\nwait 1\nhold right")
    wait_until(lambda: not server.json("stats Bob")["alive"], "he is dead")
    frames = sorted(hit["frame"] for hit in server.json("combatlog kind hit Alice")["entries"])
    # A client that stalls lets go of its trigger, so on a busy machine only the least gap is the rifle's own.
    gap = min(later - earlier for earlier, later in pairwise(frames))
    return len(frames), gap * (len(frames) - 1) * TICK_S


@pytest.mark.parametrize("armour", [None, "PlateCarrier"])
def test_a_rifle_kills_as_the_simulator_says(armour: str | None, tmp_path: Path) -> None:
    foreseen = simulated(tmp_path)[armour]
    with hosted() as server:
        outcome = fought(server, armour)
    assert outcome == pytest.approx((foreseen["hits"]["mean"], foreseen["seconds"]["mean"]), abs=TICK_S / 2)
