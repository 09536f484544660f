//! The receiving half of a client: everything that the server has told it.

mod descriptions;
mod entity;
mod inventory;
mod states;

use std::collections::{BTreeMap, VecDeque};

pub use entity::Entity;
pub use inventory::Inventory;
use lambeer_motion::{Built, Limits, Motion};

use crate::descriptions::{Death, Explanation, QueuePlace};
use crate::entities::EntityId;
use crate::events::SeenEvents;
use crate::framing::{self, StreamReader};
use crate::knowledge::Knowledge;
use crate::messages::{
    ActivityChange, Body, BodyLimits, Chat, Described, EffectChange, EffectText, EffectTexts, Entities,
    Events, ItemChanges, ItemKinds, ItemView, Refused, Ride, Snapshot, StatDelta, StructureChanges, Turn,
    Welcome,
};
use crate::structures::{self, Structures};
use crate::{Acks, Codec, Core, Kinds, Malformed, Message, Received, Stat};

/// The longest message that a client accepts on the stream.
const MAX_MESSAGE_BYTES: usize = 1 << 20;

/// How many updates wait for a caller that does not read them. Past it the oldest is dropped.
const MAX_UPDATES: usize = 4096;

/// More than a player can have going at once.
const MAX_ACTIVITIES: usize = 16;

/// Something that the server said, as a change.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Update {
    /// The join was accepted.
    Joined {
        /// The id that the player keeps for good.
        id: u32,
    },
    /// These stats changed. The first has all eight.
    Stats(Vec<(Stat, f64)>),
    /// An effect started or ended.
    Effect(EffectChange),
    /// Items that the player carries or is looting changed.
    Items(ItemChanges),
    /// The player has died.
    Died,
    /// The player lives again.
    Respawned,
    /// An action was refused, for this reason.
    Refused(String),
    /// A line of chat.
    Chat(Chat),
    /// A module's message or owner state.
    Message(Received),
    /// Something happened nearby, such as a shot.
    Event(Received),
    /// Owner state of another player arrived, and was not used. A sound server never sends it.
    Foreign {
        /// The player whose state it was.
        actor: u32,
    },
    /// The server is full, and the client has this place in its queue.
    Queued(QueuePlace),
}

/// An [`Update`], or one of the things that a server describes more fully than an update can hold.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum News {
    /// Anything but a refusal.
    Update(Update),
    /// An action was refused.
    Refused(Explanation),
    /// This is how the player died. It may come just before [`Update::Died`], or just after.
    Death(Death),
    /// The server has shown a [panel](Mirror::panel), or closed it.
    Panel,
}

/// What one client knows.
#[derive(Debug)]
pub struct Mirror {
    stream: StreamReader,
    welcome: Option<Welcome>,
    kinds: Kinds,
    acks: Acks,
    body: Option<(Body, Motion)>,
    ride: Option<Ride>,
    limits: Limits,
    stats: [Option<f64>; 8],
    effect_texts: Vec<EffectText>,
    effects: Vec<EffectChange>,
    /// The newest named message of each kind.
    newest: BTreeMap<u16, Vec<u8>>,
    entities: entity::Slots,
    inventory: Inventory,
    activities: Vec<String>,
    knowledge: Knowledge,
    structures: Structures,
    /// The solids of those.
    built: Built,
    seen_events: SeenEvents,
    described: descriptions::Known,
    news: VecDeque<News>,
}

impl Default for Mirror {
    fn default() -> Self {
        Self {
            stream: StreamReader::new(MAX_MESSAGE_BYTES),
            welcome: None,
            kinds: Kinds::default(),
            acks: Acks::default(),
            body: None,
            ride: None,
            limits: Limits::default(),
            stats: [None; 8],
            effect_texts: Vec::new(),
            effects: Vec::new(),
            newest: BTreeMap::new(),
            entities: entity::Slots::default(),
            inventory: Inventory::default(),
            activities: Vec::new(),
            knowledge: Knowledge::default(),
            structures: Structures::default(),
            built: Built::default(),
            seen_events: SeenEvents::default(),
            described: descriptions::Known::default(),
            news: VecDeque::new(),
        }
    }
}

