//! Players' chat.

use lambeer_sim::harness::{Client, Harness, Update};
use lambeer_sim::messages::Say;
use lambeer_testkit::{Arrange, game, standard, strictly};

/// Returns why it was refused, if it was.
fn say(game: &mut Harness, client: Client, text: &str) -> Option<String> {
    game.act(client, &Say { text: text.into() });
    game.refusals(client).pop()
}

fn heard(game: &mut Harness, client: Client) -> Vec<String> {
    let line = |update| match update {
        Update::Chat(chat) => Some(format!("{}: {}", chat.from, chat.text)),
        _ => None,
    };
    game.updates(client).into_iter().filter_map(line).collect()
}

#[test]
fn a_line_reaches_everybody_even_from_the_dead() {
    let mut game = game();
    let all = ["★ Mira", "Bob", "玩家"].map(|name| game.join(name));
    game.command("Kill \"★ Mira\"");
    game.act(all[0], &Say { text: " 你好 ".into() });
    for client in all {
        assert_eq!(heard(&mut game, client), ["★ Mira: 你好"]);
    }
}

#[test]
fn after_a_burst_lines_are_rationed_across_a_relog_and_through_a_pause() {
    let mut game = game();
    let bob = game.join("Bob");
    game.command("Pause");
    (0..5).for_each(|_| assert_eq!(say(&mut game, bob, "hi"), None));
    game.leave(bob);
    let bob = game.join("Bob");
    assert_eq!(say(&mut game, bob, "hi").as_deref(), Some("too_fast"));
    game.run(2.0);
    assert_eq!(say(&mut game, bob, "hi"), None);
    assert_eq!(say(&mut game, bob, "hi").as_deref(), Some("too_fast"));
}

#[test]
fn bad_text_reaches_nobody() {
    let mut game = game();
    let [alice, bob] = ["Alice", "Bob"].map(|name| game.join(name));
    for text in ["", "  ", "a\nb", "\u{1b}[2J", "a\u{202e}b", "a\u{2028}b", &"x".repeat(121)] {
        assert_eq!(say(&mut game, bob, text).as_deref(), Some("bad_text"), "{text:?}");
    }
    assert!(heard(&mut game, alice).is_empty());
    assert_eq!(say(&mut game, bob, &"😀".repeat(120)), None);
}

#[test]
fn a_mute_outlasts_a_relog_and_a_restart_until_it_is_lifted() {
    let mut game = game();
    let bob = game.join("Bob");
    game.command("mute Bob");
    game.leave(bob);
    let bob = game.join("Bob");
    assert_eq!(say(&mut game, bob, "hi").as_deref(), Some("muted"));
    game.save();
    game.reopen(standard());
    let bob = game.join("Bob");
    assert_eq!(say(&mut game, bob, "hi").as_deref(), Some("muted"));
    game.command("unmute Bob");
    assert_eq!(say(&mut game, bob, "hi"), None);
}

#[test]
fn a_timed_mute_ends() {
    let mut game = game();
    let bob = game.join("Bob");
    game.command("mute Bob 10s");
    game.command("Advance 9s");
    assert_eq!(say(&mut game, bob, "hi").as_deref(), Some("muted"));
    game.command("Advance 1s");
    assert_eq!(say(&mut game, bob, "hi"), None);
}

#[test]
fn a_mute_is_never_shortened_by_another() {
    let mut game = game();
    let [alice, bob] = ["Alice", "Bob"].map(|name| game.join(name));
    game.command("mute Bob");
    assert!(game.try_command("mute Bob 1s").starts_with("error:"));
    game.command("mute @all 1s");
    game.command("Advance 2s");
    assert_eq!(say(&mut game, alice, "hi"), None);
    assert_eq!(say(&mut game, bob, "hi").as_deref(), Some("muted"));
}

#[test]
fn an_admins_text_arrives_as_it_was_typed() {
    let mut game = game();
    let bob = game.join("Bob");
    let lines = [
        (r#"say read "the  rules""#, r#"read "the  rules""#),
        (r#"say "yes"  or "no" --json"#, r#""yes"  or "no""#),
        (r#"say "all  of it""#, "all  of it"),
        ("say add --json to it", "add --json to it"),
    ];
    for (line, text) in lines {
        game.command(line);
        game.step();
        assert_eq!(heard(&mut game, bob), [format!(": {text}")]);
    }
    game.command(r#"kick Bob read "the  rules""#);
    assert_eq!(game.seat(bob).closed.as_ref().unwrap().1, r#"kicked: read "the  rules""#);
}

#[test]
fn the_message_of_the_day_goes_to_each_who_joins_and_to_nobody_else() {
    let mut game = Harness::new(standard().rule("rules.chat.motd = \"Welcome, {name}!\\r\\n\\nBe kind.\""));
    let alice = game.join("Alice");
    assert_eq!(heard(&mut game, alice), [": Welcome, Alice!", ": Be kind."]);
    let bob = game.join("{name}");
    assert_eq!(heard(&mut game, bob)[0], ": Welcome, {name}!");
    assert!(heard(&mut game, alice).is_empty());
}

#[test]
fn announcements_come_in_turn_through_a_restart_and_not_while_time_is_skipped() {
    let rules =
        || standard().rule("rules.chat.announcements = { every_s = 10, lines = ['one', 'two', 'three'] }");
    let mut game = Harness::new(rules());
    let alice = game.join("Alice");
    game.run(9.0);
    assert!(heard(&mut game, alice).is_empty());
    game.run(12.0);
    assert_eq!(heard(&mut game, alice), [": one", ": two"]);
    game.save();
    game.reopen(rules());
    let alice = game.join("Alice");
    game.run(20.0);
    assert_eq!(heard(&mut game, alice), [": three", ": one"]);
    game.command("Advance 5m");
    assert!(heard(&mut game, alice).is_empty());
}

#[test]
fn a_notice_that_cannot_be_shown_is_refused() {
    for rule in [
        "motd = \"a\\u001b[2J\"",
        "motd = 'Hi {player}'",
        "announcements.lines = ['fine', ' ']",
        &format!("motd = '{}'", "x".repeat(501)),
    ] {
        let error = lambeer_sim::Game::new(strictly(standard()).rule(&format!("rules.chat.{rule}")))
            .err()
            .unwrap()
            .to_string();
        assert!(error.starts_with("test.toml: rules.chat."), "{error}");
    }
}

#[test]
fn help_lists_the_modules_commands_to_the_asker_alone() {
    let mut game = game();
    let [alice, bob] = ["Alice", "Bob"].map(|name| game.join(name));
    game.act(alice, &Say { text: "/help".into() });
    let lines = heard(&mut game, alice);
    for command in ["/help:", "/t TEXT:", "/team ["] {
        assert!(lines.iter().any(|line| line.starts_with(&format!(": {command}"))), "{lines:?}");
    }
    assert!(heard(&mut game, bob).is_empty());
}

#[test]
fn the_message_of_the_day_may_have_20_lines() {
    let motd = |lines| format!("rules.chat.motd = '''{}'''", "Be kind.\n".repeat(lines));
    let mut game = Harness::new(standard().rule(&motd(20)));
    let alice = game.join("Alice");
    assert_eq!(heard(&mut game, alice), [": Be kind."; 20]);
    assert!(lambeer_testkit::mistake_in(&motd(21)).contains("motd: may have 20 lines at most"));
}
