//! The task `simulate`, which asks the balance simulator about one set of rules or two.

use std::io::Write;
use std::path::PathBuf;
use std::thread::available_parallelism;

use anyhow::{Context, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use lambeer_balance::{Plan, Report, Reports, Section};
use lambeer_settings::{Sources, read_text};
use lambeer_sim::Blueprint;

use crate::configure::Configuration;
use crate::data_dir::DataDir;
use crate::failure::Failure;
use crate::{Modules, launch, store};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Plays this way of living, such as idle or jogging, and no other part that --only does not name
    #[arg(long = "profile", value_name = "NAME", value_delimiter = ',')]
    profiles: Vec<String>,
    /// Works out only this part of the report; it can be repeated
    #[arg(long, value_name = "PART", value_delimiter = ',', value_parser = section_parser())]
    only: Vec<Section>,
    /// A TOML file that adds profiles, or changes the ranges and the number of runs
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// Compares with the rules that this file gives in place of --config
    #[arg(long, value_name = "FILE")]
    versus_config: Option<PathBuf>,
    /// Compares with the same rules and this preset
    #[arg(long = "versus-preset", value_name = "NAME", value_delimiter = ',')]
    versus_presets: Vec<String>,
    /// Compares with the same rules and this one change, as in rules.survival.upkeep.thirst=-1
    #[arg(long = "versus-set", value_name = "KEY=VALUE")]
    versus_sets: Vec<String>,
    /// Writes every figure to this file, or with - prints them in place of the tables
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Writes one page with the tables and charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

fn section_parser() -> impl TypedValueParser<Value = Section> {
    PossibleValuesParser::new(Section::NAMES).try_map(|name| name.parse::<Section>())
}

pub(crate) fn run(
    options: &Options,
    sources: &Sources,
    modules: &Modules,
    data: &DataDir,
) -> Result<(), Failure> {
    let plan = options.plan().map_err(Failure::settings)?;
    // Both sets are read before either is played, so that a mistake is reported at once.
    let sets = [Some(sources.clone()), options.versus(sources)].into_iter().flatten().map(|sources| {
        let settings =
            Configuration::load(&sources, modules, data)?.for_world(&data.file(store::WORLD_FILE)).settings;
        let blueprint = launch::blueprint(&settings, modules.plugins())?;
        blueprint.rule_values().map_err(Failure::settings)?;
        Ok((name_of(&sources), blueprint))
    });
    let sets = sets.collect::<Result<Vec<_>, Failure>>()?;
    let mut reports = Vec::new();
    for (name, blueprint) in sets {
        reports.push((name, play(blueprint, modules, &plan)?));
    }
    let reports = Reports::new(plan, reports);
    let json_file = options.json.as_ref().filter(|file| file.as_os_str() != "-");
    let printed =
        if options.json.is_some() && json_file.is_none() { reports.json() + "\n" } else { reports.text() };
    std::io::stdout().write_all(printed.as_bytes()).ok();
    let write = |file: &PathBuf, text: String| {
        std::fs::write(file, text).with_context(|| format!("cannot write {}", file.display()))
    };
    let json = json_file.into_iter().try_for_each(|file| write(file, reports.json()));
    let html = options.html.iter().try_for_each(|file| write(file, reports.html()));
    Ok(json.and(html)?)
}

fn play(original: Blueprint, modules: &Modules, plan: &Plan) -> anyhow::Result<Report> {
    let Blueprint { map, disabled, rules, tick_rate, .. } = original;
    // A blueprint stays on the thread that made it, so each of the simulator's threads makes its own.
    let blueprint = || {
        let mut blueprint = Blueprint::new(lambeer_sim::Map::flat(), modules.plugins());
        blueprint.map = map.clone();
        blueprint.disabled.clone_from(&disabled);
        blueprint.rules.clone_from(&rules);
        blueprint.tick_rate = tick_rate;
        blueprint
    };
    let threads = available_parallelism().map_or(1, usize::from);
    lambeer_balance::simulate(&blueprint, plan, threads).map_err(|cause| anyhow!(cause))
}

impl Options {
    fn plan(&self) -> anyhow::Result<Plan> {
        let file =
            self.plan.as_ref().map(|file| read_text(file).map(|text| (file.display().to_string(), text)));
        let plan = Plan::read(file.transpose()?).and_then(|plan| plan.only(&self.only, &self.profiles));
        plan.map_err(|mistake| anyhow!(mistake))
    }

    /// Returns where the second set of rules comes from, if one is asked for.
    fn versus(&self, first: &Sources) -> Option<Sources> {
        let is_asked_for =
            self.versus_config.is_some() || !self.versus_presets.is_empty() || !self.versus_sets.is_empty();
        is_asked_for.then(|| Sources {
            file: self.versus_config.clone().or(first.file.clone()),
            presets: [&first.presets[..], &self.versus_presets].concat(),
            sets: [&first.sets[..], &self.versus_sets].concat(),
            environment: first.environment.clone(),
        })
    }
}

/// Names a set of rules by its sources. Other settings are left out, since one may be a password.
fn name_of(sources: &Sources) -> String {
    let presets = sources.presets.iter().map(|name| format!("preset {name}"));
    let sets = sources
        .sets
        .iter()
        .filter(|set| ["rules.", "modules.", "world."].iter().any(|it| set.starts_with(it)));
    let parts: Vec<_> = presets
        .chain(sources.file.iter().map(|file| file.display().to_string()))
        .chain(sets.cloned())
        .collect();
    if parts.is_empty() { "the built-in rules".to_owned() } else { parts.join(", ") }
}
