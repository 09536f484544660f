//! What `Advance` says of those who die on the way.

use lambeer_testkit::{Arrange, approved};
use serde_json::json;

#[test]
fn it_says_who_died_of_what_and_when_even_in_its_last_tick() {
    let mut play = approved().hz(20).play();
    assert!(play.try_command("Advance").starts_with("error: DURATION is missing"));
    play.join("Bob");
    play.command("Survival Bleed @all");
    play.command("SetStat Health 10 Bob");
    play.command("SetStat Health 14.999 Alice");
    let reply = "advanced 3m: world time 0 s -> 180 s\n\
        after 2m: Bob (#2) died of bleeding\nafter 3m: Alice (#1) died of bleeding";
    assert_eq!(play.command("Advance 3m"), reply);

    // A later death is no part of it.
    play.command("Respawn Bob");
    play.command("Kill Bob");
    let told_again = play.json("Advance");
    assert_eq!(told_again["died"], 2);
    assert_eq!(
        told_again["deaths"][1],
        json!({ "id": 1, "name": "Alice", "cause": "bleeding", "after_s": 180.0 })
    );
    assert_eq!(play.json("Advance 1s")["deaths"], json!([]));
}

#[test]
fn the_deaths_of_a_crowd_are_counted_beyond_the_first_twenty() {
    let mut play = approved().hz(20).play();
    (1..25).for_each(|number| _ = play.join(&format!("Guest{number}")));
    play.command("Survival Bleed @all");
    play.command("SetStat Health 1 @all");
    let reply = play.command("Advance 20s");
    assert_eq!(reply.lines().count(), 22);
    assert!(reply.ends_with("and 5 more; `history kind death` lists them"), "{reply}");
}
