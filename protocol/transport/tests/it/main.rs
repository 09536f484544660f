//! The transport as its users see it, in virtual time wherever no real socket is involved.

mod connecting;
mod datagrams;
mod identity;
mod rig;
mod stock_quinn;
mod streams;
mod threads;
mod udp;
