//! A server browser's datagram.

use std::cell::RefCell;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use lambeer_server::Responder;

use super::Target;

pub(super) const TARGET: Target = Target { name: "a2s", run, seeds };

fn ask(request: &[u8], from: IpAddr) -> Vec<u8> {
    thread_local!(static RESPONDER: RefCell<Responder> = Responder::unattached().into());
    RESPONDER.with_borrow_mut(|responder| responder.answer(request, from, Instant::now())).concat()
}

/// Asks as given, and then with the token in place of the last four bytes.
fn run(request: &[u8]) -> bool {
    // A token is good for a minute, and the fuzzer learns from comparisons, so each input comes from a new address.
    static ASKED: AtomicU64 = AtomicU64::new(0);
    let from = Ipv6Addr::from_bits(u128::from(ASKED.fetch_add(1, Relaxed)) << 64).into();
    let challenge = ask(request, from);
    assert!(challenge.len() <= request.len(), "a request without a token was amplified");
    let Some(token) = challenge.get(5..) else { return false };
    ask(&[&request[..request.len() - token.len()], token].concat(), from)
        .get(4)
        .is_some_and(|kind| *kind != b'A')
}

fn seeds() -> Vec<Vec<u8>> {
    [&b"TSource Engine Query\0"[..], b"U", b"V"].map(|kind| [&[0xff; 4], kind, &[0xff; 4]].concat()).into()
}
