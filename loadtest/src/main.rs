//! Bots that play on a Lambeer server and judge it.

fn main() -> std::process::ExitCode {
    lambeer_loadtest::main()
}
