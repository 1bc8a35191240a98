//! Bytes to preprocessing tokens.
