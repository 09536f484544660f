"""Several generators on one server, each in its own network namespace, as the Kubernetes Job runs them."""

import json
import os
import re
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml
from rcon.source import Client as Rcon

from lambeer import BINARIES, PATIENCE_S, ROOT, Json, Program, Server, hosted, wait_until

LOADTEST = str(BINARIES / "lambeer-loadtest")
JOB: Json = yaml.safe_load((ROOT / "deploy/loadtest-job.yaml").read_text())["spec"]
SERVER_ADDRESS = "10.213.0.1"
SHARES = 3


@pytest.fixture
def namespaces() -> Iterator[list[str]]:
    """The server's namespace and then each generator's. Those are linked only to the server's."""
    names = [f"lambeer-{os.getpid()}-{number}" for number in range(SHARES + 1)]
    with ExitStack() as cleanup:

        def ip(line: str) -> None:
            subprocess.run(["ip", *line.split()], check=True)

        try:
            for name in names:
                ip(f"netns add {name}")
                cleanup.callback(ip, f"netns delete {name}")
            for number, name in enumerate(names[1:], 1):
                ip(f"-n {names[0]} link add to{number} type veth peer name wire netns {name}")
        except (OSError, subprocess.CalledProcessError):
            pytest.skip("this user cannot make network namespaces with `ip`")
        ip(f"-n {names[0]} link set lo up")
        for number, name in enumerate(names[1:], 1):
            own = f"10.213.{number}.2"
            ip(f"-n {names[0]} address add {SERVER_ADDRESS} peer {own} dev to{number}")
            ip(f"-n {name} address add {own} peer {SERVER_ADDRESS} dev wire")
            ip(f"-n {names[0]} link set to{number} up")
            ip(f"-n {name} link set wire up")
        yield names


def start_server(cleanup: ExitStack, namespace: str, folder: Path) -> None:
    """Starts the manifest's server, whose spawns are far apart, so that bots meet only if gathered."""
    *_, pod = yaml.safe_load_all((ROOT / "deploy/loadtest-server.yaml").read_text())
    (container,) = pod["spec"]["containers"]
    (folder / "rcon.password").write_text("only-for-this-test")
    variables = [f"{it['name']}={it.get('value', 'only-for-this-test')}" for it in container["env"]]
    command = ["env", *variables, str(BINARIES / "lambeer-server"), f"--data-dir={folder / 'data'}"]
    server = Program(cleanup, Path(shutil.which("ip") or "ip"), folder, "netns", "exec", namespace, *command)
    next(line for line in server.lines() if line.startswith("Server ready"))


