//! What `runs` makes of a Job in a state that a real cluster holds for only a moment.

use serde_json::json;

use crate::stand_in::{Folder, object};

const CONFIG: &str = "[environments.prod]
directories = ['app']
[environments.prod.runner]
context = 'test'
namespace = 'argocd'
repository = 'https://git.example.test/infra.git'
";

#[test]
fn a_stopped_job_has_ended_once_its_pod_is_gone() {
    let job = json!({
        "metadata": {
            "uid": "stopped",
            "labels": { "argocd-stack/state": "prod-app" },
            "annotations": { "argocd-stack/action": "apply", "argocd-stack/stopped": "interrupted" },
        },
        "status": { "conditions": [{ "type": "FailureTarget", "status": "True" }] },
    });
    let pod = json!({
        "metadata": {
            "labels": { "argocd-stack/state": "prod-app", "batch.kubernetes.io/controller-uid": "stopped" },
        },
        "status": { "phase": "Running" },
    });
    let saving_its_state = object("Pod", "prod-app-1-abcde", pod);

    for (pod, result) in [(Some(saving_its_state), "running"), (None, "interrupted")] {
        let mut objects = vec![
            object("ServiceAccount", "argocd-stack-runner", json!({})),
            object("Job", "prod-app-1", job.clone()),
        ];
        objects.extend(pod);
        let folder = Folder::serving(objects);
        folder.write("app/main.tf", "");
        folder.write("argocd-stack.toml", CONFIG);
        let listed = folder.run("runs --json").json();
        assert_eq!(listed["runs"][0]["result"], result);
    }
}
