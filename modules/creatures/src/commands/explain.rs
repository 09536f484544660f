//! The queries. A world may hold tens of thousands of creatures, so a long reply is written off the world's thread.

use lambeer_nav::Way;
use lambeer_sim::commands::{Outcome, Reply, rounded};
use lambeer_sim::{Creature, CreatureId, Vec3, World};
use serde_json::json;

use crate::Creatures;
use crate::bosses::Lair;
use crate::mind::{Goal, Mind, Move, Reason};

/// The most that `creatures map` gives, the awake ones first.
const MAX_MAPPED: usize = 3000;

/// What is copied of a creature for a list.
struct Row {
    id: CreatureId,
    /// Its species' place among them all.
    species: usize,
    position: Vec3,
    health: f64,
    state: &'static str,
}

fn state(creature: &Creature) -> &'static str {
    if creature.is_awake() { creature.doing.name() } else { "dormant" }
}

/// Copies some creatures, and the ids of the species.
fn copy(world: &World, most: usize) -> (Vec<Row>, Vec<String>) {
    let row = |it: &Creature| Row {
        id: it.id(),
        species: it.species().0,
        position: it.position(),
        health: it.health(),
        state: state(it),
    };
    let species = world.creatures.all_species().map(|(_, species)| species.id.clone());
    (world.creatures.all().take(most).map(row).collect(), species.collect())
}

fn show(place: Vec3) -> String {
    format!("{:.0} {:.0} {:.0}", place.x, place.y, place.z)
}

pub(super) fn list(_: &Creatures, world: &mut World, (): ()) -> Outcome {
    let (rows, species) = copy(world, usize::MAX);
    let awake = world.creatures.awake().len();
    let dormant = world.creatures.dormant().len();
    let list = Reply::deferred(move || {
        let line = |&Row { id, species: number, position, health, state }: &Row| {
            let species = &species[number];
            let health = rounded(health);
            Reply::new(
                format!("{id} {species:<10} {state:<13} health {health:<6.0} at {}", show(position)),
                json!({ "id": id, "species": species, "position": position.to_array().map(rounded), "health": health, "state": state }),
            )
        };
        Reply::list("creatures", rows.iter().map(line))
    });
    Ok(list
        .about(&format!("{awake} awake, {dormant} dormant"), json!({ "awake": awake, "dormant": dormant })))
}

pub(super) fn map(_: &Creatures, world: &mut World, (): ()) -> Outcome {
    let (rows, species) = copy(world, MAX_MAPPED);
    let total = world.creatures.awake().len() + world.creatures.dormant().len();
    Ok(Reply::deferred(move || {
        let tenths = |metres: f32| (f64::from(metres) * 10.0).round() / 10.0;
        let dot = |row: &Row| {
            json!([row.id, species[row.species], row.state, tenths(row.position.x), tenths(row.position.z)])
        };
        let text = format!("{} of {total} creatures; add --json for their places", rows.len());
        Reply::new(text, json!({ "total": total, "dots": Vec::from_iter(rows.iter().map(dot)) }))
    }))
}

pub(super) fn species(this: &Creatures, world: &mut World, (): ()) -> Outcome {
    let rows = world.creatures.all_species().map(|(number, species)| {
        let count = world.creatures.count_of(number);
        let described = &species.described;
        let is_boss = this.rules_of(number).is_some_and(|rules| rules.boss.is_some());
        Reply::new(
            format!("{:<10} {count:>6}  {}", species.id, described.description).trim_end(),
            json!({
                "id": species.id,
                "label": described.label,
                "colour": described.colour,
                "health": species.health,
                "hostile": described.is_hostile,
                "boss": is_boss,
                "count": count,
            }),
        )
    });
    Ok(Reply::list("species", rows))
}

