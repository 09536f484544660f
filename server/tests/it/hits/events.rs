//! Who hears of a shot, and how often.

use lambeer_client::messages::{Deed, Impact, Outcome, Strike};
use lambeer_client::{BodyPart, Update};
use lambeer_transport::Conditions;

use super::{Duel, SETTLE_S, events_in, steady};
use crate::network::path;

#[test]
fn shots_and_impacts_reach_those_near_once_each_and_nobody_else() {
    let mut duel = Duel::new(steady(), path(80, 0.0), "Rifle");
    let bad = Conditions { duplication: 0.1, reordering: 0.05, ..path(150, 0.05) };
    let listeners = [("Carol", 20, 30), ("Dave", 190, 30), ("Erin", 210, 0)].map(|(name, x, heard)| {
        let client = duel.join(name, bad);
        duel.command(&format!("Teleport {x} 0 0 {name}"));
        (client, heard)
    });
    duel.run(SETTLE_S);
    duel.aim_at(BodyPart::Torso);
    for _ in 0..30 {
        duel.press(Strike::Primary);
        duel.run(0.15);
    }
    duel.run(SETTLE_S);
    for (client, heard) in listeners.into_iter().chain([(duel.alice, 30), (duel.bob, 30)]) {
        let updates = duel.updates(client);
        let shots = events_in::<Deed>(&updates).iter().filter(|deed| deed.outcome == Outcome::Shot).count();
        let impacts = events_in::<Impact>(&updates).iter().filter(|impact| impact.flesh).count();
        assert_eq!((shots, impacts), (heard, heard), "{client:?}");
    }
}

#[test]
fn a_shot_is_heard_before_its_impact() {
    let mut duel = Duel::new(steady(), path(80, 0.0), "Rifle");
    duel.aim_at(BodyPart::Torso);
    duel.fire();
    let updates = duel.sim.updates(duel.bob);
    let is_impact = |update: &Update| match update {
        Update::Event(event) => Some(event.read::<Impact>().is_some()),
        _ => None,
    };
    assert_eq!(updates.iter().filter_map(is_impact).collect::<Vec<_>>(), [false, true]);
}
