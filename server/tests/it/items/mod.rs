//! Items, through the harness.
