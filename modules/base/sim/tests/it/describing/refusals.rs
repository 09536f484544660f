//! A refusal has a sentence, and says which action it answers.

use std::path::Path;

use lambeer_sim::harness::{Harness, Update};
use lambeer_sim::messages::{Hello, Interact, Jump, Respawn};
use lambeer_testkit::{Arrange, game, standard};
use lambeer_wire::Core;

use super::with_shrines;

#[test]
fn a_refusal_names_its_action_and_that_actions_number() {
    let mut play = standard().play();
    let alice = play.alice;
    play.queue(alice, &Jump {});
    play.queue(alice, &Respawn {});
    play.act(alice, &Interact { thing: 99 });
    let told: Vec<_> =
        play.explanations(alice).into_iter().map(|why| (why.sequence, why.action, why.text)).collect();
    let expected = [
        (2, "core.respawn/1", "You can respawn only once you are dead."),
        (3, "core.interact/1", "That is out of reach. Move closer."),
    ];
    assert_eq!(told, expected.map(|(sequence, action, text)| (sequence, action.to_owned(), text.to_owned())));
}

#[test]
fn one_reason_takes_the_sentence_of_the_module_that_gave_it() {
    let mut play = with_shrines().rule("rules.sleep.refusals.occupied = 'Taken.'").play();
    let alice = play.alice;
    let bob = play.join("Bob");
    for (kind, sentence) in [("shrine", "The shrine has heard enough."), ("bed", "Taken.")] {
        let thing = play.spawn(kind);
        play.act(bob, &Interact { thing });
        play.act(alice, &Interact { thing });
        let why = play.explanations(alice).pop().unwrap();
        assert_eq!([why.reason, why.text], ["occupied", sentence]);
    }
}

#[test]
fn a_client_that_names_no_features_gets_the_bare_reason_and_no_descriptions() {
    let mut game: Harness = game();
    let alice = game.connect_silently("Alice");
    let mut hello = Vec::new();
    Hello { name: "Alice".into(), ..Hello::default() }.write(&mut hello);
    game.send_stream(alice, &hello);
    game.act(alice, &Respawn {});
    assert!(game.updates(alice).contains(&Update::Refused("alive".into())));
    assert!(
        game.client(alice).descriptions().things.is_empty() && game.client(alice).world_state().is_none()
    );
}

/// Finds the ids that follow `Err(`, `ok_or(` or a last argument of `require(` in the sources under a folder.
fn reasons_in(folder: &Path, found: &mut Vec<String>) {
    for entry in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if entry.is_dir() && !entry.ends_with("tests") {
            reasons_in(&entry, found);
        } else if entry.extension().is_some_and(|extension| extension == "rs") {
            let source = std::fs::read_to_string(&entry).unwrap();
            let required = source
                .lines()
                .filter(|line| line.contains("require("))
                .filter_map(|line| line.rsplit(", \"").next());
            let after =
                source.split("Err(\"").skip(1).chain(source.split("ok_or(\"").skip(1)).chain(required);
            let is_id = |word: &&str| {
                !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
            };
            found.extend(after.filter_map(|rest| rest.split('"').next()).filter(is_id).map(String::from));
        }
    }
}

#[test]
fn every_reason_that_the_game_can_give_a_player_has_a_sentence() {
    let mut reasons = Vec::new();
    reasons_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), &mut reasons);
    assert!(reasons.len() > 80, "the search has stopped working");
    let play = standard().play();
    let sentences = &play.client(play.alice).descriptions().reasons;
    // No player is told of these: the first five refuse a hit, and only a script gets the others.
    let untold = ["god", "harmless", "no_pvp", "protected", "teammate", "not_allowed", "too_many"];
    reasons.retain(|reason| !sentences.contains_key(reason) && !untold.contains(&reason.as_str()));
    assert_eq!(reasons, [""; 0]);
}
