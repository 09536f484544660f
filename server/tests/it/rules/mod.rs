//! The rules of the game, through the harness.
