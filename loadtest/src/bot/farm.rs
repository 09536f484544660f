//! A farmer: it digs a few plots around itself, and sows, waters and harvests them as the server offers.

use std::time::Instant;

use lambeer_client::Input;
use lambeer_client::descriptions::Target;
use lambeer_client::messages::Invoke;
use lambeer_client::view::{self, Scope, View};

use super::context::Context;

/// It digs one on each side.
const PLOTS: usize = 4;

#[derive(Default)]
pub(super) struct Farmer {
    view: View,
    next_at: Option<Instant>,
    has_plots: bool,
    turns: usize,
}

impl Farmer {
    /// Returns whether it is at work. Until it has found soil, it should roam.
    pub(super) fn run(&mut self, cx: &mut Context) -> bool {
        self.view.watch(cx.session, Scope::Nearby);
        if self.next_at.is_none_or(|at| cx.now >= at) {
            self.next_at = Some(cx.in_ms(1000..1500));
            self.work(cx);
        }
        self.has_plots
    }

    fn work(&mut self, cx: &mut Context) {
        let mut plots = view::things(cx.session, cx.now);
        plots.retain(|thing| thing.kind == "plot" && thing.is_in_reach);
        self.has_plots = !plots.is_empty();
        let mirror = cx.session.mirror();
        let mut offers = plots.iter().flat_map(|plot| mirror.verbs(Target::Thing(plot.id)));
        let shovel = mirror.inventory().all_of("Shovel").next().map(|shovel| shovel.id);
        match (offers.find(|offer| offer.is_default && offer.refusal.is_none()).cloned(), shovel) {
            (Some(offer), _) => _ = cx.session.invoke(&offer),
            (None, Some(target)) if plots.len() < PLOTS && (self.turns < PLOTS || plots.is_empty()) => {
                cx.session.act(&Invoke { verb: "dig".into(), target }).ok();
                self.turns = if self.has_plots { self.turns + 1 } else { 0 };
            }
            _ => {}
        }
        if self.has_plots {
            // It turns after it digs, so that the server knows of the turn before the next.
            let mut input = Input::default();
            input.set_look(90.0 * self.turns as f32, 0.0);
            cx.session.set_input(input);
        }
    }
}