impl Mirror {
    /// Takes the oldest unread update.
    pub fn next_update(&mut self) -> Option<Update> {
        std::iter::from_fn(|| self.news.pop_front()).find_map(|news| match news {
            News::Update(update) => Some(update),
            News::Refused(explanation) => Some(Update::Refused(explanation.reason)),
            News::Death(_) | News::Panel => None,
        })
    }

    /// Returns what the server said on joining.
    pub fn welcome(&self) -> Option<&Welcome> {
        self.welcome.as_ref()
    }

    /// Returns the numbers of this server's named messages.
    #[doc(hidden)]
    pub fn kinds(&self) -> &Kinds {
        &self.kinds
    }

    /// Returns the frame of the newest snapshot.
    pub fn frame(&self) -> u32 {
        self.acks.newest()
    }

    /// Returns the player's motion in that snapshot.
    pub fn motion(&self) -> Option<&Motion> {
        self.body.as_ref().map(|(_, motion)| motion)
    }

    /// Returns whether the server moves the player without regard to input: in an activity, dead or paused.
    pub fn is_driven(&self) -> bool {
        self.body.is_none_or(|(body, _)| body.is_driven())
    }

    /// Returns the player's seat and the motion of their vehicle, while they ride.
    pub fn ride(&self) -> Option<&Ride> {
        self.ride.as_ref()
    }

    /// Returns whether the player lives.
    pub fn is_alive(&self) -> bool {
        self.body.is_none_or(|(body, _)| body.is_alive())
    }

    /// Returns what the player's body may do.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// Returns one of the player's stats, once it has arrived.
    pub fn stat(&self, stat: Stat) -> Option<f64> {
        self.stats[stat as usize]
    }

    /// Returns the player's effects, oldest first.
    pub fn effects(&self) -> &[EffectChange] {
        &self.effects
    }

    /// Returns whether the player has this effect.
    pub fn has_effect(&self, id: &str) -> bool {
        self.effects.iter().any(|effect| effect.id == id)
    }

    /// Returns what to show for every effect that the server has.
    pub fn effect_texts(&self) -> &[EffectText] {
        &self.effect_texts
    }

    /// Returns what to show for an effect.
    pub fn effect_text(&self, id: &str) -> Option<&EffectText> {
        self.effect_texts.iter().find(|text| text.id == id)
    }

    /// Returns the newest `M` that the server sent: a module's owner state.
    pub fn state<M: Message>(&self) -> Option<M> {
        M::decode(self.newest.get(&self.kinds.number(M::NAME)?)?).ok()
    }

    /// Returns everything in range, except the player.
    pub fn entities(&self) -> impl Iterator<Item = &Entity> {
        self.entities.all.iter()
    }

    /// Returns the entity with this id, if it is in range.
    pub fn entity(&self, id: EntityId) -> Option<&Entity> {
        self.entities.find(id)
    }

    /// Returns an entity's public state `M`, if it has one.
    pub fn public<M: Message>(&self, entity: &Entity) -> Option<M> {
        self.find(entity.extension())
    }

    /// Returns what the player carries and is looting.
    pub fn inventory(&self) -> &Inventory {
        &self.inventory
    }

    /// Returns the ids of the player's primary activity and of any toggles beside it; none when idle.
    pub fn activities(&self) -> &[String] {
        &self.activities
    }

    /// Returns what the player has discovered of the map.
    pub fn knowledge(&self) -> &Knowledge {
        &self.knowledge
    }

    /// Returns the structures in range.
    #[doc(hidden)]
    pub fn structures(&self) -> &Structures {
        &self.structures
    }

