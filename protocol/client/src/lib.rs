//! A Lambeer client: a session without I/O, a QUIC connection around it, and a command-line player
