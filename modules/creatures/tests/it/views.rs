//! What clients are told of creatures, and what a horde may not cost them.

use lambeer_sim::harness::Client;
use lambeer_sim::messages::Profile;
use lambeer_sim::{Doing, EntityId, Gait};
use lambeer_testkit::{Arrange, Play, ahead};

use super::{Admin, Fighting, exact};

#[test]
fn a_client_is_told_what_it_is_and_what_it_is_doing() {
    let mut play = exact().play();
    let id = play.make("Runner", 0.0, -20.0);
    play.until(id, "chasing");
    let mirror = play.client(play.alice);
    let entity = mirror.entity(EntityId::Actor(id as u32)).unwrap();
    assert!(id >= 1 << 31 && mirror.species(entity).unwrap().0 == "runner");
    assert_eq!(mirror.public::<Profile>(entity).unwrap().name, "Runner");
    assert_eq!(entity.placement().pose.doing(), Doing::Chasing);
    play.command("ClearCreatures");
    assert_eq!(play.client(play.alice).entities().count(), 0);
}

#[test]
fn creatures_are_not_players() {
    let mut play = exact().play();
    let id = play.make("walker", 0.0, -50.0);
    assert_eq!(play.json("players")["players"].as_array().unwrap().len(), 1);
    assert!(play.try_command(&format!("stats #{id}")).starts_with("error:"));
}

#[test]
fn two_hundred_push_no_player_corpse_or_loot_out_of_a_view_or_out_of_the_world() {
    let mut play =
        exact().rule("[rules]\ninventory.litter.most_corpses = 2\ncreatures.remains.most = 150").play();
    let bob = play.join_at("Bob", 0.0, -50.0);
    play.join_at("Carol", 40.0, -25.0);
    play.commands(&[
        "Give Rifle 1 Carol",
        "Spawn Knife Carol",
        "Kill Carol",
        "God Alice",
        "God Bob",
        "Creature walker 0 0 -5 200",
    ]);
    let sees_all = |play: &mut Play| {
        let sees = |viewer, other| play.client(viewer).entity(EntityId::Actor(play.actor(other).0)).is_some();
        sees(play.alice, bob)
            && sees(bob, play.alice)
            && play.things("corpse").len() == 1
            && play.lying().len() == 1
    };
    play.command("Resume");
    play.hold(Some(Gait::Walk));
    for _ in 0..12 {
        play.run(1.0);
        assert!(sees_all(&mut play));
    }
    play.hold(None);
    play.creatures().iter().for_each(|it| _ = play.command(&format!("Strike {} 100 Bob", it["id"])));
    play.run(10.0);
    assert!(sees_all(&mut play) && play.things("remains").len() > 100);
}

/// Has 40 players run in circles around Alice. Returns how many records of them she gets, and her mean snapshot.
fn watch_players(zombies: u32) -> (usize, usize) {
    const FRAMES: usize = 600;
    let mut play = exact().rule("rules.survival.jog.energy_total = 0").play();
    let others: Vec<Client> =
        (0..40).map(|number| play.join_at(&format!("P{number}"), number as f32 - 20.0, 10.0)).collect();
    play.commands(&["God @all", "Resume"]);
    if zombies > 0 {
        play.command(&format!("Creature walker 0 0 0 {zombies}"));
    }
    let [mut records, mut bytes] = [0, 0];
    for frame in 0..FRAMES * 2 {
        for (number, other) in others.iter().enumerate() {
            play.seat(*other).input = ahead(Gait::Jog, (frame * 2 + number * 50) as f32);
        }
        play.step();
        // By then any bytes that were saved up have been spent.
        if frame >= FRAMES {
            let mirror = play.client(play.alice);
            records += mirror
                .entities()
                .filter(|it| !it.id().is_creature() && it.updated_at() == mirror.frame())
                .count();
            bytes += play.game.seat(play.alice).datagram_bytes;
        }
    }
    assert!(
        play.client(play.alice).entities().filter(|it| it.id().is_creature()).count()
            >= zombies.min(128) as usize
    );
    (records, bytes / FRAMES)
}

#[test]
fn with_three_hundred_around_snapshots_keep_to_their_budget_and_players_are_updated_as_often() {
    let (alone, _) = watch_players(0);
    let (beset, bytes) = watch_players(300);
    println!("records of players: {alone} and {beset}; bytes: {bytes}");
    assert!(beset == alone && alone == 40 * 600, "{beset} {alone}");
    assert!(bytes <= 590, "{bytes}");
}
