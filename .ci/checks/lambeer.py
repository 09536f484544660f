"""Starts the debug binaries on loopback, and talks to them as an outside admin and player would."""

import json
import os
import queue
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from rcon.source import Client as Rcon

ROOT = Path(__file__).resolve().parents[2]
BINARIES = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug"
PATIENCE_S = 30

Json = dict[str, Any]


class Program:
    """A running binary and the lines that it prints. `cleanup` kills it."""

    def __init__(self, cleanup: ExitStack, name: str, *arguments: str) -> None:
        self._process = subprocess.Popen(
            [BINARIES / name, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )
        cleanup.callback(self._process.wait)
        cleanup.callback(self._process.kill)
        self._lines: queue.Queue[str | None] = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        for line in self._process.stdout or ():
            self._lines.put(line)
        self._lines.put(None)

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

    def next_event(self, kind: str) -> Json:
        """Skips to the next event of this kind."""
        events: Iterator[Json] = map(json.loads, self._program.lines())
        return next(event for event in events if event["event"] == kind)


class Server:
    """A `lambeer-server` on the flat map, with an RCON session."""

    def __init__(self, cleanup: ExitStack, *arguments: str) -> None:
        self._cleanup = cleanup
        self._folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        ports = [f"--set={port}.bind=127.0.0.1:0" for port in ("game", "query", "rcon", "http")]
        program = Program(
            cleanup,
            "lambeer-server",
            f"--data-dir={self._folder}",
            "--set=world.map=flat",
            *ports,
            *arguments,
        )
        next(line for line in program.lines() if line.startswith("Server ready"))
        self._run: Json = json.loads((self._folder / "run.json").read_text())
        host, port = self._run["rcon"].rsplit(":", 1)
        password = (self._folder / "rcon.password").read_text().strip()
        self._rcon = cleanup.enter_context(Rcon(host, int(port), passwd=password, timeout=PATIENCE_S))

    def command(self, line: str) -> str:
        """Runs a command that must succeed."""
        reply: str = self._rcon.run(line)
        assert not reply.startswith("error:"), f"{line}: {reply}"
        return reply

    def json(self, line: str) -> Json:
        reply: Json = json.loads(self.command(f"{line} --json"))
        return reply

    def advance(self, span: str) -> None:
        """Runs that much world time, and returns when it is over."""
        self.command(f"Lambeer.Advance {span}")
        deadline = time.monotonic() + PATIENCE_S
        while self.json("status")["advancing"]:
            assert time.monotonic() < deadline, "the advance never ended"
            time.sleep(0.05)

    def join(self, name: str) -> Player:
        """Starts a client with a throw-away identity, and waits until it has joined."""
        arguments = [
            f"--server={self._run['game']}",
            f"--fingerprint={self._run['fingerprint']}",
            f"--identity={self._folder / f'{name}.identity'}",
            f"--name={name}",
        ]
        player = Player(Program(self._cleanup, "lambeer-client", "--json", *arguments))
        player.next_event("joined")
        return player


@contextmanager
def hosted(*arguments: str) -> Iterator[Server]:
    """A server that ends, with its clients and its folder, when the block does."""
    with ExitStack() as cleanup:
        yield Server(cleanup, *arguments)
