//! `lambeer-server rcon` and `health`: talking to the server that is running in a data directory.

use std::io::{IsTerminal, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use lambeer_rcon::{Client, Error};
use lambeer_settings::Settings;
use serde_json::{Map, Value};

use super::prompt;
use crate::configure::FIGURES_PENDING;
use crate::data_dir::DataDir;

/// How often a reply of several pages is begun.
const MAX_TRIES: usize = 5;

/// Returns the address at which this machine reaches something that listens on `address`.
fn from_here(mut address: SocketAddr) -> SocketAddr {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    address
}

pub(crate) fn check_health(data: &DataDir) -> Result<()> {
    let url = format!("http://{}/healthz", from_here(data.read_run_file()?.http));
    let request = ureq::get(&url).config().proxy(None).timeout_global(Some(Duration::from_secs(3))).build();
    match request.call() {
        Ok(_) => Ok(writeln!(std::io::stdout(), "ok")?),
        Err(ureq::Error::StatusCode(503)) => bail!("the tick has stalled"),
        Err(error) => Err(error).with_context(|| format!("the server does not answer at {url}")),
    }
}

pub(super) fn password(settings: &Settings, data: &DataDir) -> Result<String> {
    settings.rcon.password.clone().map_or_else(|| data.password(), Ok)
}

pub(crate) fn connect(settings: &Settings, data: &DataDir) -> Result<Client> {
    let address = from_here(data.read_run_file()?.rcon);
    match Client::connect(address, &password(settings, data)?) {
        Err(wrong @ Error::WrongPassword) if settings.rcon.password.is_none() => {
            bail!("{wrong}; if the server's settings give rcon.password, give the same --config here")
        }
        connected => Ok(connected?),
    }
}

pub(crate) fn run(settings: &Settings, data: &DataDir, words: &[String]) -> Result<()> {
    let mut client = connect(settings, data)?;
    if words.is_empty() {
        return if std::io::stdin().is_terminal() {
            prompt::run(client, settings, data)
        } else {
            run_script(&mut client)
        };
    }
    let reply = ask(&mut client, &command_line(words))?;
    match reply.strip_prefix("error: ") {
        Some(error) => bail!("{error}"),
        None => Ok(writeln!(std::io::stdout(), "{reply}")?),
    }
}

/// Puts back the quotes that the shell has taken off. An empty word gets them too: were it dropped,
/// `Kill "$NOBODY"` would mean whoever is online. One word alone is a whole command line.
fn command_line(words: &[String]) -> String {
    let quote = |word: &String| {
        let was_quoted = word.is_empty() || word.contains(char::is_whitespace);
        if words.len() > 1 && was_quoted && !word.contains('"') {
            format!("\"{word}\"")
        } else {
            word.clone()
        }
    };
    words.iter().map(quote).collect::<Vec<_>>().join(" ")
}

/// Runs every line, and then fails if any did.
fn run_script(client: &mut Client) -> Result<()> {
    let mut failures = 0;
    for line in std::io::stdin().lines() {
        let reply = ask(client, line.context("cannot read standard input")?.trim_start_matches('\u{feff}'))?;
        failures += u32::from(reply.starts_with("error:"));
        if !reply.is_empty() {
            writeln!(std::io::stdout(), "{reply}")?;
        }
    }
    ensure!(failures == 0, "{failures} of the commands failed");
    Ok(())
}

/// Runs a command, and joins the pages of its reply unless it names one.
pub(super) fn ask(client: &mut Client, line: &str) -> Result<String, lambeer_rcon::Error> {
    if line.split_whitespace().any(|word| word == "--page") {
        return client.command(line);
    }
    loop {
        let reply = whole_reply(|page| match page {
            1 => client.command(line),
            _ => client.command(&format!("{line} --page {page}")),
        })?;
        // A dry run changes nothing, so it is safe to ask again. The server gives up on its figures in the end.
        let is_dry_run = line.to_lowercase().split_whitespace().take(2).eq(["reload", "--dry-run"]);
        if !(is_dry_run && reply.contains(FIGURES_PENDING)) {
            return Ok(reply);
        }
    }
}

/// The server keeps a reply while its pages are read. If it has had to drop it, and the length has
/// changed since, all of it is asked for again.
fn whole_reply<E>(mut fetch: impl FnMut(u64) -> Result<String, E>) -> Result<String, E> {
    'again: for _ in 0..MAX_TRIES {
        let mut pages = vec![fetch(1)?];
        let Some(count) = page_count(&pages[0]) else { return Ok(pages.remove(0)) };
        for number in 2..=count {
            let page = fetch(number)?;
            if page_count(&page) != Some(count) {
                continue 'again;
            }
            pages.push(page);
        }
        let bodies = pages.iter().map(|page| page.rsplit_once('\n').map_or("", |(body, _)| body));
        return Ok(join_json(&pages).unwrap_or_else(|| bodies.collect::<Vec<_>>().join("\n")));
    }
    Ok("error: the reply kept changing while its pages were read; ask for one with --page".into())
}

