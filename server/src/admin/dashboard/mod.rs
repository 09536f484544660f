//! The admins' web dashboard: who may reach which route. `docs/admins/dashboard.md` gives the reasons.

mod api;
mod login;
mod map_data;
mod origin;
mod pages;
mod relay;
mod sessions;

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{Method, StatusCode};
use axum::middleware::{Next, from_fn_with_state, map_response};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use lambeer_rcon::Logins;
use tokio::sync::{OnceCell, mpsc};

use self::map_data::MapData;
use self::relay::Relay;
use self::sessions::Sessions;
use super::WorldStatus;

/// How long a login lasts, however busy it is.
const SESSION_LIFETIME: Duration = Duration::from_secs(12 * 60 * 60);

struct Dashboard {
    logins: Arc<Logins>,
    sessions: Sessions,
    relay: Relay,
    world_status: WorldStatus,
    map_data: OnceCell<MapData>,
}

type Shared = State<Arc<Dashboard>>;

/// Requests must carry their peer's address as a `ConnectInfo`.
pub(super) fn routes(
    logins: Arc<Logins>,
    requests: mpsc::Sender<lambeer_rcon::Request>,
    world_status: WorldStatus,
) -> Router {
    let sessions = Sessions::default();
    let relay = Relay::new(requests);
    let dashboard = Arc::new(Dashboard { logins, sessions, relay, world_status, map_data: OnceCell::new() });
    Router::new()
        .route("/", get(async || pages::app("")).post(login::log_in))
        .route("/assets/{name}", get(pages::asset))
        .route("/api/players", get(api::players))
        .route("/api/map/{part}", get(api::map))
        .route("/api/command", post(api::command))
        .route("/api/logout", post(login::log_out))
        .layer(from_fn_with_state(dashboard.clone(), guard))
        .layer(map_response(lambeer_web::harden))
        .with_state(dashboard)
}

/// Stands before every path, known or not, so that a new route cannot be left open.
async fn guard(State(dashboard): Shared, mut request: Request, next: Next) -> Response {
    let path = request.uri().path();
    let headers = request.headers();
    if path == "/" && request.method() == Method::POST {
        return next.run(request).await;
    }
    // The cookie reaches every port of this host, so alone it opens only what is the same for everybody.
    let is_static = path == "/" || path.starts_with("/assets/");
    let session = login::cookies(headers)
        .find_map(|cookie| dashboard.sessions.find(cookie, Instant::now()))
        .filter(|session| dashboard.logins.allows(session.account, |_| true))
        .filter(|session| is_static || login::key(headers).is_some_and(|key| session.key.is(key)));
    match session {
        Some(session) => {
            request.extensions_mut().insert(session);
            next.run(request).await
        }
        None if path == "/" || path == "/login" => {
            pages::login(login::why_asked(&dashboard.sessions, &request))
        }
        None => (StatusCode::UNAUTHORIZED, "log in first\n").into_response(),
    }
}
