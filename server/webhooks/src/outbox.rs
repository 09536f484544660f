//! One webhook's entries on their way out, and when to send them. It is told the time, and does no I/O.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use lambeer_sim::history::archive::Record;

/// How many entries may wait. Past that the oldest go, since a feed is for news.
const MAX_WAITING: usize = 1000;

/// The most entries that one request holds.
const MAX_BATCH: usize = 200;

/// How long entries are gathered for one request. Discord takes about thirty a minute for a channel.
const GATHER_FOR: Duration = Duration::from_secs(2);

/// The wait after a failure, which doubles with each further one.
const FIRST_RETRY: Duration = Duration::from_secs(5);
const LONGEST_RETRY: Duration = Duration::from_secs(5 * 60);

/// A receiver that asks for a longer wait is taken to mean this.
const LONGEST_PAUSE: Duration = Duration::from_secs(24 * 60 * 60);

/// What came of a request.
#[derive(Debug, PartialEq)]
pub(crate) enum Answer {
    /// It was taken, and the next must not come within this long.
    Taken(Duration),
    /// It was a 429, which may say how long to wait.
    TooMany(Option<Duration>),
    /// It did not work, and may another time.
    Failed(String),
    /// What it held was refused, and would be again.
    Refused(String),
}

/// What one webhook has done since the process began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// Entries that the receiver took.
    pub sent: u64,
    /// Entries that it refused, or that there was no room for.
    pub dropped: u64,
    /// Requests that it did not take, for any reason.
    pub failures: u64,
}

#[derive(Default)]
pub(crate) struct Outbox {
    waiting: VecDeque<Record>,
    gathered_at: Option<Instant>,
    paused_until: Option<Instant>,
    /// Why the last request did not work, and how many in a row have not.
    failing: Option<(String, u32)>,
    /// Whether entries have been dropped for want of room since it was last empty.
    is_overflowing: bool,
    pub(crate) totals: Totals,
}

impl Outbox {
    pub(crate) fn push(&mut self, record: Record, now: Instant) {
        if self.waiting.is_empty() {
            self.gathered_at = Some(now + GATHER_FOR);
        }
        self.waiting.push_back(record);
        self.trim();
    }

    /// Returns when the next request is to be made, if there is anything to send.
    pub(crate) fn due_at(&self) -> Option<Instant> {
        self.gathered_at.max(self.paused_until).filter(|_| !self.waiting.is_empty())
    }

    /// Takes the oldest entries. Whatever becomes of them, they must be [settled](Self::settle).
    pub(crate) fn take_batch(&mut self) -> Vec<Record> {
        self.waiting.drain(..self.waiting.len().min(MAX_BATCH)).collect()
    }

    /// Takes the answer to a request that held the first `count` of a batch, and puts back what is still to be sent.
    pub(crate) fn settle(&mut self, batch: Vec<Record>, count: usize, answer: Answer, now: Instant) {
        let (done, pause) = match answer {
            Answer::Taken(pause) => {
                self.failing = None;
                self.totals.sent += count as u64;
                (count, pause)
            }
            Answer::TooMany(pause) => {
                let retry = self.fail("it answered 429, so the server is waiting as it asks".into());
                // A wait of nothing would have the server asking as fast as it can.
                (0, pause.map_or(retry, |pause| pause.max(Duration::from_secs(1))))
            }
            Answer::Failed(cause) => (0, self.fail(cause)),
            Answer::Refused(cause) => {
                self.totals.dropped += count as u64;
                (count, self.fail(cause))
            }
        };
        self.paused_until = Some(now + pause.min(LONGEST_PAUSE));
        if done > 0 {
            self.gathered_at = Some(now + GATHER_FOR);
        }
        batch.into_iter().skip(done).rev().for_each(|record| self.waiting.push_front(record));
        self.is_overflowing &= !self.waiting.is_empty();
        self.trim();
    }

    /// Has what is waiting go as soon as the receiver allows, for a server that is stopping.
    pub(crate) fn stop_gathering(&mut self, now: Instant) {
        self.gathered_at = Some(now);
    }

    /// Starts afresh with another receiver.
    pub(crate) fn forget_failures(&mut self) {
        self.failing = None;
        self.paused_until = None;
    }

    pub(crate) fn error(&self) -> Option<String> {
        let overflow = self
            .is_overflowing
            .then(|| "entries come faster than it takes them, so the oldest are dropped".into());
        self.failing.as_ref().map(|(cause, _)| cause.clone()).or(overflow)
    }

    /// Returns how long to wait before trying again.
    fn fail(&mut self, cause: String) -> Duration {
        let earlier = self.failing.as_ref().map_or(0, |(_, count)| *count);
        self.failing = Some((cause, earlier.saturating_add(1)));
        self.totals.failures += 1;
        FIRST_RETRY.saturating_mul(2_u32.saturating_pow(earlier)).min(LONGEST_RETRY)
    }

