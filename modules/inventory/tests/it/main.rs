//! The `inventory` module, as clients and admins see it.

mod appearance;
mod corpses;
mod handling;
mod leaving;
mod litter;
mod loot;
mod offers;
mod random;
mod slots;
mod stains;
mod tending;
mod using;
mod weight;
