//! The cheats that set a bot up, when there is RCON. Without it bots make do with what they find.

use lambeer_client::{Session, Stat, Vec3};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::{evade, route};
use crate::behaviour::{Behaviour, Cheat};
use crate::scenario::Group;

/// The item kind of each gun that bots use, with that of its rounds.
pub(super) const GUNS: [(&str, &str); 5] = [
    ("Rifle", "RifleRound"),
    ("Shotgun", "Shell"),
    ("LongRifle", "LongRound"),
    ("Pistol", "PistolRound"),
    ("HeavyPistol", "HeavyPistolRound"),
];
pub(super) const PROPS: [&str; 3] = ["Chair", "Microwave", "Bottle"];
pub(super) const BLADES: [&str; 6] =
    ["FireAxe", "Sledgehammer", "Crowbar", "Knife", "Hammer", "WoodenMallet"];

/// Each bot gets stats of its own, so that a neighbour's could not pass the checks. They outlast a death.
pub(super) fn own_stats(group: &Group, rng: &mut impl Rng) -> Vec<String> {
    let sleep = if group.behaviour == Behaviour::Sleep { 20..35 } else { 60..100 };
    let stats = [
        ("hunger", 40..100),
        ("thirst", 40..100),
        ("immunity", 40..100),
        ("energy", 70..100),
        ("sleep", sleep),
    ];
    stats.map(|(stat, range)| format!("SetStat {stat} {}", rng.random_range(range))).into()
}

pub(super) fn for_new_life(group: &Group, session: &Session, rng: &mut impl Rng) -> Vec<String> {
    // A character from an earlier run still has its things.
    let is_equipped = session.mirror().inventory().carried().next().is_some();
    let everyday = ["Backpack", "Shirt", "CookedMeat 2", "Water 2", "Bandage 2", "Splint"];
    let usual = everyday.into_iter().chain(tools(group, rng)).filter(|_| !is_equipped).map(str::to_owned);
    usual.chain(lacking_from_kit(group, session)).map(|item| format!("Give {item}")).collect()
}

/// Yields each item of the group's own kit of which the bot has none to spare.
fn lacking_from_kit(group: &Group, session: &Session) -> impl Iterator<Item = String> {
    group.kit.iter().filter(|item| !has_spare(session, &item.kind)).map(ToString::to_string)
}

fn has_spare(session: &Session, kind: &str) -> bool {
    let inventory = session.mirror().inventory();
    inventory.all_of(kind).any(|item| !inventory.is_loaded(item))
}

/// Says which item of a kit the server does not have, if there is one.
pub(super) fn unknown_item(groups: &[Group], session: &Session) -> Option<String> {
    let inventory = session.mirror().inventory();
    let unknown =
        groups.iter().flat_map(|group| &group.kit).find(|it| inventory.kind_number(&it.kind).is_none())?;
    let kinds = (0..=u16::MAX).map_while(|number| inventory.kind(number));
    let names = kinds.map(|kind| kind.id.trim_start_matches("Item."));
    let advice = lambeer_server::sim::rules::suggest(unknown.kind.trim_start_matches("Item."), names);
    Some(format!("a kit has `{}`, but the server has no such item{advice}", unknown.kind))
}

