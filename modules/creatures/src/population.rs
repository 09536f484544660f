//! Keeping each habitat as full as the rules say, out of players' sight.

use std::collections::BTreeMap;
use std::time::Duration;

use lambeer_sim::events::{Appearing, ChoosingSpawn, Reloaded};
use lambeer_sim::motion::Vec3Swizzles;
use lambeer_sim::{Creature, CreatureId, Phase, Refusal, Setup, Site, SpeciesId, Stance, Vec3, World};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::Creatures;
use crate::tuning::{Habitat, Temper};

const EVERY: Duration = Duration::from_secs(1);

/// How much is done in one second's round. Trying a place, a line of sight or a removal each count as one.
const WORK_PER_ROUND: usize = 800;

/// A creature has strayed once it is this far outside its site's radius.
const STRAY_M: f32 = 40.0;

/// The creatures of each habitat, by its name.
#[derive(Default)]
struct Census(BTreeMap<String, Herd>);

#[derive(Default)]
struct Herd {
    /// The positions of the habitat's sites, once they have been looked up.
    sites: Option<Vec<Vec3>>,
    /// Each place belongs to one site, so the dead are replaced where they lived.
    places: Vec<Option<CreatureId>>,
    /// How many there should be.
    target: usize,
    /// How many may appear now. It grows with time, and jumps when the target rises, as it does at the start of a run.
    owed: f64,
}

impl Habitat {
    pub(crate) fn has(&self, site: &Site) -> bool {
        site.kind == self.site && (self.tags.is_empty() || self.tags.contains(&site.tag))
    }
}

pub(crate) fn declare(setup: &mut Setup<Creatures>) {
    setup.each_tick(Phase::Act, |this, world| {
        if world.clock().every(EVERY) {
            this.populate(world);
        }
    });
    setup.on(|_, world, _: &Reloaded| {
        world.scratch.get_mut::<Census>().0.values_mut().for_each(|herd| herd.sites = None)
    });
    setup.review(Creatures::keep_spawns_safe);
}

impl Creatures {
    fn populate(&self, world: &mut World) {
        let Census(mut herds) = std::mem::take(world.scratch.get_mut());
        for (_, herd) in herds.extract_if(.., |name, _| !self.tuning.habitats.contains_key(name)) {
            herd.places.into_iter().flatten().for_each(|id| drop(world.creatures.remove(id)));
        }
        let mut work = WORK_PER_ROUND;
        for (habitats_left, (name, habitat)) in
            (1..=self.tuning.habitats.len()).rev().zip(&self.tuning.habitats)
        {
            // A habitat that has no room must not use up the turns of the others.
            let mut share = work / habitats_left;
            work -= share;
            let herd = herds.entry(name.clone()).or_default();
            self.resize(world, habitat, herd, &mut share);
            self.refill(world, habitat, herd, &mut share);
            work += share;
        }
        *world.scratch.get_mut() = Census(herds);
    }

    /// Gives a herd as many places as the rules say, and frees those of the dead and of strays.
    fn resize(&self, world: &mut World, habitat: &Habitat, herd: &mut Herd, work: &mut usize) {
        let sites = herd.sites.get_or_insert_with(|| {
            world.map().sites.iter().filter(|site| habitat.has(site)).map(|site| site.position).collect()
        });
        let rules = &self.tuning.population;
        let target = (sites.len() as f64 * *habitat.per_site * *rules.scale).round() as usize;
        let target = target.min(lambeer_sim::Creatures::MAX);
        herd.owed += target.saturating_sub(herd.target) as f64
            + target as f64 * EVERY.as_secs_f64() / *rules.returns_s;
        herd.target = target;
        herd.places.resize(herd.places.len().max(target), None);

        for (number, place) in herd.places.iter_mut().enumerate() {
            let Some(creature) = place.and_then(|id| world.creatures.get(id)) else {
                *place = None;
                continue;
            };
            // One that was led far away gives up its place once nobody is near, or a town could be emptied for good. A
            // wounded one stays, since a player may come back for it.
            let is_whole = creature.health() == world.creatures.species(creature.species()).health;
            let has_strayed = || {
                is_whole
                    && creature.position().distance(site_of(number, sites)) > habitat.radius_m.f32() + STRAY_M
            };
            let must_go = target == 0 || (!creature.is_awake() && (number >= target || has_strayed()));
            if must_go && *work > 0 {
                *work -= 1;
                world.creatures.remove(creature.id());
                *place = None;
            }
        }
        while herd.places.len() > target && herd.places.pop_if(|place| place.is_none()).is_some() {}
    }

