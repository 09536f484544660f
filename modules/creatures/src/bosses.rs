//! Bosses: their lairs, their return, and the buff for killing one.

use std::collections::BTreeMap;
use std::time::Duration;

use lambeer_sim::events::{CreatureDied, CreatureWasHit};
use lambeer_sim::history::{Entry, EntryKind};
use lambeer_sim::host::ground::GroundChanged;
use lambeer_sim::rules::suggest;
use lambeer_sim::{ActorId, CreatureId, Data, Phase, Setup, Site, SpeciesId, Vec3, World};
use serde::{Deserialize, Serialize};

use crate::Creatures;
use crate::tuning::{self, Tuning};

/// The kind of site that a boss lives at. Its tag is the species.
pub(crate) const LAIR: &str = "lair";

/// A boss appears this near its lair, which may have a rock in the middle.
const LAIR_M: f32 = 5.0;

/// A map's further lairs stay empty.
const MAX_LAIRS: usize = 100;

/// What is saved on a boss.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Boss {
    /// There is none for one that an admin made.
    pub(crate) lair: Option<Vec3>,
    /// The Health that each player has taken from it.
    dealt: BTreeMap<ActorId, f64>,
}

impl Data for Boss {
    const NAME: &'static str = "creatures.boss";
}

/// The state of each lair that has had a boss, by its species and its number among that species' lairs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lairs(BTreeMap<String, Lair>);

impl Data for Lairs {
    const NAME: &'static str = "creatures.lairs";
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Lair {
    Occupied(CreatureId),
    /// The world time at which its boss died. The length of the wait is not saved, so a reload changes that at once.
    EmptySince(Duration),
}

/// One of the map's lairs.
pub(crate) struct LairSite {
    pub(crate) name: String,
    pub(crate) species: String,
    pub(crate) position: Vec3,
}

/// Declares the bosses' steps, and returns the map's lairs.
pub(crate) fn declare(setup: &mut Setup<Creatures>, tuning: &Tuning) -> Vec<LairSite> {
    setup.history_kind(EntryKind::new("boss", "A boss was killed."));
    setup.each_tick(Phase::Act, |this, world| {
        if world.clock().every(Duration::from_secs(1)) {
            this.lair_sites.iter().for_each(|site| this.tend_lair(world, site));
        }
    });
    setup.on(Creatures::count_damage);
    setup.on(Creatures::reward);
    setup.on(Creatures::move_homes);

    let bosses =
        || tuning.species.iter().filter(|(_, rules)| rules.boss.is_some()).map(|(id, _)| id.as_str());
    let sites: Vec<Site> =
        setup.map().sites.iter().filter(|site| site.kind == LAIR).take(MAX_LAIRS).cloned().collect();
    let mut lairs: Vec<LairSite> = Vec::new();
    for Site { tag, position, .. } in sites {
        if bosses().any(|id| id == tag) {
            let number = lairs.iter().filter(|earlier| earlier.species == tag).count() + 1;
            lairs.push(LairSite { name: format!("{tag} {number}"), species: tag, position });
        } else {
            let problem = format!(
                "the map has a lair with the tag `{tag}`, which is no boss{}",
                suggest(&tag, bosses())
            );
            setup.doubt(setup.bad_rule("species", problem));
        }
    }
    lairs
}

impl Creatures {
    fn tend_lair(&self, world: &mut World, site: &LairSite) {
        let Some(species) = world.creatures.find_species(&site.species) else { return };
        let is_off = *self.tuning.population.scale == 0.0;
        match self.lair(world, site) {
            Some(Lair::Occupied(id)) if is_off => {
                world.creatures.remove(id);
                world.data.get_mut(self.lairs).0.remove(&site.name);
            }
            Some(Lair::Occupied(id)) if world.creatures.get(id).is_none() => self.vacate(world, id),
            Some(Lair::Occupied(_)) => {}
            _ if is_off || self.returns_in(world, site).is_some_and(|left| !left.is_zero()) => {}
            _ => {
                // A lair has one try a second, so its work needs no counting.
                let mut uncounted = usize::MAX;
                let Some(id) = self.appear_near(world, species, site.position, LAIR_M, &mut uncounted) else {
                    return;
                };
                let boss = &mut world.creatures[id];
                boss.data.get_mut(self.boss).lair = Some(boss.position());
                world.data.get_mut(self.lairs).0.insert(site.name.clone(), Lair::Occupied(id));
            }
        }
    }