def play(namespaces: list[str], folder: Path, seconds: int) -> list[Path]:
    """Runs the Job's command in each generator's namespace, and picks the reports out of what they print."""
    (container,) = JOB["template"]["spec"]["containers"]
    flags = dict(argument.split("=", 1) for argument in container["args"])
    flags |= {"--scenario": "firefight", "--players": "18", "--ramp": "1s", "--duration": f"{seconds}s"}
    flags["--wait"] = f"{PATIENCE_S}s"
    line = " ".join(f"{flag}={value}" for flag, value in flags.items())
    line = line.replace("lambeer-under-test", SERVER_ADDRESS).replace("/secret", str(folder))
    command = [str(BINARIES / container["command"][0]), *line.replace("$(JOB_UID)", f"job-{seconds}").split()]
    with ExitStack() as cleanup:
        pods = []
        for index, namespace in enumerate(namespaces):
            pod = subprocess.Popen(
                ["ip", "netns", "exec", namespace, *command],
                env=os.environ | {"JOB_COMPLETION_INDEX": str(index)},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            cleanup.enter_context(pod)
            cleanup.callback(pod.kill)
            pods.append(pod)
        logs = [pod.communicate(timeout=seconds + 3 * PATIENCE_S)[0] for pod in pods]
    files = [folder / f"share-{index}.json" for index in range(len(logs))]
    for file, log in zip(files, logs, strict=True):
        assert (report := re.search(r"^\{.*", log, re.MULTILINE)), log
        file.write_text(report[0])
    return files


def test_the_job_has_one_pod_for_each_share_at_once() -> None:
    (container,) = JOB["template"]["spec"]["containers"]
    assert JOB["completions"] == JOB["parallelism"] == SHARES
    assert f"--share=job/{SHARES}" in container["args"]
    assert f"/usr/local/bin/{container['command'][0]}" in (ROOT / "deploy/Dockerfile").read_text()


def test_three_generators_gather_in_one_place_and_merge_into_one_verdict(
    namespaces: list[str], tmp_path: Path
) -> None:
    for seconds in (5, 30):
        with ExitStack() as cleanup:
            start_server(cleanup, namespaces[0], tmp_path)
            files = play(namespaces[1:], tmp_path, seconds)
        merge = subprocess.run([LOADTEST, "merge", *files, "--json=merged.json"], cwd=tmp_path)
        merged: Json = json.loads((tmp_path / "merged.json").read_text())
        assert not any(merged["checks"][it] for it in ("foreign_stats", "stat_mismatches", "item_imbalance"))
        # A generator has six bots, so a bot that sees more than five others sees another generator's.
        if merge.returncode == 0 and merged["age"]["bodies_in_view"] > 8 and merged["actions"]["hits"] > 0:
            break
    else:
        raise AssertionError(merged["failures"] + merged["notes"] + [merged["age"], merged["actions"]])
    shares = [json.loads(file.read_text()) for file in files]
    assert [share["players"]["joined"] for share in shares] == [6, 6, 6]
    assert merged["players"]["joined"] == 18
    assert merged["actions"]["shots"] == sum(share["actions"]["shots"] for share in shares)
    assert merged["actions"]["hits"] == shares[0]["actions"]["hits"]


def share_on(server: Server, folder: Path, *arguments: str) -> list[str]:
    command = [LOADTEST, f"--server={server.run['game']}", f"--rcon={server.run['rcon']}", "--run-id=one"]
    return [*command, f"--rcon-password-file={folder / 'rcon.password'}", "--ramp=0s", *arguments]


def test_a_generator_does_not_start_without_the_others(tmp_path: Path) -> None:
    with hosted(folder=tmp_path) as server:
        command = share_on(server, tmp_path, "--players=10", "--share=1/2", "--wait=1s")
        run = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S)
        assert run.returncode == 1 and "did not join within 1s" in run.stdout + run.stderr
        assert len(server.json("characters")["characters"]) <= 1


def test_a_generator_ignores_one_with_other_options_and_stops_waiting_when_rcon_is_lost(
    tmp_path: Path,
) -> None:
    with hosted(folder=tmp_path) as server, ExitStack() as cleanup:
        command = share_on(server, tmp_path, "--players=10", "--share=1/2", "--wait=10m", "--json=first.json")
        first = cleanup.enter_context(subprocess.Popen(command, cwd=tmp_path))
        cleanup.callback(first.kill)
        wait_until(lambda: bool(server.json("characters")["characters"]), "its first bot joins")

        command = share_on(server, tmp_path, "--players=12", "--share=2/2", "--wait=1s", "--duration=1s")
        other = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S)
        assert other.returncode == 1 and "every share needs the same options" in other.stdout + other.stderr

        # A server closes its quietest RCON login to make room, so the generator is held still.
        first.send_signal(signal.SIGSTOP)
        for _ in range(64):
            cleanup.enter_context(Rcon(*server.address("rcon"), passwd=server.password, timeout=PATIENCE_S))
        first.send_signal(signal.SIGCONT)
        assert first.wait(PATIENCE_S) == 1
    report = json.loads((tmp_path / "first.json").read_text())
    # If it was held for long, it may find first that the server has said nothing.
    assert report["cut_short"] in ("rcon_lost", "server_silent")
    assert any("RCON was lost" in note for note in report["notes"])
