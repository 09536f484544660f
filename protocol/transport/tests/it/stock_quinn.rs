//! The async `quinn` that the game client uses, against a driver on loopback UDP.

use std::{
    net::SocketAddr,
    sync::Arc,
    time::{Duration, Instant},
};

use lambeer_transport::*;
use rustls::pki_types::{CertificateDer, pem::PemObject};

use crate::rig::{address, pattern};

/// Runs a client against a server that echoes and sends a transfer, and returns the server's events.
async fn serve(identity: &Identity, client: impl AsyncFnOnce(SocketAddr)) -> Vec<Event> {
    let mut server =
        Driver::server(UdpLink::bind(address(0)).unwrap(), identity, Options::default()).unwrap();
    let address = server.link().local_addr();
    let mut events = Vec::new();
    let serving = async {
        // Only so that a failure does not hang.
        let deadline = Instant::now() + Duration::from_secs(60);
        while Instant::now() < deadline {
            let now = Instant::now();
            server.receive(now);
            server.handshake(now);
            while let Some(event) = server.poll() {
                match &event {
                    Event::Connected { peer, .. } => server.send_bulk(*peer, pattern(250_000).into()),
                    Event::Datagram { peer, bytes } => server.send_datagram(*peer, bytes),
                    Event::Reliable { peer, bytes } if bytes == "bye" => {
                        server.close(now, *peer, 5, "goodbye")
                    }
                    Event::Reliable { peer, bytes } => server.send_reliable(*peer, bytes),
                    _ => {}
                }
                events.push(event);
            }
            server.flush(now);
            tokio::task::yield_now().await;
        }
    };
    tokio::select! {
        () = serving => panic!("the client never finished"),
        () = client(address) => events,
    }
}

async fn connect(
    config: quinn::ClientConfig,
    server: SocketAddr,
) -> Result<quinn::Connection, quinn::ConnectionError> {
    quinn::Endpoint::client(address(0)).unwrap().connect_with(config, server, SERVER_NAME).unwrap().await
}

#[tokio::test]
async fn a_stock_client_uses_every_channel() {
    let [server, client] = [(); 2].map(|()| Identity::generate());
    let events = serve(&server, async |address| {
        let connection = connect(client_config(&client, None).unwrap(), address).await.unwrap();
        assert_eq!(connection.peer_identity().and_then(peer_fingerprint), Some(server.fingerprint()));

        let mut transfer = connection.accept_uni().await.unwrap();
        assert!(transfer.read_to_end(MAX_BULK_BYTES).await.unwrap() == pattern(250_000));

        connection.send_datagram(pattern(MAX_DATAGRAM_BYTES).into()).unwrap();
        assert_eq!(connection.read_datagram().await.unwrap(), pattern(MAX_DATAGRAM_BYTES));

        let (mut send, mut receive) = connection.open_bi().await.unwrap();
        let mut echo = vec![0; 20_000];
        send.write_all(&pattern(echo.len())).await.unwrap();
        receive.read_exact(&mut echo).await.unwrap();
        assert!(echo == pattern(echo.len()));

        send.write_all(b"bye").await.unwrap();
        assert_eq!(
            Cause::from(connection.closed().await),
            Cause::Closed { code: 5, reason: "goodbye".into() }
        );
    })
    .await;
    assert!(matches!(events[0], Event::Connected { identity, .. } if identity == client.fingerprint()));
}

#[tokio::test]
#[allow(deprecated, reason = "ring is the provider that the transport uses")]
async fn a_client_with_no_certificate_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("server.pem");
    let identity = Identity::load_or_create(&path).unwrap();
    let mut roots = rustls::RootCertStore::empty();
    roots.add(CertificateDer::from_pem_file(&path).unwrap()).unwrap();
    let mut tls =
        rustls::ClientConfig::builder_with_provider(rustls::crypto::ring::default_provider().into())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_root_certificates(roots)
            .with_no_client_auth();
    tls.alpn_protocols = vec![ALPN.to_vec()];
    let tls = quinn::crypto::rustls::QuicClientConfig::try_from(tls).unwrap();

    let events = serve(&identity, async |address| {
        // A TLS client is done before the server has judged it.
        let error = match connect(quinn::ClientConfig::new(Arc::new(tls)), address).await {
            Ok(connection) => connection.closed().await,
            Err(error) => error,
        };
        assert!(error.to_string().contains("no certificates"), "{error}");
    })
    .await;
    assert_eq!(events, []);
}
