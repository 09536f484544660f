//! Bots that play on a Lambeer server and judge it.

/// Its huge pages matter here: a tick starts cold, and touches a little of many allocations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    lambeer_loadtest::main()
}
