use clap_complete::Shell;
use miette::Result;

use crate::output;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Example:
  source <(argocd-stack completions bash)")]
pub struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub fn run(args: Args, mut cli: clap::Command) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut cli, "argocd-stack", &mut script);
    // clap_complete's Bash script spells the hyphen of our name in two ways. Unless they are made
    // the same, no subcommand is completed.
    let script = String::from_utf8_lossy(&script).replace("argocd__subcmd__stack", "argocd__stack");
    output::print(script.trim_end())
}
