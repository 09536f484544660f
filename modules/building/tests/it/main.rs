//! The rules of bases and raids, through what players and admins see.

#![allow(
    clippy::disallowed_methods,
    reason = "only the game itself has to give the same bits on every machine"
)]

mod admins;
mod altering;
mod claims;
mod files;
mod hiding;
mod limits;
mod locks;
mod placing;
mod raids;
mod solids;
mod support;
mod upkeep;
mod views;
mod zombies;

use lambeer_sim::commands::{Command, Number, Reply};
use lambeer_sim::events::PieceHit;
use lambeer_sim::harness::{Client, Harness};
use lambeer_sim::messages::{
    AlterPiece, Alteration, Attack, Build, BuildMode, Destination, Hand, Interact, SetCode, Strike, ThingKind,
};
use lambeer_sim::motion::Aim;
use lambeer_sim::structures::{PieceId, Side, Slot, Socket, StructureId};
use lambeer_sim::{Blueprint, EntityId, Input, Plugin, Setup, Vec3, serde_json};
use lambeer_testkit::{Arrange, DONE, Play, approved};
use serde_json::Value;

/// Tests build here, on the X axis and well clear of the spawn at the origin.
const X: f32 = 100.0;
/// The top of a foundation on the flat map.
const FLOOR_Y: f32 = 0.2;

const HOME: Slot = Slot { storey: 0, socket: Socket::Floor, x: 0, z: 0 };
const ROOF: Slot = Slot { storey: 1, ..HOME };
const DOOR: Slot = Slot { socket: Socket::NorthDoor, ..HOME };
const BOX: Slot = Slot { socket: Socket::SouthEast, ..HOME };
const POST: Slot = Slot { socket: Socket::SouthWest, ..HOME };

/// Returns the approved game with no spread, injuries or wandering, and a cheat that damages a piece of structure 1 as a
/// charge does: `Smash SLOT N`.
fn rules() -> Blueprint {
    let mut blueprint = approved().hz(20).rule(
        "[rules]
        combat.spread.scale = 0
        survival.hit = { bleeding_chance = 0, fracture_chance = 0 }
        creatures.species.walker.m_per_s.wander = 0
        catalogue.pocket_room = 200
        inventory.load = { free_kg = 900, heavy_kg = 950, limit_kg = 1000 }",
    );
    blueprint.modules.push(Plugin::new("smash", |setup: &mut Setup<()>| {
        let number = || Number("N", 0.0..=5e9);
        setup.command(
            Command::change("Smash", "Damages a piece."),
            (number(), number()),
            |_, world, (slot, damage)| {
                let piece = PieceId { structure: StructureId(1), slot: (slot as u32).try_into()? };
                world
                    .hit_piece(PieceHit::new(piece, damage, "charge"))
                    .map_err(|refusal| refusal.to_string())?;
                Ok(Reply::new("done", Value::Null))
            },
        );
        Ok(())
    }));
    blueprint.page_bytes = 1 << 24;
    blueprint
}

/// Returns a game in which Alice is in build mode, 3 m south of where the first foundation goes, and carries plenty.
fn builder(rules: Blueprint) -> Play {
    let mut play = rules.play();
    play.go(X, 0.0, 3.0);
    play.wield("Hammer", Hand::Right);
    play.give("Wood", 400);
    assert_eq!(play.outcome(&BuildMode { is_on: true }), DONE);
    play
}

/// Works as [`builder`] does, with Alice inside her hut. Its door is shut, and faces −Z.
fn in_hut(rules: Blueprint) -> Play {
    let mut play = builder(rules);
    play.command(&format!("Base hut {X} 0 Alice"));
    play.go(X, FLOOR_Y, 0.0);
    play
}

fn wall(side: Side) -> Slot {
    HOME.edge(side)
}

/// Returns the action that adds a piece to structure 1.
fn piece(kind: &str, slot: Slot) -> Build {
    Build { kind: kind.into(), structure: 1, slot: slot.into(), ..Build::default() }
}

fn foundation_at(x: f32, z: f32, yaw: f32) -> Build {
    Build { kind: "foundation".into(), at: [x, z], yaw, ..Build::default() }
}

/// Returns the rule of a layout called `block`: foundations, floors and outer walls, so many cells each way and storeys.
fn block(cells: i8, storeys: u8) -> String {
    let mut entries = Vec::new();
    for (x, z) in (0..cells).flat_map(|x| (0..cells).map(move |z| (x, z))) {
        entries.push(format!("{{ piece = 'foundation', at = [{x}, 0, {z}] }}"));
        for storey in 0..storeys {
            entries.push(format!("{{ piece = 'wall', at = [{x}, {storey}, {z}] }}"));
            entries.push(format!("{{ piece = 'floor', at = [{x}, {}, {z}] }}", storey + 1));
        }
    }
    format!("[rules.building.layouts]\nblock = [{}]", entries.join(","))
}

#[easy_ext::ext(Admin)]
impl Harness {
    fn structures(&mut self) -> Vec<Value> {
        serde_json::from_value(self.json("structures")["structures"].take()).unwrap()
    }

