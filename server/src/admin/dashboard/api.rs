//! What the page asks for once it is logged in.

use std::net::SocketAddr;
use std::time::Instant;

use axum::Extension;
use axum::body::Body;
use axum::extract::{ConnectInfo, Path, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use lambeer_rcon::MAX_BODY_BYTES;
use lambeer_web::read_body;
use serde::Serialize;

use super::Shared;
use super::map_data::MapData;
use super::sessions::Session;
use crate::admin::world_status::Marker;

const JSON: &str = "application/json";
const BINARY: &str = "application/octet-stream";

#[derive(Serialize)]
struct Player<'a> {
    id: u32,
    name: &'a str,
    x: f32,
    z: f32,
    /// The direction that the player faces, in degrees.
    yaw: u32,
    health: u8,
    alive: bool,
}

impl<'a> From<&'a Marker> for Player<'a> {
    fn from(marker: &'a Marker) -> Self {
        let short = |metres: f32| (metres * 10.0).round() / 10.0;
        Self {
            id: marker.id.0,
            name: &marker.name,
            x: short(marker.position.x),
            z: short(marker.position.z),
            yaw: (u32::from(marker.yaw) * 360) >> 16,
            health: marker.health.ceil() as u8,
            alive: marker.is_alive,
        }
    }
}

/// Answers with a list of the players, or with `null` until the world has noticed that it is watched. It is
/// always `null` for a role that lacks `players`.
pub(super) async fn players(
    State(dashboard): Shared,
    Extension(session): Extension<Session>,
) -> impl IntoResponse {
    let may_see = dashboard.logins.allows(session.account, |login| login.sees_players);
    let markers = may_see.then(|| dashboard.world_status.watch(Instant::now())).flatten();
    let players = markers.as_deref().map(|markers| markers.iter().map(Player::from).collect::<Vec<_>>());
    ([(CONTENT_TYPE, JSON)], serde_json::to_string(&players).expect("players are serialisable"))
}

pub(super) async fn map(
    State(dashboard): Shared,
    Path(part): Path<String>,
) -> Result<impl IntoResponse, StatusCode> {
    let map = dashboard.world_status.map().ok_or(StatusCode::SERVICE_UNAVAILABLE)?;
    // A large map takes long enough to hold up RCON, which shares this thread.
    let draw = || tokio::task::spawn_blocking(move || MapData::of(&map));
    let map_data =
        dashboard.map_data.get_or_try_init(draw).await.map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?;
    let (kind, bytes) = match part.as_str() {
        "outline" => (JSON, &map_data.outline),
        "heights" => (BINARY, &map_data.heights),
        "solids" => (BINARY, &map_data.solids),
        _ => return Err(StatusCode::NOT_FOUND),
    };
    Ok(([(CONTENT_TYPE, kind)], bytes.clone()))
}

/// Runs the request's body as a command, and answers as RCON would.
pub(super) async fn command(
    State(dashboard): Shared,
    ConnectInfo(from): ConnectInfo<SocketAddr>,
    Extension(session): Extension<Session>,
    body: Body,
) -> (StatusCode, String) {
    match read_body(body, MAX_BODY_BYTES).await {
        Ok(line) => (StatusCode::OK, dashboard.relay.run(line.into(), from, session.account).await),
        Err(_) => {
            (StatusCode::PAYLOAD_TOO_LARGE, format!("error: a command may be {MAX_BODY_BYTES} bytes at most"))
        }
    }
}
