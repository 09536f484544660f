//! Waiting for a place on a full server.

use lambeer_sim::events::Join;
use lambeer_sim::harness::{Client, Harness};
use lambeer_sim::host::prelude::*;
use lambeer_sim::messages::{Features, Hello, MapReady};
use lambeer_sim::{Blueprint, CloseCode, Map, Plugin, Setup};
use lambeer_wire::Core;
use proptest::prelude::*;

/// Returns a server on which every name that begins with `Vip` is reserved.
fn server(players: usize, waiting: usize) -> Harness {
    let door = Plugin::new("door", |setup: &mut Setup<()>| {
        setup.review(|(), _, join: &mut Join| {
            join.is_reserved = join.name.starts_with("Vip");
            Ok(())
        });
        Ok(())
    });
    let mut blueprint = Blueprint::new(Map::flat(), [door]);
    blueprint.max_players = players;
    blueprint.max_waiting = waiting;
    Harness::new(blueprint)
}

fn arrive_with(game: &mut Harness, name: &str, features: &[&str]) -> Client {
    let client = game.connect_silently(name);
    let mut hello = Vec::new();
    Hello { name: name.into(), ..Hello::default() }.write(&mut hello);
    Features { names: features.iter().map(|name| name.to_string()).collect() }.write(&mut hello);
    game.send_stream(client, &hello);
    client
}

fn arrive(game: &mut Harness, name: &str) -> Client {
    arrive_with(game, name, &[Features::QUEUE])
}

/// Returns what each client knows a second later: that it is in, its place, or that it is out.
fn standing<const N: usize>(game: &mut Harness, clients: [Client; N]) -> [String; N] {
    game.run(1.0);
    clients.map(|client| match (game.seat(client).closed.clone(), game.client(client).queue_place()) {
        (Some((code, _)), _) => format!("{code:?}"),
        (None, Some(place)) => format!("{} of {}", place.place, place.waiting),
        (None, None) => game.client(client).welcome().map_or("untold", |_| "in").to_owned(),
    })
}

#[test]
fn they_get_in_as_they_came_and_the_reserved_first() {
    let mut game = server(1, 2);
    let all = ["Ann", "Bob", "Cid", "Dan", "Vip"].map(|name| arrive(&mut game, name));
    assert_eq!(standing(&mut game, all), ["in", "2 of 3", "3 of 3", "Full", "1 of 3"]);
    let listed = game.json("queue")["queue"].take();
    assert_eq!([0, 1, 2].map(|place| listed[place]["name"].clone()), ["Vip", "Bob", "Cid"]);

    let [ann, bob, cid, _, vip] = all;
    game.leave(ann);
    assert_eq!(standing(&mut game, [vip, bob, cid]), ["in", "1 of 2", "2 of 2"]);
    game.command("kick Vip");
    assert_eq!(standing(&mut game, [bob, cid]), ["in", "1 of 1"]);
}

#[test]
fn the_reserved_have_as_many_places_again_and_no_more() {
    let mut game = server(1, 2);
    let all = ["Ann", "Bob", "Cid", "Vip1", "Vip2", "Vip3"].map(|name| arrive(&mut game, name));
    assert_eq!(standing(&mut game, all), ["in", "3 of 4", "4 of 4", "1 of 4", "2 of 4", "Full"]);
}

#[test]
fn a_queueful_who_drop_can_come_back_to_a_full_queue_and_the_last_in_line_cannot() {
    let mut game = server(1, 2);
    let [_, bob, cid] = ["Ann", "Bob", "Cid"].map(|name| arrive(&mut game, name));
    game.lose(bob);
    let dan = arrive(&mut game, "Dan");
    game.lose(dan);
    let eve = arrive(&mut game, "Eve");
    game.lose(cid);
    let [fay, bob, cid, dan] = ["Fay", "Bob", "Cid", "Dan"].map(|name| arrive(&mut game, name));
    assert_eq!(
        standing(&mut game, [bob, cid, dan, eve, fay]),
        ["1 of 4", "2 of 4", "Full", "3 of 4", "4 of 4"]
    );
}

#[test]
fn a_released_client_is_refused_as_before_and_cannot_jump_the_queue() {
    let mut game = server(1, 5);
    let [ann, bob] = ["Ann", "Bob"].map(|name| arrive(&mut game, name));
    game.leave(ann);
    let old = arrive_with(&mut game, "Old", &[]);
    assert_eq!(game.seat(old).closed, Some((CloseCode::Full, "the server is full (1 players)".into())));
    assert_eq!(standing(&mut game, [bob]), ["in"]);
}

