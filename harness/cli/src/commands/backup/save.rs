use std::path::PathBuf;

use argocd_stack_ops::backup::{Backup, Recipients};
use miette::{IntoDiagnostic, Result, WrapErr};

use super::{connect, print_left_out, print_list, read_keys};
use crate::commands::block_on;
use crate::commands::cluster::ClusterArgs;
use crate::output;
use crate::usage::usage;

/// Save the credentials, and whatever was added through Argo CD, in a file encrypted with age
#[derive(clap::Args)]
#[command(after_help = "Examples:
  argocd-stack backup --recipient \"$(age-keygen -y key.txt)\" --out argocd.age
  argocd-stack backup --recipients-file ~/.ssh/id_ed25519.pub --out \"argocd-$(date +%F).age\"")]
pub struct Args {
    /// The file to write. It must not exist
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// A public key of age or SSH whose private key can open the file. May be repeated
    #[arg(long, short, value_name = "KEY", allow_hyphen_values = true)]
    #[arg(required_unless_present = "recipients_file")]
    recipient: Vec<String>,
    /// A file with one such key a line. May be repeated
    #[arg(long, short = 'R', value_name = "FILE")]
    recipients_file: Vec<PathBuf>,
    #[command(flatten)]
    cluster: ClusterArgs,
}

pub fn run(args: Args) -> Result<()> {
    let mut recipients = Recipients::default();
    for key in &args.recipient {
        recipients
            .add("--recipient", key.as_bytes())
            .map_err(usage)?;
    }
    for path in &args.recipients_file {
        let keys = read_keys("--recipients-file", path)?;
        recipients
            .add(&path.to_string_lossy(), &keys)
            .map_err(usage)?;
    }
    let out = args.out.display();
    if args.out.symlink_metadata().is_ok() {
        return Err(usage(format!(
            "{out} exists, and may be the only good backup: name a new file"
        )));
    }
    let backup = block_on(async {
        let cluster = connect(&args.cluster).await?;
        Backup::take(&cluster).await.into_diagnostic()
    })?;
    let sealed = backup.seal(&recipients).into_diagnostic();
    sealed
        .and_then(|file| output::write_private_bytes(&args.out, &file).into_diagnostic())
        .wrap_err(format!("cannot write {out}"))?;
    print_list("Saved:", backup.contents())?;
    print_left_out(&backup.left_out)?;
    eprintln!(
        "Wrote {out}, from context {:?}, namespace {:?}.",
        backup.context, backup.namespace
    );
    Ok(())
}
