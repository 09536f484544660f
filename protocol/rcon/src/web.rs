//! WebRCON, as Facepunch's Rust speaks it: a WebSocket whose path is the password, and which carries JSON.

use std::io::{self, Cursor};
use std::net::IpAddr;

use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use serde_json::json;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite};
use tokio::sync::broadcast::error::RecvError;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_tungstenite::accept_hdr_async_with_config;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::server::{ErrorResponse, Request, Response};
use tokio_tungstenite::tungstenite::http::header::{HOST, ORIGIN};
use tokio_tungstenite::tungstenite::http::{StatusCode, Uri};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

use crate::connection::Connection;
use crate::login::Guesser;
use crate::{MAX_BODY_BYTES, STALL_TIMEOUT, run_command};

/// How a WebSocket begins. As the size of a Source packet it would be far too large, so the two share a port.
pub(crate) const OPENING: &[u8] = b"GET ";

/// Room for the longest command with every byte escaped.
const MAX_MESSAGE_BYTES: usize = 8 * MAX_BODY_BYTES;

/// The `Identifier` of a message that nobody asked for.
const UNPROMPTED: i64 = 0;

const MALFORMED: &str = r#"error: a command is JSON, such as {"Identifier": 1, "Message": "status"}"#;

/// What a client sends. It also gives a `Name`, which proves nothing and is ignored.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Command {
    #[serde(default)]
    identifier: i64,
    message: String,
}

impl<S: AsyncRead + AsyncWrite + Unpin> Connection<S> {
    /// Talks until the connection is over. The login must be done by `deadline`.
    pub(crate) async fn run_web(self, deadline: Instant) -> io::Result<()> {
        let Self { stream, from, decoder, slot, logins, feed, requests, .. } = self;
        let (reader, writer) = tokio::io::split(stream);
        let stream = tokio::io::join(Cursor::new(decoder.unread().to_vec()).chain(reader), writer);
        let mut admitted = None;
        let log_in = |request: &Request, response: Response| {
            let guesser =
                if is_from_a_foreign_page(request) { Guesser::ForeignPage } else { Guesser::Direct };
            // It listens before it answers, so that a client misses nothing that happens once it is in.
            admitted = logins
                .attempt_as(guesser, from.ip(), Some(&password_in(request)))
                .zip(Some(feed.0.subscribe()));
            admitted.as_ref().map(|_| response).ok_or_else(unauthorized)
        };
        let limits = WebSocketConfig::default()
            .read_buffer_size(MAX_BODY_BYTES)
            .max_frame_size(Some(MAX_MESSAGE_BYTES))
            .max_message_size(Some(MAX_MESSAGE_BYTES))
            // A client that pings and never reads would otherwise pile up pongs.
            .write_buffer_size(0)
            .max_write_buffer_size(4 * MAX_MESSAGE_BYTES);
        let accepted =
            timeout_at(deadline, accept_hdr_async_with_config(stream, log_in, Some(limits))).await?;
        // The error is dropped, because it could quote the request and so the password.
        let (mut socket, (account, mut events)) =
            accepted.ok().zip(admitted).ok_or(io::ErrorKind::PermissionDenied)?;
        slot.heard_admin();

        loop {
            let outgoing = tokio::select! {
                () = logins.revoked(account) => break,
                incoming = socket.next() => {
                    let bytes = match incoming.transpose().map_err(io::Error::other)? {
                        Some(message @ (Message::Text(_) | Message::Binary(_))) => message.into_data(),
                        Some(_) => continue,
                        None => return Ok(()),
                    };
                    slot.heard_admin();
                    match serde_json::from_slice(&bytes) {
                        Ok(Command { identifier, message }) => {
                            encode(identifier, "Generic", &run_command(message.into(), from, account, &requests).await)
                        }
                        Err(_) => encode(UNPROMPTED, "Error", MALFORMED),
                    }
                }
                event = events.recv() => match event {
                    Ok(event) if logins.allows(account, |login| login.event_kinds.contains(&event.kind.as_str())) => {
                        encode(UNPROMPTED, if event.is_chat { "Chat" } else { "Generic" }, &event.message)
                    }
                    Ok(_) => continue,
                    Err(RecvError::Lagged(missed)) => {
                        encode(UNPROMPTED, "Warning", &format!("{missed} events were skipped; `history` has them"))
                    }
                    Err(RecvError::Closed) => break,
                },
            };
            timeout(STALL_TIMEOUT, socket.send(outgoing)).await?.map_err(io::Error::other)?;
        }
        timeout(STALL_TIMEOUT, socket.close(None)).await?.map_err(io::Error::other)
    }
}

fn encode(identifier: i64, kind: &str, message: &str) -> Message {
    Message::text(
        json!({ "Message": message, "Identifier": identifier, "Type": kind, "Stacktrace": "" }).to_string(),
    )
}

/// Clients paste the password into an address as it is, so a `?` is part of it.
fn password_in(request: &Request) -> Vec<u8> {
    let path = request.uri().path_and_query().map_or("", |path| path.as_str());
    percent_encoding::percent_decode_str(path.strip_prefix('/').unwrap_or(path)).collect()
}

/// Browsers say which page opens a socket. Some libraries give the server's own address there, which no page has,
/// unless a site has pointed its own name at this port.
fn is_from_a_foreign_page(request: &Request) -> bool {
    let Some(origin) = request.headers().get(ORIGIN) else { return false };
    let origin = Uri::try_from(origin.as_bytes()).ok();
    !origin.as_ref().and_then(Uri::authority).is_some_and(|authority| {
        let host = authority.host();
        request.headers().get(HOST).is_some_and(|asked| asked == authority.as_str())
            && (host == "localhost" || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok())
    })
}

fn unauthorized() -> ErrorResponse {
    let mut response = ErrorResponse::new(Some("Wrong password, or too many attempts.\n".into()));
    *response.status_mut() = StatusCode::UNAUTHORIZED;
    response
}
