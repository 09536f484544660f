"""Programs and files from each release, against today's server and libraries."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from itertools import pairwise, takewhile
from pathlib import Path

import pytest

import releases
from lambeer import BINARIES, PATIENCE_S, ROOT, Json, Server, hosted, tool, wait_until
from releases import Release
from test_fair_play import check_that_the_hut_hides_bob

ISLAND = "--set=world.map=island"


@pytest.fixture(scope="module", params=releases.COMMITS, ids=lambda commit: commit[:7])
def release(request: pytest.FixtureRequest) -> Release:
    return releases.built(request.param)


def printed(binaries: Path, program: str, *arguments: str | Path) -> str:
    return subprocess.check_output([binaries / program, *arguments], text=True, timeout=PATIENCE_S)


def leaves(value: object, path: str = "") -> Json:
    """Each plain value inside a JSON value, by its path, as in `.items[0].count`."""
    if isinstance(value, dict):
        parts = [leaves(inner, f"{path}.{key}") for key, inner in value.items()]
    elif isinstance(value, list):
        parts = [leaves(inner, f"{path}[{index}]") for index, inner in enumerate(value)]
    else:
        return {path: value}
    return {path: leaf for part in parts for path, leaf in part.items()}


def keys(value: object) -> set[str]:
    return {re.sub(r"\[\d+\]", "[]", path) for path in leaves(value)}


def test_its_client_plays(release: Release) -> None:
    with hosted(ISLAND) as server:
        server.clients = release.binaries
        alice, bob = server.join("Alice"), server.join("Bob")
        start = server.json("stats Alice")["position"]
        server.command("SetStat Immunity 37 Alice")
        assert any(abs(leaves(event).get(".changed.immunity", 0) - 37) < 2 for event in alice.events())
        for line in ("move forward jog", "wait 1", "say over here"):
            alice.send(line)
        assert bob.next_event("chat")["text"] == "over here"
        assert server.json("stats Alice")["position"] != start


def test_its_client_is_stopped_by_a_wall_and_never_shown_beyond_it(release: Release) -> None:
    with hosted() as server:
        server.clients = release.binaries
        alice = server.join("Alice")
        # She runs north at the hut's south wall, whose face is at z = 1.6. A body's radius is 0.3 m.
        for line in ("Base hut 100 0", "Teleport 100 0 12"):
            server.command(f"{line} Alice")
        alice.send("wait 1\nmove forward jog\n" + "wait 0.05\nwhere\n" * 100)
        places = [alice.next_event("where")["position"][2] for _ in range(100)]
    assert places[0] > 8 and places[-1] == pytest.approx(1.9, abs=0.02)
    assert min(places) > 1.88
    # As the server takes over, her client stops running ahead of it. That is the only step back.
    back = [later - earlier for earlier, later in pairwise(places) if later > earlier + 0.01]
    assert len(back) <= 1 and sum(back) < 0.5, places


def test_its_client_gets_into_a_vehicle_is_driven_and_gets_out(release: Release) -> None:
    with hosted() as server:
        server.clients = release.binaries
        alice = server.join("Alice")
        for line in ("Teleport 100 0 0", "Vehicle pickup"):
            server.command(f"{line} Alice")
        alice.send("wait 1\ninteract vehicle\nwait 0.3\nmove forward\n" + "wait 0.1\nwhere\n" * 20)
        places = [alice.next_event("where")["position"] for _ in range(20)]
        assert all(later[2] <= earlier[2] for earlier, later in pairwise(places))
        assert places[-1][1] == pytest.approx(0.45, abs=0.01) and places[-1][2] < -5
        alice.send("move stop\ninteract vehicle")
        wait_until(lambda: server.json("stats Alice")["activity"] == "idle", "she is out")


def test_its_client_loses_a_hidden_body_and_gets_it_back(release: Release) -> None:
    with hosted() as server:
        server.clients = release.binaries
        check_that_the_hut_hides_bob(server, server.join("Alice"))


def test_its_client_equips_and_fires_in_one_breath(release: Release) -> None:
    with hosted() as server:
        server.clients = release.binaries
        alice = server.join("Alice")
        server.command("Give Pistol 1 Alice")
        alice.send("wait 1\nequip Pistol right\nlook 120 0\nattack right")
        wait_until(lambda: server.json("combatstats")["shots"] == 1, "the shot is fired")


def test_its_client_is_refused_by_a_full_server_that_has_a_queue(release: Release) -> None:
    with hosted("--set=game.max_players=1", "--set=game.queue=5") as server:
        server.join("Alice")
        assert server.connect("Bob").next_event("queued")["place"] == 1
        server.clients = release.binaries
        assert (
            server.connect("Carol").next_event("disconnected")["reason"] == "the server is full (1 players)"
        )


def test_its_load_tester_passes(release: Release, tmp_path: Path) -> None:
    with hosted(ISLAND, folder=tmp_path) as server:
        arguments = [f"--server={server.run['game']}", f"--rcon={server.run['rcon']}"]
        arguments += [f"--rcon-password-file={tmp_path / 'rcon.password'}"]
        arguments += [f"--metrics=http://{server.run['http']}/metrics", f"--json={tmp_path / 'report.json'}"]
        arguments += ["--scenario=mixed", "--players=20", "--ramp=2s", "--duration=15s"]
        subprocess.run([release.binaries / "lambeer-loadtest", *arguments], timeout=6 * PATIENCE_S)
    report = json.loads((tmp_path / "report.json").read_text())
    # A machine that stalls makes a run inconclusive, but it is no excuse for any of these.
    assert report["verdict"] != "fail", report["failures"]
    assert (report["players"]["joined"], report["players"]["dropped"]) == (20, 0)
    for check in ("foreign_stats", "stat_mismatches", "item_imbalance"):
        assert not report["checks"][check], check


def play_a_little(server: Server) -> None:
    """Leaves characters, items, things, a corpse and entries in `access.json`, with the world paused."""
    for name in ("Alice", "Bob", "Mallory"):
        server.join(name)
    server.advance("5s")
    server.command("Pause")
    for cheat in ("Give Rifle 1", "Give Bandage 3", "Damage 30", "Survival Fracture", "Spawn bed", "Uncover"):
        server.command(f"{cheat} Alice")
    x, y, z = server.json("stats Alice")["position"]
    server.command(f"Teleport {x} {y} {z} Bob")
    server.command("Give Stone 5 Bob")
    for line in (
        "Kill Bob",
        "Respawn Bob",
        "mute Bob",
        "ban Mallory cheating",
        "banip 192.0.2.7",
        "allow add Alice",
    ):
        server.command(line)
    server.command("allow add Newcomer")


def describe(server: Server) -> Json:
    server.command("Pause")
    for name in ("Alice", "Bob"):
        server.join(name)
    questions = ["stats Alice", "stats Bob", "inventory Alice", "audit items", "bans", "allow list"]
    # Frames follow real time.
    return {question: server.json(question) | {"frame": None} for question in questions}


def things_near_alice(server: Server) -> list[Json]:
    alice = server.join("Alice")
    for line in ("wait 1", "nearby", "where"):
        alice.send(line)
    seen = takewhile(lambda event: event["event"] != "where", alice.events())
    return sorted((event for event in seen if "thing" in event), key=lambda event: event["thing"])


def stop(server: Server) -> None:
    server.command("stop")
    assert server.program.wait() == 0


def test_its_world_access_list_and_settings_open_whole(release: Release, tmp_path: Path) -> None:
    printed(release.binaries, "lambeer-server", "init", tmp_path / "settings")
    arguments = [f"--config={tmp_path / 'settings/server.toml'}", ISLAND]
    with hosted(*arguments, folder=tmp_path / "saved", binaries=release.binaries) as server:
        play_a_little(server)
        stop(server)

    def opened_by(binaries: Path, copy: Path) -> Json:
        shutil.copytree(tmp_path / "saved", copy)
        printed(binaries, "lambeer-server", "check", f"--data-dir={copy}", *arguments)
        with hosted(*arguments, folder=copy, binaries=binaries) as server:
            assert "cheating" in json.dumps(next(server.connect("Mallory").events()))
            return leaves(describe(server) | {"things": things_near_alice(server)})

    then, today = opened_by(release.binaries, tmp_path / "then"), opened_by(BINARIES, tmp_path / "today")
    assert {"Item.Rifle", "Mallory", "192.0.2.7", "Newcomer", "bed", "corpse"} <= set(then.values())
    assert {path: today.get(path, "missing") for path in then} == then


def test_its_world_gains_the_new_systems_and_its_old_things_still_work(
    release: Release, tmp_path: Path
) -> None:
    with hosted(ISLAND, folder=tmp_path, binaries=release.binaries) as server:
        play_a_little(server)
        stop(server)

    with hosted(ISLAND, folder=tmp_path) as server:
        alice = server.join("Alice")
        server.join("Bob")
        for line in ("God Alice", "Survival Clear Alice", "SetStat Sleep 10 Alice"):
            server.command(line)
        alice.send("wait 1\nequip Rifle\nwait 2\nattack right")
        wait_until(lambda: server.json("combatstats")["shots"] == 1, "the old rifle fires its old round")
        alice.send("interact corpse\nwait 0.5\ntake all")
        wait_until(lambda: "Item.Stone" in server.command("inventory Alice"), "she has looted the old corpse")
        alice.send("interact bed")
        wait_until(lambda: server.json("stats Alice")["activity"] == "sleep", "she sleeps in the old bed")

        pages = range(1, server.json("things").get("pages", 1) + 1)
        kinds = [row for page in pages for row in server.json(f"things --page {page}")["kinds"]]
        assert {"tree", "rock", "vehicle"} <= {row["kind"] for row in kinds if row["count"]}
        creatures = server.json("creatures")
        assert creatures["awake"] + creatures["dormant"] > 0
        for line in ("Team Alice Bob", "Skill strength 2 Alice"):
            server.command(line)
        assert any(
            not server.try_command(f"Base hut {x} 0 Bob").startswith("error:") for x in range(0, 200, 10)
        )
        assert server.json("audit items")["balanced"]


def test_its_journal_is_refused_by_its_version_and_not_called_altered(
    release: Release, tmp_path: Path
) -> None:
    with hosted("--set=journal.max_mb=1", folder=tmp_path, binaries=release.binaries) as server:
        stop(server)
    command: list[str | Path] = [BINARIES / "lambeer-server", "replay", *tmp_path.glob("journals/*")]
    assert "replay it with that one" in subprocess.run(command, capture_output=True, text=True).stderr


def names(binaries: Path) -> set[str]:
    """The flags, settings, rules, commands, JSON keys and metrics that some programs have."""
    found = set()
    tasks = re.findall(r"^  ([a-z]+)  ", printed(binaries, "lambeer-server", "--help"), re.MULTILINE)
    usages = [[program] for program in releases.PROGRAMS]
    usages += [["lambeer-server", task] for task in tasks if task != "help"]
    for usage in usages:
        flags = re.findall(r"^ +(?:-\w, )?(--[\w-]+)", printed(binaries, *usage, "--help"), re.MULTILINE)
        found |= {" ".join([*usage, flag]) for flag in flags}
    found |= set(re.findall(r"^\S+(?= = )", printed(binaries, "lambeer-server", "settings"), re.MULTILINE))

    with hosted(binaries=binaries) as server:
        play_a_little(server)
        pages = range(1, server.json("help").get("pages", 1) + 1)
        commands = [command for page in pages for command in server.json(f"help --page {page}")["commands"]]
        found |= {"command " + re.split(r" [^a-z]", command["usage"])[0] for command in commands}
        questions = ["status", "players", "modules", "items", "whoami", "perf", "activities", "layers"]
        questions += ["why Alice", "combatlog Alice", "combatstats", "audit log"]
        found |= keys({question: server.json(question) for question in questions} | describe(server))
        found |= keys({"run.json": server.run})
        found |= set(re.findall(r"^# TYPE (.+)", server.get("/metrics"), re.MULTILINE))
    return found


def test_no_name_that_it_had_is_gone(release: Release) -> None:
    then = names(release.binaries)
    samples = {"lambeer-server replay --until", "game.max_players", "command ban", ".status.players"}
    assert samples | {"lambeer_players gauge"} <= then
    assert then - names(BINARIES) == set()


def test_its_outside_programs_work(release: Release) -> None:
    """Its own checks build C programs on its header, and speak the wire from Python. Here they meet today."""
    checks = ["test_aioquic.py", "test_cheats.py", "test_query.py"]
    checks += ["test_capi.py::test_the_example_walks_equips_and_fires[c++]"]
    checks += ["test_capi.py::test_every_function_does_its_job_and_refuses_bad_input"]
    # The first release's C tour walks 8 m east from a random spawn. On the usual island a boulder is in the
    # way at 3 of the 200, on either server. On this one, none is.
    subprocess.run(
        [sys.executable, "-m", "pytest", "--quiet", *checks],
        cwd=release.source / ".ci/checks",
        env=os.environ | {"CARGO_TARGET_DIR": str(releases.TARGET), "LAMBEER_WORLD__SEED": "4"},
        check=True,
    )


def test_its_c_programs_build_on_todays_header(release: Release) -> None:
    sources = list((release.source / "protocol/capi").glob("*/*.c"))
    strict = ["-std=c99", "-Wall", "-Werror", "-fsyntax-only", f"-I{ROOT / 'protocol/capi/include'}"]
    subprocess.run([tool("gcc"), *strict, *sources], check=True)


def workspace_of(root: Path) -> Json:
    workspace: Json = tomllib.loads((root / "Cargo.toml").read_text())["workspace"]
    return workspace


@pytest.mark.parametrize("commit", releases.COMMITS, ids=lambda commit: commit[:7])
def test_its_rust_programs_build_on_todays_libraries(commit: str) -> None:
    """Its example, modules and C library are written on the public API, so they stand for those of users."""
    folder = releases.TARGET / "releases" / f"{commit}-on-today"
    releases.unpack(commit, folder)
    then, today = workspace_of(folder), workspace_of(ROOT)
    programs = [
        path for path in then["members"] if re.fullmatch(r"(examples|modules)/\w+|protocol/capi", path)
    ]
    manifest = (folder / "Cargo.toml").read_text()
    manifest = re.sub(r"\nmembers = .*?\n\n", f"\nmembers = {json.dumps(programs)}\n\n", manifest, flags=re.S)
    # A lock file cannot hold two crates of one name and version.
    manifest = re.sub(r"^version = .*", 'version = "0.0.0"', manifest, flags=re.MULTILINE)
    for name, dependency in today["dependencies"].items():
        if name.startswith("lambeer-"):
            moved = f'{name} = {{ path = "{ROOT / dependency["path"]}"'
            manifest = re.sub(rf'{name} = {{ version = "[^"]*", path = "[^"]*"', moved, manifest)
    (folder / "Cargo.toml").write_text(manifest)
    shutil.copy(ROOT / "Cargo.lock", folder)
    releases.cargo(folder, "check", "--workspace", "--all-targets")
