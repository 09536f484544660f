//! Making files in the data directory: whole or not at all, and owned by the user that the server runs as.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

/// How the name of a file that is still being written begins.
const DRAFT: &str = ".draft-";

/// Nothing takes this long to write.
const DEAD_DRAFT_AGE: Duration = Duration::from_secs(60 * 60);

/// More than opening a world and writing `run.json` take.
const ROOM_TO_START_BYTES: usize = 128 * 1024;

/// The file whose lock gives sole use of a data directory.
pub(crate) const LOCK_FILE: &str = "lock";

/// Has `write` fill a draft, which then takes the place of `path`. Only its owner can read it.
pub(crate) fn write_whole(path: &Path, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let folder = path.parent().context("it has no folder")?;
    create_folder(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    sweep_drafts(folder);
    // Not every system can open, lock or sync a folder, and the file is worth having without.
    let handle = File::open(folder).ok();
    handle.as_ref().map(share_lock);
    let draft = tempfile::Builder::new().prefix(DRAFT).tempfile_in(folder)?;
    hand_over(draft.path())?;
    write(draft.path())?;
    draft.as_file().sync_all()?;
    draft.persist(path).map_err(io::Error::from)?;
    // The rename is on the disk only once the folder is.
    handle.as_ref().map(File::sync_all);
    Ok(())
}

/// A sweep holds the lock for a moment. A host's script may hold it for long, and must not hold up a write.
fn share_lock(folder: &File) {
    for _ in 0..50 {
        match folder.try_lock_shared() {
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(10)),
            _ => return,
        }
    }
}

/// Deletes the drafts that crashes have left in a folder. Each may be as large as the world.
pub(crate) fn sweep_drafts(folder: &Path) {
    // Writers share the folder's lock, and lose it when they die. So whoever has it alone sees only dead drafts.
    let handle = File::open(folder).ok();
    if handle.as_ref().is_some_and(|handle| matches!(handle.try_lock(), Err(TryLockError::WouldBlock))) {
        return;
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        // Windows cannot open a folder, so there only its age shows that nobody is writing a draft.
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_string_lossy().starts_with(DRAFT)
            && (handle.is_some() || age() > Some(DEAD_DRAFT_AGE))
        {
            fs::remove_file(entry.path()).ok();
        }
    }
}

/// Makes a folder, unless it exists.
pub(crate) fn create_folder(folder: &Path) -> io::Result<()> {
    if folder.is_dir() {
        return Ok(());
    }
    fs::create_dir_all(folder)?;
    hand_over(folder)
}

/// Opens a file for adding to its end. If that makes the file, only its owner can read it.
pub(crate) fn append_to(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    // Windows cannot lock a file that is open only for appending.
    options.append(true).read(cfg!(windows));
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    match options.clone().create_new(true).open(path) {
        Ok(file) => hand_over(path).map(|()| file),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => options.open(path),
        Err(error) => Err(error),
    }
}

/// Fails if a folder is full or read-only, or not this user's. SQLite would say only that something went wrong.
pub(crate) fn check_room(folder: &Path) -> Result<()> {
    (tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&vec![1; ROOM_TO_START_BYTES])))
        .map_err(|error| cannot_write(folder, error))
}

/// Words an error from writing to a file or a folder, with what to do about it.
pub(crate) fn cannot_write(path: &Path, error: io::Error) -> anyhow::Error {
    let advice = match error.kind() {
        io::ErrorKind::PermissionDenied => "; run this as the user who owns it, or change its owner or mode",
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "; make room, and try again",
        _ => "",
    };
    anyhow::anyhow!("cannot write to {}: {error}{advice}", path.display())
}

/// Gives something that root has just made to the user whose folder it is in, or their server could not open it.
#[cfg(unix)]
pub(crate) fn hand_over(made: &Path) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
    const ROOT: u32 = 0;
    // A volume that is shared through a group belongs to root. Its lock file shows who uses it.
    let folder = made.parent().unwrap_or(made);
    let owners = [fs::metadata(folder), fs::symlink_metadata(folder.join(LOCK_FILE))];
    let owner = owners.into_iter().flatten().find(|facts| facts.uid() != ROOT);
    let Some(owner) = owner.filter(|_| rustix::process::geteuid().is_root()) else { return Ok(()) };
    // That user could have put a link in its place, to be given what the link points to.
    let no_links = rustix::fs::OFlags::NOFOLLOW.bits().cast_signed();
    let made = File::options().read(true).custom_flags(no_links).open(made)?;
    let facts = made.metadata()?;
    if facts.is_dir() || facts.nlink() == 1 {
        // Some file systems have no owners to change, and then the file serves as it is.
        std::os::unix::fs::fchown(made, Some(owner.uid()), Some(owner.gid())).ok();
    }
    Ok(())
}

#[cfg(not(unix))]
pub(crate) fn hand_over(_: &Path) -> io::Result<()> {
    Ok(())
}
