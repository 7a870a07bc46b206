//! The wait Job's container may start again at any time.

use anyhow::Result;

use crate::api_server::ApiServer;
use crate::job::{Job, errors};
use crate::steps::{healthy, wanted};

#[test]
fn a_restarted_container_does_not_undo_the_synced_fix() -> Result<()> {
    // Given a wait that puts the old controller back. Its report remembers the last patch.
    let mut application = healthy()?;
    application["spec"]["syncPolicy"]
        .as_object_mut()
        .map(|policy| policy.remove("automated"));
    let job = Job::new()?;
    job.write("input/wanted", &wanted(&application).to_string())?;
    job.write("input/restore", "/controller []\n")?;
    job.write("input/restart", "stuck-pod\n")?;
    let mut report = String::new();
    let server = ApiServer::start("127.0.0.1", move |request| {
        match request.split_once("configmaps/argocd-handover ") {
            Some((_, patch)) => report += patch,
            None => return (200, application.to_string()),
        }
        (200, report.clone())
    })?;

    // When its container runs twice
    for _ in 0..2 {
        let output = job.run(&server, "127.0.0.1", "bash scripts/wait.sh")?;
        assert!(output.status.success(), "{}", errors(&output));
    }

    assert_eq!(server.requests("PATCH /controller").len(), 1);
    assert_eq!(server.requests("DELETE /api/v1").len(), 1);
    Ok(())
}
