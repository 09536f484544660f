//! Lambeer's server, with every flag and command, and one more module.

fn main() -> std::process::ExitCode {
    lambeer_server::Builder::new().module::<lambeer_radiation::Radiation>().main()
}
