"""Short load tests, judged on correctness only: a slow machine gets more time, never a laxer check."""

import json
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from lambeer import BINARIES, PATIENCE_S, Json


def play(folder: Path, wanted: list[str], *arguments: str, lengths_s: tuple[int, ...] = (10, 30, 90)) -> None:
    """Runs longer and longer tests until every `wanted` figure is above 0. No run may find a fault."""
    file = folder / "report.json"
    thresholds = [f"--threshold={figure}>0" for figure in wanted]
    for seconds in lengths_s:
        file.unlink(missing_ok=True)
        command = [str(BINARIES / "lambeer-loadtest"), f"--duration={seconds}s", f"--json={file}"]
        command.append(f"--keep-in={folder}")
        run = subprocess.run([*command, *thresholds, *arguments], timeout=seconds + 120)
        assert file.exists(), f"it exited with {run.returncode}, and wrote no report"
        report: Json = json.loads(file.read_text())
        for check in ("foreign_stats", "stat_mismatches", "item_imbalance", "cheat_gains"):
            assert not report["checks"][check], check
        if run.returncode == 0:
            return
        # A stalled machine may cut a run short, but it gives the server no cause to drop a player.
        assert report["verdict"] == "inconclusive" or report["players"]["dropped"] == 0, report["notes"]
    raise AssertionError(report["failures"] + report["notes"])


def test_sixty_players_play_the_whole_game(tmp_path: Path) -> None:
    wanted = [f"actions.{action}" for action in ("shots", "hits", "melee", "kills", "pickups", "sleeps")]
    play(tmp_path, wanted, "--scenario=mixed", "--players=60", "--ramp=2s")


def test_every_kind_of_cheat_is_tried_and_gains_nothing(tmp_path: Path) -> None:
    # With less rewind than a cheater claims, no delay that a slow machine adds can excuse a back-dated shot.
    arguments = ["--scenario=cheaters", "--players=20", "--ramp=1s", "--set=rules.combat.rewind.max_ms=200"]
    play(tmp_path, ["checks.cheat_attempts"], *arguments)


def test_cheats_among_people_gain_nothing_and_everybody_in_sight_is_sent(tmp_path: Path) -> None:
    wanted = ["attempts.fake_delay", "suspects.speed_flagged", "suspects.fake_delay_flagged"]
    wanted += ["sightings.in_sight", "sightings.hidden_share"]
    arguments = ["--scenario=fair-play", "--players=24", "--ramp=1s", "--sightings"]
    play(tmp_path, wanted, *arguments, "--threshold=sightings.unsent==0", lengths_s=(15, 30, 90))


def test_bots_fight_flee_and_sneak_among_a_horde(tmp_path: Path) -> None:
    play(tmp_path, ["actions.shots", "actions.melee"], "--scenario=horde", "--players=10", "--ramp=1s")


def test_bots_chop_build_and_break_in(tmp_path: Path) -> None:
    arguments = ["--scenario=raid", "--players=20", "--ramp=1s"]
    play(
        tmp_path,
        ["actions.gathered", "actions.pieces_placed", "actions.pieces_lost"],
        *arguments,
        lengths_s=(45, 120),
    )


def test_bots_farm_and_squads_revive(tmp_path: Path) -> None:
    figures = ["actions.harvests", "actions.falls", "actions.revives"]
    play(tmp_path, figures, "--scenario=homestead", "--players=40", "--ramp=1s", lengths_s=(35, 120))


def test_bots_drive_in_a_convoy(tmp_path: Path) -> None:
    play(tmp_path, ["actions.driven_m"], "--scenario=convoy", "--players=10", "--ramp=1s", lengths_s=(10, 40))


def test_bots_use_the_plugins(tmp_path: Path) -> None:
    play(tmp_path, ["actions.lines", "actions.buttons"], "--scenario=plugins", "--players=30", "--ramp=1s")


def test_a_failed_runs_journal_shows_bots_killing_with_the_scenarios_own_weapons(tmp_path: Path) -> None:
    server = str(BINARIES / "lambeer-server")
    weapons = {"Item.NailGun", "Item.Cleaver"}
    defaults = subprocess.check_output([server, "settings", "rules."], cwd=tmp_path, text=True)
    assert "Crowbar" in defaults and "NailGun" not in defaults and "Cleaver" not in defaults

    command = [str(BINARIES / "lambeer-loadtest"), "--scenario=new-weapons", "--players=24", "--ramp=0s"]
    command += [f"--server-program={server}", "--set=world.map=flat", "--threshold=players.joined==0"]
    command += ["--keep-in=kept", "--json=report.json", "--junit=report.xml"]
    for seconds in (7, 30, 90):
        run = subprocess.run([*command, f"--duration={seconds}s"], cwd=tmp_path, timeout=seconds + 120)
        report: Json = json.loads((tmp_path / "report.json").read_text())
        journal = report["kept"]["journal"]
        # It exits with 1 unless every hash agrees.
        replay = [server, "replay", journal, "--ask=history kind death"]
        deaths = subprocess.check_output(replay, cwd=tmp_path, text=True, timeout=4 * PATIENCE_S)
        killed_with = set(re.findall(r"was killed by bot-.* with (\S+)", deaths))
        (suite,) = ElementTree.parse(tmp_path / "report.xml").getroot()
        failed = {case.get("name"): it.get("message") for case in suite for it in case.iter("failure")}
        missed_only_ours = failed == {"players.joined==0": "players.joined==0, but it is 24"}
        for check in ("foreign_stats", "stat_mismatches", "item_imbalance"):
            assert not report["checks"][check], check
        if run.returncode == 99 and weapons <= killed_with and missed_only_ours:
            break
    else:
        raise AssertionError(failed, deaths)
    assert (suite.get("tests"), suite.get("failures")) == (str(len(suite.findall("testcase"))), "1")


def test_bots_that_stay_in_the_queue_are_accounted_for(tmp_path: Path) -> None:
    command = [
        str(BINARIES / "lambeer-loadtest"),
        "--players=5",
        "--ramp=0s",
        "--duration=1s",
        f"--keep-in={tmp_path}",
    ]
    command += ["--set=game.max_players=2", "--set=game.queue=2"]
    run = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert run.returncode == 99
    assert "2 bots were still waiting to be let in" in run.stdout + run.stderr
