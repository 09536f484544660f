//! Bad bytes drop their sender and nobody else, and no bytes or command line panic.

use lambeer_sim::events::ChatCommand;
use lambeer_sim::harness::{Client, Harness};
use lambeer_sim::messages::{Action, Command, Commands, Hello, Say};
use lambeer_sim::rules::RuleLayer;
use lambeer_sim::{CloseCode, Plugin, Setup};
use lambeer_testkit::{Arrange, game, seeded, standard};
use lambeer_wire::Core;
use proptest::prelude::*;
use proptest::sample::select;

fn framed(message: &impl Core) -> Vec<u8> {
    let mut bytes = Vec::new();
    message.write(&mut bytes);
    bytes
}

#[track_caller]
fn assert_drops_only_its_sender(send: fn(&mut Harness, Client, &[u8]), bytes: &[u8]) {
    let mut game = game();
    let alice = game.join("Alice");
    let bob = game.join("Bob");
    send(&mut game, bob, bytes);
    game.run(0.5);
    let closed = &game.seat(bob).closed;
    assert!(matches!(closed, Some((CloseCode::Malformed, reason)) if !reason.is_empty()), "{closed:?}");
    assert_eq!(game.seat(alice).closed, None);
    assert_eq!(game.json("stats")["name"], "Alice");
}

#[test]
fn a_malformed_datagram_drops_only_its_sender() {
    let drops = |bytes: &[u8]| assert_drops_only_its_sender(Harness::send_datagram, bytes);
    drops(&[Commands::KIND as u8, 100, 0]);
    drops(&[Commands::KIND as u8, 1, 0]);
    drops(&[0xff; 20]);
    drops(&[31, 0].repeat(600));
    drops(&framed(&Commands { ack_frame: u32::MAX, ..Commands::default() }));
    drops(&framed(&Commands {
        commands: vec![Command { buttons: 3, ..Command::default() }],
        ..Commands::default()
    }));
    drops(&framed(&Action { sequence: 1, archive: vec![0; 600], ..Action::default() }));
}

#[test]
fn a_malformed_stream_drops_only_its_sender() {
    let drops = |bytes: &[u8]| assert_drops_only_its_sender(Harness::send_stream, bytes);
    drops(&framed(&Hello { name: "Again".into(), ..Hello::default() }));
    drops(&[31, 0xff, 0xff, 0xff, 0x7f]);
    drops(&[0xff; 20]);
}

#[test]
fn a_flood_on_the_stream_is_cut_off_and_a_trickle_is_not() {
    let mut game = game();
    let ten_kb = [31, 0].repeat(5000);
    let alice = game.join("Alice");
    for _ in 0..3 {
        game.run(1.0);
        game.send_stream(alice, &ten_kb);
    }
    assert_eq!(game.seat(alice).closed, None);
    game.send_stream(alice, &ten_kb);
    assert!(matches!(&game.seat(alice).closed, Some((CloseCode::Malformed, why)) if why.contains("16 KiB")));
}

#[test]
fn rules_nested_as_deeply_as_toml_allows_are_refused() {
    let nested = format!("{}1{}", format!("{{ {}a = ", "a.".repeat(70)).repeat(70), " }".repeat(70));
    let layer = RuleLayer::new("deep.toml", format!("rules.chat.burst = {nested}"));
    let error = game().reload(vec![layer]).unwrap_err().to_string();
    assert!(error.contains("deep.toml") && error.contains("nested more than 32 deep"), "{error}");
}

#[test]
fn an_unknown_kind_is_skipped() {
    let mut game = game();
    let alice = game.join("Alice");
    game.send_datagram(alice, &[31, 2, 0, 0]);
    game.send_stream(alice, &[31, 2, 0, 0]);
    game.send_datagram(alice, &framed(&Action { sequence: 1, kind: u16::MAX, ..Action::default() }));
    game.step();
    assert_eq!(game.seat(alice).closed, None);
}

#[test]
fn a_connection_that_never_says_hello_is_closed() {
    let mut game = game();
    let lurker = game.connect_silently("lurker");
    game.run(10.1);
    assert!(matches!(game.seat(lurker).closed, Some((CloseCode::Silent, _))));
}

