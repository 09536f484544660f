"""Every name that the two pages use is one that they are really sent.

`tsc` holds the scripts to their JSDoc types. These tests hold the types to the running programs.
"""

import json
import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

from lambeer import PATIENCE_S, ROOT, Json, hosted, wait_until, with_script
from test_dashboard import ask, session
from test_play import start

DASHBOARD = ROOT / "server/src/admin/dashboard/web"
PLAY = ROOT / "protocol/client/src/bin/lambeer-client/play/web"
# It lies far out at sea, where it changes no fight.
ZONE = "--set=rules.zones.places.reef={ effect = 'safe_zone', center = [500, 500], radius_m = 5 }"
SHORT_FUSE = "--set=rules.building.charge={ fuse_s = 1, to_bodies = 1 }"
MENU = """lambeer.chat_command("menu", "", function(player)
    player:show({ title = "Menu", lines = { "Choose." }, buttons = { { label = "A", command = "/menu" } } })
end)"""


def scripts(folder: Path) -> str:
    return "".join(file.read_text() for file in sorted(folder.glob("*.js")))


def fields(text: str) -> set[str]:
    """The names in a type or an object. Those inside square brackets only label the parts of an array."""
    return set(re.findall(r"(\w+)\??:", re.sub(r"\[\w+:[^\]]*\]", "", text)))


def declared(folder: Path) -> dict[str, set[str]]:
    """The fields of each object type, with those of the objects inside it."""
    types = {}
    for comment in re.findall(r"/\*\*(.*?)\*/", scripts(folder), re.DOTALL):
        for typedef in comment.split("@typedef")[1:]:
            if listed := re.match(r" \{object\} (\w+)", typedef):
                types[listed[1]] = set(re.findall(r"@property \{.*\} \[?(\w+)", typedef))
            elif inline := re.match(r" \{(\{.*)\} (\w+)", typedef, re.DOTALL):
                types[inline[2]] = fields(inline[1])
    return types


def keys(value: object) -> Iterator[str]:
    """Every key, at any depth."""
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            yield from keys(inner)


def unsent(types: dict[str, set[str]], samples: dict[str, object]) -> list[str]:
    assert types.keys() == samples.keys(), "each type needs a sample"
    assert all(types.values())
    return [f"{name}.{field}" for name in types for field in types[name] - set(keys(samples[name]))]


def test_the_dashboard_reads_only_metrics_that_exist() -> None:
    used = set(re.findall(r"\b(?:lambeer|process)_\w+", scripts(DASHBOARD)))
    with hosted() as server:
        served = set(re.findall(r"^\w+", server.get("/metrics"), re.MULTILINE))
    assert used and used <= served, used - served


