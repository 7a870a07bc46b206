//! The public items of `argocd_stack_lab`.

use std::collections::BTreeSet;
use std::convert::identity;
use std::error::Error as StdError;
use std::ffi::OsString;
use std::fmt::{Debug, Display};
use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::FromStr;

use argocd_stack_lab::{
    Cluster, Error, Example, Images, Lab, Name, Nodes, Result, Tools, Workspace, argocd_version,
    shell_exports,
};

type Cause = Box<dyn StdError + Send + Sync>;

implements! { Cluster: Clone + Debug }
functions! {
    fn Cluster::nodes(this: &Cluster) -> Result<Nodes>;
    fn Cluster::stop_worker(this: &Cluster, node: &str) -> Result<()>;
    fn Cluster::start_worker(this: &Cluster, node: &str) -> Result<()>;
}
const _: &str = Cluster::NETWORK;
functions! {
    fn Cluster::ensure(name: &Name, images: Images, nodes: Nodes) -> Result<Cluster>;
    fn Cluster::delete(name: &Name) -> Result<bool>;
    fn Cluster::tools(this: &Cluster) -> &Tools;
    fn Cluster::directory(this: &Cluster) -> &Path;
    fn Cluster::kubeconfig(this: &Cluster) -> PathBuf;
    fn Cluster::command(this: &Cluster, program: &str) -> Command;
    fn Cluster::kubectl(this: &Cluster) -> Command;
    fn Cluster::image_mirror(this: &Cluster) -> Option<&'static str>;
    fn Cluster::host_port(this: &Cluster, node_port: u16) -> Result<u16>;
    fn Cluster::companion_label(this: &Cluster) -> (&'static str, &str);
    fn Cluster::gitea_image(this: &Cluster) -> Result<String>;
    fn Cluster::traefik_image(this: &Cluster) -> Result<String>;
    fn Cluster::load_earlier_argocd(this: &Cluster, version: &str) -> Result<()>;
}

implements! { Error: StdError }
variants! { Error {
    Unusable { problem: String, remedy: String }, File { path: PathBuf, source: io::Error },
    Start { command: String, source: io::Error }, Command { command: String, output: String },
    Json { command: String, source: serde_json::Error },
    Package { package: String, source: Cause }
} .. }

implements! { Example: Clone + Debug }
const _: &str = Example::VARIABLES;
functions! {
    fn Example::on(cluster: &Cluster) -> Example;
    fn Example::initialise(this: &Example, nodes: Nodes) -> Result<()>;
    fn Example::directory(this: &Example) -> PathBuf;
    fn Example::state_file(this: &Example) -> PathBuf;
    fn Example::terraform(this: &Example) -> Command;
    fn Example::address(this: &Example) -> Result<String>;
}

implements! { Images: Copy + Debug + Default + Eq + FromStr<Err = Error> + Display }
variants! { Images { Auto, Official, Built } }
functions! { fn Images::from_env() -> Result<Images>; }

implements! { Lab: Debug }
functions! {
    fn Lab::up(name: &Name, images: Images, nodes: Nodes) -> Result<Lab>;
    fn Lab::open(name: &Name) -> Result<Lab>;
    fn Lab::down(name: &Name) -> Result<bool>;
    fn Lab::cluster(this: &Lab) -> &Cluster;
    fn Lab::address(this: &Lab) -> Result<String>;
    fn Lab::environment(this: &Lab) -> Result<Vec<(&'static str, OsString)>>;
}

implements! { Name: Clone + Debug + Eq + FromStr<Err = Error> + Display }

implements! { Nodes: Copy + Debug + Ord }
variants! { Nodes { One, Three } .. }

const _: fn(Result<u8>) -> std::result::Result<u8, Error> = identity;
const _: fn(Result<u8, bool>) -> std::result::Result<u8, bool> = identity;

implements! { Tools: Clone + Debug }
functions! {
    fn Tools::install() -> Result<Tools>;
    fn Tools::require(this: &Tools, name: &str) -> Result<PathBuf>;
    fn Tools::command(this: &Tools, program: &str) -> Command;
    fn Tools::environment(this: &Tools) -> Vec<(&'static str, OsString)>;
}

implements! { Workspace: Clone + Debug }
functions! {
    fn Workspace::refresh(directory: impl AsRef<Path>) -> Result<Workspace>;
    fn Workspace::root(this: &Workspace) -> &Path;
    fn Workspace::example(this: &Workspace, name: &str) -> PathBuf;
}

functions! {
    fn argocd_version() -> &'static str;
    fn shell_exports(variables: &[(&str, OsString)]) -> String;
}

mod benchmark {
    use argocd_stack_lab::benchmark::{Benchmark, Comparison, Measure, Milestone, Report, Series};

    use super::*;

    implements! { Benchmark: Clone + Debug }
    fields! { Benchmark { peer: PathBuf, binary: PathBuf, runs: NonZeroUsize, images: Images } }
    functions! { fn Benchmark::run(this: &Benchmark, name: &Name) -> Result<Report>; }

    implements! { Comparison: Copy + Debug + PartialEq }
    fields! { Comparison { baseline: Measure, ratio: f64, target: f64 } .. }
    functions! { fn Comparison::is_met(this: Comparison) -> bool; }

    implements! { Measure: Copy + Debug + Ord }
    variants! { Measure {
        PeerInstall, SelfManaged, Bootstrap, Handover, Setting, ServerSetting, SmallPlan,
        LargePlan, GenerateToken, Mint
    } .. }
    functions! {
        fn Measure::id(this: Measure) -> &'static str;
        fn Measure::title(this: Measure) -> &'static str;
    }

    implements! { Milestone: Clone + Debug + PartialEq }
    fields! { Milestone { event: String, seconds: f64 } }

    implements! { Report: Clone + Debug }
    fields! { Report {
        peer: String, replaced_pods: BTreeSet<String>, mint_peak_memory_bytes: u64
    } .. }
    functions! { fn Report::series(this: &Report) -> Vec<Series>; }

    implements! { Series: Clone + Debug }
    fields! { Series {
        measure: Measure, seconds: Vec<f64>, median: f64, comparison: Option<Comparison>,
        timeline: Vec<Milestone>
    } .. }
}
