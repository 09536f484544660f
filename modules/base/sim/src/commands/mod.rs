//! Admin commands: one declaration gives a name, typed arguments, help and a handler.

pub(crate) mod caller;
pub(crate) mod giving_way;
pub(crate) mod pages;
mod params;
mod players;
pub(crate) mod query;
pub(crate) mod reply;
mod words;

use pages::Layout;
pub use params::{Choice, Count, Number, Optional, Params, Point, Rest, Span, Word};
#[doc(hidden)]
pub use params::{axis, take_id};
pub(crate) use params::{find_item_kind, take_center};
pub use players::{KnownPlayer, Player};
pub(crate) use players::{for_players, known, list, one_player};
pub(crate) use query::query;
pub use reply::{Reply, rounded};
pub use words::Words;

pub use crate::game::is_printable;
use crate::hooks::Check;
use crate::rules::suggest;
use crate::{ActorId, World};

/// What a command came to. An error is shown after `error: `, and must have changed nothing.
pub type Outcome = Result<Reply, String>;

const CHEAT_PREFIX: &str = "Lambeer.";

/// What an admin may do. Each role may do all that those before it may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// Looks, and changes nothing.
    Viewer,
    /// Keeps order among the players.
    Moderator,
    /// An owner can use every command, including cheats.
    Owner,
}

impl Role {
    /// Returns the name in lower case.
    pub fn name(self) -> &'static str {
        ["viewer", "moderator", "owner"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Query,
    Change,
    Cheat,
}

/// A command's name and help. A name may be two words, as in `audit items`.
#[derive(Clone, Copy, Debug)]
pub struct Command {
    name: &'static str,
    aliases: &'static [&'static str],
    help: &'static str,
    kind: Kind,
    role: Role,
    is_for_offline_too: bool,
    gives_way: bool,
}

impl Command {
    /// Declares a command that changes nothing. A long reply comes in pages.
    pub fn query(name: &'static str, help: &'static str) -> Self {
        Self {
            name,
            aliases: &[],
            help,
            kind: Kind::Query,
            role: Role::Viewer,
            is_for_offline_too: false,
            gives_way: false,
        }
    }

    /// Declares a command that changes something. It never pages, since asking for a page would run it again.
    pub fn change(name: &'static str, help: &'static str) -> Self {
        Self { kind: Kind::Change, role: Role::Owner, ..Self::query(name, help) }
    }

    /// Declares a change that hosts can turn off. It also answers to `Lambeer.` and its name.
    pub fn cheat(name: &'static str, help: &'static str) -> Self {
        Self { kind: Kind::Cheat, ..Self::change(name, help) }
    }

    pub(crate) fn changes(&self) -> bool {
        self.kind != Kind::Query
    }

    /// Keeps the command for this role and those above it. Without this a query is for all, and the rest for owners.
    pub fn needs(self, role: Role) -> Self {
        Self { role, ..self }
    }

    /// Lets its player be one who is offline. A [`player_command`](crate::Setup::player_command) then saves what it
    /// changes, and any other must get the player through [`Actors::edit`](crate::Actors::edit).
    pub fn even_offline(self) -> Self {
        Self { is_for_offline_too: true, ..self }
    }

    /// Gives the command other names too.
    pub fn or(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }
}

type Handler = Box<dyn Fn(&mut World, &mut Words) -> Outcome>;

/// Reads a command's arguments, and does nothing with them.
type Parser = Box<dyn Fn(&World, &mut Words) -> Result<(), String>>;

/// A command with its handler.
pub(crate) struct Declared {
    pub(crate) module: &'static str,
    command: Command,
    arguments: String,
    parse: Parser,
    run: Handler,
    /// Says why it cannot be run at present.
    pub(crate) guard: Option<Check>,
}

impl Declared {
    pub(crate) fn new(
        command: Command,
        arguments: String,
        parse: impl Fn(&World, &mut Words) -> Result<(), String> + 'static,
        run: impl Fn(&mut World, &mut Words) -> Outcome + 'static,
    ) -> Self {
        Self { module: "", command, arguments, parse: Box::new(parse), run: Box::new(run), guard: None }
    }

    fn check_cheat(&self, allows_cheats: bool) -> Result<(), String> {
        let is_off = self.command.kind == Kind::Cheat && !allows_cheats;
        if is_off { Err("cheats are off: rcon.cheats is false".into()) } else { Ok(()) }
    }

    pub(crate) fn name(&self) -> &'static str {
        self.command.name
    }

    pub(crate) fn aliases(&self) -> &'static [&'static str] {
        self.command.aliases
    }

    pub(crate) fn help(&self) -> &'static str {
        self.command.help
    }

    pub(crate) fn usage(&self) -> String {
        let prefix = if self.command.kind == Kind::Cheat { CHEAT_PREFIX } else { "" };
        format!("{prefix}{} {}", self.command.name, self.arguments.trim_start()).trim_end().to_owned()
    }

    pub(crate) fn is_named(&self, typed: &str) -> bool {
        let typed = self.without_prefix(typed);
        std::iter::once(&self.command.name)
            .chain(self.command.aliases)
            .any(|name| name.eq_ignore_ascii_case(typed))
    }

    pub(crate) fn gives_way(&self) -> bool {
        self.command.gives_way
    }

    pub(crate) fn gives_way_to(&self, newcomer: &Self) -> bool {
        let mut names = std::iter::once(&newcomer.command.name).chain(newcomer.aliases());
        self.command.gives_way && self.module != newcomer.module && names.any(|name| self.is_named(name))
    }

    /// Returns whether `typed` is the first word of its two.
    pub(crate) fn is_form_of(&self, typed: &str) -> bool {
        self.name()
            .split_once(' ')
            .is_some_and(|(first, _)| first.eq_ignore_ascii_case(self.without_prefix(typed)))
    }

    fn without_prefix<'a>(&self, typed: &'a str) -> &'a str {
        if self.command.kind == Kind::Cheat { strip_cheat_prefix(typed) } else { typed }
    }
}

