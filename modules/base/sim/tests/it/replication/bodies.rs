//! What each client sees of the others.

use lambeer_sim::harness::{Client, Harness};
use lambeer_sim::messages::Profile;
use lambeer_sim::{Gait, Input, Stat, Vec3};
use lambeer_testkit::{ahead, game, seeded};
use proptest::prelude::*;

const RANGE_M: f32 = 200.0;
const NAMES: [&str; 5] = ["Alice", "Bob", "Carol", "Dave", "Eve"];

/// Returns the names and places of the players whom `client` sees.
fn view(game: &Harness, client: Client) -> Vec<(String, Vec3)> {
    let mirror = game.client(client);
    let seen = |entity| Some((mirror.public::<Profile>(entity)?.name, entity.placement().position));
    mirror.entities().filter_map(seen).collect()
}

fn pair() -> (Harness, Client, Client) {
    let mut game = game();
    let alice = game.join("Alice");
    let bob = game.join("Bob");
    game.command("Teleport 0 0 0 @all");
    (game, alice, bob)
}

#[test]
fn a_player_comes_into_view_at_the_range_and_leaves_it_further_out() {
    let (mut game, alice, _) = pair();
    for (x, seen) in [(300, false), (201, false), (199, true), (210, true), (230, false), (210, false)] {
        game.command(&format!("Teleport {x} 0 0 Bob"));
        game.run(0.5);
        let expected = seen.then(|| ("Bob".to_owned(), Vec3::X * x as f32));
        assert_eq!(view(&game, alice), Vec::from_iter(expected), "at {x} m");
    }
}

#[test]
fn nobody_learns_where_a_teleport_out_of_range_led() {
    let (mut game, alice, _) = pair();
    game.command("Teleport 400 0 0 Bob");
    assert_eq!(view(&game, alice), []);
}

#[test]
fn a_newcomer_in_a_reused_slot_is_not_taken_for_whoever_left_unseen() {
    let (mut game, alice, bob) = pair();
    game.seat(alice).deaf = true;
    game.leave(bob);
    game.step();
    game.join("Carol");
    game.command("Teleport 5 0 5 Carol");
    game.seat(alice).deaf = false;
    game.run(0.15);
    assert_eq!(view(&game, alice), [("Carol".to_owned(), Vec3::new(5.0, 0.0, 5.0))]);
}

#[test]
fn a_lost_last_move_is_repaired_however_long_ago_it_was() {
    for seconds in [0.1, 2.0, 20.0] {
        let (mut game, alice, _) = pair();
        game.seat(alice).deaf = true;
        game.command("Teleport 7 0 0 Bob");
        game.run(seconds);
        game.seat(alice).deaf = false;
        game.step();
        assert_eq!(view(&game, alice), [("Bob".to_owned(), Vec3::X * 7.0)]);
    }
}

/// Does one of eight things to one player, who joins if away.
fn disturb(game: &mut Harness, name: &str, seat: &mut Option<Client>, deed: u8, amount: i16) {
    let Some(client) = *seat else { return *seat = Some(game.join(name)) };
    match deed {
        0 => game.leave(seat.take().unwrap()),
        1 => *seat = Some(game.join(name)),
        2 => game.seat(client).deaf ^= true,
        3 => game.seat(client).mute ^= true,
        4 => drop(game.command(&format!("Teleport {amount} 0 0 {name}"))),
        5 => drop(game.command(&format!("SetStat Hunger {} {name}", 20 + amount.rem_euclid(80)))),
        _ => game.seat(client).input = ahead(Gait::Sprint, amount.into()),
    }
}

fn assert_true_view(game: &mut Harness, client: Client) {
    let mut others = game.json("players")["players"].as_array().unwrap().clone();
    let own = others.iter().position(|player| player["id"] == game.actor(client).0).unwrap();
    let place =
        |player: &serde_json::Value| serde_json::from_value::<Vec3>(player["position"].clone()).unwrap();
    let here = place(&others.remove(own));
    let mut seen = view(game, client);
    for other in &others {
        let name = &other["name"];
        let distance = place(other).distance(here);
        match seen.iter().position(|(seen, _)| name == seen) {
            Some(index) => assert!(seen.remove(index).1.distance(place(other)) < 0.01 && distance < 221.0),
            None => assert!(distance > RANGE_M - 0.01, "{name} is unseen at {distance} m"),
        }
    }
    assert_eq!(seen, []);
    for stat in Stat::ALL {
        assert!((game.client(client).stat(stat).unwrap() - game.stat(client, stat)).abs() <= 0.5);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn every_view_converges_on_the_truth(
        script in prop::collection::vec((0..NAMES.len(), 0..8_u8, -250..250_i16, 0..6_u32), 0..150),
    ) {
        let mut game = game();
        let mut seats = [None; NAMES.len()];
        for (who, deed, amount, wait) in script {
            disturb(&mut game, NAMES[who], &mut seats[who], deed, amount);
            (0..wait * wait).for_each(|_| game.step());
        }
        for client in seats.into_iter().flatten() {
            let seat = game.seat(client);
            seat.deaf = false;
            seat.mute = false;
            seat.input = Input::default();
        }
        game.run(1.0);
        seats.into_iter().flatten().for_each(|client| assert_true_view(&mut game, client));
    }
}
