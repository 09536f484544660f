//! Logging in and out, and how a session travels in headers.

use std::net::SocketAddr;
use std::time::Instant;

use axum::Extension;
use axum::body::Body;
use axum::extract::{ConnectInfo, Request, State};
use axum::http::header::{COOKIE, HOST, SET_COOKIE};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use lambeer_web::read_body;

use super::sessions::{Session, Sessions};
use super::{SESSION_LIFETIME, Shared, origin, pages};

/// Room for the longest password with every byte escaped.
const MAX_FORM_BYTES: usize = 1024;

/// A throttled address is told no more than a wrong guess is.
const REFUSED: &str = "Wrong password, or too many attempts.";

pub(super) async fn log_in(
    State(dashboard): Shared,
    ConnectInfo(from): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    body: Body,
) -> Response {
    let is_tls = match origin::check(&headers) {
        Ok(is_tls) => is_tls,
        Err(why) => return pages::login(why),
    };
    let password = read_body(body, MAX_FORM_BYTES).await.ok().and_then(|form| password_in(&form));
    let Some(account) = dashboard.logins.attempt(from.ip(), password.as_deref()) else {
        return pages::login(REFUSED);
    };
    let session = dashboard.sessions.open(account, Instant::now());
    // With no Path, the cookie keeps to whatever prefix a proxy serves us under.
    let cookie = format!(
        "{}={}; Max-Age={}; HttpOnly; SameSite=Strict{}",
        cookie_name(&headers),
        session.cookie.reveal(),
        SESSION_LIFETIME.as_secs(),
        if is_tls { "; Secure" } else { "" },
    );
    ([(SET_COOKIE, cookie)], pages::app(session.key.reveal())).into_response()
}

/// Returns what the form says to somebody who was logged in. The page adds `?ended` when it is turned away.
pub(super) fn why_asked(sessions: &Sessions, request: &Request) -> &'static str {
    if cookies(request.headers()).any(|cookie| sessions.predates_restart(cookie)) {
        "The server has restarted, which ends every login."
    } else if request.uri().query() == Some("ended") {
        "Your login has ended: it expired, was logged out, made way for newer ones, or its account was changed."
    } else {
        ""
    }
}

pub(super) async fn log_out(State(dashboard): Shared, Extension(session): Extension<Session>) -> StatusCode {
    dashboard.sessions.close(&session);
    StatusCode::NO_CONTENT
}

/// Returns the values of our cookie. There are several if another port has set one by the same name.
pub(super) fn cookies(headers: &HeaderMap) -> impl Iterator<Item = &str> {
    let prefix = cookie_name(headers) + "=";
    let pairs = headers.get_all(COOKIE).iter().flat_map(|line| line.as_bytes().split(|byte| *byte == b';'));
    pairs.filter_map(move |pair| str::from_utf8(pair).ok()?.trim().strip_prefix(&prefix))
}

pub(super) fn key(headers: &HeaderMap) -> Option<&str> {
    headers.get("x-lambeer-key")?.to_str().ok()
}

/// Names the cookie for the port that the browser sees, so that two servers on one host do not log each other out.
fn cookie_name(headers: &HeaderMap) -> String {
    let port = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok()?.port_u16());
    port.map_or("lambeer".into(), |port| format!("lambeer-{port}"))
}

fn password_in(form: &[u8]) -> Option<Vec<u8>> {
    form_urlencoded::parse(form)
        .find(|(name, _)| name == "password")
        .map(|(_, value)| value.as_bytes().to_vec())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_password_field_is_read() {
        assert_eq!(password_in(b"user=x&password=a+b%26%C3%a9"), Some("a b&é".into()));
        assert_eq!(password_in(b"user=x"), None);
    }
}
