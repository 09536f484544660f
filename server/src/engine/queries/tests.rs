//! The limits on long replies, which no test could reach in the real program without racing it.

use std::sync::{Arc, Barrier};

use lambeer_sim::commands::{Reply, Role};
use lambeer_sim::harness::Harness;
use lambeer_sim::{Blueprint, Map};
use serde_json::json;
use tokio::sync::oneshot::{self, Receiver};

use super::*;

const LINE: &str = "help";

/// Returns a query from an account's one connection, and where its reply comes.
fn ask(account: usize) -> (Query, Receiver<String>) {
    let (reply, answer) = oneshot::channel();
    let request = Request { line: LINE.into(), from: ([127, 0, 0, 1], 1).into(), account, reply };
    let (question, page) = Question::of(LINE).unwrap();
    (Query { request, question, page, asked_at: Instant::now() }, answer)
}

fn draft(reply: Reply) -> Draft {
    let mut game = Harness::new(Blueprint::new(Map::flat(), []));
    game.game().query(Role::Owner.into(), LINE).unwrap().concluded(Ok(reply))
}

/// Has an account read the first page of a reply of so many KiB.
fn begin(snapshots: &Snapshots, account: usize, kib: usize, now: Instant) {
    let Query { request, question, .. } = ask(account).0;
    let pages = draft(Reply::new(format!("{:1023}\n", "line").repeat(kib), json!({}))).write();
    snapshots.keep(Reader::of(&request), question, pages, 1, now);
}

fn is_kept(snapshots: &Snapshots, account: usize, page: usize, now: Instant) -> bool {
    let Query { request, question, .. } = ask(account).0;
    snapshots.read_on(Reader::of(&request), &question, page, now).is_some()
}

#[test]
fn sixty_four_long_replies_wait_for_the_writer_and_the_next_is_refused() {
    let mut queries = Queries::start();
    let mut send = |reply| {
        let (query, answer) = ask(1);
        queries.carry_on(query, draft(reply));
        answer
    };
    let done = || Reply::new("done", json!({}));
    let gate = Arc::new(Barrier::new(2));
    let writers_gate = gate.clone();
    let _slow = send(Reply::deferred(move || {
        (0..2).for_each(|_| _ = writers_gate.wait());
        done()
    }));
    gate.wait();
    let waiting: Vec<_> = (0..64).map(|_| send(Reply::deferred(done))).collect();
    assert!(send(Reply::deferred(done)).try_recv().unwrap().starts_with("error: the server is busy"));
    assert_eq!(send(done()).try_recv().unwrap(), "done", "a short reply does not wait");
    gate.wait();
    waiting.into_iter().for_each(|answer| assert_eq!(answer.blocking_recv().unwrap(), "done"));
}

#[test]
fn a_sixty_fifth_kept_reply_drops_the_one_that_was_read_longest_ago() {
    let (snapshots, now) = (Snapshots::default(), Instant::now());
    (1..=64).for_each(|account| begin(&snapshots, account, 20, now));
    assert!(is_kept(&snapshots, 1, 2, now));
    begin(&snapshots, 65, 20, now);
    assert_eq!(Vec::from_iter((1..=65).filter(|account| !is_kept(&snapshots, *account, 3, now))), [2]);
}

#[test]
fn kept_replies_take_64_mib_at_most() {
    let (snapshots, now) = (Snapshots::default(), Instant::now());
    // The pages' footers add nearly 1 MiB to this.
    begin(&snapshots, 1, 62 << 10, now);
    begin(&snapshots, 2, 20, now);
    assert!([1, 2].iter().all(|account| is_kept(&snapshots, *account, 2, now)));
    begin(&snapshots, 3, 2 << 10, now);
    assert_eq!([1, 2, 3].map(|account| is_kept(&snapshots, account, 3, now)), [false, true, true]);
}

#[test]
fn a_reply_is_kept_for_a_minute_after_each_reading() {
    let (snapshots, start) = (Snapshots::default(), Instant::now());
    begin(&snapshots, 1, 20, start);
    let read = |(page, at_s)| is_kept(&snapshots, 1, page, start + Duration::from_secs(at_s));
    assert_eq!([(2, 59), (3, 118), (4, 179)].map(read), [true, true, false]);
}