    pub(crate) fn lair(&self, world: &World, site: &LairSite) -> Option<Lair> {
        world.data.get(self.lairs).0.get(&site.name).copied()
    }

    /// Returns how long it is until an empty lair's boss may return.
    pub(crate) fn returns_in(&self, world: &World, site: &LairSite) -> Option<Duration> {
        let Lair::EmptySince(since) = self.lair(world, site)? else { return None };
        let rules = self.boss_rules(world.creatures.find_species(&site.species)?)?;
        Some((since + rules.returns_s.duration()).saturating_sub(world.clock().now()))
    }

    /// A boss keeps going back to its home, so that must be somewhere it can stand.
    fn move_homes(&self, world: &mut World, _: &GroundChanged) {
        let homes = world.creatures.all().filter_map(|it| Some((it.id(), it.data.get(self.boss).lair?)));
        for (id, home) in homes.collect::<Vec<_>>() {
            world.creatures[id].data.get_mut(self.boss).lair = Some(world.back_on_the_ground(home));
        }
    }

    /// Starts the wait of the lair that a boss had.
    fn vacate(&self, world: &mut World, boss: CreatureId) {
        let now = world.clock().now();
        if world.data.get(self.lairs).0.values().any(|lair| *lair == Lair::Occupied(boss)) {
            let lairs = world.data.get_mut(self.lairs).0.values_mut();
            lairs
                .filter(|lair| **lair == Lair::Occupied(boss))
                .for_each(|lair| *lair = Lair::EmptySince(now));
        }
    }

    fn boss_rules(&self, species: SpeciesId) -> Option<&tuning::Boss> {
        self.rules_of(species)?.boss.as_ref()
    }

    fn count_damage(&self, world: &mut World, event: &CreatureWasHit) {
        let boss =
            world.creatures.get_mut(event.hit.victim).filter(|it| self.boss_rules(it.species()).is_some());
        if let (Some(boss), Some(attacker)) = (boss, event.hit.attacker) {
            *boss.data.get_mut(self.boss).dealt.entry(attacker).or_default() += event.taken;
        }
    }

    /// Gives the buff to those who dealt their share, whether or not they are online or alive.
    fn reward(&self, world: &mut World, died: &CreatureDied) {
        let Some(rules) = self.boss_rules(died.species) else { return };
        self.vacate(world, died.id);
        let species = world.creatures.species(died.species);
        let label = species.described.label.clone();
        // A sum of hits may miss an exact tenth by a rounding error.
        let least = species.health * *rules.share - 1e-6;
        let mut text = match died.killer {
            Some(killer) => format!("{} killed {label} ({})", world.name_of(killer), died.id),
            None => format!("{label} ({}) died", died.id),
        };
        let mut rewarded = Vec::new();
        if let Some(buff) = rules.buff.as_ref().and_then(|id| world.find_effect(id)) {
            for (&player, _) in died.data.get(self.boss).dealt.iter().filter(|(_, dealt)| **dealt >= least) {
                // A player may have been forgotten since.
                if world
                    .actors
                    .edit(player)
                    .is_some_and(|body| body.identity().is_some() && !body.effects.has(buff))
                {
                    world.apply_effect(player, buff);
                    world.tell(
                        player,
                        &format!("{label} is dead. You have gained {}.", world.effect(buff).label),
                    );
                    text += &format!(
                        "{} {}",
                        if rewarded.is_empty() { "; its buff went to" } else { "," },
                        world.name_of(player)
                    );
                    rewarded.push(player.0);
                }
            }
        }
        world.record(
            Entry::new("boss", text).player(died.killer).at(died.position).with("rewarded", rewarded),
        );
    }
}
