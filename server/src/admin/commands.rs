//! The commands that are about the server, and not the game.

use std::rc::Rc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use lambeer_sim::commands::{Choice, Command, Optional, Outcome, Reply, Role, Word, rounded};
use lambeer_sim::history::EntryKind;
use lambeer_sim::host::prelude::*;
use lambeer_sim::rules::RuleValue;
use lambeer_sim::{Plugin, Setup, World};
use serde_json::json;

use super::admission::Admission;
use super::restart::{Restart, When, WipeWhen};
use super::{Accounts, Deferred, ReloadKind, ServerState, moderation, whois};
use crate::configure::{is_shown, with_origin};
use crate::store::Backups;

const NAME: &str = "server";

pub(crate) fn commands(state: Rc<ServerState>) -> Plugin {
    Plugin::new(NAME, move |setup| {
        declare(setup);
        Ok(state.clone())
    })
}

/// Returns the server's commands as names alone, so that roles can be checked without starting it.
pub(crate) fn command_names() -> Plugin {
    Plugin::never_run(NAME, declare)
}

fn declare(setup: &mut Setup<Rc<ServerState>>) {
    setup.command(Command::query("status", "Shows the server's state."), (), |state, world, ()| {
        show(state, world)
    });
    setup.command(
        Command::change("save", "Saves the world now, and says whether that worked.").needs(Role::Moderator),
        (),
        |state, _, ()| save(state),
    );
    setup.command(
        Command::change("backup", "Saves the world, and copies it to the backups folder."),
        (),
        |state, _, ()| backup(state),
    );
    let perf = Command::query("perf", "Shows the last minute's tick times, by module, and the worst ticks.");
    setup.command(perf, (), |state, _, ()| Ok(state.perf.borrow().show(Instant::now())));
    setup.command(Command::query("whoami", "Shows your account and its role."), (), |_, world, ()| {
        Ok(Reply::fields(json!({ "account": world.caller().account, "role": world.caller().role })))
    });
    let reload = Command::change(
        "reload",
        "Reads the rules, the scripts, the accounts and the settings again, and applies them all or none.",
    );
    setup.command(reload, (), |state, _, ()| state.defer_reload(ReloadKind::Reload(None)));
    let help = "Lists what a reload would change, and what that would do to play. It changes nothing.";
    setup.command(Command::query("reload --dry-run", help).needs(Role::Owner), (), |state, _, ()| {
        state.wants_dry_run.set(true);
        Ok(Reply::new("", json!({})))
    });
    let rules =
        Command::query("rules", "Lists the rules in force whose keys hold TEXT, with where each was set.");
    setup.command(rules.needs(Role::Moderator).giving_way(), Optional(Word("TEXT")), |_, world, text| {
        Ok(list_rules(world, text.unwrap_or_default()))
    });
    let help = "Does a reload that reads only this script's file, and starts the script if it is disabled.";
    setup.command(Command::change("script reload", help).giving_way(), Word("NAME"), |state, _, name| {
        state.defer_reload(ReloadKind::Reload(Some(name.to_lowercase().trim_end_matches(".luau").to_owned())))
    });
    setup.command(
        Command::change("stop", "Saves the world and stops the server.").or(&["quit", "exit"]),
        Optional(Choice("force", vec![("force", ())])),
        |state, _, force| stop(state, force.is_some()),
    );
    let restart = Command::change(
        "restart",
        "Saves, reads the settings again and restarts: at once, or after a countdown.",
    );
    setup.command(restart, When, |state, world, delay| plan_restart(state, world, Restart::default(), delay));
    let wipe = Command::change(
        "wipe",
        "Backs the world up and restarts with a new one, on the same map or from a new seed.",
    );
    setup.command(wipe.giving_way(), WipeWhen, |state, world, when| {
        let wipe = Restart { wipes: true, seed: when.and_then(|(_, seed)| seed), job: None };
        // An exported island keeps the island's name, but is read from its folder.
        if wipe.seed.is_some() && state.configuration.borrow().settings.world.map != "island" {
            return Err("only the built-in island depends on a seed, and the map is a folder".into());
        }
        plan_restart(state, world, wipe, when.map(|(delay, _)| delay))
    });
    let schedule = Command::query("schedule", "Lists the scheduled jobs, with when each is next due.");
    setup.command(schedule.needs(Role::Moderator).giving_way(), (), |state, _, ()| {
        Ok(state.services.scheduler.borrow().timetable.show(Timestamp::now()))
    });
    let audit = Command::query("audit log", "Shows who has run what, newest first.").needs(Role::Moderator);
    setup.command(audit, (), |state, _, ()| Ok(state.audit.show()));
    Admission::declare(setup, |state| (&state.admission, &state.access));
    moderation::declare(setup);
    whois::declare(setup);
    setup.history_kind(
        EntryKind::new("admin", "An admin ran a command that changes something.").shown_with("audit log"),
    );
    setup.history_kind(EntryKind::new("server", "The server started."));
}

