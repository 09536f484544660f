//! Build mode, and the permit that a builder's preview needs.
//!
//! It is a toggle and not a primary activity, because a builder walks about as they please.

use std::collections::{BTreeMap, BTreeSet};

use lambeer_sim::events::{Attacking, Left, ToolUse};
use lambeer_sim::messages::{BuildMode, BuildPermit};
use lambeer_sim::motion::Vec3Swizzles;
use lambeer_sim::rules::slip_for;
use lambeer_sim::structures::{self, Kinds, Permit, Reserve};
use lambeer_sim::{Actor, ActorId, Factor, Field, Map, Phase, Refusal, Setup, Vec2, World};

use crate::Building;
use crate::tuning::Tuning;

/// A builder's permit is looked at again once in this many frames.
const REFRESH_FRAMES: u32 = 8;
/// It covers this much beyond their reach, since they move meanwhile.
const MARGIN_M: f32 = 6.0;
/// The most clearings, and the most claims, that a client is told of. The server's own check has them all.
const MAX_SENT: usize = 64;
/// The kinds of site that the shipped rules keep clear.
const SHIPPED_KINDS: [&str; 4] = ["loot", "crate", "lair", "vehicle"];

/// The players who are in build mode, each with the permit that they were last sent.
#[derive(Default)]
struct Builders(BTreeMap<ActorId, BuildPermit>);

/// The land that is kept clear around the map's spawns and sites, from west to east.
pub(crate) struct Clearings {
    reserves: Vec<Reserve>,
    widest_m: f32,
}

impl Clearings {
    pub(crate) fn new(map: &Map, tuning: &Tuning) -> Self {
        let spawns = map.spawns.iter().map(|spawn| ("spawn", *spawn, "near_spawn"));
        let sites = map.sites.iter().map(|site| (site.kind.as_str(), site.position, "near_site"));
        let mut reserves = Vec::from_iter(spawns.chain(sites).filter_map(|(kind, position, refusal)| {
            let radius_m = Some(tuning.clear_m.get(kind)?.f32()).filter(|radius_m| *radius_m > 0.0)?;
            Some(Reserve { center: position.xz(), radius_m, refusal: Some(refusal) })
        }));
        reserves.sort_by(|a, b| a.center.x.total_cmp(&b.center.x));
        Self { widest_m: reserves.iter().map(|reserve| reserve.radius_m).fold(0.0, f32::max), reserves }
    }

    /// Returns those that come within `radius_m` of a place.
    fn near(&self, at: Vec2, radius_m: f32) -> impl Iterator<Item = Reserve> {
        let from = |x: f32| self.reserves.partition_point(|reserve| reserve.center.x < x);
        let strip =
            &self.reserves[from(at.x - radius_m - self.widest_m)..from(at.x + radius_m + self.widest_m)];
        strip
            .iter()
            .copied()
            .filter(move |reserve| reserve.center.distance(at) <= reserve.radius_m + radius_m)
    }
}

/// A map need not have every kind of site, so only a kind that looks like a slip for one of the map's is doubted.
pub(crate) fn doubt_slips(setup: &mut Setup<Building>, tuning: &Tuning) {
    let on_the_map: BTreeSet<_> =
        setup.map().sites.iter().map(|site| site.kind.clone()).chain(["spawn".into()]).collect();
    for kind in tuning.clear_m.keys().filter(|kind| !on_the_map.contains(*kind)) {
        let others = on_the_map.iter().map(String::as_str);
        if let Some(meant) = slip_for(kind, others).filter(|_| !SHIPPED_KINDS.contains(&kind.as_str())) {
            let problem = format!("the map has no site of the kind `{kind}`; did you mean `{meant}`?");
            setup.doubt(setup.bad_rule(&format!("clear_m.{kind}"), problem));
        }
    }
}

pub(crate) fn declare(setup: &mut Setup<Building>) {
    setup.action(Building::set_mode);
    setup.sends::<BuildPermit>();
    setup.each_tick(Phase::Think, Building::look_after_builders);
    setup.on(|_, world, left: &Left| _ = world.scratch.get_mut::<Builders>().0.remove(&left.actor));
    setup.review(|_, world, attack: &mut Attacking| match is_building(world, attack.attacker) {
        true => Err("building".into()),
        false => Ok(()),
    });
    let read = |_: &Building, world: &World, body: &Actor| is_building(world, body.id()).then_some(true);
    setup.body_field(Field::new("building", "building"), read);
    setup.player_field(Field::new("building", "building"), read);
    setup.stat_line("building", |_, world, body| is_building(world, body.id()).into());
}

