//! Files that a task writes for a host: over nothing, and either all of them or none.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::disk;

/// The files and folders that have been made so far. Dropping it removes them again.
#[derive(Default)]
pub(crate) struct NewFiles(Vec<PathBuf>);

impl NewFiles {
    /// Makes a file, and its folder if need be. It fails if the file is there already.
    pub(crate) fn write(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        let mut write = || {
            if let Some(folder) = path.parent().filter(|folder| !folder.exists()) {
                disk::create_folder(folder)?;
                self.0.push(folder.to_owned());
            }
            let mut file = File::create_new(path)?;
            self.0.push(path.to_owned());
            file.write_all(bytes).and_then(|()| disk::hand_over(path))
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }

    pub(crate) fn keep(mut self) {
        self.0.clear();
    }
}

impl Drop for NewFiles {
    fn drop(&mut self) {
        for path in self.0.iter().rev() {
            fs::remove_file(path).or_else(|_| fs::remove_dir(path)).ok();
        }
    }
}