    /// Returns the solids of those structures.
    #[doc(hidden)]
    pub fn built(&self) -> &Built {
        &self.built
    }

    /// Returns an item's state `M`, if it has one.
    pub fn item_state<M: Message>(&self, item: &ItemView) -> Option<M> {
        self.find(&item.states)
    }

    fn find<M: Message>(&self, framed: &[u8]) -> Option<M> {
        let wanted = self.kinds.number(M::NAME)?;
        let (_, archive) = framing::frames(framed).flatten().find(|(kind, _)| *kind == wanted)?;
        M::decode(archive).ok()
    }

    fn tell(&mut self, update: Update) {
        self.queue(News::Update(update));
    }

    fn queue(&mut self, news: News) {
        if self.news.len() == MAX_UPDATES {
            self.news.pop_front();
        }
        self.news.push_back(news);
    }

    /// Only a server that describes nothing sends a bare reason.
    fn refuse(&mut self, Refused { reason }: Refused) {
        let text = self.descriptions().sentence(&reason);
        self.queue(News::Refused(Explanation { reason, text, ..Explanation::default() }));
    }

    /// Returns whether owner state about `actor` is this player's; reports it if not.
    fn owns(&mut self, actor: u32) -> bool {
        let own = self.welcome.as_ref().is_some_and(|welcome| welcome.actor == actor);
        if !own {
            self.tell(Update::Foreign { actor });
        }
        own
    }

    fn join(&mut self, welcome: Welcome) -> Result<(), Malformed> {
        if self.welcome.is_some() || welcome.tick_rate == 0 {
            return Err(Malformed("a second welcome, or one with no tick rate"));
        }
        self.kinds = Kinds::new(welcome.kinds.clone());
        self.tell(Update::Joined { id: welcome.actor });
        self.welcome = Some(welcome);
        Ok(())
    }

    fn move_body(&mut self, body: Body) -> Result<(), Malformed> {
        if self.owns(body.actor) {
            if body.is_alive() != self.is_alive() {
                self.tell(if body.is_alive() { Update::Respawned } else { Update::Died });
            }
            self.body = Some((body, body.motion()?));
        }
        Ok(())
    }

    fn change_stats(&mut self, delta: &StatDelta) -> Result<(), Malformed> {
        if self.owns(delta.actor) {
            let changed: Vec<_> = delta
                .read()?
                .filter(|(stat, value)| self.stats[*stat as usize].replace(*value) != Some(*value))
                .collect();
            if !changed.is_empty() {
                self.tell(Update::Stats(changed));
            }
        }
        Ok(())
    }

    fn change_effect(&mut self, change: EffectChange) {
        // A reload can end an effect by removing it from the rules.
        if self.owns(change.actor) && (!change.active || self.effect_text(&change.id).is_some()) {
            self.effects.retain(|effect| effect.id != change.id);
            if change.active {
                self.effects.push(change.clone());
            }
            self.tell(Update::Effect(change));
        }
    }

    fn change_items(&mut self, changes: ItemChanges) {
        if self.owns(changes.actor) {
            self.inventory.apply(&changes);
            self.tell(Update::Items(changes));
        }
    }

    fn read_events(&mut self, frame: u32, events: &Events) -> Result<(), Malformed> {
        // They come newest first.
        for (kind, archive) in self.seen_events.read(frame, &events.records)?.into_iter().rev() {
            if let Some(name) = self.kinds.name(kind) {
                self.tell(Update::Event(Received { name: name.to_owned(), bytes: archive.to_vec() }));
            }
        }
        Ok(())
    }

    fn read_named(&mut self, kind: u16, archive: Vec<u8>) -> Result<(), Malformed> {
        let Some(name) = self.kinds.name(kind) else { return Ok(()) };
        let message = Received { name: name.to_owned(), bytes: archive.clone() };
        self.knowledge.read(&message)?;
        if let Some(ActivityChange { id, turn, .. }) = message.read() {
            self.activities.retain(|other| *other != id);
            self.activities.truncate(MAX_ACTIVITIES - 1);
            self.activities.extend((turn == Turn::Started).then_some(id));
        }
        self.tell(Update::Message(message));
        self.newest.insert(kind, archive);
        Ok(())
    }
}

