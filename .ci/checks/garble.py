"""Sends a real server and a real client nonsense that is nearly right. Neither may stop answering.

This reaches what the coverage-guided fuzzers cannot: the server's own commands, its HTTP port, and the
terminal client's lines.
"""

import random
import re
import socket
import subprocess
from collections import Counter
from contextlib import suppress
from pathlib import Path

import crashes
from lambeer import PATIENCE_S, Server, hosted

NUMBERS = ["0", "1", "2", "3", "-1", "0.5", "20", "1e5", "1e39", "nan", "4294967296", "9" * 20]
SPANS = ["0s", "1ns", "5m", "7d", "9999999999y", "2027-02-30", "24:00", "21:30"]
NAMES = [
    "Bob",
    "#2",
    "#0",
    "#99",
    "@all",
    '"Bob',
    "192.0.2.1",
    "2001:db8::/0",
    "%",
    "'",
    "é" * 300,
    "\x1b[2J",
]
NOUNS = ["Rifle", "Wood", "hut", "walker", "quad", "potato", "kits", "death", "wall", "left", "--json"]
FILTERS = ["kind", "near", "since", "until", "text", "limit", "before", "item", "--page", "offline"]
WORDS = NUMBERS + SPANS + NAMES + NOUNS + FILTERS

# These would end the run, hold it up or fill the disk.
UNSENT_COMMANDS = {"stop", "restart", "wipe", "backup", "Lambeer.Advance", "reload --dry-run"}
UNSENT_LINES = {"wait", "quit"}

REQUESTS = [
    b"POST / HTTP/1.1\r\nHost: a\r\nOrigin: http://a\r\nContent-Length: 12\r\n\r\npassword=%41",
    b"GET /api/map/outline HTTP/1.1\r\nHost: [::1]:1\r\nCookie: lambeer=00ff; a=b\r\n\r\n",
    b"POST /api/command HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n6\r\nstatus\r\n0\r\n\r\n",
    b"GET /login?next=%2F HTTP/1.1\r\nHost: a\r\nSec-Fetch-Site: cross-site\r\n\r\n",
    b"GET /metrics HTTP/1.0\r\n\r\n",
]


def command_usages(server: Server) -> list[tuple[str, list[str]]]:
    """Each command's name, and the words that stand for its arguments."""
    pages = range(1, server.json("help").get("pages", 1) + 1)
    usages = [
        command["usage"] for page in pages for command in server.json(f"help --page {page}")["commands"]
    ]
    split = [(re.split(r" (?=[^a-z-])", usage)[0], usage) for usage in usages]
    kept = [pair for pair in split if not {pair[0], pair[0].split()[0]} & UNSENT_COMMANDS]
    return [(name, usage.removeprefix(name).split()) for name, usage in kept]


def fill(arguments: list[str], dice: random.Random) -> list[str]:
    """Words of about the right kinds, so that most commands get past their parsing."""

    def word_for(argument: str) -> str:
        if dice.random() < 0.2:
            return dice.choice(WORDS)
        if "player" in argument.lower():
            return "Bob"
        return dice.choice(NUMBERS if re.search(r"\b([XYZN]|ID|COUNT|RADIUS|LEVEL|0)\b", argument) else WORDS)

    words = [word_for(argument) for argument in arguments if "[" not in argument or dice.random() < 0.7]
    return words + dice.choices(WORDS, k=dice.choice([0, 0, 0, 1, 4]))


def client_verbs(binaries: Path) -> list[str]:
    listed = subprocess.check_output([binaries / "lambeer-client", "--help"], text=True)
    forms = ", ".join(re.findall(r"^  ([a-z].*?)(?:  |$)", listed, re.MULTILINE))
    return sorted(set(re.findall(r"(?:^|, )([a-z_]+)", forms)) - UNSENT_LINES)


def send_garbled_request(server: Server, dice: random.Random) -> None:
    request = bytearray(dice.choice(REQUESTS))
    for _ in range(dice.randrange(1, 4)):
        at = dice.randrange(len(request))
        request[at : at + dice.randrange(3)] = dice.choice([dice.randbytes(2), dice.choice(WORDS).encode()])
    with socket.create_connection(server.address("http"), PATIENCE_S) as link, suppress(ConnectionError):
        link.sendall(request)
        link.shutdown(socket.SHUT_WR)
        link.recv(1)


def run(folder: Path, rounds: int, seed: int, binaries: Path) -> Counter[str]:
    """Each round is a run of the server, on the world that the last one left."""
    dice = random.Random(seed)
    sent: Counter[str] = Counter()
    verbs = client_verbs(binaries)
    for _ in range(rounds):
        (folder / "access.json").unlink(missing_ok=True)
        with hosted("--set=log.level=error", folder=folder, binaries=binaries) as server:
            carol = server.join("Carol")
            server.join("Bob")
            usages = command_usages(server)
            for line in ("Resume", "Respawn Carol", "Give Hammer Carol", "Give Pistol Carol"):
                server.try_command(line)
            for _ in range(100):
                carol.send(" ".join([dice.choice(verbs), *dice.choices(WORDS, k=dice.randrange(4))]))
                send_garbled_request(server, dice)
            carol.send("stance nonsense-at-the-end")
            assert any("nonsense-at-the-end" in str(event) for event in carol.events())
            for _ in range(1000):
                name, arguments = dice.choice(usages)
                reply = server.try_command(" ".join([name, *fill(arguments, dice)]))
                sent["refused commands" if reply.startswith("error:") else "commands that ran"] += 1
            sent.update({"client lines": 100, "HTTP requests": 100})
            assert server.json("audit items")["balanced"]
            assert "lambeer_players" in server.get("/metrics")
            server.command("stop")
            assert server.program.wait() == 0
    return sent


if __name__ == "__main__":
    crashes.main(__doc__, run, "rounds, with {}")
