//! Choosing how to look.

use lambeer_sim::messages::Appearance;
use lambeer_sim::serde_json::json;
use lambeer_testkit::{DONE, approved, carrying};

const CHOSEN: Appearance = Appearance { female: true, hair: 11, skin: 7, eyes: 5 };

#[test]
fn it_is_chosen_once_saved_and_seen_by_others() {
    let mut play = carrying(&[]);
    let before = play.json("why");
    assert_eq!(play.outcome(&Appearance { hair: 12, ..CHOSEN }), "no_such_style");
    assert_eq!(play.outcome(&CHOSEN), DONE);
    assert_eq!(play.json("why"), before);
    assert_eq!(play.outcome(&Appearance::default()), "needs_barber");
    play.restart(approved());
    let bob = play.join("Bob");
    assert_eq!(play.on_alice(bob), Some(CHOSEN));
}

#[test]
fn a_later_visit_needs_a_barber_in_reach() {
    let mut play = carrying(&[]);
    play.spawn("barber");
    play.relog(1.0);
    for (z, outcome) in [(1.1, "needs_barber"), (0.9, DONE)] {
        play.command(&format!("Teleport 0 0 {z}"));
        assert_eq!(play.outcome(&CHOSEN), outcome);
    }
    assert_eq!(play.client(play.alice).state(), Some(CHOSEN));
}

#[test]
fn a_client_is_told_the_choices_and_whether_the_first_is_still_open() {
    let mut play = carrying(&[]);
    for is_first in [true, false] {
        let expected = json!({ "choices": { "hair": 12, "skin": 8, "eyes": 6 }, "is_first": is_first });
        assert_eq!(play.field(play.alice, "style"), expected);
        play.outcome(&CHOSEN);
    }
}
