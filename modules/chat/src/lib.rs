//! Chat: a line from one player to all or to their team, with a rate limit and muting, and the host's own notices.
//!
//! This crate is internal to Lambeer: its API may change in any release.

mod notices;

use std::collections::BTreeMap;
use std::num::NonZeroU8;
use std::time::Duration;

use lambeer_sim::commands::{Command, Optional, Outcome, Player, Reply, Role, Span, is_printable};
use lambeer_sim::events::{ChatCommand, Chatting};
use lambeer_sim::messages::Say;
use lambeer_sim::rules::{Bounded, RuleError};
use lambeer_sim::{Actor, ActorId, Data, Key, Module, Refusal, Setup, World};
use serde::{Deserialize, Serialize};

/// A year of 365¼ days, which is how durations are read and shown.
const LONGEST_MUTE: Duration = Duration::from_secs(36_525 * 24 * 60 * 60 / 100);

/// Chat commands disturb nobody and come from buttons too, so they have a quicker pace of their own.
const COMMAND_EVERY: Duration = Duration::from_millis(500);
const COMMAND_BURST: u8 = 10;

/// The command that begins a line to the team.
const TO_TEAM: &str = "t";

/// The type of `chat.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tuning {
    most_characters: NonZeroU8,
    burst: NonZeroU8,
    every_s: Bounded<0, 3600>,
    motd: String,
    announcements: notices::Announcements,
    refusals: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct ChatState {
    /// The world time at which the player may speak again.
    muted_until: Duration,
    /// The frame by which the lines said so far are paid for. Frames, so that a pause silences nobody.
    #[serde(skip)]
    paid_at: u64,
    /// The same for chat commands.
    #[serde(skip)]
    commands_paid_at: u64,
}

impl Data for ChatState {
    const NAME: &'static str = "chat.voice";
}

/// The module that lets players talk, and admins mute them.
pub struct Chat {
    tuning: Tuning,
    voice: Key<ChatState>,
}

impl Module for Chat {
    const NAME: &'static str = "chat";

    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
        let tuning: Tuning = setup.rules(lambeer_configs::rules::CHAT)?;
        setup.refusals(&tuning.refusals);
        setup.action_alive_or_dead(Self::say);
        setup.chat_command(
            TO_TEAM,
            "/t TEXT: Talks to your team alone.",
            |_, _, _, _| Err("bad_text".into()),
        );
        setup.chat_command("help", "/help: Lists these commands.", |_, world, actor, _| {
            world
                .chat_commands()
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|(_, help)| world.tell(actor, help));
            Ok(())
        });
        notices::declare(setup, &tuning)?;
        let mute = Command::change("mute", "Keeps a player out of chat, for a time or until unmuted.");
        setup.command(
            mute.needs(Role::Moderator).even_offline(),
            (Player, Optional(Span(LONGEST_MUTE))),
            |chat, world, (players, span)| {
                let reply = chat.mute(
                    world,
                    &players,
                    span.map_or(Duration::MAX, |span| world.clock().now() + span),
                )?;
                let length = span.map(|span| format!(" for {}", humantime::format_duration(span)));
                let sanction = format!("muted{}", length.unwrap_or_default());
                players.iter().for_each(|id| world.record_sanction(*id, &sanction));
                Ok(reply)
            },
        );
        let unmute = Command::change("unmute", "Lets a player chat again.").needs(Role::Moderator);
        setup.command(unmute.even_offline(), Player, |chat, world, players| {
            for id in &players {
                if chat.is_muted(world, &world.actors[*id]) {
                    world.record_sanction(*id, "unmuted");
                }
            }
            Ok(chat.set_mutes(world, &players, |_| Duration::ZERO))
        });
        setup.stat_line("muted", |chat, world, actor| chat.is_muted(world, actor).into());
        Ok(Self { tuning, voice: setup.data() })
    }
}

