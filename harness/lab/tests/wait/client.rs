//! Whom the Jobs' Kubernetes client gives its token to.

use anyhow::Result;

use crate::api_server::ApiServer;
use crate::job::{Job, errors};

const CALL: &str = "source scripts/kubernetes-api.sh && api GET /version";

#[test]
fn an_intermediate_ca_is_trusted_by_address_and_by_name() -> Result<()> {
    for host in ["127.0.0.1", "localhost"] {
        let server = ApiServer::start(host, |_| (200, "answer".into()))?;

        let output = Job::new()?.run(&server, host, CALL)?;

        assert_eq!(output.stdout, b"answer", "{host}: {}", errors(&output));
    }
    Ok(())
}

#[test]
fn a_certificate_for_another_host_gets_no_request() -> Result<()> {
    for (host, cause) in [
        ("127.0.0.1", "IP address mismatch"),
        ("localhost", "ostname mismatch"),
    ] {
        let server = ApiServer::start("other.test", |_| (200, "answer".into()))?;

        let output = Job::new()?.run(&server, host, CALL)?;

        assert!(errors(&output).contains(cause), "{}", errors(&output));
        assert!(!output.status.success() && server.requests("").is_empty());
    }
    Ok(())
}

#[test]
fn an_image_without_openssl_is_named() -> Result<()> {
    let server = ApiServer::start("127.0.0.1", |_| (200, "answer".into()))?;

    let output = Job::new()?.run(&server, "127.0.0.1", &format!("PATH=; {CALL}"))?;

    assert!(errors(&output).contains("This image has no openssl"));
    Ok(())
}
