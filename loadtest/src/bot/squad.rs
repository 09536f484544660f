//! A member of a squad: it forms a team with the others, and revives those who go down.

use std::time::Instant;

use lambeer_client::messages::{Hand, Invoke, Say};
use lambeer_client::{EntityId, Gait, Input, Session, Stance, Vec3};

use super::context::Context;
use super::path_follower::{PathFollower, Progress};

/// It stops this near a teammate to revive them.
const BESIDE_M: f32 = 1.2;

/// Returns the ids of the players in one of the bot's own fields, such as `team`.
fn people(session: &Session, field: &str) -> Vec<u32> {
    let listed = session.mirror().player_state().fields.get(field).and_then(|value| value.as_array());
    listed.into_iter().flatten().filter_map(|person| Some(person["id"].as_u64()? as u32)).collect()
}

/// Returns the ids of those in the bot's team, with its own.
pub(super) fn team(session: &Session) -> Vec<u32> {
    people(session, "team")
}

/// Returns where a body lies, if it is in view and down.
pub(super) fn lies_at(session: &Session, body: u32) -> Option<Vec3> {
    let entity = session.mirror().entity(EntityId::Actor(body))?;
    session.mirror().entity_fields(entity).contains_key("downed").then(|| entity.placement().position)
}

#[derive(Default)]
pub(super) struct SquadMember {
    speaks_at: Option<Instant>,
    /// Those of its squad whom it has yet to invite in this round.
    to_invite: Vec<u32>,
    looks_at: Option<Instant>,
    walk: Option<PathFollower>,
    is_helping: bool,
}

impl SquadMember {
    /// Returns whether it is seeing to a teammate, and so has no time to fight.
    pub(super) fn run(&mut self, cx: &mut Context) -> bool {
        if self.speaks_at.is_none_or(|at| cx.now >= at) {
            // The chat's rate limit allows a line this often.
            self.speaks_at = Some(cx.in_ms(2100..2500));
            self.form_team(cx);
        }
        if self.looks_at.is_none_or(|at| cx.now >= at) {
            self.looks_at = Some(cx.in_ms(400..600));
            self.is_helping = self.help(cx);
        }
        self.walk.take_if(|walk| walk.steer(cx.session, cx.here, cx.now) != Progress::Going);
        self.is_helping
    }

    fn form_team(&mut self, cx: &mut Context) {
        let squad = cx.shared.squad_of(cx.number, cx.id);
        let team = team(cx.session);
        let text = if squad[0] == cx.id {
            if self.to_invite.is_empty() {
                self.to_invite = squad[1..].to_vec();
            }
            self.to_invite.retain(|member| !team.contains(member));
            self.to_invite.pop().map(|member| format!("/team invite #{member}"))
        } else {
            people(cx.session, "invitations").first().map(|host| format!("/team accept #{host}"))
        };
        text.and_then(|text| cx.session.act(&Say { text }).ok());
    }

    fn help(&mut self, cx: &mut Context) -> bool {
        let fallen = team(cx.session).into_iter().find_map(|id| Some((id, lies_at(cx.session, id)?)));
        let Some((patient, place)) = fallen else {
            self.walk = None;
            return false;
        };
        cx.session.hold_trigger(Hand::Right, false);
        if cx.here.distance(place) > BESIDE_M + 0.5 {
            let beside = vec![place.move_towards(cx.here, BESIDE_M)];
            self.walk.get_or_insert_with(|| PathFollower::new(beside, Gait::Sprint, Stance::Standing));
        } else if cx.session.mirror().activities().iter().all(|id| id != "revive") {
            self.walk = None;
            let Input { yaw, pitch, .. } = cx.session.input();
            cx.session.set_input(Input { yaw, pitch, stance: Stance::Crouched, ..Input::default() });
            cx.session.act(&Invoke { verb: "revive".into(), target: patient.into() }).ok();
        }
        true
    }
}
