//! Who is in each team. Only this file changes that, so a player and their team's list always agree.

use std::ops::RangeInclusive;

use lambeer_sim::events::Forgetting;
use lambeer_sim::history::{Entry, EntryKind};
use lambeer_sim::{ActorId, Data, Refusal, Setup, Vec3, World};
use serde::{Deserialize, Serialize};

use crate::Teams;

/// The numbers of the notes that hold the teams. They are far from other modules', whose changes would have them
/// written again.
const NOTES: RangeInclusive<u64> = 1 << 61..=(1 << 61) + u32::MAX as u64;

/// A player's place in a team.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Member {
    pub(crate) team: Option<u64>,
    /// The place that they have marked for their team.
    pub(crate) mark: Option<Vec3>,
}

impl Data for Member {
    const NAME: &'static str = "teams.member";
}

/// A team's members in the order of their joining. The first is its leader, and there are always two at least.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Roster(Vec<ActorId>);

impl Data for Roster {
    const NAME: &'static str = "teams.roster";
}

/// The number of the newest team. Numbers are never reused.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct LastTeam(u64);

impl Data for LastTeam {
    const NAME: &'static str = "teams.last";
}

/// A player has joined a team or left it.
#[derive(Serialize)]
struct Changed {
    player: ActorId,
    team: u64,
    has_joined: bool,
}

pub(crate) fn declare(setup: &mut Setup<Teams>) {
    setup.teams(|this, _, actor| actor.data.get(this.member).team);
    setup.history_kind(EntryKind::new("team", "A player joined or left a team."));
    setup.expose_event::<Changed>();
    setup.on(|this, world, forgetting: &Forgetting| _ = this.remove(world, forgetting.actor, "left"));
    setup.stat_line("team", |this, _, actor| actor.data.get(this.member).team.into());
}

/// A damaged save may list somebody whom the world has never had.
fn known(world: &World, roster: &Roster) -> Vec<ActorId> {
    roster.0.iter().copied().filter(|member| world.actors.get(*member).is_some()).collect()
}

impl Teams {
    /// Returns every team's number and members.
    pub(crate) fn all<'a>(&self, world: &'a World) -> impl Iterator<Item = (u64, Vec<ActorId>)> + use<'a> {
        world
            .notes
            .within(self.roster, NOTES)
            .map(|(note, roster)| (note - NOTES.start(), known(world, roster)))
    }

    /// Returns the members of a player's team, leader first. There are none if they have no team.
    pub(crate) fn members(&self, world: &World, player: ActorId) -> Vec<ActorId> {
        let team = world.actors[player].data.get(self.member).team;
        team.map(|team| known(world, &world.notes.get(self.roster, NOTES.start() + team))).unwrap_or_default()
    }

    pub(crate) fn check_room(&self, world: &World, host: ActorId) -> Result<(), Refusal> {
        let is_full = (self.members(world, host).len() + 1) as f64 > *self.tuning.most_members;
        if is_full { Err("team_full".into()) } else { Ok(()) }
    }

    /// Puts a player in another's team. If that one has none, they lead a new one.
    pub(crate) fn add(&self, world: &mut World, player: ActorId, host: ActorId) -> Result<(), Refusal> {
        if !self.members(world, player).is_empty() {
            return Err("in_team".into());
        }
        self.check_room(world, host)?;
        let team = world.actors[host].data.get(self.member).team;
        let team = team.unwrap_or_else(|| {
            let LastTeam(last) = world.data.get_mut(self.last_team);
            *last += 1;
            let team = *last;
            self.enrol(world, host, team, "founded");
            team
        });
        self.enrol(world, player, team, "joined");
        self.tell_team(world, host, &format!("{} has joined the team.", world.actors[player].name()));
        Ok(())
    }

    /// Takes a player out of their team. `how` is a verb such as `left`. A team that is down to one member ends.
    pub(crate) fn remove(&self, world: &mut World, player: ActorId, how: &str) -> Result<(), Refusal> {
        let team = world.actors[player].data.get(self.member).team.ok_or("no_team")?;
        self.tell_team(world, player, &format!("{} {how} the team.", world.actors[player].name()));
        if let [last] = self.strike_off(world, player, team, how)[..] {
            self.tell_team(world, last, "Nobody else is left, so the team has ended.");
            self.strike_off(world, last, team, "was the last of");
            world.notes.remove(self.roster, NOTES.start() + team);
        }
        Ok(())
    }

    /// Shows a line to those of a player's team who are online, the player included.
    pub(crate) fn tell_team(&self, world: &mut World, player: ActorId, text: &str) {
        self.members(world, player).into_iter().for_each(|member| world.tell(member, text));
    }

    fn enrol(&self, world: &mut World, player: ActorId, team: u64, how: &str) {
        world.notes.edit(self.roster, NOTES.start() + team).0.push(player);
        self.note_change(world, Changed { player, team, has_joined: true }, how);
    }

    /// Returns who is left.
    fn strike_off(&self, world: &mut World, player: ActorId, team: u64, how: &str) -> Vec<ActorId> {
        self.note_change(world, Changed { player, team, has_joined: false }, how);
        let mut members = known(world, &world.notes.get(self.roster, NOTES.start() + team));
        members.retain(|member| *member != player);
        *world.notes.edit(self.roster, NOTES.start() + team) = Roster(members.clone());
        members
    }

    fn note_change(&self, world: &mut World, change: Changed, how: &str) {
        let Changed { player, team, has_joined } = change;
        let actor = world.actors.edit(player).expect("a player's row is never removed");
        *actor.data.get_mut(self.member) = Member { team: has_joined.then_some(team), mark: None };
        actor.mark_changed();
        let entry = Entry::new("team", format!("{} {how} team {team}", world.name_of(player)));
        world.record(entry.player(player).with("team", team).with("joined", has_joined));
        world.emit(change);
    }
}
