//! The signals that ask the server to stop.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use tokio::sync::watch;

/// One thread watches from the start. A container's first process is not ended by a signal that it
/// has no handler for, so one that came during start-up or a restart would otherwise be lost.
pub(crate) struct Signals {
    has_come: watch::Receiver<bool>,
    is_playing: Arc<AtomicBool>,
}

/// While this lives there is play to save, so a signal waits for the world's thread.
pub(crate) struct Playing(Arc<AtomicBool>);

impl Drop for Playing {
    fn drop(&mut self) {
        self.0.store(false, SeqCst);
    }
}

impl Signals {
    pub(crate) fn watch() -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
        let signal = runtime.block_on(async { stop_signal() })?;
        let (tell, has_come) = watch::channel(false);
        let is_playing = Arc::new(AtomicBool::new(false));
        let must_save = is_playing.clone();
        std::thread::Builder::new().name("signals".into()).spawn(move || {
            runtime.block_on(signal);
            tell.send_replace(true);
            // Loading a large world takes a while, and whatever it writes appears whole or not at all.
            if !must_save.load(SeqCst) {
                std::process::exit(0);
            }
        })?;
        Ok(Self { has_come, is_playing })
    }

    pub(crate) fn playing(&self) -> Playing {
        self.is_playing.store(true, SeqCst);
        Playing(self.is_playing.clone())
    }

    pub(crate) fn has_come(&self) -> bool {
        *self.has_come.borrow()
    }

    /// Resolves once a signal has come.
    pub(crate) fn wait(&self) -> impl Future<Output = ()> + use<> {
        let mut has_come = self.has_come.clone();
        async move { drop(has_come.wait_for(|has_come| *has_come).await) }
    }
}

/// The handlers are in place when this returns.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()> + use<>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = would_die_of_a_hangup().then(|| signal(SignalKind::hangup())).transpose()?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            Some(()) = async { hangup.as_mut()?.recv().await } => {}
        }
    })
}

/// Under `nohup` SIGHUP is ignored, and a handler would undo that. Only Linux says which signals are.
#[cfg(unix)]
fn would_die_of_a_hangup() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    // SIGHUP is signal 1, and so the lowest bit.
    ignored.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()).is_some_and(|mask| mask & 1 == 0)
}

/// Closing the console's window leaves a few seconds, which is enough for the last save.
#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()> + use<>> {
    use tokio::signal::windows;
    let mut interrupt = windows::ctrl_c()?;
    let mut break_key = windows::ctrl_break()?;
    let mut close = windows::ctrl_close()?;
    let mut shutdown = windows::ctrl_shutdown()?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = break_key.recv() => {}
            _ = close.recv() => {}
            _ = shutdown.recv() => {}
        }
    })
}
