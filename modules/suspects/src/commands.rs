//! The commands for reading evidence.

use lambeer_sim::commands::{Command, KnownPlayer, Outcome, Reply, Role};
use lambeer_sim::host::prelude::GivingWay;
use lambeer_sim::serde_json::json;
use lambeer_sim::{ActorId, Setup, World};

use crate::Suspects;
use crate::weighing::Finding;

pub(crate) fn declare(setup: &mut Setup<Suspects>) {
    let list = Command::query(
        "suspects",
        "Ranks players by the evidence that they cheat. See also `suspects show`.",
    );
    setup.command(list.giving_way(), (), Suspects::list);
    let show = Command::query(
        "suspects show",
        "Shows what has been measured of one player, beside everybody else's.",
    );
    setup.command(show.giving_way().even_offline(), KnownPlayer, |this, world, player| {
        Ok(row(world, player, &this.findings(world, &world.actors[player]), |_| true))
    });
    let clear =
        Command::change("suspects clear", "Forgets the evidence against a player.").needs(Role::Moderator);
    setup.command(clear.giving_way().even_offline(), KnownPlayer, Suspects::clear);
}

impl Suspects {
    fn list(&self, world: &mut World, (): ()) -> Outcome {
        let departed = world.data.get(self.departed).0.clone();
        let away = departed.into_iter().filter(|id| !world.actors.is_active(*id));
        let mut ranked: Vec<_> = (world.actors.active().chain(away))
            .filter_map(|id| Some((id, self.findings(world, world.actors.get(id)?))))
            .collect();
        ranked.sort_by(|a, b| score(&b.1).total_cmp(&score(&a.1)));
        let flagged = ranked.iter().filter(|(_, findings)| score(findings) >= 1.0).count();
        let heading = format!(
            "{flagged} of {} players flagged. A score of 1 or more is a reason to look, and no proof.",
            ranked.len()
        );
        let rows = ranked.iter().map(|(id, findings)| row(world, *id, findings, Finding::is_evidence));
        Ok(Reply::list("suspects", rows).about(&heading, json!({ "flagged": flagged })))
    }

    fn clear(&self, world: &mut World, player: ActorId) -> Outcome {
        let before = score(&self.findings(world, &world.actors[player]));
        self.erase(world, player);
        Ok(Reply::changed("score", before, 0.0).about_player(&world.actors[player]))
    }
}

fn score(findings: &[Finding]) -> f64 {
    findings.first().map_or(0.0, |finding| finding.score)
}

/// Describes a player. The text has the findings that `is_shown` picks, and the JSON has them all.
fn row(world: &World, player: ActorId, findings: &[Finding], is_shown: impl Fn(&Finding) -> bool) -> Reply {
    let score = score(findings);
    let is_online = world.actors.is_active(player);
    let mut text = format!("{score:5.2}  {}", world.name_of(player));
    text.extend((score >= 1.0).then_some(", flagged"));
    text.extend((!is_online).then_some(", offline"));
    text.extend(
        findings
            .iter()
            .filter(|it| is_shown(it))
            .map(|it| format!("\n       {} {:.2}: {}", it.measure, it.score, it.text)),
    );
    text.extend(findings.is_empty().then_some(", nothing measured yet"));
    let json = json!({
        "id": player,
        "name": world.actors[player].name(),
        "online": is_online,
        "score": score,
        "flagged": score >= 1.0,
        "evidence": findings,
    });
    Reply::new(text, json)
}