impl Chat {
    fn is_muted(&self, world: &World, actor: &Actor) -> bool {
        world.clock().now() < actor.data.get(self.voice).muted_until
    }

    fn say(&self, world: &mut World, actor: ActorId, Say { text }: Say) -> Result<(), Refusal> {
        let text = text.trim();
        if text.is_empty() || !is_printable(text) {
            return Err("bad_text".into());
        }
        // This comes first, since a line that is too long for a command must not go to everybody instead.
        if let Some((command, text)) =
            text.strip_prefix('/').and_then(|line| line.split_once(char::is_whitespace))
            && command.eq_ignore_ascii_case(TO_TEAM)
        {
            world.team_of(actor).ok_or("no_team")?;
            let mut line = Chatting::new(actor, text.trim_start());
            line.is_to_team = true;
            return self.speak(world, line);
        }
        if let Some(mut command) = ChatCommand::parse(actor, text) {
            pace(
                world,
                actor,
                self.voice,
                |voice| &mut voice.commands_paid_at,
                COMMAND_EVERY,
                COMMAND_BURST,
            )?;
            world.attempt(&mut command)?;
            // Being muted keeps a player from talking, and not from playing.
            if command.is_taken {
                world.emit(command);
                return Ok(());
            }
            if let Some(outcome) = world.run_chat_command(&command) {
                return outcome;
            }
        }
        self.speak(world, Chatting::new(actor, text))
    }

    fn speak(&self, world: &mut World, mut line: Chatting) -> Result<(), Refusal> {
        let actor = line.actor;
        if line.text.chars().count() > self.tuning.most_characters.get().into() {
            return Err("bad_text".into());
        }
        if self.is_muted(world, &world.actors[actor]) {
            return Err("muted".into());
        }
        let Tuning { every_s, burst, .. } = self.tuning;
        pace(world, actor, self.voice, |voice| &mut voice.paid_at, every_s.duration(), burst.get())?;
        world.attempt(&mut line)?;
        match line.is_to_team {
            true => world.chat_to_team(actor, &line.text),
            false => world.chat(actor, &line.text),
        }
        world.emit(line);
        Ok(())
    }

    /// A mute is never shortened by another, so `mute @all 1m` frees nobody in a minute.
    fn mute(&self, world: &mut World, players: &[ActorId], until: Duration) -> Outcome {
        if let [only] = *players
            && world.actors[only].data.get(self.voice).muted_until > until
        {
            return Err(format!(
                "that player is muted for longer already; to shorten it, `unmute {only}` first"
            ));
        }
        Ok(self.set_mutes(world, players, |before| before.max(until)))
    }

    /// `end` makes the new end of each mute from the old.
    fn set_mutes(&self, world: &mut World, players: &[ActorId], end: impl Fn(Duration) -> Duration) -> Reply {
        let now = world.clock().now();
        let mute = |id: &ActorId| {
            let actor = world.actors.edit(*id).expect("the command has found that player");
            let until = &mut actor.data.get_mut(self.voice).muted_until;
            let was_muted = now < *until;
            *until = end(*until);
            Reply::changed("muted", was_muted, now < *until).about_player(actor)
        };
        Reply::list("players", players.iter().map(mute))
    }
}

/// Allows a burst of lines, and after that one in each period. `paid_at` is the frame by which those so far are paid for.
fn pace(
    world: &mut World,
    actor: ActorId,
    voice: Key<ChatState>,
    paid_at: fn(&mut ChatState) -> &mut u64,
    period: Duration,
    burst: u8,
) -> Result<(), Refusal> {
    let now = u64::from(world.clock().frame());
    let cost = world.clock().ticks_in(period);
    let paid_at = paid_at(world.actors[actor].data.get_mut(voice));
    let with_this = now.max(*paid_at) + cost;
    if with_this > now + cost * u64::from(burst) {
        return Err("too_fast".into());
    }
    *paid_at = with_this;
    Ok(())
}
