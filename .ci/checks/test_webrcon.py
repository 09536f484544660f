"""Unmodified WebRCON clients from npm."""

import json
from pathlib import Path

import pytest

from lambeer import hosted, node

pytestmark = pytest.mark.parametrize("client", ["webrconjs", "rustrcon"])


def parsed(message: object) -> dict[str, object]:
    """One client parses a message that is JSON, and the other does not."""
    value = json.loads(message) if isinstance(message, str) else message
    assert isinstance(value, dict)
    return value


def test_it_runs_commands_and_is_told_what_happens(client: str) -> None:
    with hosted() as server:
        server.join("玩家")
        lines = ["status --json", "Kill", "say hello"]
        messages = node("webrcon.js", client, *server.address("rcon"), server.password, *lines)["messages"]
    replies = {identifier: message for identifier, _, message in messages if identifier}
    events = [(kind, message) for identifier, kind, message in messages if identifier == 0]
    assert parsed(replies[1])["players"] == 1
    assert replies[3] == "said to 1 players"
    assert events[0][0] == "Generic" and events[0][1].startswith("[death] 玩家 (#1) died of cheat")
    (chat,) = (parsed(message) for kind, message in events if kind == "Chat")
    assert (chat["Username"], chat["Message"]) == ("SERVER", "hello")


def test_no_password_is_logged_right_or_wrong(
    client: str, tmp_path: Path, capfd: pytest.CaptureFixture[str]
) -> None:
    with hosted("--set=log.level=trace", folder=tmp_path) as server:
        assert (
            "401" in node("webrcon.js", client, *server.address("rcon"), "nearly-right", "status")["refused"]
        )
        node(
            "webrcon.js", client, *server.address("rcon"), server.password, f"say {server.password}", "say hi"
        )
        server.command("stop")
        server.program.wait()
    seen = capfd.readouterr().err + (tmp_path / "audit.log").read_text()
    seen += (tmp_path / "history.db").read_text("latin-1")
    assert "failed admin login" in seen and "say hi" in seen
    assert "nearly-right" not in seen and server.password not in seen
