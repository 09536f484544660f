"""Unmodified RCON and A2S clients from PyPI and npm, against one server with 60 players on it."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import a2s
import pytest
from mcrcon import MCRcon, MCRconException
from rcon.exceptions import WrongPassword
from rcon.source import Client as Rcon

from lambeer import PATIENCE_S, Server, hosted, node, wait_until

SERVER_NAME = "Île 試験"
NON_LATIN = ["Мария Иванова", "玩家" * 16, "لاعب", "🦊 Ελένη"]


@dataclass
class Crowd:
    server: Server
    names: list[str]
    """In alphabetical order."""


@pytest.fixture(scope="module")
def crowd() -> Iterator[Crowd]:
    with hosted(f"--set=game.name={SERVER_NAME}") as server:
        for name in NON_LATIN:
            server.join(name)
        # A long tag makes the list of players more than one datagram.
        bots = server.add_bots(60 - len(NON_LATIN), tag="outsideclients")
        address = server.address("query")
        wait_until(lambda: a2s.info(address, timeout=PATIENCE_S).player_count == 60, "60 are online")
        yield Crowd(server, sorted(NON_LATIN + bots))


class Refused(Exception):
    """The client understood that its password was wrong."""


# Logs in with a password, and runs lines back to back on that connection.
Client = Callable[[Server, str, list[str]], list[str]]


def pypi_rcon(server: Server, password: str, lines: list[str]) -> list[str]:
    try:
        with Rcon(*server.address("rcon"), passwd=password, timeout=PATIENCE_S) as client:
            return [client.run(line) for line in lines]
    except WrongPassword as error:
        raise Refused from error


def pypi_mcrcon(server: Server, password: str, lines: list[str]) -> list[str]:
    host, port = server.address("rcon")
    try:
        with MCRcon(host, password, port, timeout=PATIENCE_S) as client:
            return [client.command(line) for line in lines]
    except MCRconException as error:
        if str(error) == "Login failed":
            raise Refused from error
        raise


def npm(package: str, refusal: str, server: Server, password: str, lines: list[str]) -> list[str]:
    result = node("rcon.js", package, *server.address("rcon"), password, *lines)
    if "refused" in result:
        assert result["refused"] == f"Error: {refusal}"
        raise Refused
    replies: list[str] = result["replies"]
    return replies


CLIENTS: dict[str, Client] = {
    "rcon": pypi_rcon,
    "mcrcon": pypi_mcrcon,
    "rcon-client": partial(npm, "rcon-client", "Authentication failed"),
    "rcon-srcds": partial(npm, "rcon-srcds", "Unable to authenticate"),
}


@pytest.mark.parametrize("client", CLIENTS.values(), ids=list(CLIENTS))
class TestRcon:
    @staticmethod
    def run(client: Client, crowd: Crowd, *lines: str) -> list[str]:
        return client(crowd.server, crowd.server.password, list(lines))

    def test_it_logs_in(self, client: Client, crowd: Crowd) -> None:
        status = json.loads(self.run(client, crowd, "status --json")[0])
        assert (status["name"], status["players"]) == (SERVER_NAME, 60)

    def test_a_wrong_password_is_refused(self, client: Client, crowd: Crowd) -> None:
        with pytest.raises(Refused):
            client(crowd.server, "not the password", ["status"])

    def test_it_lists_everybody_across_pages(self, client: Client, crowd: Crowd) -> None:
        # The bots' positions change length as they walk, which would move players between pages.
        crowd.server.command("Pause")
        try:
            count = json.loads(self.run(client, crowd, "players --json")[0])["pages"]
            pages = self.run(client, crowd, *(f"players --json --page {page + 1}" for page in range(count)))
        finally:
            crowd.server.command("Resume")
        assert count > 1
        listed = [player["name"] for page in pages for player in json.loads(page)["players"]]
        assert sorted(listed) == crowd.names

    def test_full_pages_back_to_back_stay_in_step(self, client: Client, crowd: Crowd) -> None:
        # After a page of over 3,700 bytes rcon-srcds asks for an end marker. If that comes in two reads, it
        # takes the second for its next reply. That is a race, so this gives it many chances.
        for reply in self.run(client, crowd, *["players --json"] * 300):
            assert reply.startswith('{"players":') and json.loads(reply)["page"] == 1

    def test_it_commands_players_with_non_latin_names(self, client: Client, crowd: Crowd) -> None:
        def stones(name: str) -> int:
            items = crowd.server.json(f'inventory "{name}"')["items"]
            return sum(item["count"] for item in items if item["item"].endswith("Stone"))

        before = [stones(name) for name in NON_LATIN]
        replies = self.run(client, crowd, *(f'Give Stone 1 "{name}"' for name in NON_LATIN))
        for name, reply, had in zip(NON_LATIN, replies, before, strict=True):
            assert name in reply
            assert stones(name) == had + 1

    def test_it_sees_an_error_and_goes_on(self, client: Client, crowd: Crowd) -> None:
        error, status = self.run(client, crowd, "stats Никто", "status")
        assert error.startswith("error:") and "Никто" in error
        assert re.search(r"^players +60$", status, re.MULTILINE)


def test_python_a2s_sees_everybody(crowd: Crowd) -> None:
    address = crowd.server.address("query")
    info = a2s.info(address, timeout=PATIENCE_S)
    assert (info.server_name, info.map_name, info.max_players) == (SERVER_NAME, "flat", 60)
    assert info.port == crowd.server.address("game")[1]
    assert sorted(player.name for player in a2s.players(address, timeout=PATIENCE_S)) == crowd.names
    assert a2s.rules(address, timeout=PATIENCE_S)["tick_rate"] == "30"


def test_gamedig_sees_everybody(crowd: Crowd) -> None:
    state = node("query.js", *crowd.server.address("query"))
    assert (state["name"], state["map"], state["password"]) == (SERVER_NAME, "flat", False)
    assert (state["numplayers"], state["maxplayers"], state["bots"]) == (60, 60, [])
    assert state["connect"] == crowd.server.run["game"]
    assert sorted(player["name"] for player in state["players"]) == crowd.names
    assert state["raw"]["rules"]["tick_rate"] == "30"
