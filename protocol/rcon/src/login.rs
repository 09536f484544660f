//! Checks passwords, and slows down whoever guesses them.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::Duration;

use lambeer_limits::{BoundedMap, network_of};
use subtle::ConstantTimeEq;
use tokio::sync::watch;
use tokio::time::Instant;

/// Failed logins after which an address is refused, whatever it sends, for the rest of its window.
pub const MAX_FAILURES: u32 = 10;

/// How long an address's failures count, from the first of them.
pub const FAILURE_WINDOW: Duration = Duration::from_secs(30);

/// Addresses whose failures are remembered. One more displaces the oldest, since refusing newcomers would
/// let strangers lock an admin out.
pub const MAX_TRACKED_ADDRESSES: usize = 1024;

/// One network's failed logins. They are ordered by age, so that the oldest are forgotten first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Failures {
    since: Instant,
    count: u32,
}

impl Failures {
    fn have_lapsed(&self) -> bool {
        self.since.elapsed() >= FAILURE_WINDOW
    }
}

/// What one password admits to.
#[derive(Clone, Default)]
pub struct Login {
    /// An empty one lets nobody in.
    pub password: String,
    /// The kinds of [`Event`](crate::Event) that the account is told of.
    pub event_kinds: Vec<&'static str>,
    /// Whether the account may see where players are.
    pub sees_players: bool,
}

impl Login {
    /// The time taken follows the length of what was offered, and not how much of it is right.
    fn has_password(&self, offered: &[u8]) -> bool {
        let password = self.password.as_bytes();
        let pairs = offered.iter().zip(password.iter().cycle());
        let same = pairs.fold(offered.len().ct_eq(&password.len()), |same, (a, b)| same & a.ct_eq(b));
        bool::from(same) && !password.is_empty()
    }
}

/// Who is trying a password.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Guesser {
    /// A program at this network.
    Direct(IpAddr),
    /// Another site's page, in a browser at this network. Its failures are counted apart, or any page that an admin
    /// visits could lock them out.
    ForeignPage(IpAddr),
}

/// The passwords, and who has failed to give one. Every port that takes them shares one of these, or each
/// would give a guesser a fresh allowance.
pub struct Logins {
    accounts: watch::Sender<BTreeMap<usize, Login>>,
    failures: BoundedMap<Guesser, Failures>,
}

impl Logins {
    /// An account is an index into `passwords`. An empty password lets nobody in.
    pub fn new(passwords: Vec<String>) -> Self {
        let accounts =
            passwords.into_iter().map(|password| Login { password, ..Login::default() }).enumerate();
        Self {
            accounts: watch::Sender::new(accounts.collect()),
            failures: BoundedMap::new(MAX_TRACKED_ADDRESSES),
        }
    }

    /// Replaces the accounts. Whoever is logged in under a number that is gone is logged out, so a number must never be
    /// given to another account.
    pub fn replace(&self, accounts: BTreeMap<usize, Login>) {
        self.accounts.send_replace(accounts);
    }

    /// Returns whether an account exists, and passes a test.
    pub fn allows(&self, account: usize, test: impl FnOnce(&Login) -> bool) -> bool {
        self.accounts.borrow().get(&account).is_some_and(test)
    }

    /// Resolves once an account is gone.
    pub(crate) async fn revoked(&self, account: usize) {
        self.accounts.subscribe().wait_for(|accounts| !accounts.contains_key(&account)).await.ok();
    }

    /// Returns the account that `address` may come in as. `offered` is `None` if it sent something other than a login.
    ///
    /// Success clears nothing, or a script that logs in often would give its neighbours endless guesses.
    pub fn attempt(&self, address: IpAddr, offered: Option<&[u8]>) -> Option<usize> {
        self.attempt_as(Guesser::Direct, address, offered)
    }

    pub(crate) fn attempt_as(
        &self,
        guesser: fn(IpAddr) -> Guesser,
        address: IpAddr,
        offered: Option<&[u8]>,
    ) -> Option<usize> {
        let network = network_of(address);
        if self.is_throttled(Guesser::Direct(network)) || self.is_throttled(guesser(network)) {
            return None;
        }
        // Every password is compared, so the time taken does not say which one matched.
        let accepted = offered.and_then(|offered| {
            let accounts = self.accounts.borrow();
            accounts
                .iter()
                .filter(|(_, login)| login.has_password(offered))
                .map(|(account, _)| *account)
                .min()
        });
        if accepted.is_none() {
            match self.count_failure(guesser(network)) {
                MAX_FAILURES => {
                    tracing::warn!(%address, "too many failed admin logins; refusing it for a while")
                }
                1 => tracing::info!(%address, "failed admin login"),
                _ => tracing::debug!(%address, "failed admin login"),
            }
        }
        accepted
    }

    fn is_throttled(&self, guesser: Guesser) -> bool {
        self.failures
            .get(&guesser)
            .is_some_and(|failures| failures.count >= MAX_FAILURES && !failures.have_lapsed())
    }

    fn count_failure(&self, guesser: Guesser) -> u32 {
        let add_one = |earlier: Option<Failures>| match earlier.filter(|failures| !failures.have_lapsed()) {
            Some(failures) => Failures { count: failures.count + 1, ..failures },
            None => Failures { since: Instant::now(), count: 1 },
        };
        self.failures.update(guesser, add_one).count
    }
}
