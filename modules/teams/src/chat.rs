//! The `/team` command. Every client can send a line of chat, so every client can use teams.

use lambeer_sim::{ActorId, Refusal, Setup, Vec3, World};

use crate::Teams;

pub(crate) fn declare(setup: &mut Setup<Teams>) {
    let help = "/team [invite NAME | accept | decline | leave | kick NAME | mark X Z | unmark]: Shows or changes your team.";
    setup.chat_command("team", help, Teams::answer);
}

impl Teams {
    fn answer(&self, world: &mut World, actor: ActorId, text: &str) -> Result<(), Refusal> {
        let (verb, rest) = text.split_once(' ').unwrap_or((text, ""));
        let named = world.actors.find(rest.trim_matches('"'));
        let inviter = || if rest.is_empty() { Ok(None) } else { named.map(Some).ok_or("no_invitation") };
        match (verb.to_lowercase().as_str(), rest.is_empty()) {
            ("", _) => self.list(world, actor),
            ("invite", false) => self.invite(world, actor, named.ok_or("no_such_player")?),
            ("accept", _) => self.accept(world, actor, inviter()?),
            ("decline", _) => self.decline(world, actor, inviter()?),
            ("leave", true) => self.remove(world, actor, "left"),
            ("kick", false) => self.kick(world, actor, named.ok_or("not_teammate")?),
            ("mark", _) => self.mark(world, actor, Some(read_place(world, actor, rest)?)),
            ("unmark", true) => self.mark(world, actor, None),
            _ => Err("bad_team_command".into()),
        }
    }

    fn list(&self, world: &mut World, actor: ActorId) -> Result<(), Refusal> {
        world.team_of(actor).ok_or("no_team")?;
        let name = |(place, member): (usize, ActorId)| {
            let leader = if place == 0 { " (leader)" } else { "" };
            let away = if world.actors.is_active(member) { "" } else { " (offline)" };
            format!("{}{leader}{away}", world.actors[member].name())
        };
        let names: Vec<_> = self.members(world, actor).into_iter().enumerate().map(name).collect();
        world.tell(actor, &format!("Your team: {}.", names.join(", ")));
        Ok(())
    }

    fn kick(&self, world: &mut World, actor: ActorId, other: ActorId) -> Result<(), Refusal> {
        if !world.are_teammates(actor, other) {
            Err("not_teammate".into())
        } else if self.members(world, actor).first() != Some(&actor) {
            Err("not_leader".into())
        } else {
            self.remove(world, other, "was put out of")
        }
    }

    fn mark(&self, world: &mut World, actor: ActorId, place: Option<Vec3>) -> Result<(), Refusal> {
        world.team_of(actor).ok_or("no_team")?;
        world.actors[actor].data.get_mut(self.member).mark = place;
        if let Some(Vec3 { x, z, .. }) = place {
            self.tell_team(
                world,
                actor,
                &format!("{} has marked {x:.0} {z:.0}.", world.actors[actor].name()),
            );
        }
        Ok(())
    }
}

/// Reads `X Z`. No words mean where the player stands.
fn read_place(world: &World, actor: ActorId, typed: &str) -> Result<Vec3, Refusal> {
    if typed.is_empty() {
        return Ok(world.actors[actor].position());
    }
    let numbers = typed.split_once(' ').and_then(|(x, z)| x.parse().ok().zip(z.parse().ok()));
    let (x, z) = numbers.ok_or("bad_team_command")?;
    let geometry = &world.map().geometry;
    let place = Some(Vec3::new(x, 0.0, z)).filter(|place| place.is_finite() && geometry.contains(*place));
    Ok(place.ok_or("off_the_map")?.with_y(geometry.height_at(x, z)))
}
