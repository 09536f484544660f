"""SIGKILL while players build, store and raid. Each restart must find every item once."""

import random
import time
from contextlib import ExitStack
from pathlib import Path

from lambeer import BINARIES, Program, Server, hosted, wait_until

QUICK = ("--set=log.level=error", "--set=rules.building.charge={ fuse_s = 2, to_bodies = 1 }")
CHEST = "--set=rules.building.layouts.chest=[{ piece = 'foundation' }, { piece = 'box' }]"


def save(server: Server) -> None:
    wait_until(lambda: server.json("save")["saved"], "it has saved")


def rifles(server: Server) -> list[str]:
    return [stack["where"] for stack in server.json("find Rifle")["items"]]


def test_a_box_is_blown_up_while_two_pass_a_rifle_through_it_and_the_server_is_killed(tmp_path: Path) -> None:
    # The fuse burns for two seconds. The kills come before the blast, around it, and after it is saved.
    for number, kill_s in enumerate([0.1, 1.9, 2.2, None]):
        folder = tmp_path / str(number)
        folder.mkdir()
        with hosted(*QUICK, CHEST, folder=folder) as server:
            alice, bob, carol = (server.join(name) for name in ("Alice", "Bob", "Carol"))
            for line in ("Base chest 100 0 Alice", "Teleport 100 0.2 0 @all", "Give Rifle 1 Alice"):
                server.command(line)
            server.command("Give TimedCharge 1 Carol")
            save(server)
            for player in (alice, bob):
                player.send("wait 0.5\ninteract box\n" + "put Rifle\nwait 0.05\ntake Rifle\nwait 0.02\n" * 60)
            carol.send("wait 0.5\ndo set_charge")
            wait_until(lambda: server.json("history kind damage")["entries"], "the charge is set")
            save(server)
            if kill_s:
                time.sleep(kill_s)
            else:
                wait_until(lambda: not server.json("structures")["structures"], "the box is gone")
                save(server)
                assert len(server.json("history item Rifle")["entries"]) > 2, "the rifle was never passed"
            server.program.kill()
        with hosted(*QUICK, CHEST, folder=folder) as server:
            assert len(rifles(server)) == 1 and server.json("audit items")["balanced"]
            # The charge was saved, so it goes off now if it had not.
            server.advance("3s")
            assert server.json("structures")["structures"] == []
            assert len(rifles(server)) == 1 and server.json("audit items")["balanced"]


def check_bases(server: Server) -> int:
    """Returns how many pieces stand. Each door, box and post must have its thing, and items must balance."""
    server.command("Pause")
    assert server.json("audit items")["balanced"]
    bases = [server.json(f"structures show {base['id']}") for base in server.json("structures")["structures"]]
    pages = range(1, server.json("things").get("pages", 1) + 1)
    things = {
        kind["kind"]: kind["count"]
        for page in pages
        for kind in server.json(f"things --page {page}")["kinds"]
    }
    for kind in ("door", "box", "claim_post"):
        assert things[kind] == sum(base["counts"].get(f"wood {kind}", 0) for base in bases), kind
    server.command("Resume")
    return sum(base["pieces"] for base in bases)


def test_the_server_is_killed_while_bots_build_and_raid(tmp_path: Path) -> None:
    dice = random.Random(1)
    flags = (QUICK[0], "--set=rules.building.charge.fuse_s=3")
    stood = []
    for play_s in (dice.uniform(3, 5), dice.uniform(14, 17), 0):
        with hosted(*flags, folder=tmp_path) as server, ExitStack() as cleanup:
            stood.append(check_bases(server))
            if not play_s:
                break
            arguments = [f"--server={server.run['game']}", f"--rcon={server.run['rcon']}", "--tag=same"]
            arguments += [f"--rcon-password-file={tmp_path / 'rcon.password'}", "--scenario=raid"]
            Program(cleanup, BINARIES / "lambeer-loadtest", tmp_path, *arguments, "--players=20", "--ramp=0s")
            wait_until(lambda: server.json("structures")["structures"], "a bot has built")
            time.sleep(play_s)
            server.program.kill()
    assert stood[0] == 0 and min(stood[1:]) > 0, stood
