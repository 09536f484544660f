//! The built-in maps and the folder loader.

mod built_in;
mod export;
mod folder;
mod groups;
mod layers;
mod lists;
