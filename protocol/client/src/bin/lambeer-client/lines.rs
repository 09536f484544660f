//! What each line of input does.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use lambeer_client::messages::{Interact, Respawn, RespawnAtBed, Say};
use lambeer_client::{Aim, Gait, Input, Session, Stance, Vec3, view};

use crate::print::Printer;
use crate::{activities, building, items, surroundings, verbs, weapons};

pub(crate) const HELP: &str = "\
Looking around:
  help                          print this list
  nearby                        list what is in range, nearest first
  where                         show your position
  status                        show your state and the world's
  inventory, recipes            list what you carry, or what can be made
  verbs                         list what you can do from here
Doing things:
  do VERB [TARGET]              do one of those verbs, as in `do drop bandage`
  interact [KIND]               use the nearest thing, or the nearest of a kind
  say TEXT                      talk to everybody; `say /help` lists the server's chat commands
  press NUMBER|LABEL            press a button of the panel that the server has shown
  respawn [bed [ID]]            begin a new life, perhaps at a bed of your own
  style male|female HAIR SKIN EYES
Moving:
  move forward|back|left|right [walk|jog|sprint], move stop
  look YAW PITCH                turn, in degrees; yaw 0 faces -Z, and more turns left
  stance [stand|crouch|prone]   change stance; with no word, take the next one
  jump                          jump, or vault what is ahead
Items (an ITEM is a kind, such as Bandage, or an id):
  use ITEM, place ITEM, drop ITEM [COUNT]
  equip ITEM [left|right|SLOT], stow ITEM
  take ITEM|all [COUNT]         take from the ground, or from the container that you opened
  put ITEM [COUNT]              put into that container
  split ITEM COUNT, merge ITEM ONTO
  craft RECIPE [COUNT]          with a count, it is made after whatever you are making
Fighting:
  aim hip|shoulder|ads, shoulder left|right
  face NAME|#ID                 put the crosshair on the nearest player or creature of that name
  target NAME|#ID               aim at its head, or at a weak point while that is open
  attack|heavy|throw [left|right], shove, kick
  hold|release [left|right]     hold a trigger; aiming a melee weapon or fists blocks
  reload|charge|bolt|check|mode|remove [left|right]
  insert|attach|detach ITEM [left|right]
  load MAGAZINE AMMO-ITEM, unload ITEM, repair ITEM WITH
Building (a line that builds draws your hammer; with no X and Z, the piece is just ahead):
  pieces                        list the kinds of piece, and the grades
  structures [ID]               list the structures in range, or the pieces of one
  build PIECE [X Z]             place a piece; stairs climb the way that you face
  build check PIECE [X Z]       show where it would go, or why it may not, after `build on`
  build upgrade|repair|remove [above] [X Z]
  build on|stop                 enter build mode, or leave it
  lock CODE [KIND|ID]           fit a lock to a door, a box, a claim post or a vehicle, or change its code
  code CODE [KIND|ID]           try a code on one
  drink                         drink your fill from a waterskin
Farming (each works on the nearest plot in reach):
  dig, plant [SEED], water, harvest
Vehicles (each works on the nearest one in reach):
  drive, ride, get_out          take the wheel or a passenger's seat, or leave
  throttle N, steer N           from -1 to 1: brake and reverse to full speed, and left to right
  refuel, fit_parts, open_cargo
Teams:
  team                          list your teammates
  team invite|kick NAME, team accept|decline [NAME], team leave
  team say TEXT                 talk to your team alone
  team mark [X Z], team unmark  mark a place on their maps
  revive [NAME]                 revive a teammate who is down; `do give_up` ends your own wait
Activities:
  activities                    list them
  activity NAME                 start one, or cancel it
  plan X [Y] Z, travel X [Y] Z  show what a trip would take, or make it; Y picks a floor
  inspect [X Z]                 show what the land holds here, or there
  overlay LAYER [CELLS]         show that as a grid
  knowledge                     count the cells of the map that you know
