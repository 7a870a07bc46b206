mod bench;

use argocd_stack_lab::{Images, Lab, Name, Nodes, shell_exports};
use miette::{IntoDiagnostic, Result};

use crate::output::print;

const DEFAULT_NAME: &str = "default";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Start a kind cluster, install Argo CD, hand it over to itself and deploy a demo
    #[command(after_help = "Examples:\n  argocd-stack lab up\n  argocd-stack lab up --ha")]
    Up {
        #[command(flatten)]
        lab: Which,
        /// Make three nodes, and run Argo CD in high availability
        #[arg(long)]
        ha: bool,
        #[command(flatten)]
        source: Source,
    },
    /// Print the variables that point kubectl, terraform and argocd at the lab
    #[command(after_help = "Example:\n  eval \"$(argocd-stack lab env)\"")]
    Env {
        #[command(flatten)]
        lab: Which,
        /// Print a JSON object instead of shell exports
        #[arg(long)]
        json: bool,
    },
    /// Remove the lab's cluster and state; tools and images stay cached
    #[command(after_help = "Example:\n  argocd-stack lab down")]
    Down(Which),
    /// Time the stack beside another chart's `helm install --wait`, on a lab of its own
    #[command(after_help = "Example:\n  argocd-stack lab bench --peer argo-cd-10.1.1.tgz")]
    Bench {
        #[command(flatten)]
        args: bench::Args,
        #[command(flatten)]
        source: Source,
    },
}

#[derive(clap::Args)]
pub struct Source {
    /// Use `official` images or ones `built` from packages; `auto` prefers official ones
    #[arg(long, value_name = "SOURCE", default_value_t)]
    #[arg(env = "ARGOCD_STACK_IMAGES")]
    images: Images,
}

#[derive(clap::Args)]
pub struct Which {
    /// The lab's name, for running several side by side
    #[arg(long, env = "ARGOCD_STACK_LAB", default_value = DEFAULT_NAME)]
    name: Name,
}

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::Up { lab, ha, source } => up(&lab.name, source.images, ha),
        Command::Env { lab, json } => env(&lab.name, json),
        Command::Down(lab) => down(&lab.name),
        Command::Bench { args, source } => bench::run(args, source.images),
    }
}

fn up(name: &Name, images: Images, ha: bool) -> Result<()> {
    let nodes = if ha { Nodes::Three } else { Nodes::One };
    let lab = Lab::up(name, images, nodes).into_diagnostic()?;
    let address = lab.address().into_diagnostic()?;
    let note = match lab.cluster().image_mirror() {
        Some(_) => " (API only: the built image has no web UI)",
        None => "",
    };
    let (env, down) = (own_command("env", name), own_command("down", name));
    print(format_args!(
        r#"Argo CD manages itself at http://{address}{note}
It also runs the Application "demo", from a Git repository inside the cluster.

Use it as the pipeline account:
  eval "$({env})"
  argocd app get argocd
  argocd app logs demo

To log in as admin, show the password after that eval:
  terraform -chdir="$LAB_DIR" output -raw argocd_admin_password

Remove the lab:
  {down}"#
    ))
}

fn env(name: &Name, json: bool) -> Result<()> {
    let lab = Lab::open(name).into_diagnostic()?;
    let variables = lab.environment().into_diagnostic()?;
    if !json {
        return print(shell_exports(&variables).trim_end());
    }
    let pairs = variables
        .iter()
        .map(|(name, value)| (*name, value.to_string_lossy()));
    print(format_args!("{:#}", serde_json::Value::from_iter(pairs)))
}

fn down(name: &Name) -> Result<()> {
    if !Lab::down(name).into_diagnostic()? {
        eprintln!("There is no lab named \"{name}\", so nothing was removed.");
    }
    Ok(())
}

/// How the user would type a lab command, going by how they started this one.
fn own_command(verb: &str, name: &Name) -> String {
    let program = match std::env::var_os("CARGO_MANIFEST_DIR") {
        Some(_) => "cargo run -q --",
        None => "argocd-stack",
    };
    match name.to_string().as_str() {
        DEFAULT_NAME => format!("{program} lab {verb}"),
        _ => format!("{program} lab {verb} --name {name}"),
    }
}
