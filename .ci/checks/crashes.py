"""Kills the real server at random moments while real clients trade, and recounts after every restart.

The seed fixes what is typed and when the kill comes. How far the programs have got by then is up to them.
"""

import argparse
import itertools
import math
import random
import shutil
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from lambeer import BINARIES, PATIENCE_S, Json, Player, Server, hosted

NAMES = ("Alice", "Bob", "Carol", "Dave")
# However it is split, all of this fits one player. Other kinds, such as ammunition, are not counted.
STOCK = Counter({"Item.Rifle": 1, "Item.Knife": 1, "Item.Stone": 6, "Item.Cloth": 7, "Item.Scrap": 5})
SETTINGS = (
    "--set=log.level=error",
    "--set=backup.every_s=1",
    "--set=backup.keep=2",
    "--set=rules.inventory.litter.item_s=86400",
    "--set=rules.inventory.litter.empty_corpse_s=1",
)
# A client opens the nearest corpse, so each death has a place of its own.
GRAVES = [(x, z) for x in range(10, 40, 5) for z in range(10, 40, 5)]

# Who or what has how many of each kind.
Census = dict[str, Counter[str]]


def look(player: Player) -> tuple[list[float], list[Json]]:
    """Where a client is and what it sees, once the server has had all its earlier lines."""
    player.send("nearby\nwhere")
    seen: list[Json] = []
    for event in player.events():
        if event["event"] == "where":
            return event["position"], seen
        if event["event"] == "nearby":
            seen.append(event)
    raise AssertionError("the client ended")


def bring_back(server: Server, name: str) -> None:
    if not server.json(f"stats {name}")["alive"]:
        server.command(f"Respawn {name}")
    server.command(f"Teleport 0 0 0 {name}")


def empty_corpse(server: Server, name: str, player: Player, corpse: Json) -> None:
    server.command("Teleport {} {} {} {}".format(*corpse["position"], name))
    deadline = time.monotonic() + PATIENCE_S
    while math.dist(look(player)[0], corpse["position"]) > 1:
        assert time.monotonic() < deadline, "the client never arrived"
        time.sleep(0.01)
    player.send("interact corpse")
    while player.next_event("items")["looting"] != corpse["thing"]:
        pass
    # Actions apply in order, so once this one is refused the taking is done, and the looter may be moved.
    player.send("take all\nrespawn")
    while player.next_event("refused")["reason"] != "alive":
        pass


def recount(server: Server, players: dict[str, Player]) -> Census:
    """Finds the stock without the audit's help, and fails unless exactly all of it is there."""
    emptied: set[int] = set()
    last: Census = {}
    deadline = time.monotonic() + PATIENCE_S
    while True:
        _, seen = look(players[NAMES[0]])
        for corpse in seen:
            if corpse.get("kind") == "corpse" and corpse["thing"] not in emptied:
                looter = NAMES[corpse["thing"] % len(NAMES)]
                empty_corpse(server, looter, players[looter], corpse)
                emptied.add(corpse["thing"])
        places = {name: server.json(f"inventory {name}")["items"] for name in NAMES}
        places["ground"] = [thing for thing in seen if "item" in thing]
        census: Census = {place: Counter() for place in places}
        for place, items in places.items():
            for item in items:
                if item["item"] in STOCK:
                    census[place][item["item"]] += item["count"]
        total = sum(census.values(), Counter[str]())
        # A client learns of things over a few frames, so too few may be early, and enough must stay so.
        if total == STOCK and census == last:
            return census
        assert time.monotonic() < deadline, f"expected {STOCK}, and found {census}"
        last = census
        time.sleep(0.1)


def trade_until_killed(server: Server, players: dict[str, Player], dice: random.Random, grave: int) -> None:
    killing = threading.Event()

    def kill() -> None:
        killing.set()
        server.program.kill()

    timer = threading.Timer(dice.uniform(0.1, 1.3), kill)
    # In some rounds an admin saves all the time, so that the kill often lands in a write.
    save_chance = dice.choice([0, 0.5])
    online = dict(players)
    graves = itertools.islice(itertools.cycle(GRAVES), grave, None)
    deaths = 0
    timer.start()
    try:
        while not killing.wait(0.01):
            name, other = dice.sample(sorted(online), 2)
            kind, roll = dice.choice([*STOCK, "Item.Rifle"]), dice.random()
            if roll < 0.015 and deaths < 2:
                deaths += 1
                server.command("Teleport {} 0 {} {}".format(*next(graves), name))
                server.command(f"Kill {name}")
                bring_back(server, name)
            elif roll < 0.03 and len(online) > 2:
                online[other].send("drop Rifle")
                online.pop(name).send("wait 0.1\ntake Rifle\nquit")
            elif roll < 0.5:
                online[name].send(f"drop {kind} {dice.choice(['', '1'])}")
                online[other].send(f"take {kind}")
            else:
                online[name].send(f"take {kind}")
            if dice.random() < save_chance:
                server.command("save")
    except Exception:
        if not killing.is_set():
            raise
    finally:
        timer.cancel()
        timer.join()


def run(folder: Path, rounds: int, seed: int, binaries: Path = BINARIES) -> int:
    """Returns how many of the restarts found the stock shared out differently from the one before."""
    changes = 0
    last: Census = {}
    for number in range(rounds + 1):
        with hosted(*SETTINGS, folder=folder, binaries=binaries) as server:
            server.command("Pause")
            players = {name: server.connect(name) for name in NAMES}
            for name, player in players.items():
                player.next_event("joined")
                bring_back(server, name)
            if number == 0:
                for (kind, count), name in zip(STOCK.items(), itertools.cycle(NAMES)):
                    server.command(f"Give {kind} {count} {name}")
                while not server.json("save")["saved"]:
                    pass
            audit = server.json("audit items")
            assert audit["balanced"], audit
            census = recount(server, players)
            changes += number > 0 and census != last
            last = census
            holder = next(place for place, kinds in census.items() if kinds["Item.Rifle"])
            print(f"{number} kills: all there; the rifle: {holder}", flush=True)
            if number < rounds:
                server.command("Teleport 0 0 0 @all")
                server.command("Resume")
                trade_until_killed(server, players, random.Random(f"{seed}/{number}"), 2 * number)
    return changes


def main(description: str, test: Callable[[Path, int, int, Path], object], outcome: str) -> None:
    """The command line of a test that runs in rounds. `outcome` has a place for what `test` returns."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--rounds", type=int, default=10, metavar="N", help="how many runs of the server")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), metavar="N")
    parser.add_argument("--bin", type=Path, default=BINARIES, metavar="DIR", help="where both programs are")
    arguments = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="lambeer-crashes-"))
    print(f"seed {arguments.seed}; if this fails, the world stays in {folder}")
    found = test(folder, arguments.rounds, arguments.seed, arguments.bin.resolve())
    shutil.rmtree(folder)
    print(f"passed: {arguments.rounds} {outcome.format(found)}")


if __name__ == "__main__":
    main(__doc__, run, "kills, {} of them after trades that were saved")
