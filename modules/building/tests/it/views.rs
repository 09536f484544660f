//! What clients are told of structures.

use lambeer_sim::messages::Hello;
use lambeer_sim::rules::RuleLayer;
use lambeer_wire::Core;

use super::*;

fn known(play: &Play, client: Client) -> Vec<(u32, usize)> {
    play.client(client).structures().all().map(|(id, structure)| (id.0, structure.pieces().len())).collect()
}

#[test]
fn a_client_has_the_structures_within_its_view_distance_and_no_others() {
    let mut play = rules().play();
    let alice = play.alice;
    for x in [190, 260, -450] {
        play.command(&format!("Base hut {x} 0 Alice"));
    }
    assert_eq!(known(&play, alice), [(1, 7)]);
    play.go(450.0, 0.0, 0.0);
    assert_eq!(known(&play, alice), [(2, 7)]);
    play.smash(DOOR, 250.0);
    play.command("structures remove 2");
    assert_eq!(known(&play, alice), []);
    play.go(100.0, 0.0, 0.0);
    assert_eq!(known(&play, alice), [(1, 6)]);
    assert_eq!(play.kinds_seen_by(alice), [""; 0], "no piece is among the things");
}

#[test]
fn the_nearest_structure_comes_first_and_the_rest_at_24_kb_a_second() {
    let mut play = rules().rule(&block(8, 6)).play();
    for number in 0..8 {
        play.command(&format!("Base block {} 300 Alice", number * 30 - 120));
    }
    let bob = play.join_at("Bob", 0.0, 0.0, 290.0);
    assert!(known(&play, bob).contains(&(5, 832)));
    // Each takes 8.3 kB, and a client starts with 12 kB to spare.
    play.run(1.0);
    assert_eq!(known(&play, bob).len(), 5);
    play.run(1.0);
    assert_eq!(known(&play, bob).len(), 8);
}

#[test]
fn a_client_that_knows_nothing_of_structures_is_driven_near_one_and_stopped_by_it() {
    let mut play = in_hut(rules());
    let old = play.connect_silently("Old");
    let mut hello = Vec::new();
    Hello { name: "Old".into(), ..Hello::default() }.write(&mut hello);
    play.send_stream(old, &hello);
    play.command(&format!("Teleport {X} 0 30 Old"));
    play.command("Resume");
    let mut changes = Vec::new();
    for (yaw, seconds) in [(0.0, 25), (180.0, 20)] {
        play.seat(old).input = lambeer_testkit::ahead(lambeer_sim::Gait::Walk, yaw);
        for _ in 0..seconds * 20 {
            let was_driven = play.client(old).is_driven();
            play.step();
            let z = play.client(old).motion().unwrap().position.z;
            assert!(z > 1.89);
            changes.extend((play.client(old).is_driven() != was_driven).then_some(z));
        }
    }
    let [from_z, until_z] = changes[..] else { panic!("it changed at {changes:?}") };
    assert!(from_z > 1.9 + 3.0 && until_z > from_z);
    assert_eq!((known(&play, old), play.client(play.alice).is_driven()), (vec![], false));
}

#[test]
fn a_reload_reshapes_the_pieces_for_the_world_and_its_clients() {
    let mut play = in_hut(rules());
    let alice = play.alice;
    let mut layers = rules().rules;
    layers.push(RuleLayer::new("low", "rules.building.pieces.wall.boxes = [[[-1.5, 0, -0.1], [1.5, 0.3, 0.1]]]\nrules.building.pieces.arch = { label = 'Arch', fits = 'edge', boxes = [[[0, 0, 0], [1, 1, 1]]] }"));
    play.reload(layers).unwrap();
    play.walk(alice, 180.0, 3.0);
    assert!(play.position().z > 3.0);
    assert!(*play.game.client(alice).built() != Default::default() && known(&play, alice) == [(1, 7)]);
    let id = PieceId { structure: StructureId(1), slot: wall(Side::South) };
    assert_eq!(play.client(alice).structures().boxes_of(id)[0].half.y, 0.15);
}
