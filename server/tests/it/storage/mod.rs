//! Saving, restarting, and the files on disk.
