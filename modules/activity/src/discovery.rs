//! What each player knows of the map: a grid, kept in tiles so that only what changes is saved.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};
use lambeer_sim::events::{Discovered, Forgotten, Joined, Reloaded};
use lambeer_sim::knowledge::{self, Cells, MAX_SIDE, TILE};
use lambeer_sim::messages::{Discovery, KnownTile, Revealed};
use lambeer_sim::motion::Vec3Swizzles;
use lambeer_sim::rules::RuleError;
use lambeer_sim::{ActorId, Data, Factor, Phase, Setup, Vec2, World};
use serde::{Deserialize, Serialize};

use crate::Activities;
use crate::stock::Stock;
use crate::tuning::Tuning;

/// Bounds the work of one step.
const MAX_REACH: f64 = 64.0;

/// The most that modifiers can make of the usual radius.
const MAX_PERCENT: f64 = 400.0;
/// How many whole tiles are sent in a frame, to all players together.
const TILES_PER_FRAME: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tile {
    /// The side of the grid that it is part of. In a grid of another, it counts as unknown.
    side: u16,
    #[serde(serialize_with = "to_base64", deserialize_with = "from_base64")]
    cells: Cells,
    /// The stocks here as the player last found them, by search and square.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    stocks: BTreeMap<String, BTreeMap<u64, Stock>>,
}

impl Default for Tile {
    fn default() -> Self {
        Self { side: 0, cells: [0; _], stocks: BTreeMap::new() }
    }
}

impl Data for Tile {
    const NAME: &'static str = "activity.tile";
}

fn to_base64<S: serde::Serializer>(cells: &Cells, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(&BASE64_STANDARD.encode(cells))
}

fn from_base64<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Cells, D::Error> {
    let bytes = BASE64_STANDARD.decode(String::deserialize(from)?).ok();
    bytes.and_then(|bytes| bytes.try_into().ok()).ok_or(serde::de::Error::custom("a tile is 256 bytes"))
}

/// Where a body last was, and the cell around which it, or its bird, last revealed the map.
#[derive(Default)]
struct Explorer {
    position: Option<Vec2>,
    cell: Option<[u16; 2]>,
}

/// The tiles that their players have yet to be sent whole, and the frame in which some last were.
#[derive(Default)]
struct Unsent(BTreeSet<u64>, u32);

/// The players whose tiles are to be sent again after a reload. Listing one's tiles may unpack them, so they take turns.
#[derive(Default)]
struct AwaitingResend(Vec<ActorId>);

/// The stamps that modifiers have called for, by their radius as a percentage of the usual one.
#[derive(Default)]
struct Stamps(BTreeMap<u16, Rc<Discovery>>);

fn note(actor: ActorId, [x, z]: [u16; 2]) -> u64 {
    u64::from(actor.0) << 32 | u64::from(z) << 16 | u64::from(x)
}

fn notes_of(actor: ActorId) -> Range<u64> {
    note(actor, [0; 2])..note(actor, [u16::MAX; 2])
}

/// Returns the grid that the rules give this map.
pub(crate) fn shape(setup: &Setup<Activities>, tuning: &Tuning) -> Result<Discovery, RuleError> {
    let rule = &tuning.discovery;
    let pixels = setup.map().pixels().unwrap_or(rule.default_pixels.get());
    let per_cell = rule.pixels_per_cell.get();
    // A layer drawn at an engine's 513 or 1025 pixels is one pixel over.
    let side = (f64::from(pixels) / f64::from(per_cell)).round().max(1.0);
    if side > MAX_SIDE.into() {
        return Err(setup.bad_rule(
            "discovery.pixels_per_cell",
            format!("it gives {side} cells a side, and a grid may have {MAX_SIDE}"),
        ));
    }
    let radius = *rule.radius_pixels / f64::from(per_cell);
    if radius > MAX_REACH {
        return Err(setup.bad_rule(
            "discovery.radius_pixels",
            format!("it reaches {radius} cells, and may reach {MAX_REACH}"),
        ));
    }
    Ok(stamp(side as u16, radius, *rule.falloff))
}

/// Returns a grid whose stamp reveals a circle of `radius` cells.
fn stamp(side: u16, radius: f64, falloff: f64) -> Discovery {
    let reach = radius as i32;
    let known = |x: i32, z: i32| match f64::from(x * x + z * z).sqrt() {
        0.0 => u8::MAX,
        distance if distance > radius => 0,
        distance => (libm::pow(1.0 - distance / radius, falloff) * 255.0).round() as u8,
    };
    let stamp = (-reach..=reach).flat_map(|z| (-reach..=reach).map(move |x| known(x, z))).collect();
    Discovery { side, reach: reach as u8, stamp }
}

