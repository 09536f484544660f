//! The metrics of each script.

use crate::Scripts;
use lambeer_sim::{Setup, World};

pub(crate) fn declare(setup: &mut Setup<Scripts>, index: usize, name: &str) {
    type Read = fn(&Scripts, &World, usize) -> f64;
    let metrics: [(&str, &str, Read); 6] = [
        ("running", "Whether a script is running.", |it, world, index| {
            it.running(world, index).is_some().into()
        }),
        ("calls_total", "Calls of a script.", |it, world, index| it.cost(world, index).calls as f64),
        ("errors_total", "Calls of a script that failed.", |it, world, index| {
            it.cost(world, index).errors as f64
        }),
        ("fuel_total", "Fuel that a script has used.", |it, world, index| it.cost(world, index).fuel as f64),
        ("memory_bytes", "A script's memory, with its garbage.", |it, world, index| {
            it.memory(world, index) as f64
        }),
        ("stored_bytes", "A script's stored values and timers.", |it, world, index| {
            it.store.bytes(world, &it.installed[index].name) as f64
        }),
    ];
    for (metric, help, read) in metrics {
        setup.labelled_metric(metric, ("script", name), help, move |this, world| read(this, world, index));
    }
}