#[test]
fn a_waiter_who_drops_keeps_their_place_for_a_minute() {
    for (away_s, expected) in [(58.0, ["1 of 2", "2 of 2"]), (60.0, ["2 of 2", "1 of 2"])] {
        let mut game = server(1, 5);
        let [_, bob, cid] = ["Ann", "Bob", "Cid"].map(|name| arrive(&mut game, name));
        game.lose(bob);
        assert_eq!(standing(&mut game, [cid]), ["1 of 1"]);
        game.run(away_s);
        let bob = arrive(&mut game, "Bob");
        assert_eq!(standing(&mut game, [bob, cid]), expected);
    }
}

#[test]
fn a_player_who_drops_keeps_their_place_for_a_minute_if_there_is_a_queue() {
    let mut game = server(1, 5);
    let [ann, bob] = ["Ann", "Bob"].map(|name| arrive(&mut game, name));
    game.lose(ann);
    game.run(59.0);
    let ann = arrive_with(&mut game, "Ann", &[]);
    assert_eq!(standing(&mut game, [ann, bob]), ["in", "1 of 1"]);
    game.lose(ann);
    game.run(59.5);
    assert_eq!(standing(&mut game, [bob]), ["in"]);

    let mut game = server(1, 0);
    let [ann, bob] = ["Ann", "Bob"].map(|name| arrive(&mut game, name));
    game.lose(ann);
    let cid = arrive(&mut game, "Cid");
    assert_eq!(standing(&mut game, [bob, cid]), ["Full", "in"]);
}

#[test]
fn a_second_connection_takes_over_the_first_ones_place() {
    let mut game = server(1, 2);
    let [_, first, cid, second] = ["Ann", "Bob", "Cid", "Bob"].map(|name| arrive(&mut game, name));
    assert_eq!(standing(&mut game, [first, second, cid]), ["Replaced", "1 of 2", "2 of 2"]);
}

#[test]
fn one_who_lacks_the_map_keeps_nobody_out_and_one_who_has_it_may_wait_for_hours() {
    let mut game = server(1, 5);
    let ann = arrive(&mut game, "Ann");
    let slow = arrive_with(&mut game, "Slow", &[Features::QUEUE, Features::MAP_FIRST]);
    let [bob, cid] = ["Bob", "Cid"].map(|name| arrive(&mut game, name));
    game.leave(ann);
    assert_eq!(standing(&mut game, [slow, bob, cid]), ["1 of 2", "in", "2 of 2"]);
    let mut ready = Vec::new();
    MapReady {}.write(&mut ready);
    game.send_stream(slow, &ready);
    game.run(31.0 * 60.0);
    game.leave(bob);
    assert_eq!(standing(&mut game, [slow, cid]), ["in", "1 of 1"]);
}

#[test]
fn a_change_of_capacity_reaches_those_who_wait() {
    let mut game = server(1, 5);
    let [_, bob, cid] = ["Ann", "Bob", "Cid"].map(|name| arrive(&mut game, name));
    game.game().set_capacity(2, 1);
    assert_eq!(standing(&mut game, [bob, cid]), ["in", "1 of 1"]);
    game.game().set_capacity(2, 0);
    assert_eq!(standing(&mut game, [cid]), ["Full"]);
}

proptest! {
    #![proptest_config(lambeer_testkit::seeded(48))]

    #[test]
    fn no_place_is_given_twice_or_left_empty(steps in prop::collection::vec((0..4_u8, 0..100_usize), 1..80)) {
        let mut game = server(2, 3);
        let mut clients = Vec::new();
        for (step, number) in steps {
            match (step, clients.get(number % clients.len().max(1))) {
                (0, Some(client)) => game.leave(*client),
                (1, Some(client)) => game.lose(*client),
                _ => clients.push(arrive(&mut game, &format!("{}{}", ["Vip", "Ann", "Bob"][number % 3], number % 12))),
            }
            game.run(0.2);
            let queue = game.json("queue");
            let taken = game.game().players() as u64 + queue["kept"].as_u64().unwrap();
            prop_assert!(taken <= 2 && (taken == 2 || queue["waiting"] == 0), "{queue}");
            prop_assert!(queue["queue"].as_array().unwrap().len() <= 12);
        }
    }
}