    /// Tries to fill as many of a herd's empty places as it is owed.
    fn refill(&self, world: &mut World, habitat: &Habitat, herd: &mut Herd, work: &mut usize) {
        let mut empty: Vec<_> = (0..herd.target).filter(|number| herd.places[*number].is_none()).collect();
        herd.owed = herd.owed.min(empty.len() as f64);
        let weights: Vec<_> = habitat.species.iter().collect();
        for _ in 0..(herd.owed * 2.0) as usize + 8 {
            if herd.owed < 1.0 || *work == 0 {
                return;
            }
            *work -= 1;
            let rng = world.rng(self.dice);
            let Ok((name, _)) = weights.choose_weighted(rng, |(_, weight)| u32::from(**weight)) else {
                return;
            };
            let pick = rng.random_range(0..empty.len());
            let Some(species) = world.creatures.find_species(name) else { return };
            let site = site_of(empty[pick], herd.sites.as_deref().unwrap_or_default());
            if let Some(id) = self.appear_near(world, species, site, habitat.radius_m.f32(), work) {
                herd.places[empty.swap_remove(pick)] = Some(id);
                herd.owed -= 1.0;
            }
        }
    }

    /// Tries one place near a site, and makes a creature there if it can stand and nobody would see it appear.
    pub(crate) fn appear_near(
        &self,
        world: &mut World,
        species: SpeciesId,
        site: Vec3,
        radius_m: f32,
        work: &mut usize,
    ) -> Option<CreatureId> {
        let offset = self.within(world, radius_m);
        let at = site + Vec3::new(offset.x, 0.0, offset.y);
        let map = world.map();
        // The floor that is as high above the ground as the site is.
        let height_m = site.y - map.geometry.height_at(site.x, site.z);
        let feet = self.floor_near(world, at.with_y(map.geometry.height_at(at.x, at.z) + height_m))?;
        let is_dry = map.sea_level_m.is_none_or(|sea_m| feet.y >= sea_m);
        let facing = self.within(world, 1.0);
        let is_allowed = is_dry && world.attempt(&mut Appearing::new(feet, None)).is_ok();
        (is_allowed && self.is_unseen(world, feet, work))
            .then(|| world.creatures.spawn(species, feet, facing))?
    }

    /// Returns where a body can stand at a point, on the highest floor that is not above it.
    pub(crate) fn floor_near(&self, world: &World, point: Vec3) -> Option<Vec3> {
        let geometry = &world.map().geometry;
        let feet = point.with_y(geometry.floor_at(point));
        match self.walker {
            Some(walker) => walker.stand(geometry, feet.xz(), feet.y),
            None => geometry.fits(feet, Stance::Standing).then_some(feet),
        }
    }

    fn is_unseen(&self, world: &World, feet: Vec3, work: &mut usize) -> bool {
        let players = || world.actors.present().map(|id| &world.actors[id]);
        let is_within = |at: Vec3, metres: f32| at.distance_squared(feet) <= metres * metres;
        let eye = feet + Vec3::Y * Stance::Standing.eye_m();
        !players().any(|body| is_within(body.position(), self.tuning.population.clear_of_players_m.f32()))
            && players().filter(|body| is_within(body.position(), self.tuning.awake_m.f32())).all(|body| {
                *work = work.saturating_sub(1);
                !world.can_see(eye, body)
            })
    }

    /// Keeps the spawns that are furthest from any hostile creature. Beyond a safe distance all are as good, so that
    /// players do not all arrive on one spot.
    fn keep_spawns_safe(&self, world: &World, choice: &mut ChoosingSpawn) -> Result<(), Refusal> {
        let safe_m = self.tuning.population.safe_spawn_m.f32();
        let is_hostile =
            |it: &&Creature| self.rules_of(it.species()).is_some_and(|rules| rules.temper == Temper::Hostile);
        let mut awake: Vec<_> = world.creatures.awake().filter(is_hostile).map(Creature::position).collect();
        // There may be a thousand, so each spawn looks only at those in its own strip of the map.
        awake.sort_unstable_by(|a, b| a.x.total_cmp(&b.x));
        let count_west_of = |x: f32| awake.partition_point(|at| at.x < x);
        let room_m2 = |spawn: &Vec3| {
            let dormant = world.creatures.dormant_near(*spawn, safe_m).map(|id| &world.creatures[id]);
            let awake = &awake[count_west_of(spawn.x - safe_m)..count_west_of(spawn.x + safe_m)];
            let threats = dormant.filter(is_hostile).map(Creature::position).chain(awake.iter().copied());
            threats.map(|at| at.distance_squared(*spawn)).fold(safe_m * safe_m, f32::min)
        };
        let rooms: Vec<_> = choice.spawns.iter().map(room_m2).collect();
        let most = rooms.iter().copied().fold(0.0, f32::max);
        let mut rooms = rooms.into_iter();
        choice.spawns.retain(|_| rooms.next() == Some(most));
        Ok(())
    }
}

/// Returns the site of a herd's place. Multiples of the golden ratio are spread evenly, however many of them are taken.
fn site_of(place: usize, sites: &[Vec3]) -> Vec3 {
    sites[((place as f64 * std::f64::consts::GOLDEN_RATIO).fract() * sites.len() as f64) as usize]
}
