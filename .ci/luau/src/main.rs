//! Usage: luau-types DEFINITIONS SCRIPT...

use std::process::ExitCode;
use std::{env, fs};

use luau_analyze::Checker;

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let mut files = env::args().skip(1);
    let mut checker = Checker::new()?;
    checker.add_definitions(&fs::read_to_string(files.next().ok_or("name the definitions")?)?)?;
    let mut code = ExitCode::SUCCESS;
    for file in files {
        for fault in checker.check(&fs::read_to_string(&file)?)?.diagnostics {
            eprintln!("{file}:{}: {}", fault.line + 1, fault.message);
            code = ExitCode::FAILURE;
        }
    }
    Ok(code)
}
