//! The things that scripts make, and the crate that they fill.

use lambeer_sim::events::{Due, Interacted};
use lambeer_sim::messages::Interact;
use lambeer_sim::rules::RuleError;
use lambeer_sim::{Data, Field, Setup, ThingId, World};
use serde::{Deserialize, Serialize};

use crate::Scripts;
use crate::tuning::Tuning;

pub(crate) const CRATE: &str = "supply_crate";
const REACH_M: f32 = 2.5;

/// What is kept on a thing that a script has made.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Made {
    pub(crate) script: String,
    pub(crate) label: String,
}

impl Data for Made {
    const NAME: &'static str = "scripts.made";
}

/// A crate outlives the script that made it, so this is declared even when there is none.
pub(crate) fn declare(setup: &mut Setup<Scripts>, tuning: &Tuning) -> Result<(), RuleError> {
    setup.thing_kind(CRATE, REACH_M);
    setup.thing_styles(&tuning.things)?;
    setup.thing_field(Field::new("crate_label", "{}"), |this, _, thing| {
        (thing.kind() == CRATE)
            .then(|| thing.data.get(this.made).label.clone())
            .filter(|label| !label.is_empty())
    });
    setup.thing_offers(CRATE, |_, _, _, thing, offers| {
        offers.add_default("open", "Open the crate", &Interact { thing: thing.0 }, Ok(()));
    });
    setup.on(|this, world, &Interacted { actor, thing, .. }: &Interacted| {
        if is_crate(this, world, thing) {
            world.actors[actor].open(Some(thing));
        }
    });
    setup.on(|this, world, &Due { thing, .. }: &Due| {
        if is_crate(this, world, thing) {
            world.remove_thing(thing, "decay");
        }
    });
    Ok(())
}

/// A program's own module may have had a kind of this name first, and its things are not ours.
fn is_crate(this: &Scripts, world: &World, thing: ThingId) -> bool {
    world.things.get(thing).is_some_and(|it| it.kind() == CRATE && !it.data.get(this.made).script.is_empty())
}
