//! What `map accept` says of the moves that it has made, or would make.

use lambeer_sim::Vec3;
use lambeer_sim::host::ground::{Accepted, Cause, Move, Subject};

/// Lists each move, and ends with the totals and with whatever could not be placed well.
pub(crate) fn report(accepted: &Accepted, is_done: bool) -> String {
    let Accepted { moves, removed, .. } = accepted;
    let (well, badly): (Vec<_>, Vec<_>) = moves.iter().partition(|it| it.flaw.is_none());
    let mut lines: Vec<_> = well.into_iter().map(line).collect();
    let [structures, players, creatures, things] = [
        (Subject::Structure, "structure"),
        (Subject::Player, "player"),
        (Subject::Creature, "creature"),
        (Subject::Thing, "thing"),
    ]
    .map(|(subject, noun)| counted(moves.iter().filter(|it| it.subject == subject).count(), noun));
    let [moved, lost] = if is_done { ["Moved", "Removed"] } else { ["Would move", "Would remove"] };
    lines.push(format!("{moved} {structures}, {players}, {creatures} and {things}. The items balance."));
    if *removed > 0 {
        let objects = counted(*removed, "object");
        lines.push(format!("{lost} {objects} whose site is gone, leaving any contents on the ground."));
    }
    if !badly.is_empty() {
        lines.push(format!("There is no good place for {} of them:", badly.len()));
        lines.extend(badly.into_iter().map(line));
    }
    lines.join("\n")
}

fn line(Move { name, from, to, cause, flaw, .. }: &Move) -> String {
    let cause = match cause {
        Cause::OffTheMap => "off the map",
        Cause::Buried => "buried",
        Cause::InASolid => "inside a solid",
        Cause::WalledIn => "walled in",
        Cause::Floating => "in the air",
        Cause::InTheSea => "in the sea",
        Cause::Carried => "in a structure that moves",
    };
    let place = |Vec3 { x, y, z }: &Vec3| format!("{x:.1} {y:.1} {z:.1}");
    let flaw = flaw.map(|flaw| format!("; {flaw}")).unwrap_or_default();
    format!("{name}: {cause}, from {} to {}{flaw}", place(from), place(to))
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
