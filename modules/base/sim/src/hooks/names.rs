//! Which module declared each name, so that no module silently takes another's.

use std::any::{TypeId, type_name};

use lambeer_actors::Table;

/// The sorts of name that modules choose for themselves.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum NameKind {
    Data,
    Action,
    Command,
    Alias,
    Message,
    State,
    ThingKind,
    Item,
    StatLine,
    Field,
    Verb,
    Metric,
    HistoryKind,
    Activity,
    ChatCommand,
}

impl NameKind {
    fn noun(self) -> &'static str {
        match self {
            Self::Data => "data",
            Self::Action => "action",
            Self::Command => "command",
            Self::Alias => "command or alias",
            Self::Message => "message",
            Self::State => "state",
            Self::ThingKind => "kind of thing",
            Self::Item => "item",
            Self::StatLine => "stat line",
            Self::Field => "field",
            Self::Verb => "verb",
            Self::Metric => "metric",
            Self::HistoryKind => "kind of history entry",
            Self::Activity => "activity",
            Self::ChatCommand => "chat command",
        }
    }

    /// Returns whether a clash would lose saved data, or leave a handler out of reach. Any other only hides something.
    fn must_be_unique(self) -> bool {
        matches!(self, Self::Data | Self::Action | Self::Command | Self::Verb)
    }
}

/// The names declared so far, and a sentence about each clash between them.
#[derive(Default)]
pub(crate) struct Names {
    owners: Table<(NameKind, String), Owner>,
    /// The clashes that no game can be made with.
    pub(crate) refused: Vec<String>,
    /// The clashes that get only a warning.
    pub(crate) tolerated: Vec<String>,
}

#[derive(Clone, Copy)]
struct Owner {
    module: &'static str,
    /// For a name that modules may share, as long as they mean the same type by it.
    of_type: Option<(TypeId, &'static str)>,
}

impl Names {
    /// Takes a name that only one declaration may have.
    pub(crate) fn take(&mut self, sort: NameKind, name: &str, module: &'static str) {
        if let Some(earlier) = self.owners.insert((sort, name.to_owned()), Owner { module, of_type: None }) {
            self.clash(sort, name, [earlier.module, module], "");
        }
    }

    /// Takes a name for the type `T`, which any number of modules may declare.
    pub(crate) fn take_for<T: 'static>(&mut self, sort: NameKind, name: &str, module: &'static str) {
        let owner = Owner { module, of_type: Some((TypeId::of::<T>(), type_name::<T>())) };
        let first = *self.owners.entry((sort, name.to_owned())).or_insert(owner);
        if let Some((_, other)) = first.of_type.filter(|(id, _)| *id != TypeId::of::<T>()) {
            let types = format!(", as `{other}` and as `{}`", type_name::<T>());
            self.clash(sort, name, [first.module, module], &types);
        }
    }

    /// Notes that two modules want one name. `detail` ends the sentence.
    pub(crate) fn clash(&mut self, sort: NameKind, name: &str, [first, second]: [&str; 2], detail: &str) {
        let noun = sort.noun();
        let clashes = if sort.must_be_unique() { &mut self.refused } else { &mut self.tolerated };
        clashes.push(if first == second {
            format!("the module `{first}` declares the {noun} `{name}` twice{detail}")
        } else {
            format!("the modules `{first}` and `{second}` both declare the {noun} `{name}`{detail}")
        });
    }
}
