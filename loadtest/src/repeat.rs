//! `lambeer-loadtest repeat`: the runs that `compare` needs in order to tell noise from change.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::compare::reports_in;
use crate::output::{print_line, write_json};
use crate::plan::Plan;
use crate::report::Verdict;
use crate::run::Keep;

/// One build's plan, and the folder for its reports.
pub(crate) struct Side {
    plan: Plan,
    folder: PathBuf,
}

pub(crate) fn prepare(plan: Plan, folder: &Path, baseline: Option<PathBuf>) -> Result<Vec<Side>> {
    let plan = plan.for_many_runs("repeat")?;
    ensure!(
        plan.options.outputs.files().next().is_none(),
        "`repeat` writes its reports to its folder, so it takes no --json, --html or --junit"
    );
    let sides = match baseline {
        None => vec![Side { plan, folder: folder.to_owned() }],
        Some(program) => {
            let mut earlier = plan.clone();
            earlier.options.server_program = Some(program);
            vec![
                Side { plan: earlier, folder: folder.join("baseline") },
                Side { plan, folder: folder.join("candidate") },
            ]
        }
    };
    for Side { plan, folder } in &sides {
        if let Some(program) = &plan.options.server_program {
            ensure!(program.is_file(), "there is no program {}", program.display());
        }
        std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        // `compare` would take an earlier test's reports for more runs of this one.
        ensure!(
            reports_in(folder)?.is_empty(),
            "{} already holds reports; name a new folder",
            folder.display()
        );
    }
    Ok(sides)
}

/// Makes every run, whatever its verdict, since judging them is for `compare`.
pub(crate) fn run(sides: &[Side], runs: u32) -> Result<Verdict> {
    let mut order: Vec<_> = sides.iter().collect();
    for round in 1..=runs {
        for Side { plan, folder } in &order {
            // A new plan has a new tag, so no run on a lasting world inherits the last one's characters.
            let report = crate::run::run(&Plan::new(plan.options.clone())?, Keep::UnlessPassed)?;
            if report.was_interrupted() {
                print_line(&report.in_brief());
                return Ok(Verdict::Inconclusive);
            }
            let file = folder.join(format!("{round:02}.json"));
            write_json(&file, &report)?;
            print_line(&format!("{}: {}", file.display(), report.in_brief()));
            report.kept.iter().for_each(print_line);
        }
        // In the order A B B A, a machine that slows steadily costs both sides alike.
        order.reverse();
    }
    if let [a, b] = sides {
        print_line(&format!(
            "To judge them: lambeer-loadtest compare {} {}",
            a.folder.display(),
            b.folder.display()
        ));
    }
    Ok(Verdict::Passed)
}
