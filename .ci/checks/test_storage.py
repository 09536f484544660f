"""The real server, when it is killed and when its disk is full."""

import errno
import resource
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

import pytest

import crashes
from lambeer import Server, hosted

# A folder, and a way to leave the server that runs in it no room.
Disk = tuple[Path, Callable[[Server], AbstractContextManager[None]]]


def carried(server: Server) -> int:
    return sum(item["count"] for item in server.json("inventory Alice")["items"])


def carried_after_restart(folder: Path) -> int:
    with hosted(folder=folder) as server:
        server.join("Alice")
        assert server.json("audit items")["balanced"]
        return carried(server)


def save(server: Server) -> None:
    while not server.json("save")["saved"]:
        pass


def test_kills_neither_duplicate_nor_lose_items(tmp_path: Path) -> None:
    assert crashes.run(tmp_path, rounds=5, seed=1) > 0, "no trade was ever saved"


@pytest.mark.parametrize("play_s", [1.4, 1.9])
def test_a_crash_loses_at_most_a_second(tmp_path: Path, play_s: float) -> None:
    with hosted(folder=tmp_path) as server:
        server.join("Alice")
        given_at: list[float] = []
        end = time.monotonic() + play_s
        while time.monotonic() < end:
            server.command("Give Gunpowder 1 Alice")
            given_at.append(time.monotonic())
            time.sleep(0.02)
        killed_at = time.monotonic()
        server.program.kill()
    assert sum(at < killed_at - 1 for at in given_at) <= carried_after_restart(tmp_path) <= len(given_at)


@contextmanager
def file_size_limited(server: Server) -> Iterator[None]:
    pid = server.program.pid
    before = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, before[1]))
    yield
    with suppress(ProcessLookupError):
        resource.prlimit(pid, resource.RLIMIT_FSIZE, before)


@contextmanager
def filled(folder: Path) -> Iterator[None]:
    with pytest.raises(OSError) as full:
        (folder / "ballast").write_bytes(bytes(5 << 20))
    assert full.value.errno == errno.ENOSPC
    yield
    (folder / "ballast").unlink()


@pytest.fixture
def disk(tmp_path: Path) -> Iterator[Disk]:
    """A small file system where mounting one is allowed, and a limit on file size elsewhere."""
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", tmp_path]).returncode != 0:
        yield tmp_path, file_size_limited
        return
    yield tmp_path, lambda _: filled(tmp_path)
    subprocess.run(["umount", tmp_path], check=True)


@pytest.mark.parametrize("crashes_while_full", [False, True])
def test_a_full_disk_is_reported_and_harms_nothing(disk: Disk, crashes_while_full: bool) -> None:
    folder, full = disk
    with hosted(folder=folder) as server:
        server.join("Alice")
        server.command("Give Stone 1 Alice")
        save(server)
        with full(server):
            server.command("Give Cloth 2 Alice")
            for line in ("save", "backup"):
                assert server.try_command(line).startswith("error: the world could not be saved")
            assert server.json("status")["save_error"]
            assert carried(server) == 3
            if crashes_while_full:
                server.program.kill()
        if not crashes_while_full:
            save(server)
            assert server.json("status")["save_error"] is None
    assert carried_after_restart(folder) == (1 if crashes_while_full else 3)
