//! What a saved world keeps as its modules and its map change.

mod damaged;
mod data;
mod ground;
mod sites;
