//! A2S, the protocol by which server browsers ask for a server's name, players and rules.
//!
//! Numbers are little-endian and strings end in NUL. A request without the token for its address gets
//! only that token, which is no longer than the request, so the port cannot amplify forged traffic.

use std::hash::{BuildHasher, RandomState};
use std::io::IoSliceMut;
use std::net::IpAddr;
use std::time::Instant;

use lambeer_settings::Settings;
use quinn_udp::{RecvMeta, Transmit, UdpSocketState};
use tokio::io::Interest;
use tokio::net::UdpSocket;

use super::WorldStatus;

const WHOLE: [u8; 4] = [0xff; 4];
const SPLIT: [u8; 4] = [0xfe, 0xff, 0xff, 0xff];
const INFO_REQUEST: &[u8] = b"TSource Engine Query\0";

/// A longer reply is split. With its 12-byte heading a piece is 1,200 bytes, which is what QUIC needs of a path too.
/// Valve's 1,248 is too long for a path with an MTU of 1,280, as many tunnels have.
const MAX_PIECE_BYTES: usize = 1188;

/// A token is good in the period in which it was given, and in the next.
const TOKEN_PERIOD_S: u64 = 30;

/// Answers server browsers' queries from what the world has published. It keeps nothing for each address.
pub struct Responder {
    name: String,
    map: String,
    game_port: u16,
    rules: Vec<(&'static str, String)>,
    world_status: WorldStatus,
    key: RandomState,
    started: Instant,
    splits: u16,
}

impl Responder {
    pub(crate) fn new(settings: &Settings, map: &str, game_port: u16, world_status: WorldStatus) -> Self {
        let game = &settings.game;
        let rules = vec![
            ("tick_rate", game.tick_rate.to_string()),
            ("view_distance_m", game.view_distance_m.to_string()),
        ];
        let name = game.name.clone();
        let map = map.to_owned();
        let key = RandomState::new();
        let started = Instant::now();
        Self { name, map, game_port, rules, world_status, key, started, splits: 0 }
    }

    /// Makes a responder for an empty server with the default settings, for the fuzzer.
    pub fn unattached() -> Self {
        let settings = Settings::load(&Default::default()).expect("the defaults are valid");
        Self::new(&settings, "island", 7777, WorldStatus::default())
    }

    pub(super) async fn serve(mut self, socket: UdpSocket, state: UdpSocketState) {
        let mut buffer = [0; 1500];
        let mut meta = [RecvMeta::default()];
        loop {
            let read = || state.recv((&socket).into(), &mut [IoSliceMut::new(&mut buffer)], &mut meta);
            if socket.async_io(Interest::READABLE, read).await.is_ok() {
                let [RecvMeta { addr: destination, len, stride, dst_ip: asked, .. }] = meta;
                for request in buffer[..len].chunks(stride.max(1)) {
                    for contents in &self.answer(request, destination.ip(), Instant::now()) {
                        // Replies leave from the address that was asked, or clients would ignore them.
                        // Nothing can leave from a broadcast address, and then the system picks one.
                        let send_from = |src_ip| {
                            let reply =
                                Transmit { destination, ecn: None, contents, segment_size: None, src_ip };
                            state.try_send((&socket).into(), &reply)
                        };
                        send_from(asked).or_else(|_| send_from(None)).ok();
                    }
                }
            }
            // A flood of queries must not keep RCON waiting.
            tokio::task::yield_now().await;
        }
    }

    /// Returns the datagrams that answer a request; none if it is not one.
    pub fn answer(&mut self, request: &[u8], from: IpAddr, now: Instant) -> Vec<Vec<u8>> {
        let (write, token): (fn(&Self, Instant, &mut Vec<u8>), _) = match request.strip_prefix(&WHOLE) {
            Some(body) if body.starts_with(INFO_REQUEST) => (Self::info, &body[INFO_REQUEST.len()..]),
            Some([b'U', token @ ..]) if token.len() >= 4 => (Self::players, token),
            Some([b'V', token @ ..]) if token.len() >= 4 => (Self::rules, token),
            _ => return Vec::new(),
        };
        let period = (now - self.started).as_secs() / TOKEN_PERIOD_S;
        let tokens = [period, period.wrapping_sub(1)].map(|period| self.token(from, period));
        if !tokens.iter().any(|good| token.starts_with(good)) {
            return vec![[&WHOLE[..], b"A", &tokens[0]].concat()];
        }
        let mut reply = WHOLE.to_vec();
        write(self, now, &mut reply);
        self.split(reply)
    }