fn is_building(world: &World, actor: ActorId) -> bool {
    world.scratch.get().is_some_and(|Builders(builders)| builders.contains_key(&actor))
}

impl Building {
    /// Says whether a player may place or change a piece now, wherever that is.
    pub(crate) fn check_builder(&self, world: &World, actor: ActorId) -> Result<(), Refusal> {
        self.check_able(world, actor)?;
        is_building(world, actor).then_some(()).ok_or("not_building".into())
    }

    /// Returns a player's rights around where they stand, with at most so many clearings and so many claims.
    pub(crate) fn permit(&self, world: &World, actor: ActorId, most: usize) -> Permit {
        let here = world.actors[actor].position();
        let radius_m = self.tuning.reach_m.f32() + Kinds::MAX_EXTENT_M + MARGIN_M;
        let limits = &self.tuning.limits;
        let own_left = (*limits.per_player as usize).saturating_sub(world.pieces_owned_by(actor));
        let all_left = (*limits.per_world as usize).saturating_sub(world.structures().count_pieces());
        let mut clearings: Vec<_> = self.clearings.near(here.xz(), radius_m).collect();
        if clearings.len() > most {
            let away_m = |it: &Reserve| it.center.distance(here.xz()) - it.radius_m;
            let mut nearest: Vec<_> = clearings.iter().map(away_m).collect();
            let (_, limit_m, _) = nearest.select_nth_unstable_by(most, f32::total_cmp);
            clearings.retain(|it| away_m(it) <= *limit_m);
        }
        let claims = self.claims_near(world, here, radius_m, Some(actor));
        Permit {
            reserves: clearings.into_iter().take(most).chain(claims.into_iter().take(most)).collect(),
            pieces_left: own_left.min(all_left) as u32,
        }
    }

    /// Sends a builder their permit, if it has changed.
    pub(crate) fn renew_permit(&self, world: &mut World, actor: ActorId) {
        let permit = structures::write_permit(&self.permit(world, actor, MAX_SENT));
        if world.scratch.get_mut::<Builders>().0.insert(actor, permit.clone()).as_ref() != Some(&permit) {
            world.send(actor, &permit);
        }
    }

    fn set_mode(
        &self,
        world: &mut World,
        actor: ActorId,
        BuildMode { is_on }: BuildMode,
    ) -> Result<(), Refusal> {
        if is_on {
            self.check_able(world, actor)?;
            self.renew_permit(world, actor);
        } else {
            leave(world, actor);
        }
        Ok(())
    }

    /// Says whether a player can be in build mode.
    fn check_able(&self, world: &World, actor: ActorId) -> Result<(), Refusal> {
        // A base in a safe zone could never be raided.
        if world.modifiers(&world.actors[actor]).factor(Factor::DamageGiven) == 0.0 {
            return Err("sheltered".into());
        }
        let mut held = world.items.gear(actor).held();
        let tool =
            held.find(|item| self.tuning.tools.contains(&world.items[*item].kind())).ok_or("needs_hammer")?;
        world.attempt(&mut ToolUse::new(actor, tool))
    }

    fn look_after_builders(&self, world: &mut World) {
        let Some(Builders(builders)) = world.scratch.get() else { return };
        for actor in builders.keys().copied().collect::<Vec<_>>() {
            if !world.actors[actor].is_alive() || self.check_able(world, actor).is_err() {
                leave(world, actor);
            } else if world.clock().frame().wrapping_add(actor.0).is_multiple_of(REFRESH_FRAMES)
                && !world.clock().is_advancing()
            {
                self.renew_permit(world, actor);
            }
        }
    }
}

fn leave(world: &mut World, actor: ActorId) {
    if world.scratch.get_mut::<Builders>().0.remove(&actor).is_some() {
        world.send(actor, &BuildPermit::default());
        world.actors[actor].mark_changed();
    }
}
