//! What a duel is fought against: a player in each piece of armour, and each species, zone by zone.

use lambeer_sim::events::Hit;
use lambeer_sim::motion::{BodyPart, Hitboxes, Motion};
use lambeer_sim::{Doing, Name, SpeciesId, Stance, Vec2, Vec3};

use crate::lab::{CAUSE, Lab, Player};

pub(crate) const PLAYER: &str = "player";
pub(crate) const PLAYER_ZONES: [(&str, BodyPart); 3] =
    [("head", BodyPart::Head), ("torso", BodyPart::Torso), ("limb", BodyPart::Limb)];

/// How many hitboxes a player has.
const PLAYER_HITBOXES: usize = 6;

/// The ways that a target is turned until its zone is in the open. The first faces its attacker.
const YAWS_DEGREES: [f32; 4] = [180.0, 0.0, 90.0, 270.0];

#[derive(Clone, Copy)]
pub(crate) enum Body {
    /// A player, in this armour.
    Player(BodyPart, Option<Name>),
    /// A creature, which is held in this state.
    Creature(SpeciesId, Doing),
}

/// One zone of one body.
#[derive(Clone)]
pub(crate) struct Target {
    /// `player`, or the species.
    pub(crate) name: String,
    pub(crate) zone: String,
    pub(crate) body: Body,
}

/// Where two must stand for one to hit the other's zone. The target is at the lab's origin.
#[derive(Clone, Copy)]
pub(crate) struct Stand {
    pub(crate) attacker: Vec3,
    /// The point to aim at.
    pub(crate) point: Vec3,
    pub(crate) yaw_degrees: f32,
}

impl Stand {
    pub(crate) fn facing(&self) -> Vec2 {
        let (sin, cos) = self.yaw_degrees.to_radians().sin_cos();
        Vec2::new(-sin, -cos)
    }
}

impl Target {
    /// Lists them all. `dummy` tries on everything that can be worn, to find what is armour and where.
    pub(crate) fn all(lab: &mut Lab, dummy: &Player) -> Vec<Self> {
        let kinds = lab.world().items.kinds().iter();
        let clothes: Vec<_> = kinds.filter(|(_, kind)| kind.worn.is_some()).map(|(id, _)| *id).collect();
        let mut all = Vec::new();
        for (zone, part) in PLAYER_ZONES {
            let bare = damage_through(lab, dummy, part, None);
            let armour = clothes
                .iter()
                .map(|item| Some(*item))
                .filter(|item| damage_through(lab, dummy, part, *item) != bare);
            for worn in [None].into_iter().chain(armour) {
                all.push(Self { name: PLAYER.into(), zone: zone.into(), body: Body::Player(part, worn) });
            }
        }
        for (id, species) in lab.world().creatures.all_species() {
            let hitboxes = &species.described.hitboxes;
            for (index, hitbox) in hitboxes.iter().enumerate() {
                if hitboxes[..index].iter().all(|earlier| earlier.zone != hitbox.zone) {
                    for doing in
                        [Doing::Idle].into_iter().chain(hitbox.open_while.filter(|it| *it != Doing::Idle))
                    {
                        all.push(Self {
                            name: species.id.clone(),
                            zone: hitbox.zone.clone(),
                            body: Body::Creature(id, doing),
                        });
                    }
                }
            }
        }
        all
    }

    /// Finds a way to meet the zone first with a ball of `radius_m`, from `range_m` away and within `reach_m`.
    pub(crate) fn stand(&self, lab: &Lab, range_m: f32, reach_m: f32, radius_m: f32) -> Option<Stand> {
        let species = |id| lab.world().creatures.species(id);
        let candidates: Vec<_> = match self.body {
            // Legs come last, and are easier to hit than arms.
            Body::Player(..) => (0..PLAYER_HITBOXES).rev().collect(),
            Body::Creature(id, _) => {
                let hitboxes = &species(id).described.hitboxes;
                let mut of_zone: Vec<_> =
                    (0..hitboxes.len()).filter(|it| hitboxes[*it].zone == self.zone).collect();
                of_zone.sort_by(|a, b| hitboxes[*b].radius_m.total_cmp(&hitboxes[*a].radius_m));
                of_zone
            }
        };
        let try_from = |hitbox: usize, yaw_degrees: f32| {
            let mut body = Hitboxes::new(lab.origin, yaw_degrees, Stance::Standing);
            if let Body::Creature(id, _) = self.body {
                body = body.shaped(species(id).shape());
            }
            let point = body.center_of(hitbox);
            let attacker = point.with_y(0.0) + Vec3::Z * range_m;
            let eye = Motion::at(attacker).eye();
            let contact = body.cast(eye, (point - eye).normalize(), reach_m - radius_m, radius_m)?;
            let is_in_zone = match self.body {
                Body::Player(part, _) => contact.part == part && contact.hitbox == hitbox,
                Body::Creature(id, _) => species(id).described.hitboxes[contact.hitbox].zone == self.zone,
            };
            is_in_zone.then_some(Stand { attacker, point, yaw_degrees })
        };
        candidates
            .into_iter()
            .find_map(|hitbox| YAWS_DEGREES.into_iter().find_map(|yaw| try_from(hitbox, yaw)))
    }
}

/// Makes a player new, and puts a piece of clothing on them.
pub(crate) fn dress(lab: &mut Lab, player: &Player, item: Option<Name>) {
    let origin = lab.origin;
    lab.renew(player, origin);
    lab.stage(|world| {
        let item = item?;
        let place = lambeer_sim::Place::Slot(player.id, world.items.kinds().get(item)?.worn?);
        world.transact(CAUSE, |items| items.create(item, 1, place)).ok()
    });
}

/// Returns what the modules would leave of a point of damage to a part.
fn damage_through(lab: &mut Lab, dummy: &Player, part: BodyPart, item: Option<Name>) -> f64 {
    dress(lab, dummy, item);
    let mut hit = Hit::new(dummy.id, 1.0, "gun");
    hit.part = Some(part);
    lab.world().attempt(&mut hit).map_or(0.0, |()| hit.damage)
}
