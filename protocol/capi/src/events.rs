//! What has happened since the caller last asked.

use lambeer_client::messages::{ActivityChange, Deed, Discovery, Impact, KnownTile, Revealed, Sound};
use lambeer_client::view::Event;
use lambeer_client::{Message, Received, Update};

use crate::arena::Arena;
use crate::client::{LambeerClient, with};
use crate::entities::category_and_id;
use crate::error::{END, LambeerResult};
use crate::items::LAMBEER_NONE;
use crate::pointers::{LambeerText, Record};

/// `actor` is the player.
pub const LAMBEER_EVENT_JOINED: u32 = 1;
/// Bit `n` of `value` says that stat `n` changed.
pub const LAMBEER_EVENT_STATS: u32 = 2;
/// The effect `name` started, if `value` is 1, or ended.
pub const LAMBEER_EVENT_EFFECT: u32 = 3;
/// Something in the inventory has changed, so list it again.
pub const LAMBEER_EVENT_ITEMS: u32 = 4;
pub const LAMBEER_EVENT_DIED: u32 = 5;
pub const LAMBEER_EVENT_RESPAWNED: u32 = 6;
/// An action changed nothing. `name` is why, such as `out_of_reach`, and `text` is that as a sentence. `reason` is the
/// name of the action, and `value` is its number from `lambeer_last_action`, or 0 if it failed after it had begun.
pub const LAMBEER_EVENT_REFUSED: u32 = 7;
/// `name` said `text`. The server's name is empty.
pub const LAMBEER_EVENT_CHAT: u32 = 8;
/// `actor`, nearby, did the `LAMBEER_DEED_` in `value`, with `item_kind`.
pub const LAMBEER_EVENT_DEED: u32 = 9;
/// Something was struck at `position`: a body, if `value` is 1.
pub const LAMBEER_EVENT_IMPACT: u32 = 10;
/// The activity `name` took the `LAMBEER_TURN_` in `value`. `text` is for the player, and `reason` is why it ended.
pub const LAMBEER_EVENT_ACTIVITY: u32 = 11;
/// The knowledge grid changed.
pub const LAMBEER_EVENT_KNOWLEDGE: u32 = 12;
/// Any other named message or nearby event: `name`, and its archive in `data`. None will move to another type.
pub const LAMBEER_EVENT_MESSAGE: u32 = 13;
/// The entity `id`, whose `LAMBEER_ENTITY_` is `value`, has come into range or out of cover. `lambeer_find_entity` reads it.
pub const LAMBEER_EVENT_APPEARED: u32 = 14;
/// That entity has gone, is out of range, or is hidden.
pub const LAMBEER_EVENT_DISAPPEARED: u32 = 15;
/// How the player died: `name` is the cause, `text` a sentence, and `actor` the killer or 0. It comes close to
/// `LAMBEER_EVENT_DIED`, before or after.
pub const LAMBEER_EVENT_DEATH_CAUSE: u32 = 16;
/// The server has shown a panel, or closed it. `lambeer_panel` reads it.
pub const LAMBEER_EVENT_PANEL: u32 = 17;
/// Something was heard and not seen. `name` is its kind, such as `shot`, and it came from within `value` metres of
/// `position` along each axis.
pub const LAMBEER_EVENT_SOUND: u32 = 18;

pub const LAMBEER_DEED_SHOT: u32 = 0;
pub const LAMBEER_DEED_DRY_FIRE: u32 = 1;
pub const LAMBEER_DEED_RELOAD: u32 = 2;
pub const LAMBEER_DEED_SWING: u32 = 3;
pub const LAMBEER_DEED_THROW: u32 = 4;
pub const LAMBEER_DEED_BLOCK: u32 = 5;
pub const LAMBEER_DEED_PARRY: u32 = 6;
pub const LAMBEER_DEED_BREAK: u32 = 7;
pub const LAMBEER_DEED_DROP: u32 = 8;
pub const LAMBEER_DEED_DEATH: u32 = 9;

pub const LAMBEER_TURN_STARTED: u32 = 0;
pub const LAMBEER_TURN_SWITCHED: u32 = 1;
pub const LAMBEER_TURN_CANCELLED: u32 = 2;
pub const LAMBEER_TURN_COMPLETED: u32 = 3;

/// What its type does not mention is 0, empty or `LAMBEER_NONE`.
#[repr(C)]
pub struct LambeerEvent {
    pub size: u32,
    /// A `LAMBEER_EVENT_`. Skip any that you do not know.
    pub r#type: u32,
    pub value: u32,
    pub actor: u32,
    pub item_kind: u32,
    pub position: [f32; 3],
    pub name: LambeerText,
    pub text: LambeerText,
    pub reason: LambeerText,
    pub data: *const u8,
    pub length: usize,
    pub id: u64,
}

