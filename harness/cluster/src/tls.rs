/// Chooses the TLS implementation, which rustls needs done once for the process.
#[allow(
    deprecated,
    reason = "ring has no post-quantum key exchange, but builds without CMake"
)]
pub fn install_tls_provider() {
    // An error means that one is chosen already.
    let _ = rustls::crypto::ring::default_provider().install_default();
}
