//! The kernel's own events and attempts, as scripts get them.

use super::Kernel;
use crate::commands::is_printable;
use crate::events::*;
use crate::rules::Bounded;
use crate::{Setup, Vec3};

type Damage = Bounded<0, 1_000_000>;

/// A line of chat may be reworded to so many bytes.
const MAX_CHAT_BYTES: usize = 1000;

macro_rules! expose {
    ($setup:ident.$declare:ident: $($name:ty),+) => { $($setup.$declare::<$name>();)+ };
}

pub(super) fn declare(setup: &mut Setup<Kernel>) {
    expose!(setup.expose_attempt:
        Access, Acting, Appearing, Attacking, Carry, ChatCommand, Chatting, ChoosingSpawn, CreatureHit, Dying, Hit, Join,
        Leave, PieceHit, Respawning, ThingHit, ToolUse
    );
    expose!(setup.expose_event:
        Acted, ActivityBegan, ActivityEnded, Attacked, ChatCommand, Chatting, CreatureAttacked, CreatureDied,
        CreatureWasHit, Died, Discovered, Downed, Forgotten, Interacted, ItemMoved, Joined, Left, Noise, Owned,
        PieceHit, Reloaded, Respawned, Revived, ShotAt, Started, ThingHit, ToolUse, WasHit
    );
    setup.adjustable("damage", |hit: &mut Hit, damage: Damage| hit.damage = *damage);
    setup.adjustable("damage", |hit: &mut CreatureHit, damage: Damage| hit.damage = *damage);
    setup.adjustable("damage", |hit: &mut PieceHit, damage: Damage| hit.damage = *damage);
    setup.adjustable("damage", |hit: &mut ThingHit, damage: Damage| hit.damage = *damage);
    setup.adjustable("is_downed", |dying: &mut Dying, is_downed: bool| dying.is_downed &= is_downed);
    setup.adjustable("linger_s", |leave: &mut Leave, span: Bounded<0, 3600>| leave.linger = span.duration());
    setup.adjustable("is_reserved", |join: &mut Join, is_reserved| join.is_reserved = is_reserved);
    setup.adjustable("places", |join: &mut Join, places: usize| join.places = join.places.min(places));
    setup.adjustable("spawns", |choice: &mut ChoosingSpawn, kept: Vec<Vec3>| {
        choice.spawns.retain(|spawn| kept.contains(spawn));
    });
    setup.adjustable("text", |line: &mut Chatting, mut text: String| {
        text.truncate(text.floor_char_boundary(MAX_CHAT_BYTES));
        line.text = text.replace(|letter: char| !is_printable(letter.encode_utf8(&mut [0; 4])), " ");
    });
}