fn show(state: &ServerState, world: &World) -> Outcome {
    let clock = world.clock();
    let settings = &state.configuration.borrow().settings;
    let game = &settings.game;
    let services = &state.services;
    let timetable = &services.scheduler.borrow().timetable;
    let countdown = state.countdown.borrow();
    let planned = countdown.planned(Instant::now());
    Ok(Reply::fields(json!({
        "name": game.name,
        "version": env!("CARGO_PKG_VERSION"),
        "map": world.map().name,
        "seed": settings.world.seed,
        "players": world.actors.active().count(),
        "max_players": game.max_players,
        "queued": world.waiting(),
        "tick_rate": clock.tick_rate(),
        "threads": state.threads,
        "uptime_s": state.started.elapsed().as_secs(),
        "world_time_s": rounded(clock.now().as_secs_f64()),
        "paused": clock.is_paused(),
        "advancing": clock.is_advancing(),
        "next_job": timetable.next().map(|(name, _)| name),
        "next_job_at": timetable.next().map(|(_, due)| timetable.local(due)),
        "countdown": planned.map(|(restart, _)| restart.noun()),
        "countdown_s": planned.map(|(_, left)| left.as_secs()),
        "save_error": state.world_status.save_error(),
        "backup_error": *state.backup_error.borrow(),
        "backup_command_error": services.off_site.uploads().outcomes().error,
        "job_error": timetable.error(),
        "wipe_error": *services.wipe_error.borrow(),
        "webhook_error": services.webhooks.error(),
        "access_error": state.access.borrow().error(),
        "history_error": state.historian().error(),
        "script_error": lambeer_scripts::problems(world).into_iter().next(),
        "frame": clock.frame(),
        "frame_age_ms": rounded(state.frame_due.get().elapsed().as_secs_f64() * 1000.0),
    })))
}

/// There are thousands of rules, so they are searched off the world's thread.
fn list_rules(world: &World, text: String) -> Reply {
    let rules = world.rule_values().clone();
    Reply::deferred(move || {
        let row = |RuleValue { key, value, origin, .. }: &RuleValue| {
            Reply::new(
                with_origin(key, value, origin),
                json!({ "key": key, "value": value, "origin": origin }),
            )
        };
        let found = rules.iter().filter(|rule| is_shown(&rule.key, &text));
        match found.map(row).collect::<Vec<_>>() {
            rows if rows.is_empty() => Reply::failed(format!("no rule has `{text}` in its key")),
            rows => Reply::list("rules", rows),
        }
    })
}

/// With no `delay`, it cancels the one that is planned.
fn plan_restart(
    state: &ServerState,
    world: &World,
    mut restart: Restart,
    delay: Option<Duration>,
) -> Outcome {
    if world.caller().account == Accounts::SCHEDULE_NAME {
        restart.job = state.services.scheduler.borrow().running_job().cloned();
    }
    state.defer_reload(match delay {
        Some(delay) => ReloadKind::Restart(restart, delay),
        None => ReloadKind::CancelRestart { wipes: restart.wipes },
    })
}

fn stop(state: &ServerState, is_forced: bool) -> Outcome {
    if let Some(cause) = state.unsaved().filter(|_| !is_forced) {
        return Err(format!("{cause}; mend that first, or lose it with `stop force`"));
    }
    // It goes before the reply does, so that the admin's next program waits for this one to end.
    state.data.remove_run_file();
    state.stopping.set(true);
    Ok(Reply::new("saving and stopping", json!({ "stopping": true })))
}

fn save(state: &ServerState) -> Outcome {
    state.deferred.set(Some(Deferred::Save));
    let meanwhile =
        Reply::new("still saving; `status` shows save_error if that fails", json!({ "saved": false }));
    Ok(Reply::new("saved", json!({ "saved": true })).or_meanwhile(meanwhile))
}

fn backup(state: &ServerState) -> Outcome {
    if state.is_backing_up.get() {
        return Err("a backup is still being written".into());
    }
    let path = Backups::manual_path(&state.data);
    let file = path.display().to_string();
    state.deferred.set(Some(Deferred::Backup(path)));
    let meanwhile = Reply::new(
        format!("still writing {file}; the log will say how it went"),
        json!({ "file": file, "done": false }),
    );
    Ok(Reply::new(format!("backed up to {file}"), json!({ "file": file, "done": true }))
        .or_meanwhile(meanwhile))
}