In scripts:
  wait SECONDS, quit";

/// What to do after a line.
pub(crate) enum Next {
    Line,
    Wait(Duration),
    Quit,
}

/// Returns whether a line shows or does the verbs that the server offers.
pub(crate) fn reads_verbs(line: &str) -> bool {
    let first = line.trim_start_matches('\u{feff}').split_whitespace().next().unwrap_or_default();
    ["do", "verbs", "recipes", "lock", "code"]
        .iter()
        .chain(verbs::SHORT.iter().map(|(verb, _)| verb))
        .any(|word| word.eq_ignore_ascii_case(first))
}

pub(crate) fn run(line: &str, session: &mut Session, printer: &Printer) -> Result<Next> {
    let line = line.trim_start_matches('\u{feff}').trim();
    if let Some(text) = as_chat(line) {
        session.act(&Say { text })?;
        return Ok(Next::Line);
    }
    let line = line.to_lowercase();
    let mut input = session.input();
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        [] => {}
        ["move", "stop"] => (input.forward, input.right) = (0, 0),
        ["move", direction] => steer(&mut input, direction, "walk")?,
        ["move", direction, gait] => steer(&mut input, direction, gait)?,
        ["throttle", share] => input.forward = driving_axis(session, share)?,
        ["steer", share] => input.right = driving_axis(session, share)?,
        [word @ ("throttle" | "steer")] => bail!("`{word}` needs a number from -1 to 1"),
        ["look", yaw, pitch] => input.set_look(number(yaw)?, number(pitch)?),
        ["stance"] => input.stance = Stance::ALL[(input.stance as usize + 1) % Stance::ALL.len()],
        ["stance", "stand" | "standing"] => input.stance = Stance::Standing,
        ["stance", "crouch" | "crouched"] => input.stance = Stance::Crouched,
        ["stance", "prone"] => input.stance = Stance::Prone,
        ["aim", aim] => input.aim = named(Aim::ALL, Aim::name, aim)?,
        ["jump"] => session.jump()?,
        ["respawn"] => session.act(&Respawn {})?,
        ["respawn", "bed"] => session.act(&RespawnAtBed { bed: 0 })?,
        ["respawn", "bed", id] => {
            session.act(&RespawnAtBed { bed: id.parse().context("a bed is named by its id")? })?
        }
        ["interact", ref kind @ ..] if kind.len() <= 1 => {
            let view = session.geometry().zip(session.motion());
            let is_seen = |at: Vec3| view.is_none_or(|(map, body)| map.shows(body.eye(), at + Vec3::Y * 0.3));
            let is_meant = |other: &str| kind.iter().all(|kind| *kind == other);
            // One behind a wall is tried only if there is no other, so that the refusal says why.
            let seen =
                session.nearest_thing(|other, thing| is_meant(other) && is_seen(thing.placement().position));
            let nearest = seen.or_else(|| session.nearest_thing(|other, _| is_meant(other)));
            session.act(&Interact { thing: nearest.map_or(0, |(id, _)| id) })?;
        }
        ["press", ref words @ ..] => press(session, &words.join(" "))?,
        ["help"] => printer.help(HELP),
        ["where"] => surroundings::show_place(session, printer),
        ["nearby"] => surroundings::show_nearby(session, printer),
        ["status"] => surroundings::show_status(session, printer),
        ["verbs"] => verbs::list(session, printer),
        ["do", verb, ref target @ ..] if target.len() <= 1 => {
            verbs::invoke(session, verb, target.first().copied())?
        }
        ["plant", crop] => {
            let seed = format!("{}seed", crop.strip_suffix("seed").unwrap_or(crop));
            let is_carried = session.mirror().inventory().all_of(&seed).next().is_some();
            verbs::invoke(session, "sow", Some(if is_carried { &seed } else { crop }))?
        }
        [verb, ref target @ ..]
            if verbs::SHORT.iter().any(|(short, _)| *short == verb) && target.len() <= 1 =>
        {
            verbs::invoke(session, verb, target.first().copied())?
        }
        ["wait", seconds] => {
            let seconds = number(seconds.trim_end_matches('s'))?.min(1e9);
            return Ok(Next::Wait(
                Duration::try_from_secs_f32(seconds).context("a wait cannot be negative")?,
            ));
        }
        ["quit" | "exit"] => return Ok(Next::Quit),
        ref words => {
            if let Some(next) = building::run(words, session, printer)? {
                return Ok(next);
            }
            if items::run(words, session, printer)?
                || weapons::run(words, session)?
                || activities::run(words, session, printer)?
            {
                return Ok(Next::Line);
            }
            bail!("`{}` is not understood; `help` lists the lines", line.trim());
        }
    }
    let before = session.input();
    session.set_input(input);
    let moves_the_camera = input.aim != before.aim || input.stance != before.stance;
    Ok(if moves_the_camera { Next::Wait(time_to_take_effect(session)) } else { Next::Line })
}

