//! A stand-in for Kubernetes' API on loopback. Its certificate comes from an intermediate CA.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use anyhow::Result;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::pki_types::PrivateKeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

pub struct ApiServer {
    pub port: u16,
    /// The intermediate CA alone, as such a cluster gives it to its pods.
    pub ca: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl ApiServer {
    /// `answer` gets "METHOD PATH BODY", and gives a status and a body.
    pub fn start(
        certified_name: &str,
        mut answer: impl FnMut(&str) -> (u16, String) + Send + 'static,
    ) -> Result<Self> {
        let root = CertifiedIssuer::self_signed(authority("root"), KeyPair::generate()?)?;
        let ca = CertifiedIssuer::signed_by(authority("cluster"), KeyPair::generate()?, &root)?;
        let key = KeyPair::generate()?;
        let certificate = CertificateParams::new([certified_name.into()])?.signed_by(&key, &ca)?;
        #[allow(deprecated, reason = "the lab is built with ring")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let config = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(
                vec![certificate.der().clone()],
                PrivateKeyDer::Pkcs8(key.serialize_der().into()),
            )?;

        let listener = TcpListener::bind("127.0.0.1:0")?;
        let server = Self {
            port: listener.local_addr()?.port(),
            ca: ca.pem(),
            requests: Arc::default(),
        };
        let (config, requests) = (Arc::new(config), server.requests.clone());
        thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                // A client that refuses the certificate hangs up, which its own test asserts.
                let _ = serve(socket, &config, |request| {
                    requests.lock().expect("no panic").push(request.into());
                    answer(request)
                });
            }
        });
        Ok(server)
    }

    /// The requests so far that start with this.
    pub fn requests(&self, start: &str) -> Vec<String> {
        let mut requests = self.requests.lock().expect("no panic").clone();
        requests.retain(|request| request.starts_with(start));
        requests
    }
}

fn authority(name: &str) -> CertificateParams {
    let mut params = CertificateParams::default();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params.distinguished_name.push(DnType::CommonName, name);
    params
}

fn serve(
    socket: TcpStream,
    config: &Arc<ServerConfig>,
    answer: impl FnOnce(&str) -> (u16, String),
) -> Result<()> {
    let connection = ServerConnection::new(config.clone())?;
    let mut stream = BufReader::new(StreamOwned::new(connection, socket));
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        anyhow::ensure!(stream.read_line(&mut head)? > 0, "the request ended early");
    }
    let length = head.split("Content-Length: ").nth(1).unwrap_or_default();
    let mut body = vec![0; length.trim().parse()?];
    stream.read_exact(&mut body)?;
    let target = head.split(" HTTP/").next().unwrap_or_default();

    let (status, text) = answer(&format!("{target} {}", String::from_utf8(body)?));

    let stream = stream.get_mut();
    write!(stream, "HTTP/1.0 {status} Status\r\n\r\n{text}")?;
    stream.conn.send_close_notify();
    Ok(stream.flush()?)
}
