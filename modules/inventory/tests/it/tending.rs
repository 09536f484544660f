//! The activity `tend_wound`.

use lambeer_sim::harness::Target;
use lambeer_sim::messages::Pick;
use lambeer_testkit::{DONE, Play, carrying};

fn tend(play: &mut Play) -> String {
    play.outcome(&Pick { id: "tend_wound".into(), to: None })
}

#[test]
fn each_injury_gets_the_right_remedy_and_the_medkit_is_saved() {
    let remedies = [("Medkit", 1), ("Bandage", 2), ("Splint", 1), ("Antibiotic", 1)];
    let mut play = carrying(&remedies);
    assert_eq!(tend(&mut play), "nothing_to_tend");
    play.command("Survival Bleed");
    play.command("Survival Fracture");
    assert_eq!(tend(&mut play), DONE);
    play.advance(5.9);
    assert!(play.has("bleeding") != play.has("fracture"));
    play.advance(0.2);
    assert!(!play.has("bleeding") && !play.has("fracture"));
    assert_eq!(remedies.map(|(kind, _)| play.count(kind)), [1, 1, 0, 1]);
    assert!(play.client(play.alice).activities().is_empty());
}

#[test]
fn a_teammate_in_reach_is_tended_and_nobody_else() {
    for (x, is_teammate, outcome) in
        [(1.9, true, DONE), (2.1, true, "nothing_to_tend"), (1.0, false, "nothing_to_tend")]
    {
        let mut play = carrying(&[("Bandage", 1)]);
        let bob = if is_teammate { play.teammate("Bob", x, 0.0) } else { play.stranger("Bob", x, 0.0) };
        play.command("Survival Bleed Bob");
        play.run(0.5);
        assert_eq!(play.possible(Target::Body(2)) == ["tend"], outcome == DONE);
        assert_eq!(tend(&mut play), outcome);
        play.advance(3.0);
        assert_eq!(
            [play.client(bob).has_effect("bleeding"), play.count("Bandage") == 1],
            [outcome != DONE; 2]
        );
    }
}
