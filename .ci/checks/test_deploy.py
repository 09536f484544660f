"""The files in `deploy/`, as far as they can be checked without Docker, systemd or Kubernetes running."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest
import yaml

from lambeer import BINARIES, PATIENCE_S, ROOT, Json, tool, wait_until

SERVER = str(BINARIES / "lambeer-server")
DOCKERFILE = (ROOT / "deploy/Dockerfile").read_text()
UNIT = (ROOT / "deploy/lambeer.service").read_text()
DEFAULTS = tomllib.loads((ROOT / "configs/server.toml").read_text())
PROTOCOLS = {"game": "udp", "query": "udp", "rcon": "tcp", "http": "tcp"}
ON_LOOPBACK = {f"LAMBEER_{listener.upper()}__BIND": "127.0.0.1:0" for listener in PROTOCOLS}


def after(start: str, text: str) -> str:
    """The rest of the last line that starts so."""
    rest: str = re.findall(rf"^{start}(.*)", text, re.MULTILINE)[-1]
    return rest


def run(command: list[str], folder: Path, environment: dict[str, str]) -> int:
    return subprocess.run(command, cwd=folder, env=os.environ | environment, timeout=PATIENCE_S).returncode


def reachable(environment: dict[str, str]) -> dict[str, str]:
    """The `PORT/protocol` of each listener that can be reached from outside a container."""
    ports = {}
    for listener, protocol in PROTOCOLS.items():
        host, port = environment.get(f"LAMBEER_{listener.upper()}__BIND", DEFAULTS[listener]["bind"]).split(
            ":"
        )
        if host == "0.0.0.0":
            ports[listener] = f"{port}/{protocol}"
    return ports


@contextmanager
def service(command: list[str], folder: Path) -> Iterator[None]:
    """Runs a server as a supervisor does: with no standard input, until SIGTERM."""
    environment = os.environ | ON_LOOPBACK
    with subprocess.Popen(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL) as process:
        try:
            yield
            assert process.poll() is None
            process.terminate()
            assert process.wait(PATIENCE_S) == 0
        finally:
            process.kill()


def test_the_image_runs_its_health_check_and_keeps_the_world_in_its_volume(tmp_path: Path) -> None:
    def command(instruction: str) -> list[str]:
        program, *arguments = json.loads(after(instruction, DOCKERFILE))
        return [str(BINARIES / program), *arguments]

    start, health = command("ENTRYPOINT "), command("HEALTHCHECK .*CMD ")
    assert run(health, tmp_path, {}) == 1
    with service(start, tmp_path):
        wait_until(lambda: run(health, tmp_path, {}) == 0, "it is healthy")
    volume = Path(after("VOLUME ", DOCKERFILE)).relative_to(after("WORKDIR ", DOCKERFILE))
    assert (tmp_path / volume / "world.db").exists()


def test_the_image_has_the_workspaces_compiler_and_ports_and_is_not_root() -> None:
    workspace = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]
    assert after("FROM rust:", DOCKERFILE).startswith(f"{workspace['rust-version']}-")
    assert after("EXPOSE ", DOCKERFILE).split() == list(reachable({}).values())
    # Kubernetes can tell that a user is not root only from a number.
    assert int(after("USER ", DOCKERFILE).split(":")[0]) > 0


def test_compose_publishes_the_admin_ports_on_loopback_only(tmp_path: Path) -> None:
    compose = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())
    server = compose["services"]["server"]
    assert run([SERVER, "check"], tmp_path, server["environment"]) == 0
    ports = reachable(server["environment"])
    host = {"game": "", "query": "", "rcon": "127.0.0.1:", "http": "127.0.0.1:"}
    assert server["ports"] == [f"{host[name]}{ports[name].split('/')[0]}:{ports[name]}" for name in PROTOCOLS]
    assert server["volumes"] == [f"{name}:{after('VOLUME ', DOCKERFILE)}" for name in compose["volumes"]]
    assert (ROOT / "deploy" / server["build"]["context"] / server["build"]["dockerfile"]).exists()


def test_the_fleet_is_one_server_on_its_own_volume(tmp_path: Path) -> None:
    claim, fleet = yaml.safe_load_all((ROOT / "deploy/agones.yaml").read_text())
    game_server = fleet["spec"]["template"]["spec"]
    pod = game_server["template"]
    (container,) = pod["spec"]["containers"]
    environment = {variable["name"]: variable["value"] for variable in container["env"]}
    assert run([SERVER, "check"], tmp_path, environment) == 0

    ports = reachable(environment)
    assert ports.pop("http") == f"{pod['metadata']['annotations']['prometheus.io/port']}/tcp"
    for side in ("containerPort", "hostPort"):
        assert ports == {
            port["name"]: f"{port[side]}/{port['protocol'].lower()}" for port in game_server["ports"]
        }

    mounts = {mount["mountPath"]: mount["name"] for mount in container["volumeMounts"]}
    volumes: dict[str, Json] = {volume["name"]: volume for volume in pod["spec"]["volumes"]}
    world = volumes[mounts[after("VOLUME ", DOCKERFILE)]]
    assert world["persistentVolumeClaim"]["claimName"] == claim["metadata"]["name"]
    assert pod["spec"]["securityContext"]["fsGroup"] == int(after("USER ", DOCKERFILE).split(":")[1])
    assert fleet["spec"]["replicas"] == 1
    # Any other value keeps its node from being drained.
    assert game_server["eviction"]["safe"] == "Always"


def test_the_restore_job_puts_a_backup_in_the_fleets_volume(tmp_path: Path) -> None:
    claim, _ = yaml.safe_load_all((ROOT / "deploy/agones.yaml").read_text())
    pod = yaml.safe_load((ROOT / "deploy/agones-restore.yaml").read_text())["spec"]["template"]["spec"]
    (container,) = pod["containers"]
    assert {"name": "world", "mountPath": after("VOLUME ", DOCKERFILE)} in container["volumeMounts"]
    assert {"name": "world", "persistentVolumeClaim": {"claimName": claim["metadata"]["name"]}} in pod[
        "volumes"
    ]

    with service([SERVER], tmp_path):
        wait_until(lambda: run([SERVER, "health"], tmp_path, {}) == 0, "it is healthy")
    assert run([SERVER, "backup"], tmp_path, {}) == 0
    (backup,) = tmp_path.glob("*/backups/*")
    assert run([SERVER, "wipe"], tmp_path, {}) == 0
    assert (
        run([SERVER, *(word.replace("BACKUP", backup.name) for word in container["args"])], tmp_path, {}) == 0
    )
    assert (backup.parents[1] / "world.db").exists()


def test_systemd_accepts_the_unit(tmp_path: Path) -> None:
    unit = tmp_path / "lambeer.service"
    unit.write_text(UNIT.replace("/usr/local/bin", str(BINARIES)))
    analyze = tool("systemd-analyze")
    # It only warns of a key that it does not know.
    assert subprocess.check_output([analyze, "verify", unit], stderr=subprocess.STDOUT, text=True) == ""
    # An exposure of at most 2 out of 10.
    subprocess.run([analyze, "security", "--offline=true", "--threshold=20", unit], check=True)


def test_the_units_commands_start_reload_and_stop_a_server(tmp_path: Path) -> None:
    settings, state = tmp_path / "settings", tmp_path / "state"
    unit = UNIT.replace("/usr/local/bin", str(BINARIES)).replace("/etc/lambeer", str(settings))
    unit = re.sub(rf"/var/lib/{after('StateDirectory=', UNIT)}\b", str(state), unit)
    assert "/var/lib" not in unit
    start, reload = (shlex.split(after(key, unit)) for key in ("ExecStart=", "ExecReload="))
    assert run(start, tmp_path, ON_LOOPBACK) == int(after("RestartPreventExitStatus=", UNIT))

    assert run([SERVER, "init", str(settings)], tmp_path, {}) == 0
    with service(start, tmp_path):
        wait_until((state / "run.json").exists, "it listens")
        assert run(reload, tmp_path, {}) == 0
        (settings / "rules/survival.toml").write_text("not TOML")
        assert run(reload, tmp_path, {}) != 0


def test_actionlint_accepts_the_release_gate() -> None:
    found = shutil.which("actionlint") or shutil.which("actionlint", path=ROOT / ".ci/.tools/usr/bin")
    if not found:
        pytest.skip("actionlint is missing; .ci/run installs it if micromamba is there")
    subprocess.run([found, ROOT / "deploy/release-gate.yml"], check=True)


def test_the_release_gates_commands_play_two_builds_in_turn_and_judge_them(tmp_path: Path) -> None:
    gate = yaml.safe_load((ROOT / "deploy/release-gate.yml").read_text())["jobs"]["gate"]
    workspace = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]
    assert gate["env"]["RUSTUP_TOOLCHAIN"] == workspace["rust-version"]
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/lambeer-loadtest").symlink_to(BINARIES / "lambeer-loadtest")
    for side in ("base", "head"):
        (tmp_path / f"bin/{side}-server").write_text(f'#!/bin/sh\n# {side}\nexec "{SERVER}" "$@"\n')
        (tmp_path / f"bin/{side}-server").chmod(0o755)
    repeat, compare = (step["run"] for step in gate["steps"] if step.get("run", "").startswith("bin/"))

    brief = "--runs 2 --players 2 --ramp 0s --duration 500ms --set world.map=flat"
    repeat = repeat.replace("--runs 9 --players 60 --duration 20s", brief)
    printed = subprocess.check_output(repeat.split(), cwd=tmp_path, text=True, timeout=4 * PATIENCE_S)
    files = re.findall(r"^reports/(\w+/\d+)\.json", printed, re.MULTILINE)
    assert files == ["baseline/01", "candidate/01", "candidate/02", "baseline/02"]
    reports = [json.loads((tmp_path / f"reports/{file}.json").read_text()) for file in files]
    first, second, third, fourth = (report["run"]["server_build"] for report in reports)
    assert first == fourth != second == third

    judged = subprocess.run(compare.split(), cwd=tmp_path, capture_output=True, text=True).stdout
    assert "too few runs to tell" in judged and "differ in" not in judged
    assert (tmp_path / "reports/junit.xml").exists()
