//! Players who farm, team up and revive at random, and what must hold of that.

use std::time::Instant;

use lambeer_client::descriptions::Target;
use lambeer_client::messages::{Invoke, Pick, Say};
use lambeer_client::{ActionError, Input, Session, view};
use lambeer_sim::{Stat, World};
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::Happened;

pub(super) fn can_revive(session: &Session, now: Instant) -> bool {
    view::bodies(session, now).iter().flat_map(|body| &body.verbs).any(|verb| verb.id == "revive")
}

/// Does whatever is offered for a player or a plot that is near. Returns how many milliseconds to leave for it.
pub(super) fn help_out(
    session: &mut Session,
    now: Instant,
    rng: &mut StdRng,
) -> Option<Result<u64, ActionError>> {
    let plots = view::things(session, now).into_iter().filter(|thing| thing.kind == "plot");
    let bodies = view::bodies(session, now).into_iter().map(|body| Target::Body(body.id));
    let targets = bodies.chain(plots.map(|plot| Target::Thing(plot.id)));
    let offers = targets.flat_map(|target| session.mirror().verbs(target));
    let offer = offers.filter(|offer| offer.is_default && offer.refusal.is_none()).choose(rng)?.clone();
    session.set_input(Input { forward: 0, right: 0, ..session.input() });
    Some(session.invoke(&offer).map(|()| 600))
}

/// Does one thing, which may well be refused. Returns how many milliseconds to leave for it.
pub(super) fn act(session: &mut Session, rng: &mut StdRng) -> Result<u64, ActionError> {
    session.set_input(Input { forward: 0, right: 0, ..session.input() });
    match rng.random_range(0..3) {
        0 => {
            let invite = format!("/team invite #{}", rng.random_range(1..=4));
            let lines =
                [&invite, &invite, "/team accept", "/team accept", "/team leave", "/team mark", "/t hi"];
            session.act(&Say { text: (*lines.choose(rng).unwrap()).into() })?
        }
        1 => {
            let shovel = session.mirror().inventory().all_of("Shovel").next().map_or(0, |item| item.id);
            session.act(&Invoke { verb: "dig".into(), target: shovel })?
        }
        _ => {
            let id = *["forage", "fish", "hunt", "make_camp", "tend_wound", "ritual"].choose(rng).unwrap();
            session.act(&Pick { id: id.into(), to: None })?
        }
    }
    Ok(300)
}

/// Whoever is down is online with no Health, nobody else lives without any, and no team has only one member.
pub(super) fn check(world: &World, happened: &mut Happened) {
    for actor in world.actors.all() {
        let name = actor.name();
        let has_no_health = actor.is_alive() && actor.stat(Stat::Health) == 0.0;
        assert_eq!(actor.is_downed(), has_no_health, "whether {name} is down");
        assert!(
            !actor.is_downed() || world.actors.is_active(actor.id()),
            "{name} has left, and is still down"
        );
        if world.team_of(actor.id()).is_some() {
            assert!(
                world.actors.all().any(|other| world.are_teammates(actor.id(), other.id())),
                "{name} is alone"
            );
            happened.insert("team".into());
        }
    }
    happened.extend(world.items.all().any(|item| &*item.kind() == "RawPotato").then(|| "harvest".into()));
}
