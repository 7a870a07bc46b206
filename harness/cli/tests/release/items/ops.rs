//! The public items of `argocd_stack_ops`.

use std::convert::identity;
use std::error::Error as StdError;
use std::fmt::{Debug, Display};
use std::io;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use argocd_stack_ops::{
    ArgoCd, Cluster, ClusterOptions, Engine, Error, Listing, Minted, Registry, Reply, Result,
    Terraform, TerraformError,
};
use argocd_stack_token::{AccountName, Claims, Entry, Lifetime, Rejection};
use serde::Serialize;
use serde_json::Value;

type Cause = Box<dyn StdError + Send + Sync>;

implements! { ArgoCd: Clone + Debug }
functions! {
    fn ArgoCd::new(base_url: impl Into<String>) -> Result<ArgoCd>;
    fn ArgoCd::with_client(base_url: impl Into<String>, http: reqwest::Client) -> ArgoCd;
    async fn ArgoCd::login(this: &ArgoCd, username: &str, password: &str) -> Result<String>;
    async fn ArgoCd::get(this: &ArgoCd, path: &str, token: Option<&str>) -> Result<Reply>;
    async fn ArgoCd::post(this: &ArgoCd, path: &str, token: Option<&str>, body: &Value)
        -> Result<Reply>;
    async fn ArgoCd::delete(this: &ArgoCd, path: &str, token: Option<&str>) -> Result<Reply>;
}

implements! { Cluster: Clone }
functions! {
    async fn Cluster::connect(options: &ClusterOptions) -> Result<Cluster>;
    fn Cluster::client(this: &Cluster) -> kube::Client;
    fn Cluster::context(this: &Cluster) -> &str;
    fn Cluster::namespace(this: &Cluster) -> &str;
}

implements! { ClusterOptions: Clone + Debug + Default }
fields! { ClusterOptions {
    kubeconfig: Option<PathBuf>, context: Option<String>, namespace: Option<String>
} }

implements! { Engine: Copy + Debug + Eq + Display + FromStr<Err = TerraformError> }
variants! { Engine { Terraform, OpenTofu, Terragrunt } .. }
functions! {
    fn Engine::program(this: Engine) -> &'static str;
    fn Engine::detect(directory: &Path) -> Engine;
}