pub(crate) fn declare(setup: &mut Setup<Activities>) {
    setup.rule_state(|this, _| this.grid.clone());
    setup.sends::<Revealed>();
    setup.sends::<KnownTile>();
    setup.each_tick(Phase::Act, Activities::explore);
    setup.each_tick(Phase::Think, Activities::send_tiles);
    setup.on(|this, world, joined: &Joined| this.resend(world, joined.actor));
    setup.on(|_, world, _: &Reloaded| {
        *world.scratch.get_mut() = Stamps::default();
        *world.scratch.get_mut() = AwaitingResend(world.actors.active().collect());
    });
    setup.on(|this, world, forgotten: &Forgotten| this.cover(world, forgotten.actor));
    setup.stat_line("explored", |this, world, actor| {
        lambeer_sim::commands::rounded(this.explored(world, actor.id())).into()
    });
}

impl Activities {
    pub(crate) fn cell_at(&self, world: &World, at: Vec2) -> [u16; 2] {
        self.grid.cell_at(world.map().geometry.size_m(), at.into())
    }

    fn tile<'a>(&self, world: &'a World, actor: ActorId, tile: [u16; 2]) -> Option<&'a Tile> {
        let number = note(actor, tile);
        world
            .notes
            .within(self.tiles, number..=number)
            .map(|(_, tile)| tile)
            .find(|tile| tile.side == self.grid.side)
    }

    fn edit_tile<'a>(&self, world: &'a mut World, actor: ActorId, tile: [u16; 2]) -> &'a mut Tile {
        let tile = world.notes.edit(self.tiles, note(actor, tile));
        if tile.side != self.grid.side {
            *tile = Tile { side: self.grid.side, ..Tile::default() };
        }
        tile
    }

    /// Returns how well a player knows a place, from 0 to 1.
    pub(crate) fn knowledge(&self, world: &World, actor: ActorId, at: Vec2) -> f64 {
        let (tile, index) = knowledge::locate(self.cell_at(world, at));
        self.tile(world, actor, tile).map_or(0.0, |tile| f64::from(tile.cells[index]) / 255.0)
    }

    /// Returns the share of the map that a player knows at all.
    pub(crate) fn explored(&self, world: &World, actor: ActorId) -> f64 {
        let tiles =
            world.notes.within(self.tiles, notes_of(actor)).filter(|(_, tile)| tile.side == self.grid.side);
        tiles.flat_map(|(_, tile)| &tile.cells).filter(|cell| **cell > 0).count() as f64
            / f64::from(self.grid.side).powi(2)
    }

    /// A square's stock is remembered in the tile that holds its first corner.
    fn tile_of_square(&self, world: &World, at: Vec2) -> [u16; 2] {
        let half_m = world.map().geometry.size_m() / 2.0;
        let stock_m = self.tuning.wandering.stock_m.f32();
        knowledge::locate(self.cell_at(world, ((at + half_m) / stock_m).floor() * stock_m - half_m)).0
    }

    pub(crate) fn remember_stock(&self, world: &mut World, actor: ActorId, search: &str, at: Vec2) {
        let stock = self.stock(world, search, at);
        let square = self.square(world, at);
        let tile = self.tile_of_square(world, at);
        self.edit_tile(world, actor, tile).stocks.entry(search.to_owned()).or_default().insert(square, stock);
    }

    /// Returns a stock as the player last found it, refilled since. One that they have not searched seems full.
    pub(crate) fn known_stock(&self, world: &World, actor: ActorId, search: &str, at: Vec2) -> f64 {
        let remembered = self
            .tile(world, actor, self.tile_of_square(world, at))
            .and_then(|tile| tile.stocks.get(search)?.get(&self.square(world, at)));
        remembered.map_or(1.0, |stock| stock.level(&self.tuning.searches[search], world.clock().now()))
    }

    fn explore(&self, world: &mut World) {
        for id in world.actors.active() {
            let actor = &mut world.actors[id];
            let at = actor.position().xz();
            if actor.is_alive() && actor.scratch.get_mut::<Explorer>().position.replace(at) != Some(at) {
                self.reveal(world, id, at);
            }
        }
    }

    /// Reveals the circle around a place to a player.
    pub(crate) fn reveal(&self, world: &mut World, actor: ActorId, at: Vec2) {
        let cell = self.cell_at(world, at);
        if world.actors[actor].scratch.get_mut::<Explorer>().cell.replace(cell) == Some(cell) {
            return;
        }
        let own = self.own_stamp(world, actor);
        let grid = own.as_deref().unwrap_or(&self.grid);
        let count_known = |cells: &Cells| cells.iter().filter(|cell| **cell > 0).count() as u32;
        let mut discovered = None;
        for tile in grid.tiles_around(cell) {
            let before = self.tile(world, actor, tile).map_or([0; _], |tile| tile.cells);
            let mut cells = before;
            if grid.press(cell, tile, &mut cells) {
                self.edit_tile(world, actor, tile).cells = cells;
                *discovered.get_or_insert(0) += count_known(&cells) - count_known(&before);
                // A client has only the usual stamp, so it is sent what any other has done.
                if own.is_some() {
                    world.send(actor, &KnownTile { tile, cells: cells.to_vec() });
                }
            }
        }
        if discovered.is_some() && own.is_none() {
            world.send(actor, &Revealed { cell });
        }
        if let Some(cells @ 1..) = discovered {
            world.emit(Discovered::new(actor, cells));
        }
    }

    /// Returns the stamp of a player who sees further or less far than usual.
    fn own_stamp(&self, world: &mut World, actor: ActorId) -> Option<Rc<Discovery>> {
        let factor = world.modifiers(&world.actors[actor]).factor(Factor::RevealRadius);
        let percent =
            Some((factor * 100.0).round().min(MAX_PERCENT) as u16).filter(|percent| *percent != 100)?;
        let rule = &self.tuning.discovery;
        let radius = *rule.radius_pixels / f64::from(rule.pixels_per_cell.get()) * f64::from(percent) / 100.0;
        let Stamps(stamps) = world.scratch.get_mut();
        let make = || Rc::new(stamp(self.grid.side, radius.min(MAX_REACH), *rule.falloff));
        Some(stamps.entry(percent).or_insert_with(make).clone())
    }

    pub(crate) fn cover(&self, world: &mut World, actor: ActorId) {
        self.resend(world, actor);
        let numbers: Vec<_> =
            world.notes.within(self.tiles, notes_of(actor)).map(|(number, _)| number).collect();
        numbers.into_iter().for_each(|number| world.notes.remove(self.tiles, number));
    }

    pub(crate) fn uncover(&self, world: &mut World, actor: ActorId) {
        for (x, z) in (0..self.grid.side)
            .step_by(TILE.into())
            .flat_map(|z| (0..self.grid.side).step_by(TILE.into()).map(move |x| (x, z)))
        {
            let is_inside =
                |index: u16| x + index % TILE < self.grid.side && z + index / TILE < self.grid.side;
            self.edit_tile(world, actor, [x / TILE, z / TILE]).cells =
                std::array::from_fn(|index| u8::MAX * u8::from(is_inside(index as u16)));
        }
        self.resend(world, actor);
    }

    /// Has every tile that a player has now sent to them, as it is when its turn comes.
    fn resend(&self, world: &mut World, actor: ActorId) {
        let World { notes, scratch, actors, .. } = world;
        let tiles = notes.within(self.tiles, notes_of(actor)).filter(|(_, tile)| tile.side == self.grid.side);
        scratch.get_mut::<Unsent>().0.extend(tiles.map(|(number, _)| number));
        actors[actor].scratch.get_mut::<Explorer>().cell = None;
    }

    fn send_tiles(&self, world: &mut World) {
        let frame = world.clock().frame();
        if std::mem::replace(&mut world.scratch.get_mut::<Unsent>().1, frame) == frame {
            return;
        }
        if let Some(actor) = world.scratch.get_mut::<AwaitingResend>().0.pop()
            && world.actors.is_active(actor)
        {
            self.resend(world, actor);
        }
        let mut sent = 0;
        while sent < TILES_PER_FRAME
            && let Some(number) = world.scratch.get_mut::<Unsent>().0.pop_first()
        {
            let actor = ActorId((number >> 32) as u32);
            let tile = [number as u16, (number >> 16) as u16];
            if world.actors.is_active(actor) && tile.iter().all(|line| line * TILE < self.grid.side) {
                let cells = self.tile(world, actor, tile).map(|tile| tile.cells.to_vec()).unwrap_or_default();
                world.send(actor, &KnownTile { tile, cells });
                sent += 1;
            }
        }
    }
}
