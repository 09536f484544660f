//! Lambeer's dedicated server.

/// Its huge pages matter here: a tick starts cold, and touches a little of many allocations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    lambeer_server::Builder::new().main()
}
