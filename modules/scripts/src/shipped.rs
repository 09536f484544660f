//! The files that a server writes into a host's scripts folder.

/// A plugin that comes with the server.
pub struct Plugin {
    /// Its name, without `.luau`.
    pub name: &'static str,
    /// The script.
    pub source: &'static str,
    /// Its tests.
    pub tests: &'static str,
}

macro_rules! plugin {
    ($folder:literal, $name:literal) => {
        Plugin {
            name: $name,
            source: include_str!(concat!("../", $folder, "/", $name, ".luau")),
            tests: include_str!(concat!("../", $folder, "/", $name, ".test.luau")),
        }
    };
}

/// Those that `script install` knows.
pub const PLUGINS: &[Plugin] = &[
    plugin!("plugins", "airdrop"),
    plugin!("plugins", "bounties"),
    plugin!("plugins", "homes"),
    plugin!("plugins", "horde_night"),
    plugin!("plugins", "kits"),
    plugin!("plugins", "vote_restart"),
];

/// What `script new` starts from. `NAME` in its text stands for the new script's name.
pub const TEMPLATE: Plugin = plugin!("authoring", "template");

/// The name and the text of the file that gives an editor the API's types.
pub const DEFINITIONS: (&str, &str) = ("lambeer.d.luau", include_str!("../authoring/lambeer.d.luau"));
