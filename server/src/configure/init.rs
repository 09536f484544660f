//! The task `init`.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result};
use lambeer_settings::{Settings, Sources};
use lambeer_sim::{Blueprint, Map, Plugin};

/// Writes the settings and each module's rule file into `folder`. A file that is there is left alone.
pub(crate) fn init(folder: &Path, given: &Sources, modules: Vec<Plugin>) -> Result<()> {
    let settings = folder.join("server.toml");
    let rules = folder.join("rules");
    fs::create_dir_all(&rules).with_context(|| format!("cannot make {}", rules.display()))?;
    write_new(&settings, &lambeer_configs::SERVER.replace("# rules = ", "rules = "))?;
    for (module, text) in Blueprint::new(Map::flat(), modules).rule_files()? {
        write_new(&rules.join(format!("{module}.toml")), &text)?;
    }
    let sources = Sources { file: Some(settings.clone()), ..Sources::default() };
    if Settings::load_for_tool(&sources).is_ok_and(|kept| kept.world.rules.is_none()) {
        let advice = "the rule files are read only once it has rules = \"rules\" under [world]";
        writeln!(std::io::stdout(), "{}: {advice}", settings.display()).ok();
    }
    writeln!(std::io::stdout(), "Edit them, and host with --config \"{}\"", settings.display()).ok();
    warn_of_unused_flags(given);
    Ok(())
}

fn warn_of_unused_flags(given: &Sources) {
    for (flag, is_given, advice) in [
        ("--config", given.file.is_some(), "to choose where the files go, write `init FOLDER`"),
        ("--preset", !given.presets.is_empty(), "give it when you host"),
        ("--set", !given.sets.is_empty(), "edit the files, or give it when you host"),
    ] {
        if is_given {
            eprintln!("warning: `init` writes the defaults, so {flag} had no effect; {advice}");
        }
    }
}

pub(crate) fn write_new(path: &Path, text: &str) -> Result<()> {
    let done = match File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes())) {
        Ok(()) => "wrote",
        Err(error) if error.kind() == ErrorKind::AlreadyExists => "kept your",
        Err(error) => return Err(error).with_context(|| format!("cannot write {}", path.display())),
    };
    writeln!(std::io::stdout(), "{done} {}", path.display()).ok();
    Ok(())
}
