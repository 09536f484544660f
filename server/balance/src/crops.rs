//! What one plot gives, when its farmer never lets it dry and plants it again at once.

use std::time::Duration;

use indexmap::IndexMap;
use lambeer_sim::commands::rounded;
use lambeer_sim::messages::Invoke;
use lambeer_sim::{Holder, Name, Supply};
use serde::Serialize;
use serde_json::Value;

use crate::Study;
use crate::lab::{CAUSE, Lab, Player};
use crate::plan::Crops;
use crate::report::Report;

/// The farmer looks at the plot at least this often, and is fed and rested each time.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// What one plot of a crop gives.
#[derive(Serialize)]
pub(crate) struct CropYield {
    pub(crate) crop: String,
    /// Whether it died before it was ripe.
    pub(crate) died: bool,
    /// There is none if it died, or if it takes longer than the plan waits.
    pub(crate) ripe_s: Option<f64>,
    /// What is left of a harvest once the plot is planted again. A seed that did not come back counts against it.
    pub(crate) per_hour: IndexMap<Name, f64>,
    /// How many of the plan's item of water it takes.
    pub(crate) water_per_hour: f64,
}

pub(crate) fn farm(study: &Study, plan: &Crops) -> Result<Report, String> {
    // Growth is worked out from timestamps, so the tick only has to be short enough to time it by.
    let mut lab = Lab::level(study, |blueprint| blueprint.tick_rate = 2)?;
    let farmer = lab.join("Farmer")?;
    let supplies = lab.world().supplies().iter().filter(|supply| supply.kind == Supply::CROP);
    let seeds: Vec<_> = supplies.map(|crop| (crop.id.clone(), crop.needs[0])).collect();
    let crops = seeds.into_iter().map(|(crop, seed)| grow(&mut lab, &farmer, plan, crop, seed));
    Ok(Report { crops: crops.collect::<Result<_, _>>()?, ..Report::default() })
}

fn grow(lab: &mut Lab, farmer: &Player, plan: &Crops, crop: String, seed: Name) -> Result<CropYield, String> {
    let water = lab
        .item(&plan.water)
        .ok_or_else(|| format!("there is no item `{}` to water them with", plan.water))?;
    let origin = lab.origin;
    lab.renew(farmer, origin);
    lab.order(&format!("Lambeer.Plant {crop} Farmer"))?;
    let id = plot(lab)["id"].as_u64().ok_or("no plot was made")?;
    // Time stands still while the farmer works, and so only growing is timed.
    lab.order("Lambeer.Pause")?;
    let planted = lab.now();
    let mut poured = 0;
    let is_ripe = loop {
        lab.check()?;
        lab.renew(farmer, origin);
        let state = plot(lab);
        let so_far = lab.now() - planted;
        let [growth, water_s] = ["growth", "water_s"].map(|key| state[key].as_f64().unwrap_or(0.0));
        if growth >= 1.0 {
            match work(lab, farmer, "harvest", id) {
                Ok(()) => break true,
                // Growth is shown rounded.
                Err(reason) if reason == "not_ripe" => {}
                Err(reason) => return Err(format!("{crop} cannot be harvested ({reason})")),
            }
        }
        if state["dead"] != false || so_far >= plan.longest_s.duration() {
            break false;
        }
        if water_s == 0.0 {
            lab.stage(|world| world.transact(CAUSE, |items| items.give(water, 1, farmer.id))).ok();
            work(lab, farmer, "water", id).map_err(|reason| format!("{water} waters no plot ({reason})"))?;
            poured += 1;
        }
        // Waiting for half of what seems to be left times the ripening to the tick.
        let half_left_s = so_far.as_secs_f64() * (1.0 - growth) / growth / 2.0;
        let wait = Duration::try_from_secs_f64(half_left_s.min(water_s)).unwrap_or_default();
        lab.wait(wait.clamp(Duration::from_millis(500), LONGEST_WAIT));
    };

    let hours = (lab.now() - planted).as_secs_f64() / 3600.0;
    let mut gained = IndexMap::new();
    if is_ripe {
        let items = &lab.world().items;
        for item in items.outermost(Holder::Actor(farmer.id)) {
            *gained.entry(items[item].kind()).or_default() += f64::from(items[item].count());
        }
        *gained.entry(seed).or_default() -= 1.0;
    }
    let died = plot(lab)["dead"] == true;
    lab.order(&format!("remove {id}"))?;
    Ok(CropYield {
        crop,
        died,
        ripe_s: is_ripe.then(|| rounded(hours * 3600.0)),
        per_hour: gained
            .into_iter()
            .filter(|(_, count)| *count != 0.0)
            .map(|(item, count): (Name, f64)| (item, rounded(count / hours)))
            .collect(),
        water_per_hour: rounded(f64::from(poured) / hours),
    })
}

/// Returns the one plot, as the `plots` command shows it.
fn plot(lab: &mut Lab) -> Value {
    let reply = lab.try_command("plots --json");
    serde_json::from_str::<Value>(&reply).unwrap_or_default()["plots"][0].clone()
}

/// Does a verb to the plot. The error is the reason for its refusal.
fn work(lab: &mut Lab, farmer: &Player, verb: &str, plot: u64) -> Result<(), String> {
    lab.act(farmer.client, &Invoke { verb: verb.into(), target: plot });
    lab.refusals(farmer.client).pop().map_or(Ok(()), Err)
}
