//! A server browser's datagram.

use std::cell::RefCell;
use std::time::Instant;

use lambeer_server::Responder;

use super::Target;

pub(super) const TARGET: Target = Target { name: "a2s", run, seeds };

fn ask(request: &[u8]) -> Vec<u8> {
    thread_local!(static RESPONDER: RefCell<Responder> = Responder::unattached().into());
    RESPONDER
        .with_borrow_mut(|responder| responder.answer(request, [127, 0, 0, 1].into(), Instant::now()))
        .concat()
}

/// Asks as given, and then with the token in place of the last four bytes.
fn run(request: &[u8]) -> bool {
    let challenge = ask(request);
    assert!(challenge.len() <= request.len(), "a request without a token was amplified");
    let Some(token) = challenge.get(5..) else { return false };
    ask(&[&request[..request.len() - token.len()], token].concat()).get(4).is_some_and(|kind| *kind != b'A')
}

fn seeds() -> Vec<Vec<u8>> {
    [&b"TSource Engine Query\0"[..], b"U", b"V"].map(|kind| [&[0xff; 4], kind, &[0xff; 4]].concat()).into()
}
