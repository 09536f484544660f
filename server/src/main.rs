//! Lambeer's dedicated server.

fn main() -> std::process::ExitCode {
    lambeer_server::Builder::new().main()
}
