//! Bots that play on a Lambeer server and judge it.

/// As in `lambeer-server`, since this program also hosts its own.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    lambeer_loadtest::main()
}
