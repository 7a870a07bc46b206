//! The commands that are printed for the user to run.

use crate::Cluster;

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

/// The same in Argo CD's namespace. `start` holds the fixed words, such as `helm rollback`.
pub fn command(cluster: &Cluster, start: &str, arguments: &[&str]) -> String {
    let words = Vec::from_iter(start.split(' '));
    let arguments = [&["-n", cluster.namespace()], &words[1..], arguments].concat();
    call(cluster, words[0], &arguments)
}
