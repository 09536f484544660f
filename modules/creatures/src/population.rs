//! Keeping each habitat as full as the rules say, out of players' sight.

use std::collections::BTreeMap;
use std::time::Duration;

use lambeer_sim::events::{ChoosingSpawn, Reloaded};
use lambeer_sim::motion::Vec3Swizzles;
use lambeer_sim::{Creature, CreatureId, Phase, Refusal, Setup, Site, SpeciesId, Stance, Vec3, World};
use rand::seq::IndexedRandom;

use crate::Creatures;
use crate::tuning::{Habitat, Temper};

const EVERY: Duration = Duration::from_secs(1);

/// How much is done in one second's round. Trying a place, a line of sight or a removal each count as one.
const WORK_PER_ROUND: usize = 800;

/// The creatures of each habitat, by its name.
#[derive(Default)]
struct Census(BTreeMap<String, Herd>);

#[derive(Default)]
struct Herd {
    /// The positions of the habitat's sites, once they have been looked up.
    sites: Option<Vec<Vec3>>,
    members: Vec<CreatureId>,
    /// How many there should be.
    target: usize,
    /// How many may appear now. It grows with time, and jumps when the target rises, as it does at the start of a run.
    owed: f64,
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
        let mut work = WORK_PER_ROUND;
        for (_, herd) in herds.extract_if(.., |name, _| !self.tuning.habitats.contains_key(name)) {
            herd.members.into_iter().for_each(|id| drop(world.creatures.remove(id)));
        }
        for (name, habitat) in &self.tuning.habitats {
            let herd = herds.entry(name.clone()).or_default();
            self.count_herd(world, habitat, herd);
            self.thin(world, herd, &mut work);
            // A habitat that has no room must not use up the turns of the others.
            let mut share = work.min((herd.owed * 2.0) as usize + 8);
            work -= share;
            while herd.owed >= 1.0 && share > 0 {
                let born = self.add_to(world, habitat, herd.sites.as_deref().unwrap_or_default(), &mut share);
                herd.owed -= f64::from(u8::from(born.is_some()));
                herd.members.extend(born);
            }
            work += share;
        }
        *world.scratch.get_mut() = Census(herds);
    }

    /// Works out how many a habitat should have, and how many of those it is owed by now.
    fn count_herd(&self, world: &World, habitat: &Habitat, herd: &mut Herd) {
        let is_its = |site: &&Site| {
            site.kind == habitat.site && (habitat.tags.is_empty() || habitat.tags.contains(&site.tag))
        };
        let sites = herd.sites.get_or_insert_with(|| {
            world.map().sites.iter().filter(is_its).map(|site| site.position).collect()
        });
        let rules = &self.tuning.population;
        let target = (sites.len() as f64 * *habitat.per_site * *rules.scale).round() as usize;
        herd.members.retain(|id| world.creatures.get(*id).is_some());
        herd.owed += target.saturating_sub(herd.target) as f64
            + target as f64 * EVERY.as_secs_f64() / *rules.returns_s;
        herd.owed = herd.owed.min(target.saturating_sub(herd.members.len()) as f64);
        herd.target = target;
    }

    /// Removes what a habitat has too many of, after a reload. Those that a player might see stay, unless all are to go.
    fn thin(&self, world: &mut World, herd: &mut Herd, work: &mut usize) {
        let surplus = herd.members.len().saturating_sub(herd.target).min(*work);
        let may_go = herd.members.iter().filter(|id| herd.target == 0 || !world.creatures[**id].is_awake());
        for id in may_go.take(surplus).copied().collect::<Vec<_>>() {
            world.creatures.remove(id);
            *work -= 1;
        }
    }

    fn add_to(
        &self,
        world: &mut World,
        habitat: &Habitat,
        sites: &[Vec3],
        work: &mut usize,
    ) -> Option<CreatureId> {
        *work -= 1;
        let weights: Vec<_> = habitat.species.iter().collect();
        let (name, _) =
            weights.choose_weighted(world.rng(self.dice), |(_, weight)| u32::from(**weight)).ok()?;
        let site = *sites.choose(world.rng(self.dice))?;
        self.appear_near(world, world.creatures.find_species(name)?, site, habitat.radius_m.f32(), work)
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
        (is_dry && self.is_unseen(world, feet, work)).then(|| world.creatures.spawn(species, feet, facing))?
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
        let awake: Vec<_> = world.creatures.awake().filter(is_hostile).map(Creature::position).collect();
        let room_m2 = |spawn: &Vec3| {
            let dormant = world.creatures.dormant_near(*spawn, safe_m).map(|id| &world.creatures[id]);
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
