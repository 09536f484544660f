//! What a closed base keeps from those outside it.

use lambeer_sim::Stance;

use super::*;

fn has_alice(play: &Play, viewer: Client) -> bool {
    play.client(viewer).entity(EntityId::Actor(play.actor(play.alice).0)).is_some()
}

#[test]
fn a_closed_hut_hides_who_and_what_is_in_it_until_the_frame_in_which_it_is_opened() {
    for is_smashed in [false, true] {
        let mut play = in_hut(rules());
        play.command("Spawn bed Alice");
        let door = play.things("door")[0];
        let bob = play.join_at("Bob", X + 9.0, 0.0, -12.0);
        play.run(4.5);
        assert_eq!((has_alice(&play, bob), play.kinds_seen_by(bob)), (false, vec!["door".to_owned()]));
        assert_eq!(play.things("bed").len(), 1);

        match is_smashed {
            true => play.smash(DOOR, 250.0),
            false => play.game.act(play.alice, &Interact { thing: door }),
        }
        let has_bed = play
            .client(bob)
            .entities()
            .any(|it| play.client(bob).public::<ThingKind>(it).is_some_and(|thing| thing.kind == "bed"));
        assert!(has_alice(&play, bob) && has_bed, "{is_smashed}");
    }
}

#[test]
fn a_door_that_shuts_hides_them_only_once_the_news_of_it_must_have_arrived() {
    let mut play = in_hut(rules());
    let door = play.things("door")[0];
    let bob = play.join_at("Bob", X, 0.0, -20.0);
    for _ in 0..2 {
        play.run(0.5);
        assert_eq!(play.interact(door), DONE);
    }
    play.run(0.8);
    assert!(has_alice(&play, bob));
    play.run(2.5);
    assert!(!has_alice(&play, bob));
}

#[test]
fn one_who_is_shut_in_is_not_told_who_is_outside() {
    let mut play = in_hut(rules());
    let bob = play.join_at("Bob", X + 9.0, 0.0, -12.0);
    play.run(4.5);
    assert!(play.client(play.alice).entity(EntityId::Actor(play.actor(bob).0)).is_none());
}

#[test]
fn a_room_with_a_window_or_no_roof_is_not_closed() {
    for (slot, kind) in [(wall(Side::East), Some("window")), (ROOF, None)] {
        let mut play = in_hut(rules());
        play.command("Spawn bed Alice");
        let bob = play.join_at("Bob", X + 20.0, 0.0, 0.0);
        play.smash(slot, 250.0);
        kind.into_iter().for_each(|kind| play.build(kind, slot));
        play.run(4.5);
        assert!(play.kinds_seen_by(bob).contains(&"bed".to_owned()), "{kind:?}");
        assert_eq!(
            has_alice(&play, bob),
            kind.is_some(),
            "four whole walls still hide a body from the ground"
        );
    }
}

#[test]
fn legs_that_lie_through_a_wall_are_shown() {
    let mut play = in_hut(rules());
    let bob = play.join_at("Bob", X, 0.0, 20.0);
    play.command("Resume");
    play.game.seat(play.alice).input = Input { stance: Stance::Prone, ..Input::default() };
    for (z, is_shown) in [(-1.0, false), (1.0, true)] {
        play.go(X, FLOOR_Y, z);
        play.run(4.5);
        assert_eq!(has_alice(&play, bob), is_shown, "{z}");
    }
}
