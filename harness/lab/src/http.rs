use reqwest::blocking::{Client, ClientBuilder};

/// Runs blocking requests on a thread of their own, since they would panic on an async caller's.
pub(crate) fn with_client<T: Send>(work: impl FnOnce(ClientBuilder) -> T + Send) -> T {
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but builds with just a C compiler"
    )]
    let provider = rustls::crypto::ring::default_provider();
    // This fails only when the process has chosen its provider already.
    let _ = provider.install_default();
    std::thread::scope(|scope| scope.spawn(|| work(Client::builder())).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
