//! Saying the scenario's lines, and pressing the buttons of whatever panel they bring up.

use std::time::Instant;

use lambeer_client::messages::Say;
use lambeer_client::{EntityId, view};
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::context::Context;

#[derive(Default)]
pub(super) struct Talker {
    speaks_at: Option<Instant>,
    presses_at: Option<Instant>,
}

impl Talker {
    pub(super) fn run(&mut self, cx: &mut Context) {
        // A scenario without lines must draw no random numbers here, so that its seeds play as they always did.
        if cx.shared.lines.is_empty() {
            return;
        }
        let now = cx.now;
        if now >= *self.speaks_at.get_or_insert_with(|| cx.in_ms(1000..20_000)) {
            self.speaks_at = None;
            let players = cx.session.mirror().entities().filter_map(|entity| match entity.id() {
                EntityId::Actor(id) if id < EntityId::FIRST_CREATURE => Some(id),
                _ => None,
            });
            let other = players.choose(cx.rng).unwrap_or(1);
            let line =
                cx.shared.lines.choose(cx.rng).map(|line| line.replace("{other}", &format!("#{other}")));
            cx.shared.counts.lines +=
                u64::from(line.is_some_and(|text| cx.session.act(&Say { text }).is_ok()));
        }
        let Some(buttons) = view::panel(cx.session).map(|panel| panel.buttons.len()) else { return };
        if now >= *self.presses_at.get_or_insert_with(|| cx.in_ms(500..2000)) {
            self.presses_at = None;
            // One past the last stands for closing it, or two panels that lead to each other would never be left.
            let is_pressed =
                view::press_button(cx.session, cx.rng.random_range(0..=buttons)).unwrap_or(false);
            cx.shared.counts.buttons += u64::from(is_pressed);
            view::close_panel(cx.session);
        }
    }
}
