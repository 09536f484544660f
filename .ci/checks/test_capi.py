"""The C library: its header, and programs built on it, against the real server."""

import re
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from lambeer import BINARIES, PATIENCE_S, ROOT, Program, hosted, tool, wait_until

CAPI = ROOT / "protocol/capi"
HEADER = (CAPI / "include/lambeer.h").read_text()
CONSTANTS = {name: int(value) for name, value in re.findall(r"#define LAMBEER_(\w+) (-?\d+)", HEADER)}
EXAMPLE = CAPI / "examples/walk_and_fire.c"

AS_C = ["gcc", "-std=c99"]
AS_CPP = ["g++", "-std=c++11", "-xc++"]
STATIC = [str(BINARIES / "liblambeer.a"), "-Wl,--gc-sections", "-lpthread", "-ldl", "-lm"]
SHARED = [f"-L{BINARIES}", f"-Wl,-rpath,{BINARIES}", "-l:liblambeer.so", "-lm"]


def build(folder: Path, compiler: list[str], source: Path, library: list[str]) -> Path:
    binary = folder / source.stem
    strict = ["-Wall", "-Wextra", "-Werror", "-pedantic", f"-I{CAPI / 'include'}"]
    subprocess.run([*compiler, *strict, source, "-xnone", *library, "-o", binary], check=True)
    return binary


def leak_checked(cleanup: ExitStack, binary: Path, *arguments: str) -> Program:
    options = ["--quiet", "--error-exitcode=99", "--leak-check=full", "--fair-sched=try"]
    options += [
        "--errors-for-leak-kinds=definite,indirect,possible",
        f"--suppressions={CAPI}/checks/valgrind.supp",
    ]
    return Program(cleanup, Path(tool("valgrind")), binary.parent, *options, str(binary), *arguments)


def until(program: Program, start: str) -> str:
    return next(line for line in program.lines() if line.startswith(start)).strip()


def test_the_header_is_current() -> None:
    command = [tool("cbindgen"), "--quiet", "--config", "cbindgen.toml", "src/lib.rs"]
    assert subprocess.check_output(command, cwd=CAPI, text=True) == HEADER


def test_no_struct_ends_in_padding(tmp_path: Path) -> None:
    lasts = re.findall(r"(\w+)(?:\[\d+\])?;\n} (Lambeer\w+);", HEADER)
    assert len(lasts) == HEADER.count("uint32_t size;")
    check = '_Static_assert(offsetof({1}, {0}) + sizeof((({1} *)0)->{0}) == sizeof({1}), "{1}");\n'
    source = tmp_path / "padding.c"
    source.write_text(HEADER + "".join(check.format(*last) for last in lasts))
    subprocess.run(["gcc", "-std=c11", "-fsyntax-only", source], check=True)


def test_the_shared_library_exports_what_the_header_declares_and_each_is_called_here() -> None:
    declared = set(re.findall(r"^\w[^(\n]*\b(lambeer_\w+)\(", HEADER, re.MULTILINE))
    symbols = subprocess.check_output(["nm", "-D", "--defined-only", BINARIES / "liblambeer.so"], text=True)
    assert {line.split()[-1] for line in symbols.splitlines()} == declared
    programs = "".join(source.read_text() for source in CAPI.glob("checks/*.c"))
    assert declared <= set(re.findall(r"lambeer_\w+", programs))


@pytest.mark.parametrize(
    ("enum", "prefix"),
    [(name, name.upper()) for name in ("Slot", "Hand", "Strike", "Work", "Turn")] + [("Outcome", "DEED")],
)
def test_constants_have_the_protocols_numbers(enum: str, prefix: str) -> None:
    manual = (ROOT / "docs/developers/protocol.md").read_text().splitlines()
    row = next(line for line in manual if line.startswith(f"| `{enum}` |"))
    variants = {name.upper(): int(number) for number, name in re.findall(r"(\d+) `(\w+)", row)}
    own = {name: value for name, value in CONSTANTS.items() if name.startswith(f"{prefix}_")}
    assert {name.removeprefix(prefix).replace("_", ""): value for name, value in own.items()} == variants


@pytest.mark.parametrize(("compiler", "library"), [(AS_C, STATIC), (AS_CPP, SHARED)], ids=["c", "c++"])
def test_the_example_walks_equips_and_fires(tmp_path: Path, compiler: list[str], library: list[str]) -> None:
    binary = build(tmp_path, compiler, EXAMPLE, library)
    with hosted(folder=tmp_path) as server, ExitStack() as cleanup:
        arguments = [server.run["game"], "Alice", str(tmp_path / "Alice.identity"), server.run["fingerprint"]]
        example = leak_checked(cleanup, binary, *arguments)
        until(example, "joined")
        start_x, _, start_z = server.json("stats Alice")["position"]
        server.command("SetStat Immunity 37 Alice")
        server.command("Give Pistol 1 Alice")
        assert float(until(example, "immunity").split()[1]) == pytest.approx(37, abs=2)
        until(example, "left")
        assert example.wait() == 0
        assert server.json("players")["players"] == []

        # RCON describes only those who are online, so the same key joins again.
        server.join("Alice")
        x, _, z = server.json("stats Alice")["position"]
        assert x == pytest.approx(start_x) and z < start_z - 1
        places = {item["item"]: item["place"] for item in server.json("inventory Alice")["items"]}
        assert places["Item.Pistol"] == "right_hand"
        assert server.json("combatstats")["shots"] >= 1