    fn trim(&mut self) {
        let excess = self.waiting.len().saturating_sub(MAX_WAITING);
        self.waiting.drain(..excess);
        self.totals.dropped += excess as u64;
        self.is_overflowing |= excess > 0;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const TAKEN: Answer = Answer::Taken(Duration::ZERO);

    fn holding(ids: std::ops::Range<u64>, now: Instant) -> Outbox {
        let mut outbox = Outbox::default();
        ids.for_each(|id| outbox.push(Record { id, ..Record::default() }, now));
        outbox
    }

    /// Makes the next request when it is due, and moves `now` there. Returns the seconds waited, and the ids sent.
    fn request(outbox: &mut Outbox, now: &mut Instant, answer: Answer) -> (u64, Vec<u64>) {
        let due = outbox.due_at().unwrap();
        let waited = due - std::mem::replace(now, due);
        let batch = outbox.take_batch();
        let ids: Vec<_> = batch.iter().map(|record| record.id).collect();
        outbox.settle(batch, ids.len(), answer, due);
        (waited.as_secs(), ids)
    }

    #[test]
    fn a_429_is_waited_out_as_told_and_loses_nothing() {
        let now = &mut Instant::now();
        let mut outbox = holding(0..3, *now);
        assert_eq!(
            request(&mut outbox, now, Answer::TooMany(Some(Duration::from_secs(90)))),
            (2, vec![0, 1, 2])
        );
        assert!(outbox.error().unwrap().contains("429"));
        outbox.push(Record { id: 3, ..Record::default() }, *now);
        outbox.stop_gathering(*now);
        assert_eq!(request(&mut outbox, now, TAKEN), (90, vec![0, 1, 2, 3]));
        assert_eq!((outbox.error(), outbox.due_at()), (None, None));
        assert_eq!(outbox.totals, Totals { sent: 4, dropped: 0, failures: 1 });
    }

    #[test]
    fn no_receiver_is_waited_for_longer_than_a_day() {
        for asked_s in [86_400, 86_401] {
            let now = &mut Instant::now();
            let mut outbox = holding(0..1, *now);
            request(&mut outbox, now, Answer::TooMany(Some(Duration::from_secs(asked_s))));
            assert_eq!(request(&mut outbox, now, TAKEN), (86_400, vec![0]));
        }
    }

    #[test]
    fn failures_are_tried_again_ever_less_often() {
        let now = &mut Instant::now();
        let mut outbox = holding(0..1, *now);
        let waits: Vec<_> =
            (0..40).map(|_| request(&mut outbox, now, Answer::Failed("down".into())).0).collect();
        assert_eq!(waits[..9], [2, 5, 10, 20, 40, 80, 160, 300, 300]);
        assert_eq!(request(&mut outbox, now, TAKEN), (300, vec![0]));
    }

    #[test]
    fn a_refused_request_does_not_block_those_after_it() {
        let now = &mut Instant::now();
        let mut outbox = holding(0..201, *now);
        request(&mut outbox, now, Answer::Refused("bad".into()));
        assert_eq!(request(&mut outbox, now, TAKEN).1, [200]);
        assert_eq!(outbox.totals, Totals { sent: 1, dropped: 200, failures: 1 });
    }

    #[test]
    fn only_the_newest_thousand_wait() {
        let now = &mut Instant::now();
        let mut outbox = holding(0..5000, *now);
        assert!(outbox.error().unwrap().contains("dropped"));
        let sent: Vec<_> = (0..5).flat_map(|_| request(&mut outbox, now, TAKEN).1).collect();
        assert_eq!(sent, Vec::from_iter(4000..5000));
        assert_eq!((outbox.error(), outbox.totals.dropped), (None, 4000));
    }

    proptest! {
        #![proptest_config(lambeer_testkit::seeded(64))]

        #[test]
        fn each_entry_is_sent_once_and_in_order_or_is_counted(steps in prop::collection::vec((1..700_u64, 0..4_u8, 1..200_usize), 1..30)) {
            let now = Instant::now();
            let mut outbox = Outbox::default();
            let mut pushed = 0;
            let mut sent = Vec::new();
            for (arriving, outcome, fitting) in steps {
                let batch = outbox.take_batch();
                (pushed..pushed + arriving).for_each(|id| outbox.push(Record { id, ..Record::default() }, now));
                pushed += arriving;
                let count = fitting.min(batch.len());
                let answer = match outcome {
                    0 => Answer::TooMany(Some(Duration::MAX)),
                    1 => Answer::Failed(String::new()),
                    2 => Answer::Refused(String::new()),
                    _ => TAKEN,
                };
                if answer == TAKEN {
                    sent.extend(batch[..count].iter().map(|record| record.id));
                }
                outbox.settle(batch, count, answer, now);
                prop_assert!(outbox.waiting.len() <= 1000);
            }
            prop_assert!(sent.is_sorted_by(|earlier, later| earlier < later));
            prop_assert_eq!(sent.len() as u64 + outbox.totals.dropped + outbox.waiting.len() as u64, pushed);
        }
    }
}
