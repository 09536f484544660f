"""Starts the debug binaries on loopback, and talks to them as an outside admin and player would."""

import json
import os
import queue
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

from rcon.source import Client as Rcon

ROOT = Path(__file__).resolve().parents[2]
BINARIES = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug"
PATIENCE_S = 30
ON_LOOPBACK = [
    "--set=world.map=flat",
    *(f"--set={port}.bind=127.0.0.1:0" for port in ("game", "query", "rcon", "http")),
]
"""The flags for the flat map on free loopback ports."""

Json = dict[str, Any]


def wait_until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.05)


def tool(name: str) -> str:
    """A program that is on PATH, or that `.ci/run` has unpacked."""
    found = shutil.which(name) or shutil.which(name, path=ROOT / ".ci/.tools/usr/bin")
    assert found, f"{name} is missing; .ci/run installs it"
    return found


def node(script: str, *arguments: object) -> Json:
    """What a script in `.ci/clients` prints."""
    command = [tool("node"), str(ROOT / ".ci/clients" / script), *map(str, arguments)]
    printed: Json = json.loads(subprocess.check_output(command, timeout=2 * PATIENCE_S))
    return printed


class Program:
    """A running binary and the lines that it prints. `cleanup` kills it."""

    def __init__(self, cleanup: ExitStack, binary: Path, home: Path, *arguments: str) -> None:
        self._process = subprocess.Popen(
            [binary, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            # A client remembers every server and map, which must not be in the user's own folders.
            env=os.environ | {"XDG_DATA_HOME": str(home), "XDG_CACHE_HOME": str(home)},
            # SIGXFSZ stays ignored, so that a limit on file size fails a write as a full disk does.
            restore_signals=False,
        )
        self.pid = self._process.pid
        cleanup.callback(self.kill)
        self._lines: queue.Queue[str | None] = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        for line in self._process.stdout or ():
            self._lines.put(line)
        self._lines.put(None)

    def kill(self) -> None:
        """Sends SIGKILL, and waits until it has gone."""
        self._process.kill()
        self._process.wait()

    def wait(self) -> int:
        """Waits for it to end by itself, and gives its exit code."""
        return self._process.wait(PATIENCE_S)

    def send(self, line: str) -> None:
        assert self._process.stdin
        print(line, file=self._process.stdin, flush=True)

    def lines(self) -> Iterator[str]:
        """Yields lines as they come, and fails if the program ends or the caller is not satisfied in time."""
        deadline = time.monotonic() + PATIENCE_S
        while (line := self._lines.get(timeout=max(0, deadline - time.monotonic()))) is not None:
            yield line
        raise AssertionError(f"{self._process.args!r} exited with {self._process.wait()}")


class Player:
    """A `lambeer-client`."""

    def __init__(self, program: Program) -> None:
        self._program = program

    def send(self, line: str) -> None:
        self._program.send(line)

    def events(self) -> Iterator[Json]:
        return map(json.loads, self._program.lines())

    def next_event(self, kind: str) -> Json:
        """Skips to the next event of this kind."""
        return next(event for event in self.events() if event["event"] == kind)


class Server:
    """A `lambeer-server` on the flat map, with an RCON session. A `folder` that is given outlasts it."""

    def __init__(
        self,
        cleanup: ExitStack,
        *arguments: str,
        folder: Path | None = None,
        binaries: Path = BINARIES,
        program: str = "lambeer-server",
    ) -> None:
        self._cleanup = cleanup
        self.clients = binaries
        """The folder of the client and the load tester that `join` and `add_bots` start."""
        self._folder = folder or Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        self.program = Program(
            cleanup,
            binaries / program,
            self._folder,
            f"--data-dir={self._folder}",
            *ON_LOOPBACK,
            *arguments,
        )
        self._log_in_when_ready()

    def _log_in_when_ready(self) -> None:
        next(line for line in self.program.lines() if line.startswith("Server ready"))
        self.run: Json = json.loads((self._folder / "run.json").read_text())
        self.password = (self._folder / "rcon.password").read_text().strip()
        session = Rcon(*self.address("rcon"), passwd=self.password, timeout=PATIENCE_S)
        self._rcon = self._cleanup.enter_context(session)

    def address(self, listener: str) -> tuple[str, int]:
        host, port = self.run[listener].rsplit(":", 1)
        return host, int(port)

    def get(self, route: str) -> str:
        """The body of an HTTP reply that must be a success."""
        url = f"http://{self.run['http']}{route}"
        with build_opener(ProxyHandler({})).open(url, timeout=PATIENCE_S) as reply:
            body: bytes = reply.read()
        return body.decode()

    def restart(self) -> None:
        """Restarts it in the same process, and follows it to its new ports."""
        self.command("restart")
        self._log_in_when_ready()

    def try_command(self, line: str) -> str:
        reply: str = self._rcon.run(line)
        return reply

    def command(self, line: str) -> str:
        """Runs a command that must succeed."""
        reply = self.try_command(line)
        assert not reply.startswith("error:"), f"{line}: {reply}"
        return reply

    def json(self, line: str) -> Json:
        reply: Json = json.loads(self.command(f"{line} --json"))
        return reply

    def advance(self, span: str) -> None:
        """Runs that much world time, and returns when it is over."""
        self.command(f"Lambeer.Advance {span}")
        wait_until(lambda: not self.json("status")["advancing"], "the advance ends")

    def join(self, name: str) -> Player:
        """Starts a client, and waits until it has joined."""
        player = self.connect(name)
        player.next_event("joined")
        return player

    def to_the_meadow(self, name: str) -> list[float]:
        """Moves a player to open, level ground on the island, and gives their position.

        Where a player spawns is left to chance, and may have no room for a hut or a plot.
        """
        position: list[float] = self.json(f"Teleport 100 0 0 {name}")["after"]
        return position

    def connect(self, name: str) -> Player:
        """Starts a client whose identity is kept in the server's folder."""
        arguments = [
            f"--server={self.run['game']}",
            f"--fingerprint={self.run['fingerprint']}",
            f"--identity={self._folder / f'{name}.identity'}",
            f"--name={name}",
        ]
        binary = self.clients / "lambeer-client"
        return Player(Program(self._cleanup, binary, self._folder, "--json", *arguments))

    def add_bots(self, count: int, tag: str, cheat: str | None = None) -> list[str]:
        """Starts bots that roam for at most five minutes, and gives their names."""
        scenario = self._folder / "roam.toml"
        scenario.write_text('[[groups]]\nbehaviour = "roam"\n' + (f'cheat = "{cheat}"\n' if cheat else ""))
        arguments = [f"--server={self.run['game']}", f"--scenario={scenario}", f"--tag={tag}"]
        arguments += [f"--players={count}", "--ramp=2s", "--duration=5m"]
        Program(self._cleanup, self.clients / "lambeer-loadtest", self._folder, *arguments)
        return [f"bot-{tag}-{number + 1}" for number in range(count)]


def with_script(folder: Path, source: str) -> Path:
    """Makes a data directory whose only script is this one."""
    (folder / "scripts").mkdir(parents=True)
    (folder / "scripts/only.luau").write_text(source)
    return folder


@contextmanager
def hosted(*arguments: str, folder: Path | None = None, binaries: Path = BINARIES) -> Iterator[Server]:
    """A server that ends, with its clients and any folder of its own, when the block does."""
    with ExitStack() as cleanup:
        yield Server(cleanup, *arguments, folder=folder, binaries=binaries)