/// Generates noise, and well-formed messages with any values, some with one byte changed.
fn hostile_bytes() -> impl Strategy<Value = Vec<u8>> {
    let noise = |most| prop::collection::vec(any::<u8>(), 0..most);
    let number = || prop_oneof![4 => 0..4_u32, 2 => 0..60_u32, 1 => Just(u32::MAX), 1 => any::<u32>()];
    let command = (any::<(i8, i8, u16, i16, u16)>(), 0..64_u16).prop_map(
        |((forward, right, yaw, pitch, view_lag), buttons)| Command {
            forward,
            right,
            yaw,
            pitch,
            buttons,
            view_lag,
        },
    );
    let message = prop_oneof![
        noise(40),
        ".{0,40}".prop_map(|name| framed(&Hello { name, ..Hello::default() })),
        (number(), any::<u32>(), number(), prop::collection::vec(command, 0..3)).prop_map(
            |(ack_frame, ack_bits, frame, commands)| framed(&Commands {
                ack_frame,
                ack_bits,
                frame,
                commands
            })
        ),
        (0..3_u32, number(), 30..40_u16, noise(12))
            .prop_map(|(sequence, frame, kind, archive)| framed(&Action { sequence, frame, kind, archive })),
    ];
    (message, 0..100_usize, any::<u8>()).prop_map(|(mut bytes, at, byte)| {
        bytes.get_mut(at).into_iter().for_each(|old| *old = byte);
        bytes
    })
}

fn hostile_arguments() -> impl Strategy<Value = String> {
    let words = "Alice @all #0 #1 #4294967295 #-1 0 1 -1 50 499.9 -500 7999 1e308 NaN inf \" \"\" --json --page bed \
                 health 2s 18446744073709551615 18446744073709551615s1000000000ns 0.0000000000000000000001s";
    let word = prop_oneof![
        20 => select(words.split(' ').collect::<Vec<_>>()).prop_map(str::to_owned),
        1 => "\\PC{0,8}",
        1 => Just("玩".repeat(1350)),
    ];
    prop::collection::vec(word, 0..4).prop_map(|words| words.join(" "))
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn no_bytes_panic_or_touch_a_bystander(script in prop::collection::vec((0..6, hostile_bytes()), 0..80)) {
        let mut game = game();
        let alice = game.join("Alice");
        let mut bob = game.join("Bob");
        for (way, bytes) in script {
            if game.seat(bob).closed.is_some() {
                bob = game.join("Bob");
            }
            // Having lied about what he has, Bob could not read his snapshots.
            game.seat(bob).deaf = true;
            game.seat(bob).mute = true;
            match way {
                0 => game.send_stream(bob, &bytes),
                1 => {
                    let stranger = game.connect_silently("stranger");
                    game.send_stream(stranger, &bytes);
                }
                _ => game.send_datagram(bob, &bytes),
            }
            game.step();
        }
        prop_assert_eq!(&game.seat(alice).closed, &None);
    }

    #[test]
    fn no_command_line_panics_or_outgrows_a_page(lines in prop::collection::vec(hostile_arguments(), 0..150)) {
        let mut game = game();
        let usages = game.json("help")["commands"].take();
        let usages = usages.as_array().unwrap().iter().map(|command| command["usage"].as_str().unwrap());
        let is_name = |word: &&str| !word.starts_with('[') && word.contains(char::is_lowercase);
        let names = usages.map(|usage| usage.split(' ').take_while(is_name).collect::<Vec<_>>().join(" "));
        for (name, arguments) in names.cycle().zip(lines) {
            game.join("Alice");
            let reply = game.try_command(&format!("{name} {arguments}"));
            prop_assert!(!reply.is_empty() && reply.len() <= 4000, "{name} {arguments}: {reply}");
        }
    }
}

#[test]
fn a_line_of_over_200_bytes_is_no_chat_command() {
    let mut rules = standard();
    rules.modules.push(Plugin::new("echo", |setup: &mut Setup<()>| {
        setup.review(|(), _, _: &mut ChatCommand| Err("heard".into()));
        Ok(())
    }));
    let mut play = rules.play();
    let say = |bytes| play.outcome(&Say { text: format!("{:x<bytes$}", "/echo ") });
    assert_eq!([200, 201].map(say), ["heard", "bad_text"]);
}
