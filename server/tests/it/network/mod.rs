//! The whole stack over a simulated link, in virtual time.
