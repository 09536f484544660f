"""SIGKILL while players build, store and raid. Each restart must find every item once."""

import time
from pathlib import Path

import bot_crashes
from lambeer import Server, hosted, wait_until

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


def test_the_server_is_killed_while_bots_loot_build_and_use_scripts(tmp_path: Path) -> None:
    deeds = bot_crashes.run(tmp_path, rounds=5, seed=1)
    assert deeds["building_placed"] and deeds["scripts_calls"], deeds
