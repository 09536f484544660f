//! quinn's settings. Its defaults suit downloads; these suit a game.

use std::{sync::Arc, time::Duration};

use quinn_proto::{
    AckFrequencyConfig, ClientConfig, ConnectError, NoneTokenStore, ServerConfig, TransportConfig,
    ValidationTokenConfig,
};

use crate::{
    Fingerprint, Identity, Trust,
    congestion::ReservingFactory,
    secrets::{Secrets, TokenClock},
    tls,
};

/// Names the protocol and its major version.
pub const ALPN: &[u8] = b"lambeer/1";

/// The name that clients ask for. It is never checked: a server is known by its key.
pub const SERVER_NAME: &str = "lambeer";

/// The largest datagram. With its headers and an acknowledgement it fits the 1,200 bytes that every path has.
pub const MAX_DATAGRAM_BYTES: usize = 1100;

pub(crate) const IDLE_TIMEOUT: Duration = Duration::from_secs(10);

/// The queue holds two of the largest datagrams. The oldest is dropped, since a longer queue only makes snapshots
/// stale.
pub(crate) const DATAGRAM_SEND_QUEUE_BYTES: usize = 2560;

/// The settings of a driver that tests, tools and large servers need to change.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Makes a run repeatable, given identities from [`Identity::from_seed`] and a different seed for each
    /// client driver. It also makes tokens forgeable, so it is for simulations only.
    pub seed: Option<u64>,
    /// The protocol that the handshake must agree on, which is [`ALPN`] by default.
    pub alpn: Vec<u8>,
    /// The most peers at once, 4,096 by default. Further connections are refused.
    pub max_peers: usize,
    /// How many threads may decrypt, encrypt and send, counting the caller's. It is 1 by default.
    pub threads: usize,
    /// The others are woken only for at least this many peers, since waking them costs as much as a few peers do.
    pub peers_for_threads: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { seed: None, alpn: ALPN.to_vec(), max_peers: 4096, threads: 1, peers_for_threads: 128 }
    }
}

/// Why a driver or a connection could not be started.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// [`Options::alpn`] is empty or too long.
    #[error("the ALPN must be 1 to 255 bytes long")]
    Alpn,
    /// The driver already has [`Options::max_peers`] peers.
    #[error("there are too many connections already")]
    TooManyPeers,
    /// TLS refused its settings.
    #[error(transparent)]
    Tls(#[from] rustls::Error),
    /// The address cannot be connected to.
    #[error(transparent)]
    Connect(#[from] ConnectError),
}

/// Settings for a stock `quinn` client. With no pin it accepts any server; see [`crate::peer_fingerprint`].
pub fn client_config(identity: &Identity, pin: Option<Fingerprint>) -> Result<ClientConfig, SetupError> {
    client_config_trusting(identity, pin.into())
}

/// Makes settings for a stock `quinn` client that accepts the servers that `trust` describes.
pub fn client_config_trusting(identity: &Identity, trust: Trust) -> Result<ClientConfig, SetupError> {
    client(identity, trust, ALPN)
}

pub(crate) fn client(identity: &Identity, trust: Trust, alpn: &[u8]) -> Result<ClientConfig, SetupError> {
    // The server holds its acknowledgements for its next snapshot, so to ask for them at once costs nothing.
    let mut transport = transport(1);
    transport
        .max_concurrent_bidi_streams(0u32.into())
        .max_concurrent_uni_streams(1u32.into())
        // Each stream has its own half, so an unread bulk transfer cannot stall the reliable stream.
        .stream_receive_window((512 * 1024u32).into())
        .receive_window((1024 * 1024u32).into())
        .datagram_receive_buffer_size(Some(64 * 1024));
    let mut config = ClientConfig::new(Arc::new(tls::client(identity, trust, alpn)?));
    config.transport_config(Arc::new(transport)).token_store(Arc::new(NoneTokenStore));
    Ok(config)
}

pub(crate) fn server(
    identity: &Identity,
    alpn: &[u8],
    secrets: &Secrets,
    clock: Arc<TokenClock>,
) -> Result<ServerConfig, SetupError> {
    // A stock client sends acknowledgements in packets of their own, so ask for few.
    let mut transport = transport(3);
    transport
        .max_concurrent_bidi_streams(1u32.into())
        .max_concurrent_uni_streams(0u32.into())
        .stream_receive_window((64 * 1024u32).into())
        .receive_window((64 * 1024u32).into())
        .datagram_receive_buffer_size(Some(16 * 1024));
    let mut tokens = ValidationTokenConfig::default();
    tokens.sent(0);
    let mut config = ServerConfig::new(Arc::new(tls::server(identity, alpn)?), Arc::new(secrets.token_key()));
    config
        .transport_config(Arc::new(transport))
        .validation_token_config(tokens)
        .time_source(clock)
        .migration(true);
    Ok(config)
}

/// Makes the transport settings that both ends share. `packets_per_ack` is asked of the other end.
fn transport(packets_per_ack: u32) -> TransportConfig {
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold((packets_per_ack - 1).into()).max_ack_delay(Some(Duration::from_millis(80)));
    let mut config = TransportConfig::default();
    config
        .max_idle_timeout(Some(IDLE_TIMEOUT.try_into().expect("a few seconds fit")))
        .keep_alive_interval(Some(IDLE_TIMEOUT / 5))
        .initial_rtt(Duration::from_millis(200))
        .ack_frequency_config(Some(acks))
        .congestion_controller_factory(Arc::new(ReservingFactory))
        .datagram_send_buffer_size(DATAGRAM_SEND_QUEUE_BYTES)
        // Datagrams fit the smallest path, so probing for a larger one would only cost packets.
        .mtu_discovery_config(None);
    config
}
