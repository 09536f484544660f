//! What a player sees is what is hit: real clients over a simulated link.
