use std::io::Read;
use std::path::PathBuf;

use argocd_stack_ops::backup::{Backup, Error, Identities, LARGEST_FILE, Restore, Token};
use argocd_stack_token::format_time;
use miette::{IntoDiagnostic, Report, Result, WrapErr, bail};

use super::{connect, open, print_left_out, print_list, read_keys};
use crate::commands::block_on;
use crate::commands::cluster::ClusterArgs;
use crate::usage::usage;
use crate::{input, output};

/// Add to a cluster what a backup has and the cluster lacks
///
/// On a new cluster, run it before the first apply. It overwrites nothing, and can be run again.
#[derive(clap::Args)]
#[command(after_help = "Example:
  argocd-stack restore argocd.age --identity key.txt && terraform apply")]
pub struct Args {
    /// A file that `backup` wrote
    file: PathBuf,
    /// The file with the private key, from age-keygen or ssh-keygen
    #[arg(long, short, value_name = "FILE", allow_hyphen_values = true)]
    identity: PathBuf,
    /// Change the cluster without asking
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    cluster: ClusterArgs,
}

pub fn run(args: Args) -> Result<()> {
    let backup = read(&args)?;
    block_on(async {
        let cluster = connect(&args.cluster).await?;
        let planned = Restore::plan(&backup, &cluster).await;
        let restore = planned.map_err(|error| match error {
            Error::OtherNamespace { .. } => usage(error),
            _ => Report::from_err(error),
        })?;
        print_left_out(&restore.left_out)?;
        if restore.steps.is_empty() {
            return output::print(format!("There is nothing to add in {cluster}."));
        }
        print_list("To add:", restore.steps.iter().map(ToString::to_string))?;
        print_tokens(&restore)?;
        let (time, context) = (format_time(backup.taken_at), &backup.context);
        let change =
            format!("In {cluster}: add these from the backup of context {context:?} at {time}.");
        input::confirm(&change, args.yes)?;
        write(&restore).await
    })
}

fn read(args: &Args) -> Result<Backup> {
    let keys = read_keys("--identity", &args.identity)?;
    let identities = Identities::parse(&args.identity.to_string_lossy(), &keys).map_err(usage)?;
    let mut bytes = Vec::new();
    let mut file = open("restore", &args.file)?.take(LARGEST_FILE as u64 + 1);
    (file.read_to_end(&mut bytes).into_diagnostic())
        .and_then(|_| Backup::open(&bytes, &identities).into_diagnostic())
        .wrap_err(format!("cannot restore from {}", args.file.display()))
}

fn print_tokens(restore: &Restore) -> Result<()> {
    let tokens = restore.steps.iter().flat_map(|step| &step.tokens);
    let (configured, others): (Vec<_>, Vec<_>) = tokens.partition(|it| it.follows_configuration);
    let line = |token: &Token| format!("{token}, expires {}", output::expiry(token.entry.exp));
    print_list(
        "Tokens that work again, unless the next apply finds that the configuration has revoked them:",
        configured.into_iter().map(line),
    )?;
    print_list(
        "Tokens that work again, and that no apply revokes:",
        others.into_iter().map(line),
    )
}

async fn write(restore: &Restore) -> Result<()> {
    let (mut added, mut has_tokens) = (0, false);
    let steps = restore.run(|step, outcome| match outcome {
        Ok(()) => {
            added += 1;
            has_tokens |= !step.tokens.is_empty();
        }
        Err(error) => eprintln!("Failed: {step}\n{:?}", Report::from_err(error)),
    });
    steps.await;
    if has_tokens {
        eprintln!(
            "If you revoked one of these tokens by hand after the backup, run `argocd-stack token revoke ID` again."
        );
    }
    let all = restore.steps.len();
    if added < all {
        bail!(
            "added {added} of {all}. Correct the cause and restore again, which adds only the rest"
        );
    }
    // Only an apply ends the tokens that the configuration has revoked since the backup.
    let next = if restore.is_installed && !has_tokens {
        ""
    } else {
        " Now apply the configuration."
    };
    output::print(format!("Added {added} of {all}.{next}"))
}