/// Takes the oldest event, or returns `LAMBEER_END`. The newest 4,096 are kept, even after closing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lambeer_next_event(
    client: Option<&mut LambeerClient>,
    out: *mut LambeerEvent,
) -> LambeerResult {
    with(client, |client| {
        // SAFETY: the header requires `out` to be null or a struct of its stated size.
        let out = unsafe { Record::grown("out", out, std::mem::offset_of!(LambeerEvent, id)) }?;
        let mut events = std::iter::from_fn(|| match &mut client.connection {
            Some(connection) => client.view.next_event(connection.session_mut()),
            None => client.last_events.pop_front(),
        });
        out.write(events.find_map(|event| describe(event, &mut client.arena)).ok_or(END)?);
        Ok(())
    })
}

fn plain(r#type: u32, value: u32) -> LambeerEvent {
    let empty = LambeerText::default();
    LambeerEvent {
        size: 0,
        r#type,
        value,
        actor: 0,
        item_kind: LAMBEER_NONE,
        position: [0.0; 3],
        name: empty,
        text: empty,
        reason: empty,
        data: c"".as_ptr().cast(),
        length: 0,
        id: 0,
    }
}

fn describe(event: Event, arena: &mut Arena) -> Option<LambeerEvent> {
    let about = |r#type, entity| {
        let (category, id) = category_and_id(entity);
        LambeerEvent { id, ..plain(r#type, category) }
    };
    Some(match event {
        Event::Update(update) => describe_update(update, arena)?,
        Event::Refused(why) => {
            let [name, text, reason] = [why.reason, why.text, why.action].map(|text| arena.text(&text));
            LambeerEvent { name, text, reason, ..plain(LAMBEER_EVENT_REFUSED, why.sequence) }
        }
        Event::Death(death) => {
            let [name, text] = [death.cause, death.text].map(|text| arena.text(&text));
            LambeerEvent {
                name,
                text,
                actor: death.killer.unwrap_or(0),
                ..plain(LAMBEER_EVENT_DEATH_CAUSE, 0)
            }
        }
        Event::Panel => plain(LAMBEER_EVENT_PANEL, 0),
        Event::Appeared(entity) => about(LAMBEER_EVENT_APPEARED, entity),
        Event::Disappeared(entity) => about(LAMBEER_EVENT_DISAPPEARED, entity),
        _ => return None,
    })
}

fn describe_update(update: Update, arena: &mut Arena) -> Option<LambeerEvent> {
    Some(match update {
        Update::Joined { id } => LambeerEvent { actor: id, ..plain(LAMBEER_EVENT_JOINED, 0) },
        Update::Stats(changed) => {
            plain(LAMBEER_EVENT_STATS, changed.iter().map(|(stat, _)| 1 << *stat as u32).sum())
        }
        Update::Effect(change) => {
            LambeerEvent { name: arena.text(&change.id), ..plain(LAMBEER_EVENT_EFFECT, change.active.into()) }
        }
        Update::Items(_) => plain(LAMBEER_EVENT_ITEMS, 0),
        Update::Died => plain(LAMBEER_EVENT_DIED, 0),
        Update::Respawned => plain(LAMBEER_EVENT_RESPAWNED, 0),
        Update::Chat(chat) => LambeerEvent {
            name: arena.text(&chat.from),
            text: arena.text(&chat.text),
            ..plain(LAMBEER_EVENT_CHAT, 0)
        },
        Update::Message(message) | Update::Event(message) => describe_named(&message, arena),
        _ => return None,
    })
}

fn describe_named(message: &Received, arena: &mut Arena) -> LambeerEvent {
    if let Some(Deed { actor, outcome, kind }) = message.read() {
        LambeerEvent { actor, item_kind: kind.into(), ..plain(LAMBEER_EVENT_DEED, outcome as u32) }
    } else if let Some(Impact { position, flesh }) = message.read() {
        LambeerEvent { position, ..plain(LAMBEER_EVENT_IMPACT, flesh.into()) }
    } else if let Some(Sound { kind, position, within_m }) = message.read() {
        LambeerEvent {
            name: arena.text(&kind),
            position,
            ..plain(LAMBEER_EVENT_SOUND, within_m.ceil() as u32)
        }
    } else if let Some(ActivityChange { id, turn, label, reason }) = message.read() {
        let [name, text, reason] = [id, label, reason].map(|text| arena.text(&text));
        LambeerEvent { name, text, reason, ..plain(LAMBEER_EVENT_ACTIVITY, turn as u32) }
    } else if [Discovery::NAME, Revealed::NAME, KnownTile::NAME].contains(&message.name.as_str()) {
        plain(LAMBEER_EVENT_KNOWLEDGE, 0)
    } else {
        let name = arena.text(&message.name);
        let data = arena.bytes(&message.bytes);
        LambeerEvent { name, data, length: message.bytes.len(), ..plain(LAMBEER_EVENT_MESSAGE, 0) }
    }
}
