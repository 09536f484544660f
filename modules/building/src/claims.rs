//! Claim posts, which reserve building for those on their lists.
//!
//! Where claims overlap, the oldest post decides. So nobody can take a base's land by putting up a post beside it.

use lambeer_sim::events::{Access, Intent};
use lambeer_sim::messages::{Manage, Management};
use lambeer_sim::motion::Vec3Swizzles;
use lambeer_sim::structures::{Reserve, STOREY_M, StructureId};
use lambeer_sim::{ActorId, Data, Offers, Refusal, Setup, Thing, ThingId, Vec3, World};
use serde::{Deserialize, Serialize};

use crate::fixtures::keep_pace;
use crate::{Building, POST, words};

/// The most players on one list.
const MAX_LISTED: usize = 64;

/// The players who may build in a claim.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct List(pub(crate) Vec<ActorId>);

impl Data for List {
    const NAME: &'static str = "building.list";
}

pub(crate) fn declare(setup: &mut Setup<Building>) {
    setup.review(|this, world, access: &mut Access| {
        let claim = (access.intent == Intent::Build)
            .then(|| this.claim_at(world, access.position, Some(access.actor)));
        claim.flatten().and_then(|claim| claim.refusal).map_or(Ok(()), |reason| Err(reason.into()))
    });
}

impl Building {
    /// Returns the claims that come within `radius_m` of a place, oldest first, as they apply to a player.
    pub(crate) fn claims_near(
        &self,
        world: &World,
        at: Vec3,
        radius_m: f32,
        player: Option<ActorId>,
    ) -> Vec<Reserve> {
        let claim_m = self.tuning.claims.radius_m.f32();
        // A claim has no top or bottom, so the search allows for a post that is a tower or a hillside higher.
        let height_m = f32::from(world.structures().kinds().storeys) * STOREY_M + claim_m;
        let near = world.things.near(POST, at, Vec3::new(claim_m + radius_m, height_m, 0.0).length());
        let mut posts: Vec<_> =
            near.filter(|post| post.position().xz().distance(at.xz()) <= claim_m + radius_m).collect();
        posts.sort_by_key(|post| post.id());
        let reserve = |post: &Thing| Reserve {
            center: post.position().xz(),
            radius_m: claim_m,
            refusal: (!player.is_some_and(|player| self.admits(world, post, player))).then_some("claimed"),
        };
        posts.into_iter().map(reserve).collect()
    }

    /// Returns whether a post lists a player, or a teammate of theirs.
    pub(crate) fn admits(&self, world: &World, post: &Thing, player: ActorId) -> bool {
        let team = world.team_of(player).filter(|_| self.tuning.claims.shared);
        let is_with =
            |listed: &ActorId| *listed == player || (team.is_some() && world.team_of(*listed) == team);
        post.data.get(self.list).0.iter().any(is_with)
    }

    /// Returns the claim that decides at a place.
    pub(crate) fn claim_at(&self, world: &World, at: Vec3, player: Option<ActorId>) -> Option<Reserve> {
        self.claims_near(world, at, 0.0, player).into_iter().next()
    }

    /// Puts a structure's owner back on its post's list, and takes off those who have raided it.
    pub(crate) fn return_claim(&self, world: &mut World, id: StructureId) {
        let Some((post, title)) = self.post_of(world, id).zip(world.title(id)) else { return };
        let owner = title.owner;
        let raiders = title.data.get(self.raiders).0.clone();
        let List(listed) = world.things.edit(post).expect("it stands").data.get_mut(self.list);
        listed.retain(|player| *player != owner && raiders.iter().all(|raider| raider.player != *player));
        listed.insert(0, owner);
    }

    pub(crate) fn offer_list(
        &self,
        world: &World,
        actor: ActorId,
        post: ThingId,
        access: &Result<(), Refusal>,
        offers: &mut Offers,
    ) {
        let List(listed) = &*world.things[post].data.get(self.list);
        let manage = |how| Manage { thing: post.0, how };
        let access = access.clone().and_then(|()| self.check_knows_code(world, post, actor));
        if !listed.contains(&actor) {
            offers.add("join_list", "Join its list", &manage(Management::JoinList), access.clone());
        }
        if listed.iter().any(|other| *other != actor) {
            offers.add(
                "clear_list",
                "Take everybody else off its list",
                &manage(Management::ClearList),
                access.clone(),
            );
        }
    }

    /// Whoever can use a post can change its list, so a lock or a locked door is what keeps it. A teammate needs the
    /// code, or they could keep the claim after leaving the team.
    pub(crate) fn change_list(
        &self,
        world: &mut World,
        actor: ActorId,
        post: ThingId,
        how: Management,
    ) -> Result<(), Refusal> {
        let piece = self.reach_fixture(world, actor, post)?;
        let thing = Some(world.access(actor, post, Intent::Interact)?).filter(|thing| thing.kind() == POST);
        let List(mut listed) = thing.ok_or("no_such_verb")?.data.get(self.list).into_owned();
        self.check_knows_code(world, post, actor)?;
        let did = match how {
            Management::JoinList if listed.contains(&actor) => return Err("listed".into()),
            Management::JoinList if listed.len() >= MAX_LISTED => return Err("list_full".into()),
            Management::JoinList => "joined the list of",
            _ => {
                listed.clear();
                "cleared the list of"
            }
        };
        keep_pace(world, actor)?;
        listed.push(actor);
        *world.things.edit(post).expect("it is in reach").data.get_mut(self.list) = List(listed);
        world.record(words::entry(world, "build", actor, did, piece, ""));
        world.tell(actor, &format!("You have {did} the claim post."));
        Ok(())
    }
}
