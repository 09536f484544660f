//! Telling the players who are near of something that is over in a moment.

use lambeer_wire::messages::{Deed, Outcome, Sound};

use crate::events::Noise;
use crate::replication::{ALWAYS_SHOWN_M, Happening};
use crate::{ActorId, EntityId, Message, Name, Vec3, World};

impl World {
    /// Shows a [declared](crate::Setup::sends) message to the players within `range_m` of a point, or
    /// within the view distance if that is less. It is over in a moment, so it may be lost.
    ///
    /// It goes through walls. If it would give a body away, use [`World::announce_about`].
    pub fn announce<M: Message>(&mut self, position: Vec3, range_m: f32, event: &M) {
        self.happen(position, range_m, None, None, Some(event));
    }

    /// Works as [`World::announce`] does, for the players who are shown `body`. The others hear a `sound` of that kind
    /// from roughly there, or nothing.
    pub fn announce_about<M: Message>(
        &mut self,
        body: EntityId,
        position: Vec3,
        range_m: f32,
        event: &M,
        sound: Option<&str>,
    ) {
        self.happen(position, range_m, Some(body), sound, Some(event));
    }

    /// Shows what a body has just done, and with what, to the players within `range_m` of it. Those from whom it is
    /// hidden only hear that.
    pub fn announce_deed(&mut self, actor: ActorId, outcome: Outcome, with: Option<Name>, range_m: f32) {
        let kind = with.and_then(|kind| self.items.kinds().number(kind)).unwrap_or(u16::MAX);
        // A death is told as far as a body can be seen, which is much further than it is heard.
        let sound = (outcome != Outcome::Death).then(|| outcome.name());
        let deed = Deed { actor: actor.0, outcome, kind };
        self.announce_about(EntityId::Actor(actor.0), self.actors[actor].position(), range_m, &deed, sound);
    }

    /// Lets the players who are not shown what made a noise hear it.
    pub(crate) fn pass_on(&mut self, noise: &Noise) {
        let is_always_seen = noise.maker.is_some() && noise.radius_m <= ALWAYS_SHOWN_M;
        if !noise.is_announced && !is_always_seen {
            self.happen::<Sound>(noise.position, noise.radius_m, noise.maker, Some(noise.cause), None);
        }
    }

    fn happen<M: Message>(
        &mut self,
        position: Vec3,
        range_m: f32,
        body: Option<EntityId>,
        sound: Option<&str>,
        event: Option<&M>,
    ) {
        let range_m = range_m.min(self.view_distance_m);
        let happening =
            Happening { position, range_m, body, sound: sound.map(|it| (self.kind_of::<Sound>(), it)) };
        let seen = event.map(|event| (self.kind_of::<M>(), event));
        self.board.as_mut().expect("nothing happens during publishing").nearby_events.add(happening, seen);
    }
}
