//! Bots that play on a Lambeer server and judge it
