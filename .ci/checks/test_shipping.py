"""A release's archive, the workflow that makes it, and the egg that installs it, outside any panel."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tarfile
import tomllib
from pathlib import Path

import pytest
import yaml

from lambeer import BINARIES, PATIENCE_S, ROOT, Json, tool

EGG: Json = json.loads((ROOT / "deploy/egg-lambeer.json").read_text())
PACKAGES = ("server", "client", "loadtest", "capi")
WORKFLOW = ROOT / ".github/workflows/release.yml"


@pytest.fixture(scope="module")
def archive(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The archive of the debug build, without the debugging data that would make packing it slow."""
    built = tmp_path_factory.mktemp("built")
    for name in ("lambeer-server", "lambeer-client", "lambeer-loadtest", "liblambeer.so", "liblambeer.a"):
        subprocess.run(["strip", "--strip-debug", "-o", built / name, BINARIES / name], check=True)
    return Path(subprocess.check_output([ROOT / "deploy/package", built, built / "out"], text=True).strip())


def test_the_archive_has_the_programs_the_library_and_the_manual(archive: Path) -> None:
    with tarfile.open(archive) as opened:
        names = {name.partition("/")[2] for name in opened.getnames()}
    assert {"lambeer-client", "lambeer-loadtest", "lib/liblambeer.so", "include/lambeer.h"} <= names
    assert {"docs/hosts/community.md", "modules/zones/README.md", "completions/lambeer-server.fish"} <= names


def test_the_archive_has_the_libraries_licences_and_each_is_permissive(archive: Path) -> None:
    notices = subprocess.check_output(["tar", "-xOf", archive, "--wildcards", "*/THIRD-PARTY.txt"], text=True)
    licences = dict(re.findall(r"^======== (\S+) \S+: (.*)", notices, re.MULTILINE))
    assert {"quinn", "ring", "luau0-src"} <= set(licences) and "Roblox" in notices
    named = {name for choice in licences.values() for name in re.findall(r"[\w.-]+", choice)}
    permissive = {"0BSD", "Apache-2.0", "BSD-3-Clause", "ISC", "MIT", "Unicode-3.0", "Unlicense", "Zlib"}
    assert all(licences.values()) and named <= permissive | {"AND", "OR", "WITH", "LLVM-exception"}


def test_the_egg_installs_starts_and_stops_a_server(archive: Path, tmp_path: Path) -> None:
    variables = {variable["env_variable"]: variable["default_value"] for variable in EGG["variables"]}
    variables |= {"DOWNLOAD_URL": archive.as_uri(), "SERVER_PORT": "0", "QUERY_PORT": "0"}
    script = EGG["scripts"]["installation"]["script"]
    subprocess.run([tool("shellcheck"), "-"], input=script, text=True, check=True)
    install = [
        EGG["scripts"]["installation"]["entrypoint"],
        "-c",
        script.replace("/mnt/server", str(tmp_path)),
    ]
    subprocess.run(install, env=os.environ | variables, check=True)
    # In a container these have a loopback of their own. Here they share one with other checks.
    (tmp_path / "server.toml").write_text("rcon.bind = '127.0.0.1:0'\nhttp.bind = '127.0.0.1:0'\n")
    subprocess.run(install, env=os.environ | variables, check=True)

    for presets, rule in (("", "rules.combat.pvp = true"), ("casual,pve", "rules.combat.pvp = false")):
        given = variables | {"PRESETS": presets, "LAMBEER_GAME__NAME": "Panel test"}
        startup = re.sub(r"\{\{(\w+)}}", r"{\1}", EGG["startup"]).format(**given)
        command = shlex.split(startup.replace("0.0.0.0", "127.0.0.1"))
        typed = f"status\n{EGG['config']['stop']}\n"
        options: Json = {"cwd": tmp_path, "env": os.environ | given, "text": True, "timeout": PATIENCE_S}
        console = subprocess.check_output(command, input=typed, **options)
        assert json.loads(EGG["config"]["startup"])["done"] in console and "Panel test" in console
        assert rule in subprocess.check_output([*command, "settings", "pvp"], **options)


def test_the_workflow_builds_with_the_workspaces_compiler_and_packs_what_it_built() -> None:
    build = yaml.safe_load(WORKFLOW.read_text())["jobs"]["build"]
    manifest = tomllib.loads((ROOT / "Cargo.toml").read_text())
    assert build["env"]["RUSTUP_TOOLCHAIN"] == manifest["workspace"]["package"]["rust-version"]
    commands = "\n".join(step.get("run", "") for step in build["steps"])
    assert "cargo build --locked --release" in commands and "deploy/package target/release" in commands
    assert set(re.findall(r"-p (\S+)", commands)) == {f"lambeer-{name}" for name in PACKAGES}


def test_actionlint_accepts_the_workflow() -> None:
    found = shutil.which("actionlint") or shutil.which("actionlint", path=ROOT / ".ci/.tools/usr/bin")
    if not found:
        pytest.skip("actionlint is missing; .ci/run installs it if micromamba is there")
    subprocess.run([found, WORKFLOW], check=True)


def test_bash_completes_commands_and_flags() -> None:
    script = subprocess.check_output([BINARIES / "lambeer-server", "completions", "bash"], text=True)
    function = re.findall(r"complete -F (\S+)", script)[0]
    for typed, completed in (("che", "check"), ("--pre", "--preset")):
        ask = f"COMP_WORDS=(lambeer-server {typed}); COMP_CWORD=1; {function} lambeer-server {typed}"
        answer = subprocess.check_output(
            ["bash"], input=f"{script}\n{ask}\necho ${{COMPREPLY[*]}}", text=True
        )
        assert answer.strip() == completed