/// Returns what a line says in chat, if it is one that does. The server takes a team's commands that way.
fn as_chat(line: &str) -> Option<String> {
    let split = |text: &str| {
        let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
        (first.to_lowercase(), rest.to_owned())
    };
    let (verb, rest) = split(line);
    match (verb.as_str(), split(rest.trim_start())) {
        _ if line.starts_with('/') => Some(line.to_owned()),
        ("say", _) if !rest.is_empty() => Some(rest),
        ("team", (verb, text)) if verb == "say" => Some(format!("/t {text}")),
        ("team", _) => Some(format!("/team {rest}")),
        _ => None,
    }
}

/// Returns how long until a new input has been sent and stepped. A `face` before that would aim from where the camera
/// was.
fn time_to_take_effect(session: &Session) -> Duration {
    const FRAMES: u64 = 3;
    let tick_rate = session.mirror().welcome().map(|welcome| u32::from(welcome.tick_rate));
    tick_rate.map_or(Duration::ZERO, |tick_rate| Duration::from_secs(FRAMES) / tick_rate)
}

fn press(session: &mut Session, typed: &str) -> Result<()> {
    let buttons = &view::panel(session).context("no panel is open")?.buttons;
    let by_label = buttons.iter().position(|button| button.label.to_lowercase() == typed);
    let index = by_label.or_else(|| typed.parse::<usize>().ok()?.checked_sub(1)).unwrap_or(usize::MAX);
    ensure!(view::press_button(session, index)?, "the panel has no such button; they are counted from 1");
    Ok(())
}

fn steer(input: &mut Input, direction: &str, gait: &str) -> Result<()> {
    input.gait = named(Gait::ALL, Gait::name, gait)?;
    (input.forward, input.right) = match direction {
        "forward" => (127, 0),
        "back" => (-127, 0),
        "left" => (0, -127),
        "right" => (0, 127),
        _ => bail!("`{direction}` is not one of forward, back, left, right, stop"),
    };
    Ok(())
}

fn driving_axis(session: &Session, word: &str) -> Result<i8> {
    let share = number(word)?;
    ensure!(share.abs() <= 1.0, "`{word}` is not from -1 to 1");
    // On foot, the same axes would set the player walking.
    ensure!(session.mirror().ride().is_some_and(|ride| ride.seat == 0), verbs::NotOffered::Wheel);
    Ok((share * 127.0).round() as i8)
}

fn named<T: Copy>(all: [T; 3], name: fn(T) -> &'static str, word: &str) -> Result<T> {
    let found = all.into_iter().find(|choice| name(*choice) == word);
    found.ok_or_else(|| anyhow!("`{word}` is not one of {}", all.map(name).join(", ")))
}

pub(crate) fn number(word: &str) -> Result<f32> {
    word.parse()
        .ok()
        .filter(|number: &f32| number.is_finite())
        .ok_or_else(|| anyhow!("`{word}` is not a number"))
}
