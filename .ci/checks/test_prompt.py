"""`lambeer-server rcon` at a terminal."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import termios
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lambeer import BINARIES, PATIENCE_S, hosted

UP = "\x1b[A"
PROMPT = "lambeer> "


class Terminal:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._unread = b""
        self._skip_past(PROMPT)

    def _skip_past(self, text: str) -> None:
        while text.encode() not in self._unread:
            assert select.select([self._descriptor], [], [], PATIENCE_S)[0], f"{text!r}: {self._unread!r}"
            self._unread += os.read(self._descriptor, 4096)
        self._unread = self._unread.split(text.encode(), 1)[1]

    def enter(self, keys: str, reply: str) -> None:
        """Types keys and Enter, and waits for a reply that holds this text, and for the next prompt."""
        os.write(self._descriptor, f"{keys}\r".encode())
        for text in ("\n", reply, PROMPT):
            self._skip_past(text)


@contextmanager
def prompt(folder: Path) -> Iterator[Terminal]:
    """A prompt, which Ctrl-D must end cleanly when the block does."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(ours, termios.TIOCSWINSZ, struct.pack("4H", 24, 200, 0, 0))
    process = subprocess.Popen(
        [BINARIES / "lambeer-server", f"--data-dir={folder}", "rcon"],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env=os.environ | {"TERM": "xterm"},
        start_new_session=True,
    )
    os.close(theirs)
    try:
        yield Terminal(ours)
        os.write(ours, b"\x04")
        assert process.wait(PATIENCE_S) == 0
    finally:
        process.kill()
        process.wait()
        os.close(ours)


def test_tab_completes_a_command_an_item_and_a_player(tmp_path: Path) -> None:
    with hosted(folder=tmp_path) as server, prompt(tmp_path) as terminal:
        server.join("Alice")
        server.join("Bob Smith")
        terminal.enter("giv\t crowb\t bo\t", "Bob Smith")
        assert [item["item"] for item in server.json('inventory "Bob Smith"')["items"]] == ["Item.Crowbar"]


def test_history_outlasts_the_prompt_and_holds_no_password(tmp_path: Path) -> None:
    with hosted(folder=tmp_path) as server:
        with prompt(tmp_path) as terminal:
            terminal.enter("whoami", "owner")
            terminal.enter(f"say {server.password}", "holds a password")
        with prompt(tmp_path) as terminal:
            terminal.enter(UP, "owner")
        assert server.password not in (tmp_path / "rcon.history").read_text()


def test_the_prompt_follows_a_restart(tmp_path: Path) -> None:
    with hosted(folder=tmp_path) as server, prompt(tmp_path) as terminal:
        server.restart()
        terminal.enter("whoami", "owner")