def test_the_dashboard_reads_only_json_that_is_sent() -> None:
    with hosted("--set=world.map=island", ZONE) as server:
        alice = server.join("Alice")
        server.join("Bob")
        x, y, z = server.to_the_meadow("Alice")
        server.command(f"Teleport {x} {y} {z - 1} Bob")
        for gift in ("Knife", "Pistol", "RawMeat"):
            server.command(f"Give {gift} 1 Alice")

        def holds_the_knife() -> bool:
            alice.send("equip Knife right")
            return "right_hand" in server.command("inventory Alice --json")

        def has_logged(what: str) -> bool:
            alice.send("attack right")
            return any(entry["what"] == what for entry in server.json("combatlog Alice")["entries"])

        def has_evidence() -> bool:
            alice.send("look 90 0\nwait 0.1\nlook 0 0\nwait 0.1")
            return bool(server.json("suspects show Alice")["evidence"])

        wait_until(has_evidence, "she has turned")
        wait_until(holds_the_knife, "the knife is in her hand")
        wait_until(lambda: has_logged("hit"), "a blow lands")
        wait_until(lambda: has_logged("refused"), "a blow is refused")
        proof = session(server, server.password)
        wait_until(lambda: ask(server, "/api/players", None, proof).body != "null", "players are marked")
        server.command("Spawn bed Alice")
        vehicle = server.json("Vehicle quad Alice")["vehicle"]
        alice.send("wait 0.5\ndrive")
        wait_until(lambda: server.json("stats Alice")["vehicle"] == vehicle, "she drives")
        vehicles = server.json("vehicles")["vehicles"]
        server.command(f"Base hut {x + 8} {z} Alice")
        layers = server.json("layers")
        layer = server.json(f"layer {layers['layers'][0]['name']}")
        stats, inventory = server.json("stats Alice"), server.json("inventory Alice")
        suspects = server.json("suspects")["suspects"]
        fights, audit = server.json("combatlog Alice"), server.json("audit log")
        for line in ("Kill Alice", "note Alice is new", "ban Alice 1d"):
            server.command(line)
        who, deaths = server.json("whois Alice"), server.json("deaths Alice")["deaths"]
        found = server.json("history limit 3")
        samples: dict[str, object] = {
            "Vehicle": vehicles,
            "Help": server.json("help"),
            "Found": found,
            "Entry": found["entries"],
            "Named": found["entries"][0]["player"],
            "EntryKinds": server.json("history kinds"),
            "Trace": server.json(f"trace {server.json('find Knife')['items'][0]['id']}"),
            "Whois": who,
            "Stay": who["sessions"],
            "Remark": who["notes"],
            "Address": who["addresses"],
            "OtherKey": who["other_keys"],
            "Death": deaths,
            "Lost": deaths[0]["items"],
            "Ban": server.json("bans")["bans"],
            "Suspect": suspects,
            "Finding": [suspect["evidence"] for suspect in suspects],
            "Character": server.json("characters")["characters"],
            "Status": server.json("status"),
            "Who": server.json("whoami"),
            "State": stats,
            "Inventory": inventory,
            "Item": inventory["items"],
            "CombatLog": fights,
            "Fought": fights["entries"],
            "AuditLog": audit,
            "Audited": audit["entries"],
            "Layers": layers,
            "Layer": layer,
            "Paged": layer,
            "Effect": server.json("effects")["effects"],
            "Zone": server.json("zones")["zones"],
            "Species": server.json("species")["species"],
            "StructureMap": server.json("structures map"),
            "CreatureMap": server.json("creatures map"),
            "Kind": server.json("things")["kinds"],
            "Thing": server.json(f"things near {x} {z} 5")["things"],
            "Player": json.loads(ask(server, "/api/players", None, proof).body),
            "Outline": json.loads(ask(server, "/api/map/outline", None, proof).body),
        }
    types = declared(DASHBOARD)
    # The page makes these itself.
    del types["Reading"], types["Terrain"]
    # Only a death that is longer than a page has the first, and only an item on a player has the second.
    types["Death"].remove("continues")
    types["Trace"].remove("player")
    (bars,) = re.findall(r"const STATS = .*?\]", scripts(DASHBOARD), re.DOTALL)
    types["State"] |= set(re.findall(r'"(\w+)"', bars))
    assert unsent(types, samples) == []