def test_every_function_does_its_job_and_refuses_bad_input(tmp_path: Path) -> None:
    binary = build(tmp_path, AS_C, CAPI / "checks/tour.c", SHARED)
    with hosted("--set=world.map=island") as server, ExitStack() as cleanup:
        silent = cleanup.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        silent.bind(("127.0.0.1", 0))
        server.join("Bob")
        arguments = [server.run["game"], str(tmp_path / "key"), f"127.0.0.1:{silent.getsockname()[1]}"]
        tour = leak_checked(cleanup, binary, *arguments, str(tmp_path / "maps"))
        assert until(tour, "playing") == f"playing {server.run['fingerprint']}"
        assert len(list(tmp_path.glob("maps/*.map"))) == 1
        x, y, z = server.to_the_meadow("Alice")
        server.command(f"Teleport {x + 3} {y} {z} Bob")
        until(tour, "supply")
        for line in ("Give Bandage 1", "Give Pistol 1", "Survival Bleed"):
            server.command(f"{line} Alice")
        server.command("Rain 1")
        for order in ("kill", "kick"):
            until(tour, order)
            server.command(f"{order} Alice")
        until(tour, "done")
        assert tour.wait() == 0


def test_a_failed_join_has_a_code_and_a_reason(tmp_path: Path) -> None:
    binary = build(tmp_path, AS_C, EXAMPLE, SHARED)
    (tmp_path / "damaged").write_text("not a key")
    with hosted("--set=game.password=sesame") as server:
        game, pin = server.run["game"], server.run["fingerprint"]
        for arguments, error, close, word in [
            (["no port", "Alice", "key"], "ADDRESS", None, "no port"),
            ([game, "Alice", "damaged"], "IDENTITY", None, "damaged"),
            ([game, "Alice", "key", "0" * 64], "FINGERPRINT", None, "fingerprint"),
            ([game, "Alice", "key", pin, "wrong"], "CLOSED", "DENIED", "password"),
            ([game, "#1", "key", pin, "sesame"], "CLOSED", "BAD_NAME", "name"),
        ]:
            ran = subprocess.run(
                [binary, *arguments], cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE_S
            )
            close_code = CONSTANTS[f"CLOSE_{close}"] if close else 0
            codes = f"error {CONSTANTS[f'ERROR_{error}']}, close code {close_code}:"
            assert ran.returncode == 1 and ran.stdout.startswith(codes) and word in ran.stdout, ran


def test_a_program_that_asks_to_queue_is_told_its_place_and_gets_in(tmp_path: Path) -> None:
    binary = build(tmp_path, AS_C, CAPI / "checks/queue.c", SHARED)
    with hosted("--set=game.max_players=1", "--set=game.queue=1") as server, ExitStack() as cleanup:
        server.join("Alice")
        program = Program(cleanup, binary, tmp_path, server.run["game"], str(tmp_path / "carol.pem"))
        assert until(program, "place") == "place 1 of 1"
        server.command("kick Alice")
        assert until(program, "playing") and program.wait() == 0


def test_a_program_is_told_of_a_creature(tmp_path: Path) -> None:
    binary = build(tmp_path, AS_C, CAPI / "checks/creature.c", SHARED)
    with (
        hosted("--set=rules.creatures.species.runner.senses.cone_degrees=360") as server,
        ExitStack() as cleanup,
    ):
        server.command("Creature runner 0 0 -20")
        program = Program(cleanup, binary, tmp_path, server.run["game"], str(tmp_path / "carol.pem"))
        assert until(program, "creature") == "creature Runner runner 1 1.65" and program.wait() == 0


def test_a_program_hears_a_sound(tmp_path: Path) -> None:
    binary = build(tmp_path, AS_C, CAPI / "checks/sound.c", SHARED)
    with hosted() as server, ExitStack() as cleanup:
        program = Program(cleanup, binary, tmp_path, server.run["game"], str(tmp_path / "carol.pem"))

        def is_there() -> bool:
            return bool(server.json("players")["players"])

        wait_until(is_there, "she has joined")
        # An event may be lost, so the noise is made until she has heard it and left.
        wait_until(lambda: server.command("Noise 200 101 0 -30") and not is_there(), "she has heard it")
        assert until(program, "sound") == "sound noise 0 96 -32 8" and program.wait() == 0


def test_a_program_previews_builds_and_locks(tmp_path: Path) -> None:
    binary = build(tmp_path, AS_C, CAPI / "checks/base.c", SHARED)
    with hosted() as server, ExitStack() as cleanup:
        program = leak_checked(cleanup, binary, server.run["game"], str(tmp_path / "carol.pem"))
        until(program, "playing")
        for line in ("Give Hammer 1", "Give Wood 20", "Give CodeLock 1", "Teleport 100 0 2.5"):
            server.command(f"{line} Carol")
        assert until(program, "refusal") == "refusal Enter build mode first."
        assert until(program, "pieces") == "pieces foundation/wood/250/1 doorway/wood/250/3 door/wood/250/1"
        assert program.wait() == 0
        codes = [entry["text"] for entry in server.json("history kind code")["entries"]]
        assert len(codes) == 2 and "wrong code" in codes[0] and "fitted a lock" in codes[1]