fn strip_cheat_prefix(typed: &str) -> &str {
    match typed.split_at_checked(CHEAT_PREFIX.len()) {
        Some((prefix, name)) if prefix.eq_ignore_ascii_case(CHEAT_PREFIX) => name,
        _ => typed,
    }
}

/// Returns the error for a name that no command has.
pub(crate) fn unknown(commands: &[Declared], typed: &str) -> String {
    let forms: Vec<_> =
        commands.iter().filter(|command| command.is_form_of(typed)).map(Declared::usage).collect();
    if forms.is_empty() {
        // A wild guess could steer an admin toward a command that does harm.
        let bare = strip_cheat_prefix(typed).to_lowercase();
        let is_close = |name: &&str| strsim::jaro_winkler(&bare, &name.to_lowercase()) > 0.8;
        let advice = match suggest(&bare, commands.iter().map(Declared::name).filter(is_close)) {
            none if none.is_empty() => ", or its module is disabled;".to_owned(),
            advice => advice,
        };
        format!("unknown command `{typed}`{advice} `help` lists them all")
    } else {
        format!("`{typed}` has these forms:\n{}", forms.join("\n"))
    }
}

fn find<'a>(commands: &'a [Declared], words: &mut Words) -> Result<&'a Declared, String> {
    let named = |name: &str| commands.iter().find(|command| command.is_named(name));
    let first = words.take("a command")?;
    if let Some(command) = words.peek().and_then(|second| named(&format!("{first} {second}"))) {
        words.take("its second word")?;
        return Ok(command);
    }
    named(&first).ok_or_else(|| unknown(commands, &first))
}

/// The reply to a command.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// The reply. A failure starts with `error:`.
    pub text: String,
    /// Set when the command began something slow: `text` is for when that is done, and this for before.
    pub meanwhile: Option<String>,
    /// Whether it named a command that changes something, even if that then failed or was refused.
    pub is_change: bool,
    /// The line as it would have to be typed to do the same: with the selected player, if it applied to them.
    pub line: String,
    /// The player that it was about, if it named exactly one.
    pub player: Option<ActorId>,
    /// The module whose handler was called, if one was.
    pub(crate) ran_in: Option<&'static str>,
    layout: Layout,
}

impl Answer {
    /// For a command that the host carries out: puts its outcome in place of the text, in the form that was asked for.
    #[doc(hidden)]
    pub fn conclude(&mut self, outcome: Outcome) {
        self.text = self.layout.write(outcome).page(1);
    }
}

/// Calls a command's handler. An error in its arguments gets its usage added.
fn invoke(declared: &Declared, world: &mut World, words: &mut Words) -> Outcome {
    words.allows_offline = declared.command.is_for_offline_too;
    world.running = declared.module;
    let outcome = match declared.command.changes() {
        true => world.on_record(|world| (declared.run)(world, words)),
        false => (declared.run)(world, words),
    };
    outcome.map_err(|error| match words.is_finished() {
        true => error,
        false => format!("{error}\nusage: {}", declared.usage()),
    })
}

/// Finds what would be wrong with a line whenever it was run.
fn check(world: &World, line: &str, allows_cheats: bool) -> Result<(), String> {
    let (mut words, _) = Words::parse(line)?;
    let declared = find(&world.hooks.commands, &mut words)?;
    declared.check_cheat(allows_cheats)?;
    match (declared.parse)(world, &mut words) {
        // A player who is not here now may be by then.
        Err(error) if !words.has_sought_player => Err(format!("{error}; usage: {}", declared.usage())),
        _ => Ok(()),
    }
}

/// Runs a line to its end, and writes the page that it asks for.
pub(crate) fn run(world: &mut World, line: &str, page_bytes: usize) -> Answer {
    let mut layout = Layout { json: false, page_bytes, is_change: false };
    let mut page = None;
    let mut ran_in = None;
    let mut player = None;
    let mut as_typed = words::split_selection(line).1.to_owned();
    let mut run = || -> Outcome {
        let (mut arguments, format) = Words::parse(line)?;
        let hooks = world.hooks.clone();
        let declared = find(&hooks.commands, &mut arguments)?;
        layout = Layout { json: format.json, page_bytes, is_change: declared.command.changes() };
        page = format.page;
        world.permit(declared)?;
        if layout.is_change && page.is_some() {
            return Err("a command that changes something has no pages; it was not run".into());
        }
        loop {
            let mut words = arguments.clone();
            let outcome = invoke(declared, world, &mut words);
            ran_in = words.is_finished().then_some(declared.module);
            if !outcome.as_ref().is_ok_and(|reply| reply.is_unfinished) {
                player = words.player;
                as_typed.extend(words.used_selection().map(|selected| format!(" {selected}")));
                return outcome;
            }
        }
    };
    let mut outcome = run();
    let write = |outcome| layout.write(outcome).page(page.unwrap_or(1));
    let meanwhile =
        outcome.as_mut().ok().and_then(|reply| reply.meanwhile.take()).map(|reply| write(Ok(*reply)));
    Answer {
        text: write(outcome),
        meanwhile,
        is_change: layout.is_change,
        line: as_typed,
        player,
        ran_in,
        layout,
    }
}
