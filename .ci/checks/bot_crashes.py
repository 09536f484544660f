"""Kills the real server at random moments while bots loot, build, raid, farm and use scripts.

A script hands out tokens, which nothing else makes or uses up, and counts them in its store. After each
restart the saved world must have just that many. This does not rest on the server's own ledger, though that
must balance too.
"""

import json
import random
import re
import sqlite3
import subprocess
import time
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path

import crashes
from lambeer import BINARIES, Json, Program, Server, hosted, wait_until

SETTINGS = (
    "--set=log.level=error",
    "--set=rules.catalogue.items.Token={ label = 'Token', kg = 0.001, stack = 100 }",
    "--set=rules.inventory.litter={ item_s = 86400, corpse_s = 86400, empty_corpse_s = 1 }",
    "--set=rules.building.charge.fuse_s=2",
    "--set=rules.farming.crops={ potato.grows_s = 3, corn.grows_s = 5 }",
    "--set=rules.scripts.settings.homes={ warm_up_s = 1, cooldown_s = 5 }",
)
FIXTURES = ("door", "box", "claim_post")
DEEDS = ("building_placed", "building_lost", "farming_harvests", "deaths", "scripts_calls")
PLUGINS = ("homes", "kits", "bounties")
MINT = """
lambeer.every(0.2, function()
    for _, player in lambeer.players() do
        if math.random() < 0.1 and player:give("Token", 1) then
            lambeer.store.set("minted", (lambeer.store.get("minted") or 0) + 1)
        end
    end
end)
lambeer.command("minted", "Counts the tokens.", function()
    return tostring(lambeer.store.get("minted") or 0)
end)
"""
SCENARIO = """
say = ["/kit", "/sethome", "/home", "/bounties"]
groups = [
    { behaviour = "build", share = 5 },
    { behaviour = "raid", share = 3 },
    { behaviour = "farm", share = 3 },
    { behaviour = "loot", share = 4 },
    { behaviour = "haul", share = 1 },
    { behaviour = "fight", share = 4 },
]
"""


def rows(folder: Path, table: str) -> list[Json]:
    with closing(sqlite3.connect(f"file:{folder / 'world.db'}?mode=ro", uri=True)) as world:
        return [json.loads(row) for (row,) in world.execute(f"SELECT json FROM {table}")]


def check_bases(folder: Path) -> int:
    """Returns how many pieces stand. Each door, box and post must be saved as both a piece and a thing."""
    pieces = [piece for base in rows(folder, "structures") for _, piece in base["pieces"]]
    fixtures = sorted((kind, thing) for kind, *_, thing in pieces if kind in FIXTURES)
    # One that was broken is kept out of sight, so that an admin can restore it.
    things = [thing for thing in rows(folder, "things") if not thing.get("is_hidden")]
    assert fixtures == sorted((it["kind"], it["id"]) for it in things if it["kind"] in FIXTURES)
    return len(pieces)


def check_tokens(server: Server, folder: Path, at_least: int) -> None:
    minted = int(server.command("minted"))
    assert minted >= at_least, f"{at_least} tokens had been saved, and now there are {minted}"
    found = sum(item["count"] for item in rows(folder, "items") if item["kind"] == "Token")
    assert found == minted, f"{minted} tokens were made, and {found} are there"


def count_deeds(server: Server) -> Counter[str]:
    """Returns what has been done since it started."""
    deeds: Counter[str] = Counter()
    for name, count in re.findall(r"^lambeer_(\w+)_total\S* (\d+)$", server.get("/metrics"), re.MULTILINE):
        deeds[name] += int(count)
    return Counter({name: deeds[name] for name in DEEDS})


def run(folder: Path, rounds: int, seed: int, binaries: Path = BINARIES) -> Counter[str]:
    """Returns the totals of the server's counters, as of each last look before a kill."""
    install = [str(binaries / "lambeer-server"), f"--data-dir={folder}", "script", "install", *PLUGINS]
    subprocess.run(install, check=True, capture_output=True)
    (folder / "scripts/mint.luau").write_text(MINT)
    (folder / "scenario.toml").write_text(SCENARIO)
    dice = random.Random(seed)
    deeds: Counter[str] = Counter()
    saved = 0
    for number in range(rounds + 1):
        with hosted(*SETTINGS, folder=folder, binaries=binaries) as server, ExitStack() as cleanup:
            server.command("Pause")
            assert server.json("audit items")["balanced"]
            wait_until(lambda: server.json("save")["saved"], "it has saved")
            pieces = check_bases(folder)
            check_tokens(server, folder, saved)
            print(f"{number} kills: {server.command('minted')} tokens and {pieces} pieces", flush=True)
            if number == rounds:
                break
            server.command("Resume")
            arguments = [f"--server={server.run['game']}", f"--rcon={server.run['rcon']}", "--tag=same"]
            arguments += [f"--rcon-password-file={folder / 'rcon.password'}", f"--seed={number}"]
            arguments += [f"--scenario={folder / 'scenario.toml'}", "--players=20", "--ramp=0s"]
            # In a crowd they fight and loot more, and spread out they find more room to build.
            arguments.append(f"--layout={dice.choice(['crowd', 'spread'])}")
            Program(cleanup, binaries / "lambeer-loadtest", folder, *arguments)
            wait_until(lambda: server.json("status")["players"], "a bot has joined")
            # A raid or a harvest takes longer than most rounds last.
            time.sleep(dice.uniform(12, 20) if dice.random() < 0.25 else dice.uniform(0.5, 3))
            deeds += count_deeds(server)
            # In half of the rounds an admin saves all the time, so that the kill often lands in a write.
            for _ in range(dice.choice([0, dice.randrange(1, 10)])):
                minted = int(server.command("minted"))
                saved = minted if server.json("save")["saved"] else saved
            time.sleep(dice.uniform(0, 0.05))
            server.program.kill()
    return deeds


if __name__ == "__main__":
    crashes.main(__doc__, run, "kills, amid {}")