fn tools(group: &Group, rng: &mut impl Rng) -> Vec<&'static str> {
    let loadouts: &[&[&str]] = match (group.behaviour, group.cheat) {
        _ if !group.kit.is_empty() => &[],
        (_, Some(Cheat::IllegalPair)) => &[&["Rifle", "Pistol", "RifleRound 60"]],
        (_, Some(Cheat::FireRate | Cheat::BackDated)) => &[&["Pistol", "PistolMagazine", "PistolRound 60"]],
        (Behaviour::Fight | Behaviour::Squad | Behaviour::Hunt, _) => &[
            &["Rifle", "RifleMagazine", "RifleRound 30", "Helmet"],
            &["Pistol", "PistolMagazine", "PistolRound 30", "PlateCarrier"],
            &["Shotgun", "Shell 18", "Helmet"],
            &["LongRifle", "LongRound 15"],
        ],
        (Behaviour::DualWield, _) => {
            &[&["Pistol", "HeavyPistol", "PistolMagazine", "HeavyPistolMagazine"], &["Knife", "Hammer"]]
        }
        (Behaviour::Melee, _) => &[
            &["FireAxe"],
            &["Crowbar"],
            &["Sledgehammer"],
            &["Chair"],
            &["Microwave"],
            &["Bottle 2", "Knife"],
        ],
        (Behaviour::Haul, _) => &[&["Stone 33"]],
        (Behaviour::Loot, _) => &[&["Cloth 4"]],
        (Behaviour::Gather, _) => &[&["Waterskin"]],
        (Behaviour::Chop, _) => &[&["FireAxe"]],
        (Behaviour::Farm, _) => &[&["Shovel", "PotatoSeed 4"], &["Shovel", "CornSeed 4"]],
        (Behaviour::Build, _) => &[&["Hammer", "Wood 30", "Stone 8", "CodeLock", "Cloth 3"]],
        (Behaviour::Raid, _) => &[&["TimedCharge 2"]],
        _ => &[&[]],
    };
    loadouts.choose(rng).map_or(Vec::new(), |loadout| loadout.to_vec())
}

/// Returns what keeps a bot going for hours, when the map has not.
pub(super) fn resupply(group: &Group, session: &Session, rng: &mut impl Rng) -> Vec<String> {
    let behaviour = group.behaviour;
    let mirror = session.mirror();
    let inventory = session.mirror().inventory();
    let has = |kind: &str| has_spare(session, kind);
    let is_low = |stat| mirror.stat(stat).is_some_and(|value| value < 35.0);
    let mut items: Vec<_> = GUNS
        .iter()
        .filter(|(gun, rounds)| has(gun) && !has(rounds) && behaviour.fights())
        .filter(|(gun, _)| !group.kit.iter().any(|item| item.is(gun)))
        .map(|(_, rounds)| format!("{rounds} 20"))
        .collect();
    items.extend(is_low(Stat::Thirst).then(|| "Water 2".to_owned()));
    items.extend(is_low(Stat::Hunger).then(|| "CookedMeat 2".to_owned()));
    items.extend(lacking_from_kit(group, session));
    if behaviour == Behaviour::Melee
        && group.kit.is_empty()
        && !BLADES.iter().chain(&PROPS).any(|kind| has(kind))
    {
        items.extend(PROPS.choose(rng).map(|prop| (*prop).to_owned()));
    }
    let count = |kind| inventory.all_of(kind).map(|stack| stack.count).sum::<u32>();
    let stock: &[_] = match behaviour {
        Behaviour::Build => &[("Wood", 25), ("Stone", 8), ("CodeLock", 1), ("Cloth", 1)],
        Behaviour::Farm => &[("RawWater", 6)],
        Behaviour::Raid => &[("TimedCharge", 2)],
        _ => &[],
    };
    let short = stock.iter().filter(|(kind, wanted)| count(kind) < *wanted);
    items.extend(short.map(|(kind, wanted)| format!("{kind} {}", wanted - count(kind))));
    items.into_iter().map(|item| format!("Give {item}")).collect()
}

/// Returns the command that tops up the zombies around a bot, if its group has any and too few are left.
pub(super) fn zombies(group: &Group, session: &Session, here: Vec3, rng: &mut impl Rng) -> Option<String> {
    const AROUND_M: f32 = 40.0;
    const AHEAD_M: f32 = 22.0;
    let missing = usize::from(group.zombies).checked_sub(evade::threats(session, here, AROUND_M).count());
    let missing = missing.filter(|missing| *missing > 0)?;
    let at = route::spot_near(session.geometry()?, here + session.input().heading() * AHEAD_M, rng)?;
    Some(format!("Creature walker {} {} {} {missing}", at.x, at.y, at.z))
}