class PlayPage:
    """Polls as the play page does, and keeps all that it is told."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._page = self.ask("claim", {})["page"]
        self.game: Json = {}
        self.events: Json = {}
        self.cursor: list[float] | None = None

    def ask(self, route: str, body: Json | None = None) -> Json:
        data = None if body is None else json.dumps(body).encode()
        request = Request(self._url + route, data, {"Origin": f"http://{urlsplit(self._url).netloc}"})
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE_S) as reply:
            answer: Json = json.load(reply)
        return answer

    def poll(self, *actions: Json) -> Json:
        held: Json = {"toward": [0, 0], "gait": "jog", "triggers": [False, False], "cursor": self.cursor}
        held["tools"] = {"kind": "wall", "cursor": self.cursor}
        news = self.ask("poll", {"page": self._page, "held": held, "actions": actions, "scope": "everything"})
        self.game |= news["changed"]
        self.events |= {event["is"]: event for event in news["events"]}
        return self.game

    def hear(self, event: str, *actions: Json) -> None:
        """Repeats the actions until there has been such an event."""
        wait_until(lambda: self.poll(*actions) and event in self.events, f"there is a {event} event")


def message(name: str, **fields: object) -> Json:
    return {"do": "send", "name": name, "fields": fields}


def values(subjects: list[Json], key: str) -> list[object]:
    """The values of one field, on all that have it."""
    return [field["value"] for subject in subjects for field in subject["fields"] if field["key"] == key]


def test_the_play_page_reads_only_json_that_is_sent(tmp_path: Path) -> None:
    folder = with_script(tmp_path / "data", MENU)
    with hosted("--set=world.map=island", ZONE, SHORT_FUSE, folder=folder) as server, ExitStack() as cleanup:
        page = PlayPage(start(cleanup, server, tmp_path, "--no-open"))
        server.join("Bob")
        x, y, z = server.to_the_meadow("Bob")
        server.command("God Bob")
        server.command(f"Creature boar {x + 20} {y} {z}")
        page.cursor = [x, z]
        for line in (
            f"Teleport {x} {y} {z + 3}",
            "Spawn Knife",
            "Give Pistol 1",
            "Give Cloth 2",
            "Survival Fracture",
        ):
            server.command(f"{line} Alice")
        pistol = next(i["id"] for i in server.json("inventory Alice")["items"] if i["item"] == "Item.Pistol")

        def verb(name: str) -> Json:
            return {"do": "verb", "target": {"item": pistol}, "id": name}

        page.hear("failed", verb("no such verb"))
        wait_until(lambda: page.poll(verb("hold"))["me"]["outfit"], "she holds the pistol")
        page.hear("combat.impact/1", {"do": "attack", "hand": "right", "strike": "primary"})
        page.hear("core.deed/1")
        wait_until(
            lambda: server.command(f"Noise 5 {x} {y} {z}") and page.poll() and "core.sound/1" in page.events,
            "she hears a noise",
        )
        page.hear("notice", verb("check"))
        page.hear("refused", message("core.respawn/1"))
        page.hear("chat", message("chat.say/1", text="hello"))
        page.poll(message("chat.say/1", text="/menu"))
        wait_until(lambda: page.poll().get("panel"), "she is shown a panel")
        page.hear("activity.planned/1", message("activity.plan/1", to=[x, z + 4]))
        page.poll(message("activity.pick/1", id="inspect"))
        page.hear("activity.readout/1", message("activity.inspect/1", at=[x, z]))
        page.hear("activity.overlay/1", message("activity.grid/1", layer="height", around=[x, z], side=2))
        server.command(f"Base hut {x + 8} {z} Alice")
        hut = server.json("structures")["structures"][0]["position"]
        page.cursor = [hut[0], hut[2]]
        for line in ("Teleport {} {} {}".format(*hut), "Give Hammer 1", "Give TimedCharge 1"):
            server.command(f"{line} Alice")
        wait_until(
            lambda: page.poll({"do": "build_mode", "is_on": True})["building"]["preview"], "she builds"
        )
        building = dict(page.game)
        charge = server.json("find TimedCharge")["items"][0]["id"]
        set_charge = {"do": "verb", "target": {"item": charge}, "id": "set_charge"}
        page.hear("building.blast/1", {"do": "build_mode", "is_on": False}, set_charge)
        for line in (f"Teleport {x} {y} {z + 3}", "Team Bob", "Plant corn", "Vehicle quad"):
            server.command(f"{line} Alice")
        wait_until(lambda: values(page.poll()["things"], "crop"), "she sees the plant")
        wait_until(lambda: any(thing["vehicle"] for thing in page.poll()["things"]), "she sees the quad")
        wait_until(lambda: values([page.poll()["me"]], "markers"), "she sees where Bob is")
        craft = {"do": "verb", "target": "player", "id": "craft.bandage"}
        wait_until(lambda: page.poll(craft)["me"]["progress"], "she is crafting")
        game = dict(page.game)
        server.command("Kill Alice")
        wait_until(lambda: page.poll()["me"]["death"], "she is dead")
        outline = page.ask("outline")

    rules = game["rules"]
    samples: dict[str, object] = {
        "game": [game, building],
        "PieceKind": game["pieces"]["kinds"],
        "Grade": game["pieces"]["grades"],
        "Structure": building["structure_news"]["changed"],
        "Piece": building["building"]["pointed"],
        "Preview": building["building"]["preview"],
        "Field": game["inventory"]["fields"],
        "Verb": game["inventory"]["carried"][0]["verbs"],
        "Player": [game["me"], page.game["me"]],
        "Body": game["bodies"],
        "Appearance": game["me"]["appearance"],
        "Style": values([game["me"]], "style"),
        "Person": values([game["me"]], "team"),
        "Marker": values([game["me"]], "markers"),
        "Crop": values(game["things"], "crop"),
        "Species": rules["species"],
        "Hitbox": rules["species"]["walker"]["hitboxes"],
        "Thing": game["things"],
        "Effect": game["effects"],
        "Item": game["inventory"]["carried"],
        "Kind": rules["kinds"],
        "Recipe": game["recipes"],
        "Activity": rules["activities"],
        "Outline": outline,
        "Solid": outline["solids"],
        "Zone": outline["zones"],
    }
    types = declared(PLAY)
    # The page makes the first three itself, and each event is a type of its own below.
    del types["Action"], types["Spark"], types["Sound"], types["Events"]
    state = (PLAY / "state.js").read_text()
    types["game"] = fields(re.findall(r"const game = (.*?)\n};", state, re.DOTALL)[0])
    events = state[state.index("@typedef {{\n") : state.index("}} Events")]
    for event, shape in re.findall(r'^ \*   "?([\w./]+)"?: (\{.*?\}),$', events, re.DOTALL | re.MULTILINE):
        types[event] = fields(shape)
    assert unsent(types, samples | page.events) == []
