//! A client's link: it can be impaired, cut and moved, and it notes what really befell its packets.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::{Duration, Instant};

use lambeer_transport::{Conditions, Impaired, Link, MemoryLink, Packet, Route};

use super::Happened;

pub(super) struct Cable {
    pub(super) impaired: Impaired<Socket>,
    pub(super) plug: Rc<RefCell<Plug>>,
    delivered: BTreeSet<u32>,
}

pub(super) struct Plug {
    link: MemoryLink,
    has_moved: bool,
    /// Until when nothing comes in, and until when nothing goes out.
    pub(super) cut_until: [Option<Instant>; 2],
    /// When a packet last got out, and the longest time for which none did.
    sent_at: Option<Instant>,
    pub(super) longest_silence: Duration,
    received: u32,
    happened: Happened,
}

/// The end under the impairment. It numbers what comes in, for the [`Cable`] to read off.
pub(super) struct Socket(Rc<RefCell<Plug>>);

impl Plug {
    pub(super) fn move_to(&mut self, link: MemoryLink) {
        self.link = link;
        self.has_moved = true;
    }

    fn note(&mut self, is_so: bool, what: &str) {
        self.happened.extend(is_so.then(|| what.to_owned()));
    }

    fn is_cut(&mut self, way: usize, now: Instant) -> bool {
        let is_cut = Some(now) < self.cut_until[way];
        self.note(is_cut, "partition");
        is_cut
    }
}

impl Cable {
    pub(super) fn new(link: MemoryLink, conditions: Conditions, seed: u64) -> Self {
        let plug = Plug {
            link,
            has_moved: false,
            cut_until: [None; 2],
            sent_at: None,
            longest_silence: Duration::ZERO,
            received: 0,
            happened: Happened::new(),
        };
        let plug = Rc::new(RefCell::new(plug));
        Self {
            impaired: Impaired::new(Socket(plug.clone()), conditions, seed),
            plug,
            delivered: BTreeSet::new(),
        }
    }

    pub(super) fn report(&self, happened: &mut Happened) {
        happened.extend(std::mem::take(&mut self.plug.borrow_mut().happened));
    }
}

impl Link for Socket {
    fn receive(&mut self, now: Instant, packets: &mut Vec<Packet>) {
        let plug = &mut *self.0.borrow_mut();
        let mut arrived = Vec::new();
        plug.link.receive(now, &mut arrived);
        for mut packet in arrived {
            if !plug.is_cut(0, now) {
                plug.note(plug.has_moved, "new address");
                plug.received += 1;
                packet.bytes.extend_from_slice(&plug.received.to_le_bytes());
                packets.push(packet);
            }
        }
    }

    fn send(&mut self, now: Instant, route: Route, bytes: &[u8]) {
        let plug = &mut *self.0.borrow_mut();
        if !plug.is_cut(1, now) {
            let silence = now - plug.sent_at.replace(now).unwrap_or(now);
            plug.longest_silence = plug.longest_silence.max(silence);
            plug.link.send(now, route, bytes);
        }
    }
}

impl Link for Cable {
    fn receive(&mut self, now: Instant, packets: &mut Vec<Packet>) {
        /// A packet that this many have overtaken is not coming.
        const LOST_AFTER: u32 = 50;
        let earlier = packets.len();
        let delivered = &mut self.delivered;
        self.impaired.receive(now, packets);
        let plug = &mut *self.plug.borrow_mut();
        for Packet { bytes, .. } in &mut packets[earlier..] {
            let number = u32::from_le_bytes(bytes.split_off(bytes.len() - 4)[..].try_into().unwrap());
            let is_new = delivered.insert(number);
            plug.note(!is_new, "duplication");
            plug.note(is_new && delivered.last() != Some(&number), "reordering");
            plug.note(number > LOST_AFTER && !delivered.contains(&(number - LOST_AFTER)), "loss");
        }
    }

    fn send(&mut self, now: Instant, route: Route, bytes: &[u8]) {
        self.impaired.send(now, route, bytes);
    }

    fn flush(&mut self, now: Instant) {
        self.impaired.flush(now);
    }
}