    /// Derives an address's token for one period. It is never 0 or all ones, which clients send to ask for a token.
    fn token(&self, address: IpAddr, period: u64) -> [u8; 4] {
        (self.key.hash_one((address, period)) as u32).clamp(1, u32::MAX - 1).to_le_bytes()
    }

    fn split(&mut self, reply: Vec<u8>) -> Vec<Vec<u8>> {
        if reply.len() <= MAX_PIECE_BYTES {
            return vec![reply];
        }
        // Clients take a higher bit of the id to mean "compressed".
        self.splits = self.splits % 0x7fff + 1;
        let id = u32::from(self.splits).to_le_bytes();
        let pieces = reply.chunks(MAX_PIECE_BYTES);
        let total = pieces.len() as u8;
        let size = (MAX_PIECE_BYTES as u16).to_le_bytes();
        pieces
            .zip(0..)
            .map(|(piece, index)| [&SPLIT[..], &id, &[total, index], &size, piece].concat())
            .collect()
    }

    fn info(&self, _: Instant, out: &mut Vec<u8>) {
        const PROTOCOL: u8 = 17;
        const HAS_PORT_AND_KEYWORDS: u8 = 0xa0;
        let system = match std::env::consts::OS {
            "windows" => b'w',
            "macos" => b'm',
            _ => b'l',
        };
        out.extend([b'I', PROTOCOL]);
        [self.name.as_str(), &self.map, "lambeer", "Lambeer"].into_iter().for_each(|text| string(text, out));
        let app_id = 0_u16;
        let bots = 0;
        let terms = self.world_status.terms();
        let password = terms.has_password.into();
        let vac = 0;
        out.extend(app_id.to_le_bytes());
        out.extend([
            count(self.world_status.online()),
            count(terms.max_players as usize),
            bots,
            b'd',
            system,
            password,
            vac,
        ]);
        string(env!("CARGO_PKG_VERSION"), out);
        out.push(HAS_PORT_AND_KEYWORDS);
        out.extend(self.game_port.to_le_bytes());
        string("survival", out);
    }

    /// Every score is 0, or a query would be a kill marker.
    fn players(&self, now: Instant, out: &mut Vec<u8>) {
        let players = self.world_status.players(u8::MAX.into(), now);
        out.extend([b'D', count(players.len())]);
        for (index, (name, online)) in players.iter().enumerate() {
            out.push(count(index));
            string(name, out);
            out.extend(0_i32.to_le_bytes());
            out.extend(online.as_secs_f32().to_le_bytes());
        }
    }

    fn rules(&self, _: Instant, out: &mut Vec<u8>) {
        out.push(b'E');
        let cheats = ("cheats", self.world_status.terms().allows_cheats.to_string());
        out.extend((self.rules.len() as u16 + 1).to_le_bytes());
        self.rules
            .iter()
            .chain([&cheats])
            .flat_map(|(name, value)| [name, value.as_str()])
            .for_each(|text| string(text, out));
    }
}

fn count(count: usize) -> u8 {
    count.try_into().unwrap_or(u8::MAX)
}

fn string(text: &str, out: &mut Vec<u8>) {
    out.extend(text.bytes().filter(|byte| *byte != 0).chain([0]));
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    const HERE: IpAddr = IpAddr::V4(std::net::Ipv4Addr::LOCALHOST);

    #[test]
    fn no_request_without_a_token_gets_more_than_it_sent() {
        let mut responder = Responder::unattached();
        let now = Instant::now();
        for request in [
            &b"\xff\xff\xff\xffTSource Engine Query\0junk"[..],
            b"\xff\xff\xff\xffU\xff\xff\xff\xff",
            b"\xff\xff\xff\xffV\0\0\0\0",
        ] {
            assert_eq!(responder.answer(request, HERE, now)[0][4], b'A');
            for length in 0..=request.len() {
                assert!(responder.answer(&request[..length], HERE, now).concat().len() <= length);
            }
        }
    }

    #[test]
    fn a_token_serves_only_its_own_address_and_not_for_ever() {
        let mut responder = Responder::unattached();
        let now = Instant::now();
        let challenge = responder.answer(b"\xff\xff\xff\xffV\0\0\0\0", HERE, now).concat();
        let request = [b"\xff\xff\xff\xffU", &challenge[5..]].concat();
        let mut kind = |from: IpAddr, after_s| {
            responder.answer(&request, from, now + Duration::from_secs(after_s))[0][4]
        };
        assert_eq!([kind(HERE, 0), kind(HERE, 30), kind(HERE, 61), kind([127, 0, 0, 2].into(), 0)], *b"DDAA");
    }
}
