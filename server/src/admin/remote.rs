//! `lambeer-server rcon` and `health`: talking to the server that is running in a data directory.

use std::io::{IsTerminal, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use lambeer_rcon::Client;
use lambeer_settings::Settings;
use serde_json::Value;

use super::prompt;
use crate::data_dir::DataDir;

/// The address at which this machine reaches something that listens on `address`.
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
    Ok(Client::connect(address, &password(settings, data)?)?)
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
    // The shell has taken the quotes off a name with spaces. One word alone is a whole command line.
    let quote = |word: &String| match words.len() > 1 && word.contains(' ') && !word.contains('"') {
        true => format!("\"{word}\""),
        false => word.clone(),
    };
    let reply = ask(&mut client, &words.iter().map(quote).collect::<Vec<_>>().join(" "))?;
    match reply.strip_prefix("error: ") {
        Some(error) => bail!("{error}"),
        None => Ok(writeln!(std::io::stdout(), "{reply}")?),
    }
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
    let first = client.command(line)?;
    if line.split_whitespace().any(|word| word == "--page") {
        return Ok(first);
    }
    let mut pages = vec![first];
    while pages.last().is_some_and(|last| has_more(last)) {
        let page = client.command(&format!("{line} --page {}", pages.len() + 1))?;
        // The reply is made afresh for each page, and may have shrunk.
        if page.starts_with("error:") {
            break;
        }
        pages.push(page);
    }
    if pages.len() == 1 {
        return Ok(pages.remove(0));
    }
    let without_footer = |page: &String| page.rsplit_once('\n').map_or("", |(body, _)| body).to_owned();
    Ok(join_json(&pages).unwrap_or_else(|| pages.iter().map(without_footer).collect::<Vec<_>>().join("\n")))
}

fn has_more(page: &str) -> bool {
    match serde_json::from_str::<Value>(page) {
        Ok(object) => object["page"].as_u64() < object["pages"].as_u64(),
        Err(_) => page
            .lines()
            .last()
            .is_some_and(|footer| footer.starts_with("page ") && footer.ends_with(" for the next")),
    }
}

/// Pages share all but one array, which is the longest.
fn join_json(pages: &[String]) -> Option<String> {
    let mut pages =
        pages.iter().map(|page| serde_json::from_str::<serde_json::Map<String, Value>>(page).ok());
    let mut whole = pages.next()??;
    let (key, _) = whole
        .iter()
        .filter(|(_, value)| value.is_array())
        .max_by_key(|(_, value)| value.to_string().len())?;
    let key = key.clone();
    for page in pages {
        whole[&key].as_array_mut()?.append(page?.get_mut(&key)?.as_array_mut()?);
    }
    whole.retain(|key, _| key != "page" && key != "pages");
    Some(Value::Object(whole).to_string())
}
