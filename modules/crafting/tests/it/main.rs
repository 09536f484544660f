//! The `crafting` module, as clients and admins see it.

mod fires;
mod offers;
mod queue;
mod recipes;
