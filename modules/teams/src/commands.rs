//! The commands for teams.

use lambeer_sim::commands::{Command, KnownPlayer, Outcome, Reply, Role};
use lambeer_sim::host::prelude::GivingWay;
use lambeer_sim::serde_json::json;
use lambeer_sim::{ActorId, Setup, World};

use crate::Teams;
use crate::showing::people;

pub(crate) fn declare(setup: &mut Setup<Teams>) {
    setup.command(
        Command::query("teams", "Lists the teams, each with its leader first.").giving_way(),
        (),
        list,
    );
    let remove = Command::change("teams remove", "Takes a player out of their team.").needs(Role::Moderator);
    setup.command(remove.giving_way().even_offline(), KnownPlayer, |this, world, player| {
        let removed = change(world, player, |world| {
            this.remove(world, player, "was taken out of").map_err(|_| "that player is in no team")
        });
        Ok(removed?.about_player(&world.actors[player]))
    });
    let join = Command::cheat("Team", "Puts a player in the team of PLAYER, with no invitation.");
    setup.player_command(join.giving_way().even_offline(), KnownPlayer, |this, world, player, host| {
        change(world, player, |world| match this.check_room(world, host) {
            _ if host == player => Err("cannot be their own teammate"),
            Err(_) => Err("that team is full"),
            Ok(()) => this.add(world, player, host).map_err(|_| "is in a team already"),
        })
    });
}

fn list(this: &Teams, world: &mut World, (): ()) -> Outcome {
    let row = |(team, members): (u64, Vec<ActorId>)| {
        let names: Vec<_> = members.iter().map(|member| world.name_of(*member)).collect();
        let json =
            json!({ "id": team, "leader": members.first(), "members": people(world, members.clone()) });
        Reply::new(format!("team {team}: {}", names.join(", ")), json)
    };
    Ok(Reply::list("teams", this.all(world).map(row)))
}

fn change(
    world: &mut World,
    player: ActorId,
    act: impl FnOnce(&mut World) -> Result<(), &'static str>,
) -> Outcome {
    let before = world.team_of(player);
    act(world)?;
    let after = world.team_of(player);
    let [from, to] = [before, after].map(|team| team.map_or("none".to_owned(), |team| team.to_string()));
    Ok(Reply::new(
        format!("team {from} -> {to}"),
        json!({ "changed": "team", "before": before, "after": after }),
    ))
}
