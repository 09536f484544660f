//! What the benchmarks share.

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

const IS_SERVER: &str = "LAMBEER_BENCH_SERVER";

/// Returns a command that runs this program again as the real server, on free loopback ports. Its output is piped.
pub fn server_command(data_dir: &Path) -> Command {
    let mut command = Command::new(std::env::current_exe().expect("it is running"));
    command
        .arg(format!("--data-dir={}", data_dir.display()))
        .args(["game", "query", "rcon", "http"].map(|listener| format!("--set={listener}.bind=127.0.0.1:0")))
        .arg("--set=log.level=error")
        .env(IS_SERVER, "1")
        .stdin(Stdio::null())
        .stdout(Stdio::piped());
    command
}

/// Acts as the server, if [`server_command`] started this process.
pub fn serve_if_asked() -> Option<ExitCode> {
    std::env::var_os(IS_SERVER).map(|_| lambeer_server::Builder::new().main())
}

/// Returns lines for a `[rules]` table, with three layouts. `base` is 200 pieces: 4 by 5 cells and 3 storeys, with four doors,
/// four boxes and a claim post. `keep` is the same with 6 storeys. `tower` is 1,000 pieces that all hang from one foundation, or
/// rest on what does.
pub fn layouts() -> String {
    let [base, keep, tower] = [block(3), block(6), tower()].map(|pieces| pieces.join(","));
    let layouts = format!("{{ base = [{base}], keep = [{keep}], tower = [{tower}] }}");
    format!("building.limits.overhang = 8\nbuilding.layouts = {layouts}\n")
}

fn piece(kind: &str, [x, y, z]: [i32; 3], side: &str) -> String {
    format!("{{ piece = '{kind}', at = [{x}, {y}, {z}], side = '{side}' }}")
}

fn block(storeys: i32) -> Vec<String> {
    let mut pieces = Vec::new();
    for (x, z) in (0..20).map(|cell| (cell % 4, cell / 4)) {
        pieces.push(piece("foundation", [x, 0, z], "north"));
        for y in 0..storeys {
            pieces.extend([piece("doorway", [x, y, z], "north"), piece("floor", [x, y + 1, z], "north")]);
            pieces.extend((x > 0 || z > 2).then(|| piece("wall", [x, y, z], "west")));
        }
        if z == 0 {
            pieces.extend([piece("door", [x, 0, z], "north"), piece("box", [x, 0, z], "east")]);
        }
    }
    pieces.push(piece("claim_post", [0, 1, 0], "east"));
    pieces
}

fn tower() -> Vec<String> {
    let mut pieces = vec![piece("foundation", [0, 0, 0], "north"), piece("wall", [0, 0, 0], "north")];
    let cells = (0..225).map(|cell| (cell % 15 - 7_i32, cell / 15 - 7_i32));
    for y in 1..=5 {
        for (x, z) in cells.clone().filter(|(x, z)| x.abs() + z.abs() <= 7) {
            pieces.extend([piece("floor", [x, y, z], "north"), piece("wall", [x, y, z], "north")]);
        }
    }
    pieces.truncate(1000);
    pieces
}
