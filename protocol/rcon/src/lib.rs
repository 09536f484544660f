//! Source RCON: packets, a listener and a client (internal)
