//! The teardown must not take a failed call for an empty answer, or finalizers could delete workloads.

use anyhow::Result;

use crate::api_server::ApiServer;
use crate::job::{Job, errors};

/// Whether the teardown succeeds when each request that contains `failing` gets `status`.
fn teardown(failing: &'static str, status: u16, body: &'static str) -> Result<(bool, ApiServer)> {
    let server = ApiServer::start("127.0.0.1", move |request| match request {
        _ if request.contains(failing) => (status, body.into()),
        _ => (200, r#"{"metadata":{},"items":[]}"#.into()),
    })?;
    let output = Job::new()?.run(&server, "127.0.0.1", "bash scripts/teardown.sh")?;
    assert!(errors(&output).contains(body), "{}", errors(&output));
    Ok((output.status.success(), server))
}

#[test]
fn unanswered_controllers_do_not_count_as_stopped() -> Result<()> {
    let (succeeded, server) = teardown("GET /api/v1/namespaces/argocd/pods", 503, "busy")?;

    assert!(!succeeded);
    assert_eq!(server.requests("GET /apis/argoproj.io"), [""; 0]);
    Ok(())
}

#[test]
fn only_the_status_says_that_a_crd_is_missing() -> Result<()> {
    let (succeeded, _) = teardown("/applications?", 500, "etcd revision 14042 is gone")?;
    assert!(!succeeded);

    let (succeeded, server) = teardown("/applications?", 404, "no such resource")?;
    assert!(succeeded);
    assert_eq!(server.requests("GET /apis/argoproj.io").len(), 3);
    Ok(())
}

#[test]
fn only_argo_cds_own_routes_are_removed_and_their_api_may_be_missing() -> Result<()> {
    let (succeeded, server) = teardown("/grpcroutes?", 404, "no such resource")?;

    assert!(succeeded);
    let deleted = server.requests("DELETE /apis/gateway.networking.k8s.io/v1/namespaces/argocd/");
    assert_eq!(deleted.len(), 4);
    assert!(deleted.iter().all(|it| it.contains("instance%3Dargocd")));
    Ok(())
}
