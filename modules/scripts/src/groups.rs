//! Groups of players, and the permissions that scripts ask about.

use std::collections::{BTreeMap, BTreeSet};

use lambeer_configs::advice::suggest_or_list;
use lambeer_sim::commands::{Command, KnownPlayer, Outcome, Reply, Role, Word};
use lambeer_sim::host::prelude::GivingWay;
use lambeer_sim::serde_json::json;
use lambeer_sim::{Actor, ActorId, Data, Identity, Setup, World};
use serde::{Deserialize, Serialize};

use crate::Scripts;

/// The group that every player is in.
const EVERYBODY: &str = "everybody";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Group {
    permissions: Vec<String>,
    /// Members who stay through a wipe. A name would not do, since anybody may take it in a new world.
    #[serde(default)]
    keys: Vec<Member>,
}

#[derive(PartialEq, Deserialize)]
#[serde(try_from = "String")]
struct Member(Identity);

impl TryFrom<String> for Member {
    type Error = &'static str;

    fn try_from(typed: String) -> Result<Self, Self::Error> {
        let key = hex::FromHex::from_hex(typed.trim()).map(Identity);
        key.map(Self).map_err(|_| "must be the 64 characters of a player's key, which `whois PLAYER` shows")
    }
}

/// The groups that admins have put a player in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Memberships(BTreeSet<String>);

impl Data for Memberships {
    const NAME: &'static str = "scripts.groups";
}

pub(crate) fn declare(setup: &mut Setup<Scripts>) {
    let list = Command::query("groups", "Lists the groups of players, with their permissions and members.");
    setup.command(
        list.needs(Role::Moderator).giving_way(),
        (),
        |this, world, ()| Ok(this.list_groups(world)),
    );
    for (command, is_member) in [
        (Command::change("group add", "Puts a player in a group, until the world is wiped."), true),
        (Command::change("group remove", "Takes a player out of a group."), false),
    ] {
        setup.command(
            command.giving_way(),
            (Word("GROUP"), KnownPlayer),
            move |this, world, (group, player)| this.set_member(world, &group, player, is_member),
        );
    }
}

impl Scripts {
    fn groups(&self) -> &BTreeMap<String, Group> {
        &self.tuning.groups
    }

    fn is_member(&self, actor: &Actor, name: &str, group: &Group) -> bool {
        name == EVERYBODY
            || actor.identity().is_some_and(|key| group.keys.contains(&Member(key)))
            || actor.data.get(self.memberships).0.contains(name)
    }

    pub(crate) fn permits(&self, actor: &Actor, permission: &str) -> bool {
        let covers = |granted: &String| match granted.strip_suffix('*') {
            Some(start) => permission.starts_with(start),
            None => granted == permission,
        };
        (self.groups().iter())
            .any(|(name, group)| group.permissions.iter().any(covers) && self.is_member(actor, name, group))
    }

    fn set_member(&self, world: &mut World, typed: &str, player: ActorId, is_member: bool) -> Outcome {
        let (name, group) =
            self.groups().iter().find(|(name, _)| name.eq_ignore_ascii_case(typed)).ok_or_else(|| {
                let names: Vec<_> = self.groups().keys().map(String::as_str).collect();
                format!("there is no group `{typed}`{}", suggest_or_list(typed, &names))
            })?;
        if name == EVERYBODY {
            return Err(format!("every player is always in `{EVERYBODY}`"));
        }
        let actor = world.actors.edit(player).expect("the command has found that player");
        if !is_member && actor.identity().is_some_and(|key| group.keys.contains(&Member(key))) {
            return Err(format!(
                "their key is in rules.scripts.groups.{name}.keys; take it out there, and `reload`"
            ));
        }
        let before = self.is_member(actor, name, group);
        let Memberships(groups) = actor.data.get_mut(self.memberships);
        groups.retain(|other| other != name);
        groups.extend(is_member.then(|| name.clone()));
        Ok(Reply::changed(name, before, is_member).about_player(actor))
    }

    fn list_groups(&self, world: &World) -> Reply {
        let row = |(name, group): (&String, &Group)| {
            let members =
                world.actors.all().filter(|actor| name != EVERYBODY && self.is_member(actor, name, group));
            let members: Vec<_> = members.map(|actor| world.name_of(actor.id())).collect();
            let mut text = match group.permissions.join(", ") {
                none if none.is_empty() => format!("{name}: no permissions"),
                permissions => format!("{name}: {permissions}"),
            };
            text.extend(members.iter().map(|member| format!("\n  {member}")));
            Reply::new(text, json!({ "name": name, "permissions": group.permissions, "members": members }))
        };
        Reply::list("groups", self.groups().iter().map(row))
    }
}
