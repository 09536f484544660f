//! What all the creatures of one kind share.

use lambeer_motion::Shape;
use lambeer_wire::descriptions::SpeciesDescription;
use lambeer_wire::entities::Doing;

/// A kind of creature, as far as the kernel needs to know it. How it behaves is its module's business.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Species {
    /// Its id, such as `walker`.
    pub id: String,
    /// What clients are told of it, which includes its hitboxes. Those must stay as [`Species::new`] was given them.
    pub described: SpeciesDescription,
    /// The Health that a new one has.
    pub health: f64,
    /// What a hit's damage is multiplied by, for each of its hitboxes.
    pub zones: Vec<HitZone>,
    /// The ids of the effects that can take hold of it, such as `bleeding`.
    pub suffers: Vec<String>,
    /// Whether its creatures outlast a restart.
    pub is_saved: bool,
    shape: Shape,
}

/// How much a hit on one hitbox hurts.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct HitZone {
    /// The factor on damage, armour included.
    pub factor: f64,
    /// The factor while it is an open weak point.
    pub open_factor: f64,
}

impl HitZone {
    /// Makes a zone with these two factors.
    pub fn new(factor: f64, open_factor: f64) -> Self {
        Self { factor, open_factor }
    }
}

impl Species {
    /// Makes a species that is not saved, suffers no effect, and takes the same damage all over.
    pub fn new(id: &str, described: SpeciesDescription, health: f64) -> Self {
        let shape = described.shape();
        Self {
            id: id.to_owned(),
            described,
            health,
            zones: Vec::new(),
            suffers: Vec::new(),
            is_saved: false,
            shape,
        }
    }

    /// Returns its hitboxes, as something to hit.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Returns whether a hitbox is an open weak point of a creature that is doing this.
    pub fn is_open(&self, hitbox: usize, doing: Doing) -> bool {
        self.described.hitboxes.get(hitbox).is_some_and(|it| it.open_while == Some(doing))
    }

    /// Returns the factor on a hit to a hitbox of a creature that is doing this.
    pub fn factor(&self, hitbox: usize, doing: Doing) -> f64 {
        let is_open = self.is_open(hitbox, doing);
        self.zones.get(hitbox).map_or(1.0, |zone| if is_open { zone.open_factor } else { zone.factor })
    }
}

/// A species' place among those of the rules in force. A reload may change it, so keep its id instead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct SpeciesId(#[doc(hidden)] pub usize);