    /// Returns how many pieces stand in the world.
    fn pieces(&mut self) -> u64 {
        self.structures().iter().map(|structure| structure["pieces"].as_u64().unwrap()).sum()
    }

    #[track_caller]
    fn smash(&mut self, slot: Slot, damage: f64) {
        self.command(&format!("Smash {} {damage}", u32::from(slot)));
    }

    fn join_at(&mut self, name: &str, x: f32, y: f32, z: f32) -> Client {
        let client = self.join(name);
        self.command(&format!("Teleport {x} {y} {z} {name}"));
        client
    }

    fn position_of(&mut self, name: &str) -> Vec3 {
        serde_json::from_value(self.json(&format!("stats {name}"))["position"].take()).unwrap()
    }

    /// Returns the texts of the history's entries of a kind, oldest first.
    fn history(&mut self, kind: &str) -> Vec<String> {
        let entries = self.json(&format!("history kind {kind} limit 200"))["entries"].take();
        entries
            .as_array()
            .unwrap()
            .iter()
            .rev()
            .map(|entry| entry["text"].as_str().unwrap().to_owned())
            .collect()
    }
}

#[easy_ext::ext(Playing)]
impl Play {
    fn go(&mut self, x: f32, y: f32, z: f32) {
        self.command(&format!("Teleport {x} {y} {z} Alice"));
    }

    #[track_caller]
    fn build(&mut self, kind: &str, slot: Slot) {
        assert_eq!(self.outcome(&piece(kind, slot)), DONE, "{kind} in {slot:?}");
    }

    /// Lets a quarter of a second of frames go by first, as a player's hand needs.
    fn alter(&mut self, slot: Slot, how: Alteration) -> String {
        self.run(0.25);
        self.outcome(&AlterPiece { structure: 1, slot: slot.into(), how })
    }

    /// Returns the Health that Alice is told a piece of structure 1 has, if it stands.
    fn health_of(&self, slot: Slot) -> Option<f32> {
        let id = PieceId { structure: StructureId(1), slot };
        self.client(self.alice).structures().piece(id).map(|piece| piece.health)
    }

    /// Returns the one thing of a kind that Alice sees.
    #[track_caller]
    fn only(&mut self, kind: &str) -> u64 {
        let [thing] = self.things(kind)[..] else { panic!("there is not exactly one {kind}") };
        thing
    }

    fn use_thing(&mut self, client: Client, thing: u64) -> String {
        self.run(0.25);
        self.outcome_for(client, &Interact { thing })
    }

    /// Builds a box in the hut with a rifle in it, and returns the ids of both.
    fn stock_a_box(&mut self) -> (u64, u64) {
        self.build("box", BOX);
        let thing = self.only("box");
        let rifle = self.give("Rifle", 1);
        assert_eq!(self.shift(rifle, 1, Destination::Thing(thing)), DONE);
        (thing, rifle)
    }

    #[track_caller]
    fn lock(&mut self, thing: u64, code: &str) {
        self.give("CodeLock", 1);
        assert_eq!(self.outcome(&SetCode { thing, code: code.into() }), DONE);
    }

    /// Gives a player a weapon, and has them look down its sights.
    fn arm(&mut self, client: Client, kind: &str) {
        self.equip(client, kind, Hand::Right);
        self.seat(client).input.aim = Aim::Ads;
        self.step();
        self.advance(0.05);
    }

    /// Turns a player's eye to a point, and returns the attack that they would then make.
    fn aim(&mut self, client: Client, point: Vec3) -> Attack {
        let line = (point - self.client(client).motion().unwrap().eye()).normalize();
        self.seat(client).input.set_look((-line.x).atan2(-line.z).to_degrees(), line.y.asin().to_degrees());
        self.step();
        let Input { yaw, pitch, .. } = self.seat(client).input;
        Attack {
            hand: Hand::Right,
            strike: Strike::Primary,
            yaw,
            pitch,
            view: u64::from(self.client(client).frame()) * 256,
        }
    }

    /// Has a player attack a point, and lets that take its time.
    fn attack(&mut self, client: Client, point: Vec3) -> String {
        let attack = self.aim(client, point);
        self.act(client, &attack);
        self.advance(2.0);
        self.refusals(client).join(", ")
    }

    /// Has a player walk at a yaw for some seconds.
    fn walk(&mut self, client: Client, yaw_degrees: f32, seconds: f64) {
        self.seat(client).input = lambeer_testkit::ahead(lambeer_sim::Gait::Walk, yaw_degrees);
        self.step();
        self.advance(seconds);
        self.seat(client).input.forward = 0;
        self.step();
    }

    fn kinds_seen_by(&mut self, client: Client) -> Vec<String> {
        self.run(0.5);
        let mirror = self.client(client);
        let things = mirror.entities().filter(|entity| matches!(entity.id(), EntityId::Thing(_)));
        things.filter_map(|thing| mirror.public::<ThingKind>(thing)).map(|it| it.kind).collect()
    }
}
