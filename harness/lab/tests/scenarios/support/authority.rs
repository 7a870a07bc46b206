//! A private certificate authority, and HTTP clients that trust nothing else.

use anyhow::Result;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};

pub struct Authority(CertifiedIssuer<'static, KeyPair>);

/// A certificate and its key, both in PEM.
pub struct ServerCertificate {
    pub certificate: String,
    pub key: String,
}

impl Authority {
    pub fn new() -> Result<Self> {
        let mut params = CertificateParams::default();
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        let name = format!("Lab CA {:08x}", rand::random::<u32>());
        params.distinguished_name.push(DnType::CommonName, name);
        Ok(Self(CertifiedIssuer::self_signed(
            params,
            KeyPair::generate()?,
        )?))
    }

    pub fn pem(&self) -> String {
        self.0.pem()
    }

    /// `names` are host names or IP addresses.
    pub fn issue(&self, names: &[&str]) -> Result<ServerCertificate> {
        let names: Vec<_> = names.iter().map(ToString::to_string).collect();
        let key = KeyPair::generate()?;
        let certificate = CertificateParams::new(names)?.signed_by(&key, &self.0)?;
        Ok(ServerCertificate {
            certificate: certificate.pem(),
            key: key.serialize_pem(),
        })
    }
}

pub fn client_trusting(authorities: &[&Authority]) -> Result<reqwest::ClientBuilder> {
    #[allow(deprecated, reason = "the lab is built with ring")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let roots = authorities
        .iter()
        .map(|authority| reqwest::Certificate::from_pem(authority.pem().as_bytes()));
    Ok(reqwest::Client::builder()
        .tls_certs_only(roots.collect::<Result<Vec<_>, _>>()?)
        .no_proxy()
        .timeout(std::time::Duration::from_secs(60)))
}
