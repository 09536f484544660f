//! Making one request, and reading what its answer asks for.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use serde_json::Value;
use ureq::http::Response;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Body};

use crate::outbox::Answer;

/// How long a whole request may take.
const TIMEOUT: Duration = Duration::from_secs(10);

/// Only a 429's body is read, for the wait that it asks for.
const MAX_BODY_BYTES: u64 = 4096;

/// Makes a client that trusts the system's certificate authorities. It follows no redirect, since that would hand the
/// entries to somebody whom the host has not named.
pub(crate) fn agent() -> Agent {
    let roots = rustls_native_certs::load_native_certs().certs;
    let roots: Vec<_> = roots.iter().map(|root| Certificate::from_der(root).to_owned()).collect();
    #[allow(deprecated, reason = "QUIC uses ring too, and the alternative is a second library to compile")]
    let ciphers = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(ciphers))
        .root_certs(RootCerts::new_with_certs(&roots));
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(concat!("Lambeer/", env!("CARGO_PKG_VERSION")))
        .timeout_global(Some(TIMEOUT))
        .max_redirects(0)
        .http_status_as_error(false);
    config.build().into()
}

pub(crate) fn send(agent: &Agent, url: &str, body: &str) -> Answer {
    match agent.post(url).content_type("application/json").send(body) {
        Ok(response) => read(response),
        Err(ureq::Error::Timeout(_)) => {
            Answer::Failed(format!("it did not answer within {} s", TIMEOUT.as_secs()))
        }
        Err(error @ (ureq::Error::Io(_) | ureq::Error::Rustls(_) | ureq::Error::HostNotFound)) => {
            Answer::Failed(format!("it cannot be reached: {error}"))
        }
        // The text of some other errors has the URL in it.
        Err(_) => Answer::Failed("it cannot be reached, or its answer is not HTTP".into()),
    }
}

fn read(mut response: Response<Body>) -> Answer {
    let status = response.status();
    let header = |name| response.headers().get(name)?.to_str().ok();
    let cause = format!("it answered {status}");
    match status.as_u16() {
        200..300 => {
            // Discord says when the next request would get a 429.
            let is_spent = header("x-ratelimit-remaining") == Some("0");
            let pause = header("x-ratelimit-reset-after").filter(|_| is_spent).and_then(wait_of);
            Answer::Taken(pause.unwrap_or_default())
        }
        429 => {
            let in_header = header("retry-after").and_then(wait_of);
            let body =
                response.body_mut().with_config().limit(MAX_BODY_BYTES).read_to_string().unwrap_or_default();
            let in_body = body.parse::<Value>().ok().and_then(|body| seconds(body["retry_after"].as_f64()?));
            Answer::TooMany(in_header.max(in_body))
        }
        400 | 413 | 422 => Answer::Refused(format!("{cause}; see that its format is right")),
        401 | 403 | 404 => Answer::Failed(format!("{cause}; see that its url is right")),
        _ => Answer::Failed(cause),
    }
}

/// Reads a wait that is given in seconds, or as the date on which it ends.
fn wait_of(header: &str) -> Option<Duration> {
    match header.trim().parse() {
        Ok(number) => seconds(number),
        Err(_) => DateTimeParser::new()
            .parse_timestamp(header)
            .ok()?
            .duration_since(Timestamp::now())
            .try_into()
            .ok(),
    }
}

fn seconds(number: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(number).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(status: u16, headers: &[(&str, &str)], body: &str) -> Answer {
        let response = headers.iter().fold(Response::builder().status(status), |response, (name, value)| {
            response.header(*name, *value)
        });
        read(response.body(Body::builder().data(body)).unwrap())
    }

    #[test]
    fn the_longest_wait_that_an_answer_asks_for_counts() {
        let wait = |seconds| Answer::TooMany(Some(Duration::from_secs_f64(seconds)));
        assert_eq!(answer(429, &[("Retry-After", "7")], "slow down"), wait(7.0));
        assert_eq!(answer(429, &[("Retry-After", "7")], r#"{"retry_after": 7.5}"#), wait(7.5));
        let Answer::TooMany(Some(until_then)) =
            answer(429, &[("Retry-After", "Fri, 01 Jan 2500 00:00:00 GMT")], "")
        else {
            panic!("the date was not read");
        };
        assert!(until_then > Duration::from_secs(100 * 365 * 24 * 60 * 60));
        let spent = [("X-RateLimit-Remaining", "0"), ("X-RateLimit-Reset-After", "3")];
        assert_eq!(answer(204, &spent, ""), Answer::Taken(Duration::from_secs(3)));
        assert_eq!(answer(204, &spent[1..], ""), Answer::Taken(Duration::ZERO));
    }

    #[test]
    fn a_wait_that_makes_no_sense_is_none() {
        for nonsense in ["-1", "NaN", "inf", "1e300", "soon", ""] {
            assert_eq!(
                answer(429, &[("Retry-After", nonsense)], r#"{"retry_after": -3}"#),
                Answer::TooMany(None)
            );
        }
    }

    #[test]
    fn a_body_of_over_4_kib_is_ignored() {
        let of = |bytes| answer(429, &[("Retry-After", "7")], &format!("{:bytes$}", r#"{"retry_after": 9}"#));
        assert_eq!(
            [4096, 4097].map(of),
            [9, 7].map(|seconds| Answer::TooMany(Some(Duration::from_secs(seconds))))
        );
    }
}
