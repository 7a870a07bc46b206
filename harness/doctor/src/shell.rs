//! The commands that are printed for the user to run.

use argocd_stack_cluster::Cluster;

/// These words as a line for a shell.
pub fn line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    shlex::try_join(words).unwrap_or_default()
}

/// A call of `kubectl` or `helm` that reaches this cluster, whichever context is the current one.
pub fn call(cluster: &Cluster, program: &str, arguments: &[&str]) -> String {
    let kubectl = cluster.kubectl();
    let flags = kubectl.iter().skip(1).map(|word| match word.as_str() {
        "--context" if program == "helm" => "--kube-context",
        word => word,
    });
    let call = line([program].into_iter().chain(flags));
    format!("{call} {}", line(arguments.iter().copied()))
}
