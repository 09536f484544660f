//! Writing and reading the records whose layout [the parent module](super) gives.

use super::{EntityId, Pose, State, turn, wrap};
use crate::Malformed;
use crate::framing::{Cursor, put_signed, put_varint};

const WHOLE: u8 = 1;

const AGE: u8 = 1 << 1;

const XZ: u8 = 1 << 2;

const Y: u8 = 1 << 3;

const YAW: u8 = 1 << 4;

const PITCH: u8 = 1 << 5;

const POSE: u8 = 1 << 6;

const EXTENSION: u8 = 1 << 7;

const GONE: u8 = WHOLE | AGE;

/// What a record is a difference from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Baseline {
    /// Nothing: the record is whole.
    Whole(EntityId),
    /// The entity's state this many frames ago; `None` for the message's usual age.
    Earlier(Option<u8>),
}

/// Appends the record that takes a client from `from` to `to`.
pub fn write(
    slot: u16,
    baseline: Baseline,
    from: &State,
    to: &State,
    extension: Option<&[u8]>,
    out: &mut Vec<u8>,
) {
    put_varint(slot.into(), out);
    let mask_at = out.len();
    out.push(0);
    let mut mask = 0;
    match baseline {
        Baseline::Whole(id) => {
            mask |= WHOLE;
            put_varint(id.to_bits() as u32, out);
            put_varint((id.to_bits() >> 32) as u32, out);
        }
        Baseline::Earlier(Some(age)) => {
            mask |= AGE;
            out.push(age);
        }
        Baseline::Earlier(None) => {}
    }
    let [x, y, z] = [0, 1, 2].map(|axis| to.position[axis].wrapping_sub(from.position[axis]));
    if x != 0 || z != 0 {
        mask |= XZ;
        put_signed(x, out);
        put_signed(z, out);
    }
    for (bit, difference) in [(Y, y), (YAW, turn(from.yaw, to.yaw)), (PITCH, turn(from.pitch, to.pitch))] {
        if difference != 0 {
            mask |= bit;
            put_signed(difference, out);
        }
    }
    if to.pose != from.pose {
        mask |= POSE;
        put_varint(to.pose.0.into(), out);
    }
    if let Some(extension) = extension {
        mask |= EXTENSION;
        put_varint(extension.len() as u32, out);
        out.extend_from_slice(extension);
    }
    out[mask_at] = mask;
}

/// Appends the record that says that a slot's entity is gone.
pub fn write_gone(slot: u16, out: &mut Vec<u8>) {
    put_varint(slot.into(), out);
    out.push(GONE);
}

/// Gives a record another slot. Both slots must take two bytes, as those from 128 to 16,383 do.
#[inline]
pub fn renumber(slot: u16, record: &mut [u8]) {
    record[..2].copy_from_slice(&[slot as u8 | 0x80, (slot >> 7) as u8]);
}

/// A record that changes an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change<'a> {
    /// What it is a difference from.
    pub baseline: Baseline,
    /// The new extension block, if that changed.
    pub extension: Option<&'a [u8]>,
    position: [i32; 3],
    yaw: i32,
    pitch: i32,
    pose: Option<Pose>,
}

impl Change<'_> {
    /// Returns the state that it makes of its baseline's.
    pub fn apply(&self, from: &State) -> State {
        State {
            position: [0, 1, 2].map(|axis| from.position[axis].wrapping_add(self.position[axis])),
            yaw: wrap(self.yaw.wrapping_add(from.yaw.into())) as i16,
            pitch: wrap(self.pitch.wrapping_add(from.pitch.into())) as i16,
            pose: self.pose.unwrap_or(from.pose),
        }
    }
}

/// Takes the next record off `records`: its slot, and its change unless the entity is gone.
pub fn read<'a>(records: &mut &'a [u8]) -> Result<(u16, Option<Change<'a>>), Malformed> {
    let mut rest = Cursor(records);
    let slot = rest.short()?;
    let mask = rest.byte()?;
    let change = if mask == GONE { None } else { Some(read_change(mask, &mut rest)?) };
    *records = rest.0;
    Ok((slot, change))
}

fn read_change<'a>(mask: u8, rest: &mut Cursor<'a>) -> Result<Change<'a>, Malformed> {
    let baseline = match mask & GONE {
        WHOLE => {
            Baseline::Whole(EntityId::from_bits(u64::from(rest.varint()?) | u64::from(rest.varint()?) << 32))
        }
        AGE => Baseline::Earlier(Some(rest.byte()?)),
        0 => Baseline::Earlier(None),
        _ => return Err(Malformed("a record is both gone and changed")),
    };
    let mut difference = |bit: u8| if mask & bit == 0 { Ok(0) } else { rest.signed() };
    let x = difference(XZ)?;
    let z = difference(XZ)?;
    let y = difference(Y)?;
    let yaw = difference(YAW)?;
    let pitch = difference(PITCH)?;
    let pose = if mask & POSE == 0 { None } else { Some(Pose(rest.short()?)) };
    let extension = if mask & EXTENSION == 0 {
        None
    } else {
        let length = rest.short()?;
        Some(rest.bytes(length.into())?)
    };
    Ok(Change { baseline, extension, position: [x, y, z], yaw, pitch, pose })
}
