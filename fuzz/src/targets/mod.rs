//! What the fuzzer runs. The server's tests include this too, to replay its finds.

mod a2s;
mod client;
mod commands;
mod files;
mod journal;
mod maps;
mod monkey;
mod rcon;
mod scene;
mod scripts;
mod session;
mod tamper;

pub(crate) struct Target {
    pub(crate) name: &'static str,
    /// Panics on a fault. Returns whether the input was accepted, as every seed must be.
    pub(crate) run: fn(&[u8]) -> bool,
    pub(crate) seeds: fn() -> Vec<Vec<u8>>,
}

pub(crate) const TARGETS: &[Target] = &[
    client::TARGET,
    session::TARGET,
    rcon::TARGET,
    rcon::WEB,
    a2s::TARGET,
    commands::TARGET,
    monkey::ACTIONS,
    monkey::COMMANDS,
    monkey::SCRIPTS,
    files::SETTINGS,
    files::RULES,
    files::SAVE,
    maps::MANIFEST,
    maps::PNG,
    maps::GEOMETRY,
    journal::TARGET,
    scripts::SOURCE,
    scripts::CALLS,
];

/// Separates the steps of a script. Unlike a length, it survives a mutation that inserts bytes.
const BREAK: [u8; 3] = *b"\xfe~\xfd";

/// Reads an input as a script, in which each step is a first byte and the rest.
fn steps(input: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    let mut rest = Some(input);
    let pieces = std::iter::from_fn(move || {
        let input = rest.take()?;
        let end = input.windows(BREAK.len()).position(|window| window == BREAK);
        rest = end.map(|end| &input[end + BREAK.len()..]);
        Some(&input[..end.unwrap_or(input.len())])
    });
    pieces.filter_map(|piece| piece.split_first().map(|(first, rest)| (*first, rest)))
}

fn script(steps: impl IntoIterator<Item = (u8, Vec<u8>)>) -> Vec<u8> {
    let steps: Vec<_> = steps.into_iter().map(|(first, rest)| [vec![first], rest].concat()).collect();
    steps.join(&BREAK[..])
}

fn framed(message: &impl lambeer_wire::Core) -> Vec<u8> {
    let mut bytes = Vec::new();
    message.write(&mut bytes);
    bytes
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec_zlib(bytes, 0)
}
