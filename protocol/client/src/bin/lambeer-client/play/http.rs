//! The page's port: requests become questions for the task that owns the session.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use axum::body::{Body, to_bytes};
use axum::http::header::CONTENT_TYPE;
use axum::http::{Request, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::serve::Listener;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use serde_json::Value;
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinHandle;

use super::assets;
use super::gate::Gate;
use super::seat::Turn;

/// Past this, the oldest connection that never showed the token is closed, or else the oldest.
const MAX_CONNECTIONS: usize = 32;

/// The most that is read of a request's head, and of its body.
const MAX_BYTES: usize = 32 * 1024;

const BODY_WAIT: Duration = Duration::from_secs(10);

/// What the page wants of the session.
pub(super) enum Ask {
    /// To take the controls from any other page.
    Sit,
    Turn(Turn),
    Outline,
    Heights,
    Known,
    /// To join again after a disconnection.
    Rejoin,
}

pub(super) type Asked = (Ask, oneshot::Sender<Response>);

pub(super) async fn serve(mut listener: TcpListener, gate: Gate, asks: mpsc::Sender<Asked>) {
    let gate = Arc::new(gate);
    let mut open = Vec::<(JoinHandle<_>, Arc<AtomicBool>)>::new();
    loop {
        let (stream, _) = Listener::accept(&mut listener).await;
        stream.set_nodelay(true).ok();
        open.retain(|(task, _)| !task.is_finished());
        if open.len() == MAX_CONNECTIONS {
            let stranger = open.iter().position(|(_, admitted)| !admitted.load(Relaxed));
            open.remove(stranger.unwrap_or(0)).0.abort();
        }
        let admitted = Arc::new(AtomicBool::new(false));
        let (gate, asks, mark) = (gate.clone(), asks.clone(), admitted.clone());
        let service = service_fn(move |request: Request<Incoming>| {
            let (route, asks) = (gate.admit(&request).map(str::to_owned), asks.clone());
            mark.fetch_or(route.is_some(), Relaxed);
            async move {
                let response = match route {
                    Some(route) => respond(&route, request, &asks).await.into_response(),
                    None => (StatusCode::FORBIDDEN, "Open the address that lambeer-client printed.\n")
                        .into_response(),
                };
                Ok::<_, Infallible>(assets::harden(response))
            }
        });
        let served =
            http1::Builder::new().max_buf_size(MAX_BYTES).serve_connection(TokioIo::new(stream), service);
        open.push((tokio::spawn(served), admitted));
    }
}

async fn respond(
    route: &str,
    request: Request<Incoming>,
    asks: &mpsc::Sender<Asked>,
) -> Result<Response, StatusCode> {
    let ask = match (request.method().as_str(), route) {
        ("POST", "sit") => Ask::Sit,
        ("POST", "turn") => Ask::Turn(read_turn(request.into_body()).await?),
        ("POST", "rejoin") => Ask::Rejoin,
        ("GET", "outline") => Ask::Outline,
        ("GET", "heights") => Ask::Heights,
        ("GET", "known") => Ask::Known,
        ("GET", file) => return assets::file(file).ok_or(StatusCode::NOT_FOUND),
        _ => return Err(StatusCode::NOT_FOUND),
    };
    let (reply, answer) = oneshot::channel();
    asks.send((ask, reply)).await.map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?;
    answer.await.map_err(|_| StatusCode::SERVICE_UNAVAILABLE)
}

async fn read_turn(body: Incoming) -> Result<Turn, StatusCode> {
    let read = tokio::time::timeout(BODY_WAIT, to_bytes(Body::new(body), MAX_BYTES)).await;
    let bytes = read.map_err(|_| StatusCode::REQUEST_TIMEOUT)?.map_err(|_| StatusCode::PAYLOAD_TOO_LARGE)?;
    serde_json::from_slice(&bytes).map_err(|_| StatusCode::BAD_REQUEST)
}

pub(super) fn json_response(value: &Value) -> Response {
    ([(CONTENT_TYPE, "application/json")], value.to_string()).into_response()
}
