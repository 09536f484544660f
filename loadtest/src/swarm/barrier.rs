//! Starting together with other generators. The server is the barrier: each sees there whether the others' bots
//! have joined.

use std::collections::BTreeMap;
use std::time::Instant;

use crate::measure::{Cause, CutShort};
use crate::plan::Plan;
use crate::probe::Probe;

pub(super) struct Barrier<'a> {
    plan: &'a Plan,
    /// The numbers of each share's first and last bots. It is empty if there is no way or no need to wait.
    ends: BTreeMap<u32, [usize; 2]>,
    since: Instant,
    is_open: bool,
}

impl<'a> Barrier<'a> {
    pub(super) fn new(plan: &'a Plan, now: Instant) -> Self {
        let mut ends = BTreeMap::new();
        if plan.share().count > 1 && plan.has_rcon() {
            eprintln!("share {}: waiting for the others", plan.share());
            for role in plan.cast() {
                ends.entry(role.share).or_insert([role.number; 2])[1] = role.number;
            }
        }
        Self { plan, is_open: false, ends, since: now }
    }

    /// Returns how many of the run's bots to count as wanted, so that this generator's first is among them.
    pub(super) fn bots_before_start(&self) -> usize {
        self.ends.get(&self.plan.share().number).map_or(0, |[first, _]| first + 1)
    }

    /// Returns whether some share's first bot has yet to join, or else why the wait was given up.
    pub(super) fn is_closed(&mut self, probe: &Probe, now: Instant) -> Result<bool, CutShort> {
        let absent = if self.is_open { None } else { self.absent(probe, 0) };
        self.is_open = absent.is_none();
        let wait = self.plan.options.wait.0;
        match (absent, probe.rcon_loss()) {
            (Some(_), Some(loss)) => {
                Err(CutShort::new(Cause::RconLost, format!("the other shares cannot be seen, since {loss}")))
            }
            (Some(share), _) if now - self.since > wait => {
                let text = format!(
                    "share {share}/{} did not join within {}; every share needs the same options",
                    self.plan.share().count,
                    humantime::format_duration(wait)
                );
                Err(CutShort::new(Cause::ShareAbsent, text))
            }
            _ => Ok(!self.is_open),
        }
    }

    /// Returns whether every share's last bot has joined, so that the server has its whole load.
    pub(super) fn have_all_joined(&self, probe: &Probe) -> bool {
        self.absent(probe, 1).is_none()
    }

    fn absent(&self, probe: &Probe, end: usize) -> Option<u32> {
        let is_absent = |bots: &[usize; 2]| probe.locate(&self.plan.name_of(bots[end])).is_none();
        self.ends.iter().find(|(_, bots)| is_absent(bots)).map(|(share, _)| *share)
    }
}
