"""The cheats, sent by the unmodified `rcon` package."""

from lambeer import hosted


def test_damage_changes_the_victims_health_and_nothing_else() -> None:
    with hosted() as server:
        alice, bob = server.join("Alice"), server.join("Bob")
        server.command("Lambeer.Pause")
        # A change that both must print marks the point after which nothing older can arrive.
        server.command("Lambeer.SetStat Immunity 90 @all")
        for player in (alice, bob):
            while player.next_event("stats")["changed"].get("immunity") != 90:
                pass

        server.command("Lambeer.Damage 40 Alice")
        assert alice.next_event("stats")["changed"] == {"health": 60}

        server.command("Lambeer.SetStat Immunity 80 @all")
        for player in (alice, bob):
            assert player.next_event("stats")["changed"] == {"immunity": 80}


def test_ten_minutes_of_bleeding_leave_half_health() -> None:
    with hosted("--preset=approved") as server:
        server.join("Alice")
        server.command("Lambeer.Pause")
        server.command("Lambeer.Survival Bleed")
        server.advance("10m")
        assert server.json("stats")["health"] == 50


def test_a_body_covered_in_blood_has_one_chance_in_five_of_infection() -> None:
    with hosted("--preset=approved") as server:
        server.join("Alice")
        server.command("Lambeer.Pause")
        server.command("Lambeer.Blood 1")
        assert server.json("Lambeer.Survival Check")["chance"] == 0.2
