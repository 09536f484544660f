//! The game that targets play in.

use lambeer_sim::harness::{Client, Harness, Target};
use lambeer_sim::messages::{Attack, Hand, Strike};
use lambeer_sim::{Blueprint, Map};

pub(super) fn blueprint() -> Blueprint {
    thread_local!(static FLAT: Blueprint = Blueprint::new(Map::flat(), lambeer_server::built_in_modules()));
    FLAT.with(Blueprint::clone)
}

/// Gives Bob something to do with every module, and puts Alice in front of him.
pub(super) const PROPS: [&str; 11] = [
    "Teleport 0 0 0 Bob",
    "Teleport 0 0 -1.5 Alice",
    "Give Backpack Bob",
    "Give Pistol Bob",
    "Give PistolRound 30 Bob",
    "Give Knife Bob",
    "Give CookedMeat Bob",
    "Give Cloth 5 Bob",
    "Give Campfire Bob",
    "Spawn bed Bob",
    "Spawn Bottle Bob",
];

/// What can be added to that, for the modules that need more. Each takes time to make, so an input has to ask for it.
pub(super) const SETS: [&[&str]; 4] = [
    &[
        "Base house 20 0 Bob",
        "Teleport 20 0.2 0 Bob",
        "Give Hammer Bob",
        "Give Wood 20 Bob",
        "Give CodeLock Bob",
        "Give TimedCharge Bob",
    ],
    &["Teleport -20 0 0 Bob", "Vehicle pickup Bob", "Give FuelCan Bob", "Give VehicleParts Bob"],
    &["Teleport 0 0 20 Bob", "Plant potato Bob", "Give Shovel Bob", "Give Water Bob", "Give PotatoSeed Bob"],
    &[
        "TeleportTo Alice Bob",
        "Team Alice Bob",
        "Damage 200 Alice",
        "Creature walker 0 0 -6 2",
        "Skill strength 3 Bob",
    ],
];

/// Returns Alice and Bob too.
pub(super) fn stage(blueprint: Blueprint) -> (Harness, Client, Client) {
    let mut game = Harness::new(blueprint);
    let alice = game.connect("Alice", "Alice");
    let bob = game.connect("Bob", "Bob");
    for line in PROPS {
        let reply = game.try_command(line);
        assert!(!reply.starts_with("error:"), "{line}: {reply}");
    }
    game.step();
    (game, alice, bob)
}

/// Makes each set in turn, and has Bob use whatever is at hand there. Any of that may be refused.
pub(super) fn play_everything(game: &mut Harness) {
    game.connect("Alice", "Alice");
    let bob = game.connect("Bob", "Bob");
    for set in [&PROPS[..]].into_iter().chain(SETS) {
        set.iter().for_each(|line| _ = game.try_command(line));
        game.step();
        if game.seat(bob).closed.is_some() {
            return;
        }
        let here = game.world().actors[game.actor(bob)].position();
        let near = game.world().things.all().filter(|thing| thing.position().distance(here) < 4.0);
        let mut near = Vec::from_iter(near.map(|thing| Target::Thing(thing.id().0)));
        near.sort();
        for target in near.into_iter().take(3) {
            if let Some(offer) = game.verbs(bob, target).into_iter().find(|offer| offer.refusal.is_none()) {
                game.invoke(bob, target, &offer.id);
            }
        }
        game.seat(bob).input.forward = 127;
        game.act(bob, &Attack { hand: Hand::Right, strike: Strike::Primary, yaw: 0, pitch: 0, view: 256 });
        game.tick(10);
        game.seat(bob).input.forward = 0;
    }
    for line in [
        "why Bob",
        "structures show 1",
        "creatures",
        "vehicles",
        "plots",
        "teams",
        "Kill Alice",
        "deaths Alice",
    ] {
        game.try_command(line);
    }
    game.step();
}

/// What no input may bring about.
pub(super) fn assert_sound(game: &mut Harness) {
    assert_eq!(game.json("audit items")["balanced"], true);
    let actors = &game.game().world().actors;
    for actor in actors.active().map(|id| &actors[id]) {
        assert!(actor.position().is_finite());
        assert!(actor.stats().iter().all(|stat| (0.0..=100.0).contains(stat)));
    }
    game.save();
}