/// Returns how many pages a reply says that it has, if there are several.
fn page_count(page: &str) -> Option<u64> {
    if let Ok(object) = serde_json::from_str::<Value>(page) {
        return object["page"].as_u64().and(object["pages"].as_u64());
    }
    let (number, rest) = page.rsplit_once('\n')?.1.strip_prefix("page ")?.split_once(" of ")?;
    let count = rest.split_once("; add --page ").map_or(rest, |(count, _)| count);
    number.parse::<u64>().ok().and(count.parse().ok())
}

/// The paged array is the longest of those that differ from page to page.
fn join_json(pages: &[String]) -> Option<String> {
    let pages: Vec<Map<String, Value>> =
        pages.iter().map(|page| serde_json::from_str(page).ok()).collect::<Option<_>>()?;
    let mut whole = pages[0].clone();
    let joined = whole.keys().filter_map(|key| {
        let parts: Vec<_> = pages.iter().map(|page| page.get(key)?.as_array()).collect::<Option<_>>()?;
        let differs = parts.iter().any(|part| *part != parts[0]);
        Some((differs, key.clone(), Value::from(join_entries(parts.into_iter().flatten().cloned()))))
    });
    let (_, key, items) = joined.max_by_key(|(differs, _, items)| (*differs, items.to_string().len()))?;
    whole.insert(key, items);
    whole.retain(|key, _| key != "page" && key != "pages");
    Some(Value::Object(whole).to_string())
}

/// Puts an entry that was longer than a page together again.
fn join_entries(parts: impl Iterator<Item = Value>) -> Vec<Value> {
    let mut entries: Vec<Value> = Vec::new();
    for part in parts {
        let continued = part["continues"]
            .as_str()
            .and_then(|key| Some((entries.last_mut()?.get_mut(key)?.as_array_mut()?, part[key].as_array()?)));
        match continued {
            Some((earlier, more)) => earlier.extend_from_slice(more),
            None => entries.push(part),
        }
    }
    entries
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the whole reply of a server that gives these answers in turn.
    fn from_answers(answers: &[&str]) -> String {
        let mut answers = answers.iter();
        whole_reply(|_| answers.next().map(|answer| (*answer).to_owned()).ok_or(())).unwrap()
    }

    #[test]
    fn an_array_that_every_page_repeats_is_not_joined_even_if_it_is_the_longer() {
        let pages = [
            r#"{"all":["a long entry"],"paged":[1,2],"page":1,"pages":2}"#,
            r#"{"all":["a long entry"],"paged":[3],"page":2,"pages":2}"#,
        ];
        assert_eq!(from_answers(&pages), r#"{"all":["a long entry"],"paged":[1,2,3]}"#);
    }

    #[test]
    fn a_reply_that_shrinks_is_asked_for_again_and_never_given_in_part() {
        let shrinking =
            ["a\nb\npage 1 of 2; add --page 2 for the next", "error: there is no page 2; the last is 1"];
        assert_eq!(from_answers(&[shrinking[0], shrinking[1], "b\nc"]), "b\nc");
        assert!(from_answers(&shrinking.repeat(MAX_TRIES)).starts_with("error:"));
    }
}