/// How a session hands a mirror what the server has sent.
#[easy_ext::ext(FeedMirror)]
pub impl Mirror {
    /// Takes the oldest unread update, with all that the server said about it. It reads the same queue as
    /// [`Mirror::next_update`].
    fn next_news(&mut self) -> Option<News> {
        self.news.pop_front()
    }

    /// Closes the panel, and returns it.
    fn take_panel(&mut self) -> Option<crate::descriptions::Panel> {
        self.described.panel.take()
    }

    /// Reads the next piece of the reliable stream.
    fn read_stream(&mut self, bytes: &[u8]) -> Result<(), Malformed> {
        self.stream.push(bytes);
        while let Some((kind, archive)) = self.stream.pop()? {
            match kind {
                Welcome::KIND => self.join(Welcome::decode(&archive)?)?,
                Refused::KIND => self.refuse(Refused::decode(&archive)?),
                Described::KIND => self.read_described(&Described::decode(&archive)?)?,
                Chat::KIND => self.tell(Update::Chat(Chat::decode(&archive)?)),
                EffectTexts::KIND => self.effect_texts = EffectTexts::decode(&archive)?.effects,
                EffectChange::KIND => self.change_effect(EffectChange::decode(&archive)?),
                ItemKinds::KIND => self.inventory.set_kinds(ItemKinds::decode(&archive)?.kinds),
                ItemChanges::KIND => self.change_items(ItemChanges::decode(&archive)?),
                StructureChanges::KIND => structures::apply(
                    &mut self.structures,
                    &mut self.built,
                    &StructureChanges::decode(&archive)?,
                )?,
                _ => self.read_named(kind, archive)?,
            }
        }
        Ok(())
    }

    /// Reads a datagram. Returns its header, unless it is no newer than the last or came before the
    /// welcome: such a one is left unacknowledged, as if lost.
    fn read_datagram(&mut self, bytes: &[u8]) -> Result<Option<Snapshot>, Malformed> {
        let mut frames = framing::frames(bytes);
        let snapshot = match frames.next().transpose()? {
            Some((Snapshot::KIND, archive)) => Snapshot::decode(archive)?,
            _ => return Ok(None),
        };
        if self.welcome.is_none() {
            return Ok(None);
        }
        if snapshot.frame <= self.acks.newest() {
            // Another player's snapshot that comes after this player's own looks stale, and is a leak all the same.
            if let Some(Ok((Body::KIND, archive))) = frames.next()
                && let Ok(body) = Body::decode(archive)
            {
                self.owns(body.actor);
            }
            return Ok(None);
        }
        self.ride = None;
        for frame in frames {
            match frame? {
                (Ride::KIND, archive) => {
                    self.ride = Some(Ride::decode(archive)?.checked()?).filter(|ride| self.owns(ride.actor))
                }
                (Body::KIND, archive) => self.move_body(Body::decode(archive)?)?,
                (BodyLimits::KIND, archive) => self.limits = BodyLimits::decode(archive)?.limits()?,
                (StatDelta::KIND, archive) => self.change_stats(&StatDelta::decode(archive)?)?,
                (Events::KIND, archive) => self.read_events(snapshot.frame, &Events::decode(archive)?)?,
                (Entities::KIND, archive) => {
                    self.entities.apply(snapshot.frame, &Entities::decode(archive)?)?
                }
                _ => {}
            }
        }
        self.acks.merge(Acks::new(snapshot.frame, 1));
        Ok(Some(snapshot))
    }

    /// Returns the snapshots received.
    fn acks(&self) -> &Acks {
        &self.acks
    }
}
