"""The terminal client's lines, sent with no pause between them as a script sends them."""

import pytest

from lambeer import hosted, wait_until


@pytest.mark.parametrize("change", ["aim ads", "stance prone"])
def test_facing_straight_after_the_camera_moves_hits_a_still_target(change: str) -> None:
    with hosted("--set=rules.combat.spread.scale=0") as server:
        alice = server.join("Alice")
        server.join("Bob")
        for cheat in ("Teleport 0 0 0 Alice", "Teleport 0 0 -10 Bob", "Give Pistol 1 Alice"):
            server.command(cheat)
        alice.send(f"wait 1\nequip Pistol\nwait 1\n{change}\nface Bob\nwait 0.3\nattack")
        wait_until(lambda: server.json("stats Bob")["health"] < 100, "Bob is hit")


def test_a_verb_allows_for_the_line_before_it_and_a_vague_one_is_not_guessed() -> None:
    with hosted() as server:
        alice = server.join("Alice")
        server.command("Give Cloth 8")
        server.command("Give Knife 1")
        alice.send("wait 1\ndo drop")
        assert "name one after it" in alice.next_event("error")["message"]
        alice.send("do drop rifle")
        assert "you carry no `rifle`" in alice.next_event("error")["message"]
        alice.send("do split cloth\ndo merge cloth\ndo drop cloth\ndo drop")
        wait_until(lambda: server.json("inventory Alice")["items"] == [], "she has dropped it all")


def test_quit_leaves_the_queue_and_other_lines_wait_for_the_game() -> None:
    with hosted("--set=game.max_players=1", "--set=game.queue=2") as server:
        server.join("Alice")
        bob, carol = server.connect("Bob"), server.connect("Carol")
        for waiter, line in ((bob, "quit"), (carol, "say here at last")):
            waiter.next_event("queued")
            waiter.send(line)
        wait_until(lambda: server.json("queue")["waiting"] == 1, "Bob has left")
        server.command("kick Alice")
        assert carol.next_event("chat")["text"] == "here at last"


def test_a_zombie_is_listed_with_what_it_is_doing_and_can_be_shot_in_the_head() -> None:
    still = "--set=rules.creatures.species.walker.m_per_s.chase=0"
    renamed = "--set=rules.creatures.species.walker.label=Slow One"
    with hosted("--set=rules.combat.spread.scale=0", still, renamed) as server:
        alice = server.join("Alice")
        for cheat in ("Teleport 0 0 0", "Give Pistol 1", "Creature walker 0 0 -10"):
            server.command(cheat)
        alice.send("wait 1\nequip Pistol\nwait 1\nnearby\ntarget walker\nwait 0.3\nattack")
        seen = alice.next_event("nearby")
        assert (seen["name"], seen["species"], seen["doing"]) == ("Slow One", "walker", "chasing")
        wait_until(lambda: server.json("creatures")["creatures"][0]["health"] == 4, "its head is hit")


def test_the_lines_for_farms_and_teams() -> None:
    with hosted("--set=rules.downed.revive.seconds=0.2") as server:
        alice, bob = server.join("Alice"), server.join("Bob")
        alice.send("wait 1\ndig")
        assert alice.next_event("error")["message"] == "`dig` needs a shovel"
        for cheat in (
            "Give Shovel 1",
            "Give CornSeed 1",
            "Give PotatoSeed 1",
            "Give Water 1",
            "Teleport 0 0 60",
        ):
            server.command(f"{cheat} Alice")
        alice.send("wait 0.5\ndig\nwait 0.5\nplant potato\nwater\nteam invite Bob")
        assert "invites you" in bob.next_event("chat")["text"]
        (plot,) = server.json("plots")["plots"]
        assert plot["crop"] == "potato" and plot["water_s"] > 590
        bob.send("/team accept")
        wait_until(lambda: server.json("teams")["teams"], "they are a team")
        for cheat in ("Rain 1", "Advance 30m", "Teleport 1 0 60 Bob", "Damage 200 Bob"):
            server.command(cheat)
        alice.send("wait 0.5\nharvest\nrevive\nwait 1\nteam leave")
        wait_until(lambda: not server.json("teams")["teams"], "she has left the team")
        assert server.json("stats Bob")["health"] >= 19 and "RawPotato" in server.command("inventory Alice")


def test_the_lines_for_vehicles() -> None:
    with hosted() as server:
        alice = server.join("Alice")
        alice.send("wait 0.5\ndrive")
        assert alice.next_event("error")["message"].startswith("`drive` needs a vehicle in reach")
        for cheat in ("Teleport 0 0 0", "Vehicle quad", "Give Wood 3"):
            server.command(f"{cheat} Alice")
        alice.send("wait 0.5\nopen_cargo\nwait 0.3\nput Wood 3\ndrive\nthrottle 0.5\nsteer -1\nwait 1\nwhere")
        assert 0 < alice.next_event("where")["heading"] < 180
        alice.send("throttle 2\nget_out\nwait 0.5\nthrottle 1")
        assert alice.next_event("error")["message"] == "`2` is not from -1 to 1"
        assert alice.next_event("error")["message"].startswith("you are not at the wheel")
        wait_until(lambda: server.json("stats Alice")["gait"] == "still", "she has not walked off")
        assert server.json("stats Alice")["vehicle"] is None
        assert server.json("vehicles")["vehicles"][0]["cargo_kg"] > 0
