//! Inviting a player, and their answer.

use std::time::Duration;

use lambeer_sim::{Actor, ActorId, Refusal, World};

use crate::Teams;

/// Each invitation is a line in its receiver's chat, so only this many reach them in an invitation's time.
const MAX_INVITATIONS: usize = 8;

#[derive(Clone, Copy)]
struct Invitation {
    from: ActorId,
    /// The inviter's team at the time, if they had one.
    team: Option<u64>,
    until: Duration,
    /// One that was declined is kept until it runs out, so that it cannot be sent again at once.
    is_declined: bool,
}

/// The invitations that a player has had lately. They are not saved.
#[derive(Default)]
struct Inbox(Vec<Invitation>);

impl Teams {
    pub(crate) fn invite(&self, world: &mut World, host: ActorId, guest: ActorId) -> Result<(), Refusal> {
        if guest == host || !world.actors.is_active(guest) {
            return Err("no_such_player".into());
        }
        self.check_may_invite(world, host)?;
        self.check_room(world, host)?;
        if world.team_of(guest).is_some() {
            return Err("has_team".into());
        }
        let now = world.clock().now();
        let until = now + self.tuning.invitation_s.duration();
        let invitation = Invitation { from: host, team: world.team_of(host), until, is_declined: false };
        let Inbox(inbox) = world.actors[guest].scratch.get_mut();
        inbox.retain(|earlier| now < earlier.until);
        if inbox
            .iter()
            .any(|earlier| earlier.from == host && (earlier.is_declined || earlier.team == invitation.team))
        {
            return Err("invited_already".into());
        }
        inbox.retain(|earlier| earlier.from != host);
        if inbox.len() == MAX_INVITATIONS {
            return Err("too_many_invitations".into());
        }
        inbox.push(invitation);
        world.actors[guest].mark_changed();
        let [host_name, guest_name] = [host, guest].map(|id| world.actors[id].name().to_owned());
        world.tell(
            guest,
            &format!("{host_name} invites you to their team. Say /team accept, or /team decline."),
        );
        world.tell(host, &format!("You have invited {guest_name}."));
        Ok(())
    }

    pub(crate) fn accept(
        &self,
        world: &mut World,
        guest: ActorId,
        named: Option<ActorId>,
    ) -> Result<(), Refusal> {
        let host = self.choose_inviter(world, guest, named)?;
        self.add(world, guest, host)?;
        world.actors[guest].scratch.get_mut::<Inbox>().0.clear();
        Ok(())
    }

    pub(crate) fn decline(
        &self,
        world: &mut World,
        guest: ActorId,
        named: Option<ActorId>,
    ) -> Result<(), Refusal> {
        let host = self.choose_inviter(world, guest, named)?;
        let Inbox(inbox) = world.actors[guest].scratch.get_mut();
        inbox.iter_mut().for_each(|invitation| invitation.is_declined |= invitation.from == host);
        world.tell(host, &format!("{} has declined.", world.actors[guest].name()));
        Ok(())
    }

    /// Returns the players whose invitations a player could still accept.
    pub(crate) fn inviters(&self, world: &World, guest: &Actor) -> Vec<ActorId> {
        let stands = |invitation: &&Invitation| {
            // An invitation must not lead into a team that its sender has gone over to since.
            let is_same_team = world.team_of(invitation.from) == invitation.team
                || (invitation.team.is_none()
                    && self.members(world, invitation.from).first() == Some(&invitation.from));
            !invitation.is_declined
                && world.clock().now() < invitation.until
                && is_same_team
                && world.actors[invitation.from].identity().is_some()
                && self.check_may_invite(world, invitation.from).is_ok()
        };
        let inbox = guest.scratch.get::<Inbox>().map_or(&[][..], |inbox| &inbox.0);
        inbox.iter().filter(stands).map(|invitation| invitation.from).collect()
    }

    /// Teammates may share their bases, so a player with several invitations must say which they mean.
    fn choose_inviter(
        &self,
        world: &World,
        guest: ActorId,
        named: Option<ActorId>,
    ) -> Result<ActorId, Refusal> {
        let mut inviters = self.inviters(world, &world.actors[guest]);
        inviters.retain(|inviter| named.is_none_or(|named| named == *inviter));
        match inviters[..] {
            [] => Err("no_invitation".into()),
            [only] => Ok(only),
            _ => Err("which_invitation".into()),
        }
    }

    fn check_may_invite(&self, world: &World, host: ActorId) -> Result<(), Refusal> {
        let may = self.tuning.members_invite
            || self.members(world, host).first().is_none_or(|leader| *leader == host);
        if may { Ok(()) } else { Err("not_leader".into()) }
    }
}
