"""Server browsers' queries, sent by the unmodified `python-a2s` package, and the health checks."""

import a2s

from lambeer import hosted, wait_until


def test_a_browser_sees_the_server_and_every_player() -> None:
    # Long names make the list of players more than one datagram.
    names = [f"{'玩家' * 15}{number:02}" for number in range(14)] + ["★ Mira"]
    with hosted("--set=game.name=Île de test") as server:
        for name in names:
            server.join(name)
        address = server.address("query")
        wait_until(lambda: a2s.info(address).player_count == len(names), "everybody is counted")

        info = a2s.info(address)
        assert (info.server_name, info.map_name, info.max_players) == ("Île de test", "flat", 60)
        assert info.port == server.address("game")[1]
        assert [player.name for player in a2s.players(address)] == names
        assert a2s.rules(address)["tick_rate"] == "30"


def test_a_running_server_is_healthy_and_ready() -> None:
    with hosted() as server:
        server.join("Alice")
        assert (server.get("/healthz"), server.get("/readyz")) == ("ok\n", "ok\n")
