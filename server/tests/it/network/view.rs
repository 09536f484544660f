//! The view model that every front end shows.

use lambeer_client::view::{self, Event, Scope, View};
use lambeer_client::{EntityId, Input, Stance};
use lambeer_sim::{Gait, Vec3};
use lambeer_testkit::{Arrange, within};

use super::{Simulation, ahead, path, standard};

fn at_the_origin() -> Simulation {
    Simulation::new(standard().map(|map| map.spawns = vec![Vec3::ZERO]), 1)
}

#[test]
fn the_smoothed_position_moves_between_ticks_and_eases_over_a_correction() {
    let mut sim = at_the_origin();
    let alice = sim.join("Alice", path(200, 0.0));
    sim.session(alice).set_input(ahead(Gait::Sprint, 0.0));
    sim.run(1.0);
    // The client learns of the fracture a round trip late, by which time it has sprinted most of a metre too far.
    sim.command("Survival Fracture");
    let mut last = None;
    let mut longest = [0.0_f32; 2];
    sim.watch(2.0, |sim| {
        let now = sim.now;
        let session = sim.session(alice);
        let drawn = [session.position(now).unwrap(), session.smoothed_position(now).unwrap()];
        for (longest, (from, to)) in
            longest.iter_mut().zip(last.replace(drawn).unwrap_or(drawn).into_iter().zip(drawn))
        {
            *longest = longest.max(from.distance(to));
        }
    });
    assert!(sim.session(alice).corrections() > 0);
    assert!(longest[0] > 0.3 && longest[1] < 0.06, "steps of {longest:?}");
    let [raw, smoothed] = last.unwrap();
    assert!(raw.distance(smoothed) < 0.06, "it trails by more than a tick of walking");
}

#[test]
fn loss_is_the_share_of_snapshots_that_did_not_come() {
    for (loss, margin) in [(0.0, 0.0), (0.2, 0.06)] {
        let mut sim = at_the_origin();
        let alice = sim.join("Alice", path(50, loss));
        let mut readings = Vec::new();
        sim.watch(20.0, |sim| readings.push(f64::from(sim.session(alice).snapshot_loss())));
        within(readings.iter().sum::<f64>() / readings.len() as f64, loss, margin);
    }
}

#[test]
fn a_body_appears_moves_at_its_speed_and_leaves() {
    let mut sim = at_the_origin();
    let alice = sim.join("Alice", path(50, 0.0));
    let bob = sim.join("Bob", path(50, 0.0));
    let mut view = View::default();
    let mut changes = |sim: &mut Simulation| {
        sim.run(1.0);
        let events = std::iter::from_fn(|| view.next_event(sim.session(alice)));
        events.filter(|event| !matches!(event, Event::Update(_))).collect::<Vec<_>>()
    };
    sim.session(bob).set_input(ahead(Gait::Walk, 0.0));
    assert_eq!(changes(&mut sim), [Event::Appeared(EntityId::Actor(2))]);
    let now = sim.now;
    let velocity = view::bodies(sim.session(alice), now)[0].velocity;
    assert!(velocity.distance(Vec3::NEG_Z * 1.65) < 0.25, "{velocity}");
    assert_eq!(changes(&mut sim), []);
    sim.command("Teleport 400 0 0 Bob");
    assert_eq!(changes(&mut sim), [Event::Disappeared(EntityId::Actor(2))]);
}

#[test]
fn things_are_listed_nearest_first_and_have_verbs_only_in_reach() {
    let mut sim = at_the_origin();
    let alice = sim.join("Alice", path(100, 0.0));
    for line in ["Spawn bed", "Teleport 0 0 2", "Spawn Knife"] {
        sim.command(line);
    }
    let mut view = View::default();
    sim.watch(1.5, |sim| view.watch(sim.session(alice), Scope::Nearby));
    let now = sim.now;
    let things = view::things(sim.session(alice), now);
    let shown: Vec<_> = things.iter().map(|thing| (thing.label.as_str(), thing.verbs.len())).collect();
    assert_eq!(shown, [("Knife", 1), ("Bed", 0)]);
}

#[test]
fn an_items_weight_includes_what_is_in_it_and_a_failed_sprint_is_explained() {
    let mut sim = at_the_origin();
    let alice = sim.join("Alice", path(50, 0.0));
    sim.command("Give Waterskin 1");
    sim.session(alice).set_input(Input { stance: Stance::Crouched, ..ahead(Gait::Sprint, 0.0) });
    sim.run(1.0);
    let now = sim.now;
    within(view::inventory(sim.session(alice)).carried[0].weight_kg, 0.2 + 40.0 * 0.02, 1e-9);
    assert_eq!(
        view::player(sim.session(alice), now).unwrap().hindrance.as_deref(),
        Some("Stand up to sprint.")
    );
}
