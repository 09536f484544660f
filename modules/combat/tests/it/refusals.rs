//! An impossible action is refused with a reason, is counted, and changes nothing.

use lambeer_sim::Message;
use lambeer_sim::messages::Hand::{Left, Right};
use lambeer_sim::messages::Strike::{self, Heavy, Kick, Primary, Throw};
use lambeer_sim::messages::{Attack, Handle, Work};
use lambeer_testkit::Play;

use super::{Fighting, armed, duel, exact};

#[track_caller]
fn refused(play: &mut Play, action: &impl Message, reason: &str) {
    let state = |play: &mut Play| {
        let stats = ["Alice", "Bob"].map(|name| play.json(&format!("stats {name}")));
        let stats = stats.map(|of| [of["health"].clone(), of["stamina"].clone()]);
        (stats, play.json("inventory Alice"), play.json("audit items"))
    };
    let count = |play: &mut Play| play.json("combatlog Alice")["refused"].as_u64().unwrap();
    let before = state(play);
    let counted = count(play);
    assert_eq!(play.outcome(action), reason);
    assert_eq!((state(play), count(play)), (before, counted + 1), "{reason}");
}

#[test]
fn an_impossible_attack() {
    type Case = (&'static str, fn(&mut Play, u64), Strike, &'static str);
    let cases: [Case; 12] = [
        ("Pistol", |play, _| drop(play.pull()), Primary, "too_fast"),
        ("Knife", |play, _| drop(play.pull()), Kick, "too_fast"),
        ("LongRifle", |play, _| play.expend(1), Primary, "empty"),
        ("Pistol", |play, _| drop(play.command("Kill Alice")), Primary, "dead"),
        ("Pistol", |play, _| drop(play.command("SetStat Stamina 0 Alice")), Primary, "exhausted"),
        ("Knife", |play, _| drop(play.command("SetStat Stamina 0 Alice")), Primary, "exhausted"),
        ("Pistol", |play, item| drop(play.outcome(&Handle { item, work: Work::Check })), Primary, "busy"),
        ("Pistol", |play, _| sleep(play), Primary, "asleep"),
        ("Pistol", |_, _| {}, Heavy, "not_melee"),
        ("Pistol", |_, _| {}, Throw, "not_throwable"),
        ("Knife", |_, _| {}, Throw, "not_throwable"),
        ("Shovel", |_, _| {}, Primary, "not_a_weapon"),
    ];
    for (kind, prepare, strike, reason) in cases {
        let (mut play, item, _) = duel(exact(), kind, 3.0);
        prepare(&mut play, item);
        let attack = play.attack_of(play.alice, Right, strike);
        refused(&mut play, &attack, reason);
    }
}

fn sleep(play: &mut Play) {
    let bed = play.spawn("bed");
    play.interact(bed);
}

#[test]
fn impossible_work() {
    let (mut play, gun, bob) = duel(exact(), "Pistol", 1.0);
    let his = play.equip(bob, "Pistol", Right);
    let fitted = play.magazine_of(gun).unwrap();
    let knife = play.wield("Knife", Left);
    let [slung, spare, wrong, round, shell] =
        ["Rifle", "PistolMagazine", "RifleMagazine", "HollowPointRound", "Shell"]
            .map(|kind| play.give(kind, 1));
    let cases = [
        (his, Work::Charge, "not_carried"),
        (his, Work::Reload, "not_held"),
        (u64::MAX, Work::Check, "not_carried"),
        (gun, Work::Insert(u64::MAX), "not_carried"),
        (gun, Work::Repair(his), "not_carried"),
        (slung, Work::Charge, "not_held"),
        (knife, Work::SwitchMode, "not_a_firearm"),
        (fitted, Work::Unload, "loaded"),
        (spare, Work::Load(shell), "does_not_fit"),
        (spare, Work::Load(round), "no_room"),
        (gun, Work::Insert(wrong), "does_not_fit"),
        (gun, Work::Insert(spare), "occupied"),
        (gun, Work::Attach(gun), "does_not_fit"),
        (gun, Work::Detach(fitted), "not_attached"),
        (gun, Work::ReleaseBolt, "bolt_closed"),
    ];
    for (item, work, reason) in cases {
        refused(&mut play, &Handle { item, work }, reason);
    }
}

#[test]
fn a_flood_of_refusals_is_counted_but_does_not_fill_the_log() {
    let (mut play, _) = armed(exact(), "Pistol");
    for _ in 0..20 {
        for strike in [Heavy, Throw, Heavy, Throw] {
            play.game.queue(play.alice, &Attack { strike, ..Attack::default() });
        }
        play.step();
    }
    let log = play.json("combatlog Alice");
    assert_eq!(log["refused"], 80);
    assert!(log["entries"].as_array().unwrap().len() <= 4, "{log}");
}

#[test]
fn the_most_extreme_views_do_no_harm() {
    for (kind, strike) in [("Shotgun", Primary), ("LongRifle", Primary), ("Bottle", Throw)] {
        for (pitch, view) in [(i16::MAX, u64::MAX), (i16::MIN, 0)] {
            let (mut play, _, _) = duel(exact(), kind, 0.0);
            play.game.seat(play.alice).input.pitch = pitch;
            play.command("Resume");
            assert_eq!(play.outcome(&Attack { hand: Right, strike, yaw: u16::MAX, pitch, view }), "");
            play.run(6.0);
            assert!(play.present() > 0 && play.things("thrown").is_empty());
        }
    }
}
