//! What a player is told of their team: who is in it and where they are, and never their stats.

use lambeer_sim::serde_json::{Value, json};
use lambeer_sim::{Actor, ActorId, Field, Marker, Setup, World};

use crate::Teams;

pub(crate) fn declare(setup: &mut Setup<Teams>) {
    setup.markers(Teams::markers);
    setup.player_field(Field::hidden("team"), |this, world, actor| {
        people(world, this.members(world, actor.id()))
    });
    setup.player_field(Field::hidden("invitations"), |this, world, actor| {
        people(world, this.inviters(world, actor))
    });
}

/// Describes some players, unless there are none.
pub(crate) fn people(world: &World, players: Vec<ActorId>) -> Option<Value> {
    let person = |id: &ActorId| json!({ "id": id, "name": world.actors[*id].name(), "online": world.actors.is_active(*id) });
    (!players.is_empty()).then(|| players.iter().map(person).collect())
}

impl Teams {
    fn markers(&self, world: &World, viewer: &Actor) -> Vec<Marker> {
        let colours = &self.tuning.colours;
        let mut markers = Vec::new();
        for member in self.members(world, viewer.id()).into_iter().filter(|id| world.actors.is_active(*id)) {
            let body = &world.actors[member];
            let name = body.name();
            if let Some(place) = body.data.get(self.member).mark {
                markers.push(Marker::new(format!("{name}'s mark"), place, colours.mark));
            }
            let (label, colour) = match (body.is_alive(), body.is_downed()) {
                _ if member == viewer.id() => continue,
                (false, _) => (format!("{name} (dead)"), colours.in_trouble),
                (true, true) => (format!("{name} (down)"), colours.in_trouble),
                (true, false) => (name.to_owned(), colours.teammate),
            };
            markers.push(Marker::on_body(label, body, colour));
        }
        markers
    }
}