implements! { Error: StdError + From<Rejection> + From<reqwest::Error> }
variants! { Error {
    Kubeconfig(String), UnknownContext { name: String, known: Vec<String> }, NamespaceName(String),
    Unreachable { context: String, server: String, source: Cause }, Unauthorized(String),
    Forbidden { context: String, verb: &'static str, object: &'static str, namespace: String, source: Cause },
    NotInstalled { context: String, object: &'static str, namespace: String },
    Request { verb: &'static str, object: &'static str, source: Cause }, Contended, NoSigningKey,
    BrokenList(String), BrokenSetting(String), UnknownAccount { name: String, known: Vec<String> },
    AccountDisabled(String), MissingCapability { account: String, capability: &'static str },
    IssuedBeforePasswordChange { account: String, changed_at: i64 },
    NotListed { account: String, id: String }, UnknownToken(String),
    AmbiguousToken { id: String, accounts: Vec<String> }, ProjectToken(String),
    Rejected(Rejection), Http(reqwest::Error), Login { status: u16, message: String }
} .. }

implements! { Listing: Debug + Default }
fields! { Listing { tokens: Vec<(String, Entry)>, broken: Vec<Error> } }

implements! { Minted }
fields! { Minted { token: String, entry: Entry } }

implements! { Registry: Clone }
functions! {
    fn Registry::new(cluster: &Cluster) -> Registry;
    async fn Registry::check_mint(this: &Registry, account: &AccountName) -> Result<()>;
    async fn Registry::mint(this: &Registry, account: &AccountName, lifetime: Option<Lifetime>)
        -> Result<Minted>;
    async fn Registry::list(this: &Registry, account: Option<&AccountName>) -> Result<Listing>;
    async fn Registry::owner(this: &Registry, id: &str, account: Option<&AccountName>)
        -> Result<String>;
    async fn Registry::revoke(this: &Registry, account: &str, id: &str) -> Result<()>;
    async fn Registry::verify(this: &Registry, token: &str) -> Result<Claims>;
}

implements! { Reply: Clone + Debug }
fields! { Reply { status: u16, body: Value } }

const _: fn(Result<u8>) -> std::result::Result<u8, Error> = identity;
const _: fn(Result<u8, bool>) -> std::result::Result<u8, bool> = identity;

implements! { Terraform: Clone + Debug }
functions! {
    fn Terraform::new(directory: &Path, engine: Option<Engine>)
        -> Result<Terraform, TerraformError>;
    fn Terraform::engine(this: &Terraform) -> Engine;
    fn Terraform::directory(this: &Terraform) -> &Path;
    fn Terraform::command(this: &Terraform, arguments: &[&str]) -> Command;
    fn Terraform::run(this: &Terraform, arguments: &[&str]) -> Result<Vec<u8>, TerraformError>;
    fn Terraform::state(this: &Terraform) -> Result<Option<Value>, TerraformError>;
}

implements! { TerraformError: StdError }
variants! { TerraformError {
    UnknownEngine(String), NoDirectory(PathBuf), Start { engine: Engine, source: io::Error },
    Failed { call: String, directory: PathBuf, message: String }
} .. }

mod adopt {
    use argocd_stack_ops::adopt::{AdoptError, Adoption, Origin, Report};

    use super::*;

    implements! { AdoptError: StdError + From<Error> + From<TerraformError> }
    variants! { AdoptError {
        Configuration(String), Install(String), Plan(TerraformError), UnsafePlan(Vec<String>),
        File { path: PathBuf, source: io::Error }, Cluster(Error), Terraform(TerraformError)
    } .. }

    implements! { Adoption }
    functions! {
        async fn Adoption::survey(cluster: &Cluster, terraform: Terraform)
            -> Result<Adoption, AdoptError>;
        fn Adoption::origin(this: &Adoption) -> Origin;
        fn Adoption::version(this: &Adoption) -> &str;
        fn Adoption::cluster_changes(this: &Adoption) -> &[String];
        fn Adoption::write(this: &Adoption, plan_arguments: &[String])
            -> Result<Option<Report>, AdoptError>;
        async fn Adoption::prepare_cluster(this: &Adoption) -> Result<(), AdoptError>;
    }

    implements! { Origin: Copy + Debug + Eq + Display }
    variants! { Origin { Helm, OldModule, ThisModule } .. }

    implements! { Report: Debug + Default }
    fields! { Report {
        temporary_files: Vec<PathBuf>, lasting_files: Vec<PathBuf>, imports: Vec<String>,
        forgotten: Vec<String>, notes: Vec<String>, upgrade_notes: Vec<String>
    } .. }
}

mod doctor {
    use argocd_stack_ops::doctor::{Doctor, Finding, Report, Severity, Skipped};

    use super::*;

    implements! { Doctor: Clone }
    functions! {
        fn Doctor::new(cluster: &Cluster) -> Doctor;
        fn Doctor::without_cluster(reason: impl Into<String>) -> Doctor;
        fn Doctor::with_terraform(this: Doctor, terraform: Terraform, plan_arguments: Vec<String>)
            -> Doctor;
        fn Doctor::with_token(this: Doctor, origin: impl Into<String>, token: impl Into<String>)
            -> Doctor;
        fn Doctor::examine(this: &Doctor, progress: impl Fn(&str)) -> impl Future<Output = Report>;
    }

    implements! { Finding: Clone + Debug + Serialize }
    fields! { Finding {
        check: &'static str, severity: Severity, expects: &'static str, evidence: String,
        remedy: String, repair: Option<argocd_stack_ops::repair::Repair>
    } .. }

    implements! { Report: Clone + Debug + Default + Serialize }
    fields! { Report {
        context: Option<String>, namespace: Option<String>, directory: Option<PathBuf>,
        findings: Vec<Finding>, skipped: Vec<Skipped>, passed: Vec<&'static str>
    } .. }
    functions! {
        fn Report::repairs(this: &Report) -> Vec<&argocd_stack_ops::repair::Repair>;
        fn Report::errors(this: &Report) -> impl Iterator<Item = &Finding>;
        fn Report::is_settling(this: &Report) -> bool;
    }

    implements! { Severity: Copy + Debug + Eq + Serialize }
    variants! { Severity { Error, Warning } .. }

    implements! { Skipped: Clone + Debug + Serialize }
    fields! { Skipped { check: &'static str, reason: String } .. }
}

mod environments {
    use argocd_stack_ops::environments::{
        Config, ConfigError, DirectoryResult, Environment, EnvironmentResult, Filter, Operator,
        Options, Runner, Status,
    };

    use super::*;

    implements! { Config: Clone + Debug }
    functions! {
        fn Config::select<'a>(this: &'a Config, filter: &Filter)
            -> Result<Vec<&'a Environment>, ConfigError>;
        fn Config::load(path: Option<&Path>) -> Result<Config, ConfigError>;
        fn Config::environments(this: &Config) -> &[Environment];
        fn Config::environment<'a>(this: &'a Config, name: &str)
            -> Result<&'a Environment, ConfigError>;
    }

    implements! { ConfigError: StdError }
    variants! { ConfigError {
        Read(PathBuf, io::Error), Invalid { file: PathBuf, line: usize, problem: String },
        UnknownEnvironment { name: String, known: Vec<String> },
        MissingPath { environment: String, path: String },
        Git { reference: String, problem: String }, SeveralEnvironments(Vec<String>)
    } .. }

    implements! { DirectoryResult: Clone + Debug + Serialize }
    fields! { DirectoryResult {
        path: String, status: Status, provisional: bool, message: Option<String>,
        warnings: Vec<String>, report: Option<argocd_stack_ops::guard::Report>
    } .. }

    implements! { Environment: Clone + Debug + PartialEq }
    functions! {
        fn Environment::name(this: &Environment) -> &str;
        fn Environment::policy(this: &Environment) -> &argocd_stack_ops::guard::Policy;
    }

    implements! { EnvironmentResult: Clone + Debug + Serialize }
    fields! { EnvironmentResult {
        name: String, status: Status, directories: Vec<DirectoryResult>
    } .. }

    implements! { Filter: Clone + Debug + Default }
    fields! { Filter {
        names: Vec<String>, changed_since: Option<String>, single_environment: bool
    } .. }

    /// A caller's own implementation needs these two methods and no other.
    struct Bystander;
    impl Operator for Bystander {
        fn progress(&self, _: &str) {}
        fn confirm(&self, _: &[EnvironmentResult]) -> bool {
            false
        }
    }
    implements! { Box<dyn Operator> }

    implements! { Options: Clone + Debug + Default }
    fields! { Options { engine: Option<Engine>, jobs: usize, retries: u32, saved_only: bool } .. }

    implements! { Runner }
    functions! {
        fn Runner::apply(this: &Runner) -> Vec<EnvironmentResult>;
        fn Runner::plan(this: &Runner) -> Vec<EnvironmentResult>;
        fn Runner::new<'a>(
            config: &'a Config, environments: &[&'a Environment], options: Options, operator: Arc<dyn Operator>
        ) -> io::Result<Runner<'a>>;
    }

    implements! { Status: Copy + Debug + Ord + Serialize }
    variants! { Status {
        Unchanged, Applied, Waiting, Planned, Skipped, Blocked, Refused, Interrupted, Failed
    } .. }
    functions! { fn Status::is_success(this: Status) -> bool; }
}

