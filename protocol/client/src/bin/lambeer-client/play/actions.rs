//! What the page can press, and the message that each becomes.

use std::time::{Duration, Instant};

use lambeer_client::messages::{
    Craft, Destination, Hand, Handle, Inspect, InspectGrid, Interact, MoveItem, Pick, PlaceItem, PlanTravel,
    Respawn, Say, Slot, Strike, UseItem, Work,
};
use lambeer_client::{ActionError, Input, Session, Stance};
use serde::Deserialize;

use super::controls::Controls;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub(super) enum Action {
    Jump,
    Stance {
        stance: Stance,
    },
    AimDown,
    AimUp {
        held_ms: u32,
    },
    Attack {
        #[serde(with = "HandName")]
        hand: Hand,
        #[serde(with = "StrikeName")]
        strike: Strike,
    },
    Handle {
        item: u64,
        #[serde(with = "WorkName")]
        work: Work,
    },
    Move {
        item: u64,
        count: u32,
        #[serde(with = "DestinationName")]
        to: Destination,
    },
    Use {
        item: u64,
    },
    Place {
        item: u64,
    },
    Craft {
        recipe: String,
    },
    Interact {
        thing: u64,
    },
    Pick {
        id: String,
        to: Option<[f32; 2]>,
    },
    Plan {
        to: [f32; 2],
    },
    Inspect {
        at: [f32; 2],
    },
    Overlay {
        layer: String,
        around: [f32; 2],
        side: u8,
    },
    Say {
        text: String,
    },
    Respawn,
}

impl Action {
    pub(super) fn perform(
        self,
        session: &mut Session,
        controls: &mut Controls,
        now: Instant,
    ) -> Result<(), ActionError> {
        match self {
            Self::Jump => session.jump()?,
            Self::Stance { stance } => session.set_input(Input { stance, ..session.input() }),
            Self::AimDown => controls.press_aim(now),
            Self::AimUp { held_ms } => controls.release_aim(Duration::from_millis(held_ms.into())),
            Self::Attack { hand, strike } => session.attack(now, hand, strike)?,
            Self::Handle { item, work } => session.act(&Handle { item, work })?,
            Self::Move { item, count, to } => session.act(&MoveItem { item, count, to })?,
            Self::Use { item } => session.act(&UseItem { item })?,
            Self::Place { item } => session.act(&PlaceItem { item })?,
            Self::Craft { recipe } => session.act(&Craft { recipe })?,
            Self::Interact { thing } => session.act(&Interact { thing })?,
            Self::Pick { id, to } => session.act(&Pick { id, to })?,
            Self::Plan { to } => session.act(&PlanTravel { to })?,
            Self::Inspect { at } => session.act(&Inspect { at })?,
            Self::Overlay { layer, around, side } => session.act(&InspectGrid { layer, around, side })?,
            Self::Say { text } => session.act(&Say { text })?,
            Self::Respawn => session.act(&Respawn {})?,
        }
        Ok(())
    }
}

#[derive(Deserialize)]
#[serde(remote = "Hand", rename_all = "snake_case")]
enum HandName {
    Left,
    Right,
}

#[derive(Deserialize)]
#[serde(remote = "Strike", rename_all = "snake_case")]
enum StrikeName {
    Primary,
    Heavy,
    Shove,
    Kick,
    Throw,
}

#[derive(Deserialize)]
#[serde(remote = "Work", rename_all = "snake_case")]
enum WorkName {
    Reload,
    Load(u64),
    Unload,
    Insert(u64),
    Remove,
    Check,
    Charge,
    ReleaseBolt,
    Attach(u64),
    Detach(u64),
    Repair(u64),
    SwitchMode,
}

#[derive(Deserialize)]
#[serde(remote = "Destination", rename_all = "snake_case")]
enum DestinationName {
    Stowed,
    Pockets,
    Slot(Slot),
    Bag(u64),
    Stack(u64),
    Thing(u64),
    Ground,
}
