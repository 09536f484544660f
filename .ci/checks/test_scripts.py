"""Scripts through the real programs: installing and testing them, panels in each client, and a crash."""

import re
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import Browser, expect

from lambeer import BINARIES, ROOT, Program, hosted, wait_until
from test_capi import AS_C, CAPI, SHARED, build, until
from test_play_bases import playing


def task(folder: Path, *words: str) -> subprocess.CompletedProcess[str]:
    command = [str(BINARIES / "lambeer-server"), f"--data-dir={folder}", *words]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.fixture
def installed(tmp_path: Path) -> Path:
    assert task(tmp_path, "script", "install").returncode == 0
    return tmp_path


def test_the_tutorial_builds_a_plugin_that_passes_its_test(tmp_path: Path) -> None:
    page = (ROOT / "docs/developers/scripts.md").read_text()
    *pieces, tests = re.findall(r"```luau\n(.*?)```", page, re.DOTALL)
    assert task(tmp_path, "script", "new", "trophies").returncode == 0
    assert task(tmp_path, "script", "test").stdout.endswith("2 passed, 0 failed\n")
    (tmp_path / "scripts/trophies.luau").write_text("\n".join(pieces))
    failed = task(tmp_path, "script", "test")
    assert failed.returncode == 1 and "trophies.test.luau:5: expect" in failed.stdout
    (tmp_path / "scripts/trophies.test.luau").write_text(tests)
    assert task(tmp_path, "script", "test", "trophies").stdout in page


def test_check_takes_the_manuals_settings_and_names_a_broken_line(installed: Path) -> None:
    config = installed / "server.toml"
    page = (ROOT / "modules/scripts/README.md").read_text()
    config.write_text("".join(re.findall(r"```toml\n(.*?)```", page, re.DOTALL)))
    assert task(installed, f"--config={config}", "check").returncode == 0
    (installed / "scripts/kits.luau").write_text("-- Mine.\nif then\n")
    assert "kept your" in task(installed, "script", "install", "kits").stdout
    checked = task(installed, "check")
    assert checked.returncode == 2 and "kits.luau:2:" in checked.stderr


def test_a_kit_and_its_cooldown_outlast_sigkill_and_the_run_replays(installed: Path) -> None:
    with hosted("--set=journal.max_mb=10", folder=installed) as server:
        alice = server.join("Alice")
        alice.send("say /kit")
        assert alice.next_event("panel")["buttons"][0] == {"label": "starter", "command": "/kit starter"}
        alice.send("press 1")
        assert alice.next_event("chat")["text"] == "You have claimed the starter kit."
        kits = installed / "scripts/kits.luau"
        kits.write_text(kits.read_text().replace("You can claim that kit again", "Come back"))
        server.command("script reload kits")
        server.command("airdrop")
        server.command("save")
        frame = server.json("status")["frame"]
        wait_until(lambda: server.json("status")["frame"] > frame + 90, "the journal has been written")
    journal = next((installed / "journals").iterdir())
    replayed = task(installed, "replay", str(journal), f"--until={frame}", "--ask=inventory Alice")
    assert "hashes agree" in replayed.stderr and "Item.Knife" in replayed.stdout
    with hosted(folder=installed) as server:
        alice = server.join("Alice")
        alice.send("say /kit starter")
        assert alice.next_event("chat")["text"] == "Come back in 30 min."


def test_the_page_shows_a_panel_as_text_and_presses_its_buttons(browser: Browser, installed: Path) -> None:
    kits = '[{name="<b>x</b>", cooldown_s=60, items=[{item="Knife"}]}]'
    with (
        hosted(f"--set=rules.scripts.settings.kits.kits={kits}", folder=installed) as server,
        playing(browser, server, installed, "Alice") as page,
    ):
        for closes in (True, False):
            page.keyboard.press("Enter")
            page.keyboard.type("/kit\n")
            expect(page.locator("#notice-lines")).to_have_text("<b>x</b>: 1 Knife")
            if closes:
                page.keyboard.press("Escape")
            else:
                page.locator("#notice").get_by_role("button", name="<b>x</b>").click()
            expect(page.locator("#notice")).to_be_hidden()
        expect(page.locator("#lines")).to_have_text("You have claimed the <b>x</b> kit.")


def test_a_c_program_reads_a_panel_and_presses_a_button(installed: Path) -> None:
    binary = build(installed, AS_C, CAPI / "checks/panel.c", SHARED)
    with hosted(folder=installed) as server, ExitStack() as cleanup:
        program = Program(cleanup, binary, installed, server.run["game"], str(installed / "carol.pem"))
        assert until(program, "panel") == "panel Kits, 2 lines, starter"
        assert until(program, "chat") == "chat You have claimed the starter kit." and program.wait() == 0
