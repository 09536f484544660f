//! Passes the dashboard's commands to the world, slowly enough that polling crowds nothing out.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use lambeer_rcon::{Request, run_command};
use tokio::sync::{Mutex, mpsc, oneshot};
use tokio::time::{Instant, sleep, timeout};

/// After a command its account rests for twice as long as that took, within these bounds.
const MIN_REST: Duration = Duration::from_millis(10);
const MAX_REST: Duration = Duration::from_millis(100);

/// How long a command waits for its account's turn.
const MAX_WAIT: Duration = Duration::from_secs(5);

const BUSY: &str = "error: this account's dashboards are busy; the command did not run";

pub(super) struct Relay {
    requests: mpsc::Sender<Request>,
    /// A lock for each account, so that any number of its tabs weigh less than one RCON connection.
    turns: std::sync::Mutex<BTreeMap<usize, Arc<Mutex<()>>>>,
}

impl Relay {
    pub(super) fn new(requests: mpsc::Sender<Request>) -> Self {
        Self { requests, turns: Default::default() }
    }

    pub(super) async fn run(&self, line: Vec<u8>, from: SocketAddr, account: usize) -> String {
        let lock =
            self.turns.lock().unwrap_or_else(PoisonError::into_inner).entry(account).or_default().clone();
        let Ok(turn) = timeout(MAX_WAIT, lock.lock_owned()).await else {
            return BUSY.into();
        };
        let requests = self.requests.clone();
        let (reply, output) = oneshot::channel();
        // A task of its own keeps the turn even if the browser hangs up.
        tokio::spawn(async move {
            let started = Instant::now();
            reply.send(run_command(line, from, account, &requests).await).ok();
            sleep((started.elapsed() * 2).clamp(MIN_REST, MAX_REST)).await;
            drop(turn);
        });
        output.await.unwrap_or_else(|_| "error: the server is stopping".into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn an_account_has_one_command_waiting_at_a_time_and_holds_up_no_other() {
        let (requests, mut world) = mpsc::channel(8);
        let relay = Arc::new(Relay::new(requests));
        for (line, account) in [("first", 0), ("second", 0), ("other", 1)] {
            let relay = relay.clone();
            tokio::spawn(async move { relay.run(line.into(), ([127, 0, 0, 1], 0).into(), account).await });
        }
        let first = world.recv().await.unwrap();
        let other = world.recv().await.unwrap();
        assert_eq!([&first.line, &other.line], ["first", "other"]);
        let answered = Instant::now();
        first.reply.send(String::new()).unwrap();
        assert_eq!(world.recv().await.unwrap().line, "second");
        assert!(answered.elapsed() >= MIN_REST);
    }
}
