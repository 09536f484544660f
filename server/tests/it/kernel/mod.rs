//! Joining, replication and commands, through the harness.
