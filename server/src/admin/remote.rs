//! `lambeer-server rcon`: commands for the server that is running in a data directory.

use std::io::Write;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use anyhow::{Result, bail};
use lambeer_rcon::Client;
use lambeer_settings::Settings;

use crate::data_dir::DataDir;

pub(crate) fn connect(settings: &Settings, data: &DataDir) -> Result<Client> {
    let mut address = data.read_run_file()?.rcon;
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    let password = settings.rcon.password.clone().map_or_else(|| data.password(), Ok)?;
    Ok(Client::connect(address, &password)?)
}

pub(crate) fn run(settings: &Settings, data: &DataDir, words: &[String]) -> Result<()> {
    let mut client = connect(settings, data)?;
    if words.is_empty() {
        for line in std::io::stdin().lines() {
            writeln!(std::io::stdout(), "{}", client.command(&line?)?)?;
        }
        return Ok(());
    }
    // The shell has taken the quotes off a name with spaces. One word alone is a whole command line.
    let quote = |word: &String| match words.len() > 1 && word.contains(' ') && !word.contains('"') {
        true => format!("\"{word}\""),
        false => word.clone(),
    };
    let reply = client.command(&words.iter().map(quote).collect::<Vec<_>>().join(" "))?;
    match reply.strip_prefix("error: ") {
        Some(error) => bail!("{error}"),
        None => Ok(writeln!(std::io::stdout(), "{reply}")?),
    }
}
