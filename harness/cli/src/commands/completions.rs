use clap::CommandFactory;
use clap_complete::Shell;
use miette::Result;

use crate::{Cli, output};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Example:
  source <(argocd-stack completions bash)")]
pub struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub fn run(args: Args) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "argocd-stack", &mut script);
    // For Bash, the library spells the name's hyphen in two ways, and no subcommand would match.
    let script = String::from_utf8_lossy(&script).replace("argocd__subcmd__stack", "argocd__stack");
    output::print(script.trim_end())
}
