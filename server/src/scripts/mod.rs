//! The data directory's `scripts` folder, whose files become a layer of the rules.

pub(crate) mod tasks;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use lambeer_scripts::{MAX_SCRIPTS, Source, check_name};
use lambeer_settings::read_text;

use crate::data_dir::DataDir;

/// Scripts by name.
pub(crate) type Sources = BTreeMap<String, Source>;

/// Far more than scripts, tests and an editor's leavings, so a fuller folder is the wrong one.
const MAX_FOLDER_ENTRIES: usize = 1024;

pub(crate) fn folder(data: &DataDir) -> PathBuf {
    data.file("scripts")
}

/// Reads every script. One that cannot be read is still listed, so that it fails alone and an admin sees why.
pub(crate) fn read(data: &DataDir) -> Result<Sources> {
    let folder = folder(data);
    let mut sources = Sources::new();
    let mut misnamed = Vec::new();
    for path in list(&folder).with_context(|| format!("cannot read {}", folder.display()))? {
        let file = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let Some((name, ending)) = split(&file) else { continue };
        let fault = match ending {
            ".luau" if sources.contains_key(name) => {
                Err("another file has this name, in another case".into())
            }
            ".luau" => check_name(name),
            _ => Err("a script's name must end in .luau".into()),
        };
        match fault {
            Ok(()) => drop(sources.insert(name.to_owned(), read_one(&path))),
            Err(problem) => misnamed.push((name.to_owned(), format!("{path:?}: {problem}"))),
        }
    }
    for (name, problem) in misnamed {
        // It has to be listed under some name that a script could have.
        let mut name = name.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-', "_");
        while name.len() > 1 && check_name(&name).is_err() {
            name.pop();
        }
        sources.entry(name).or_insert(Source::Unreadable(problem));
    }
    ensure!(sources.len() <= MAX_SCRIPTS, "{} has more than {MAX_SCRIPTS} scripts", folder.display());
    Ok(sources)
}

fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = match folder.read_dir() {
        // A data directory that is missing or is no folder is reported by whatever first needs it.
        Err(_) if !folder.exists() => return Ok(Vec::new()),
        entries => entries?,
    };
    let paths = entries.take(MAX_FOLDER_ENTRIES + 1).map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<Result<Vec<_>>>()?;
    ensure!(paths.len() <= MAX_FOLDER_ENTRIES, "it has over {MAX_FOLDER_ENTRIES} files");
    paths.sort();
    Ok(paths)
}

/// Returns the name and the ending of a file that is meant as a script. Tests, types and an editor's own files are not.
fn split(file: &str) -> Option<(&str, &str)> {
    let endings = [".luau", ".luau.txt", ".lua"];
    let (name, ending) = endings.into_iter().find_map(|ending| Some((file.strip_suffix(ending)?, ending)))?;
    let is_other = file.starts_with(['.', '~', '#']) || name.ends_with(".test") || name.ends_with(".d");
    (!is_other).then_some((name, ending))
}

fn read_one(path: &Path) -> Source {
    let problem = match path.is_file().then(|| read_text(path)) {
        // Luau takes that byte for the end of the file, and would quietly run half a script.
        Some(Ok(text)) if text.contains('\0') => "the file has a NUL byte, as if damaged",
        Some(Ok(text)) if !text.trim().is_empty() => return Source::Text(text),
        Some(Err(error)) => return Source::Unreadable(error.to_string()),
        // An editor empties a file before it writes it.
        Some(Ok(_)) => "the file is empty, as if half saved; if that is meant, put a comment in it",
        None => "this is not a regular file",
    };
    Source::Unreadable(format!("{}: {problem}", path.display()))
}