mod guard {
    use argocd_stack_ops::guard::{
        Action, Change, Danger, Field, Finding, PlanError, Policy, Report, Verdict, check,
    };

    use super::*;

    implements! { Action: Copy + Debug + Eq + Serialize }
    variants! { Action { Keep, Create, Update, Replace, Delete, Forget, Unknown } .. }

    implements! { Change: Clone + Debug + Serialize }
    fields! { Change {
        address: String, action: Action, moved_from: Option<String>, imported: bool,
        fields: Vec<Field>
    } .. }

    implements! { Danger: Copy + Debug + Eq + Serialize }
    variants! { Danger {
        Deletion, Replacement, SigningKey, Namespace, Uninstall, ArgocdVersion, UnknownAction
    } .. }

    implements! { Field: Clone + Debug + Serialize }
    fields! { Field { path: String, before: String, after: String, forces_replacement: bool } .. }

    implements! { Finding: Clone + Debug + Serialize }
    fields! { Finding {
        address: String, danger: Danger, explanation: String, verdict: Verdict, resolution: String
    } .. }

    implements! { PlanError: StdError + From<io::Error> }
    variants! { PlanError {
        Read(io::Error), TooLarge, TooDeep, NotAPlan(String), UnknownFormat(u64), Errored
    } .. }

    implements! { Policy: Clone + Debug + Default + PartialEq }

    implements! { Report: Clone + Debug + Default + Serialize }
    fields! { Report {
        blocked: bool, has_changes: bool, findings: Vec<Finding>, resources: Vec<Change>,
        outputs: Vec<Change>
    } .. }

    implements! { Verdict: Copy + Debug + Eq + Serialize }
    variants! { Verdict { Unapproved, Expired, Approved, Allowed, Notice } .. }
    functions! { fn Verdict::blocks(this: Verdict) -> bool; }

    functions! { fn check(json: impl Read, policy: &Policy) -> Result<Report, PlanError>; }
}

mod repair {
    use argocd_stack_ops::repair::{Repair, RepairError, Repairer};

    use super::*;

    implements! { Repair: Clone + PartialEq + Display + Debug + Serialize }
    functions! { fn Repair::changes_state(this: &Repair) -> bool; }

    implements! { RepairError: StdError + From<Error> + From<TerraformError> }
    variants! { RepairError {
        Cluster(Error), Terraform(TerraformError), File { path: PathBuf, source: io::Error },
        Changed(String), Slow { what: String, seconds: u64 }, SyncFailed, Lacks(&'static str)
    } .. }

    implements! { Repairer }
    functions! {
        fn Repairer::new<'a>(doctor: &'a argocd_stack_ops::doctor::Doctor, patience: Duration)
            -> Repairer<'a>;
        fn Repairer::saved_state<'a>(this: &'a Repairer) -> Option<&'a Path>;
        fn Repairer::apply(this: &mut Repairer, repair: &Repair)
            -> impl Future<Output = Result<(), RepairError>>;
        fn Repairer::refresh(this: &Repairer, report: &argocd_stack_ops::doctor::Report)
            -> impl Future<Output = Result<bool, RepairError>>;
    }
}
