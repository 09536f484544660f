//! Hands a command to the game, and makes what comes back fit to send.

use std::net::SocketAddr;
use std::time::Duration;

use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, timeout_at};

use crate::packet::MAX_BODY_BYTES;

/// How long the game has to reply before the client is told that it is busy. The game aims for one second
/// and clients give up at two.
pub const REPLY_TIMEOUT: Duration = Duration::from_millis(1800);

const NOT_TEXT: &str = "error: a command must be UTF-8 text without NUL";
const STOPPING: &str = "error: the server is stopping";
const NOT_QUEUED: &str = "error: the server is busy; the command did not run";
const NOT_FINISHED: &str = "error: the server is busy; the command is queued and may still run";

/// A command from someone who has logged in. Each connection has at most one awaiting its reply.
#[derive(Debug)]
pub struct Request {
    /// The command as it was typed. It is never blank.
    pub line: String,
    /// The address that the command came from, for the audit log.
    pub from: SocketAddr,
    /// The number of the account that they logged in to.
    pub account: usize,
    /// Takes the output, which is cut off after [`MAX_BODY_BYTES`].
    pub reply: oneshot::Sender<String>,
}

/// Runs the command in `body` and returns the body of its one reply.
pub async fn run_command(
    body: Vec<u8>,
    from: SocketAddr,
    account: usize,
    requests: &mpsc::Sender<Request>,
) -> String {
    match String::from_utf8(body) {
        Ok(line) if line.trim().is_empty() => String::new(),
        Ok(line) if !line.contains('\0') => {
            ask(line, from, account, requests).await.map_or_else(String::from, to_body)
        }
        _ => NOT_TEXT.into(),
    }
}

async fn ask(
    line: String,
    from: SocketAddr,
    account: usize,
    requests: &mpsc::Sender<Request>,
) -> Result<String, &'static str> {
    let deadline = Instant::now() + REPLY_TIMEOUT;
    let (reply, output) = oneshot::channel();
    let queued = timeout_at(deadline, requests.send(Request { line, from, account, reply })).await;
    queued.map_err(|_| NOT_QUEUED)?.map_err(|_| STOPPING)?;
    timeout_at(deadline, output).await.map_err(|_| NOT_FINISHED)?.map_err(|_| STOPPING)
}

/// Clients stop reading at a NUL, and take `§` for the start of a colour code.
fn to_body(output: String) -> String {
    let mut body = output.replace(['\0', '§'], "?");
    body.truncate(body.floor_char_boundary(MAX_BODY_BYTES));
    body
}