pub(super) fn lairs(this: &Creatures, world: &mut World, (): ()) -> Outcome {
    let rows = this.lair_sites.iter().map(|site| {
        let boss = if let Some(Lair::Occupied(id)) = this.lair(world, site) { Some(id) } else { None };
        let returns_in_s = this.returns_in(world, site).map(|left| left.as_secs_f64().ceil());
        let state = match (boss, returns_in_s) {
            (Some(id), _) => format!("has {}", world.name_of_creature(id)),
            _ if *this.tuning.population.scale == 0.0 => "stays empty, since population.scale is 0".into(),
            (None, Some(seconds @ 1.0..)) => format!("is empty for {seconds} s more"),
            (None, _) => "is empty until no player is near it or in sight of it".into(),
        };
        Reply::new(
            format!("{:<10} at {}  {state}", site.species, show(site.position)),
            json!({ "species": site.species, "position": site.position.to_array().map(rounded), "boss": boss, "returns_in_s": returns_in_s }),
        )
    });
    Ok(Reply::list("lairs", rows))
}

pub(super) fn why(this: &Creatures, world: &mut World, word: String) -> Outcome {
    let creature = super::find(world, &word)?;
    let mind = Mind::of(creature);
    let now = world.clock().now();
    let tenths = |time: std::time::Duration| (time.as_secs_f64() * 10.0).round() / 10.0;
    let is_busy = mind.goal.is_pursuit() || matches!(mind.goal, Goal::Flee(_));
    let because = match creature.is_awake() {
        true => reason(world, &mind, tenths(now.saturating_sub(mind.reason_at))),
        false if this.is_near_a_player(world, creature.position()) => {
            "it is about to wake, unless too many are awake".into()
        }
        false => format!("no player is within {} m", *this.tuning.awake_m),
    };
    Ok(Reply::fields(json!({
        "id": creature.id(),
        "species": world.creatures.species(creature.species()).id,
        "position": creature.position().to_array().map(rounded),
        "yaw": rounded(creature.yaw_degrees()),
        "health": rounded(creature.health()),
        "effects": Vec::from_iter(creature.effects.shown().map(|effect| effect.id())),
        "state": state(creature),
        "because": because,
        "wants": goal(world, &mind),
        "prey": mind.goal.prey(),
        "way": mind.course.way.filter(|_| mind.goal != Goal::Rest).map(way),
        "move": mind.making.map(|(making, ends)| format!("{}, for {} s more", name(making), tenths(ends.saturating_sub(now)))),
        "gives_up_in_s": is_busy.then(|| tenths(mind.goal_ends.saturating_sub(now))),
    })))
}

fn reason(world: &World, mind: &Mind, ago_s: f64) -> String {
    match mind.reason {
        Reason::Nothing => "it has noticed nothing".into(),
        Reason::Saw(player) => format!("it saw {} {ago_s} s ago", world.name_of(player)),
        Reason::LostSightOf(player) => format!("it lost sight of {} {ago_s} s ago", world.name_of(player)),
        Reason::Heard(cause) => format!("it heard a noise ({cause}) {ago_s} s ago"),
        Reason::HitBy(player) => format!("it was hit by {} {ago_s} s ago", world.name_of(player)),
        Reason::GaveUp => format!("it lost interest {ago_s} s ago"),
    }
}

fn goal(world: &World, mind: &Mind) -> String {
    match mind.goal {
        Goal::Rest => "to stand still".into(),
        Goal::Wander(to) => format!("to stroll toward {}", show(to)),
        Goal::Return(to) => format!("to go back to {}", show(to)),
        Goal::Investigate(to) => format!("to look at {}", show(to)),
        Goal::Chase(prey, _) => format!("to catch {}", world.name_of(prey)),
        Goal::Flee(from) => format!("to get away from {}", show(from)),
    }
}

fn way(way: Way) -> String {
    match way {
        Way::Straight => "straight there".into(),
        Way::Via(turn) => format!("by way of {}", show(turn)),
        Way::Blocked(end) => format!("as far as {}, and no further", show(end)),
        Way::Through(_, wall) => format!("through what has been built at {}", show(wall)),
        Way::Searching => "it is still being searched for".into(),
    }
}

fn name(making: Move) -> &'static str {
    match making {
        Move::WindingUp(_) => "winding up a blow",
        Move::Battering(..) => "winding up a blow at a structure",
        Move::Bracing => "bracing to charge",
        Move::Charging(_) => "charging",
        Move::Screaming => "screaming",
        Move::Stunned => "stunned",
    }
}
