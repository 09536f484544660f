//! The weather cheat.

use lambeer_sim::Setup;
use lambeer_sim::commands::{Command, Number, Reply};

use crate::Weather;

pub(crate) fn declare(setup: &mut Setup<Weather>) {
    let rain = Command::cheat("Rain", "Sets the rain's intensity, until the schedule's next spell.");
    setup.command(rain, Number("0..1", 0.0..=1.0), |weather, world, intensity| {
        let before = weather.rain(world);
        weather.set_rain(world, intensity);
        Ok(Reply::changed("rain", before, intensity))
    });
}
