//! QUIC driven in batches, over UDP or a simulated link (internal)
